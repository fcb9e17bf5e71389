extends SceneTree
## Runs each `test_` function of each `*_test.gd` in this folder: `-- [PART OF A NAME]`.

const Case := preload("case.gd")


class ErrorLog:
	extends Logger
	var errors: Array[String] = []

	func _log_error(_function, _file, _line, code, rationale, _notify, _type, _traces) -> void:
		errors.append(code + " " + rationale)


func _initialize() -> void:
	var error_log := ErrorLog.new()
	OS.add_logger(error_log)
	Treewright._get_instance()
	await process_frame
	var passed := 0
	var failed := 0
	for file in DirAccess.get_files_at("res://features"):
		if not file.ends_with("_test.gd"):
			continue
		var script: GDScript = load("res://features/" + file)
		if not script.can_instantiate():
			failed += 1
			continue
		for method in script.get_script_method_list():
			if not method.name.match("test_*%s*" % "".join(OS.get_cmdline_user_args())):
				continue
			var case: Case = script.new()
			error_log.errors.clear()
			case.errors = error_log.errors
			root.add_child(case)
			var faults: Array = await case.perform(method.name)
			case.queue_free()
			await process_frame
			await process_frame
			faults += error_log.errors.map(func(error): return "unexpected error: " + error)
			if Node.get_orphan_node_ids():
				faults.append("it leaves nodes outside the scene tree")
			print("%s %s" % ["FAILED" if faults else "ok", method.name], "".join(faults.map(func(it): return "\n    " + it)))
			failed += int(not faults.is_empty())
			passed += int(faults.is_empty())
	print("%d passed, %d failed" % [passed, failed])
	OS.remove_logger(error_log)
	quit(1 if failed or not passed else 0)
