extends Node
## A test: a project in a folder of its own, its actors, and a journal that its nodes write to.

const Status := Treewright.Status

signal bell

var journal: Array[String] = []
var errors: Array[String]
var folder: String
var _faults := []


class Actor:
	extends Node2D
	var case: Node
	var agent := TreewrightAgent.new()

	func _init() -> void:
		add_child(agent)

	func note(text: String) -> void:
		case.journal.append(text)


class Note:
	extends TreewrightCommand
	@export var text: String

	func _run() -> Status:
		actor.note(text)
		return SUCCESS


class AwaitBell:
	extends TreewrightAction
	@export var tag := "a"

	func _run() -> Status:
		actor.note(tag + " began")
		await actor.case.bell
		actor.note(tag + " heard")
		return SUCCESS

	func _halt() -> void:
		actor.note(tag + " halted")

	func _end() -> void:
		actor.note(tag + " ended")


func perform(test: String) -> Array:
	folder = "user://%s-%d/" % [test, Time.get_ticks_usec()]
	DirAccess.make_dir_recursive_absolute(folder)
	await call(test)
	return _faults


func write(path: String, content: Dictionary) -> void:
	DirAccess.make_dir_recursive_absolute((folder + path).get_base_dir())
	FileAccess.open(folder + path, FileAccess.WRITE).store_string(JSON.stringify(content.merged({"format": 1}), "", false))


func write_tree(root: Dictionary, keys := {}, path := "main.tree.json") -> void:
	write(path, {"blackboard": keys, "root": root})


func open(types := {}) -> void:
	var scripts: Dictionary[StringName, Script] = {&"Note": Note, &"AwaitBell": AwaitBell}
	scripts.merge(types)
	Treewright._get_instance()._open(folder, scripts)


func make_actor(path := "main.tree.json") -> Actor:
	var actor := Actor.new()
	actor.case = self
	actor.agent.tree = load(folder + path)
	return actor


func spawn(path := "main.tree.json") -> Actor:
	var actor := make_actor(path)
	add_child(actor, true)
	return actor


## Writes the main tree, opens the project and gives it an actor.
func start(root: Dictionary, types := {}, keys := {}) -> Actor:
	write_tree(root, keys)
	open(types)
	return spawn()


func node(type: String, params := {}, children := []) -> Dictionary:
	return {"type": type, "params": params, "children": children}


func branch(type: String, children: Array) -> Dictionary:
	return node(type, {}, children)


func note(text: Variant) -> Dictionary:
	return node("Note", {"text": text})


func key(key_name: String) -> Dictionary:
	return {"$key": key_name}


## Returns after that many physics steps.
func steps(count := 1) -> void:
	for _step in count:
		await get_tree().physics_frame
		await get_tree().process_frame


func same(got: Variant, wanted: Variant) -> void:
	if var_to_str(_plain(got)) != var_to_str(_plain(wanted)):
		_faults.append("line %d: got %s, wanted %s" % [_line(), got, wanted])


## What the nodes have noted since the last call.
func expect_journal(wanted: Array) -> void:
	same(journal, wanted)
	journal.clear()


func expect_error(part: String) -> void:
	var found := errors.find_custom(func(error): return part in error)
	if found == -1:
		_faults.append("line %d: no error says: %s" % [_line(), part])
	else:
		errors.remove_at(found)


func _plain(value: Variant) -> Variant:
	if value is Object:
		return str(value)
	if value is StringName:
		return String(value)
	return value.map(_plain) if value is Array else value


func _line() -> int:
	return get_stack().filter(func(frame): return frame.source.ends_with("_test.gd"))[0].line


## The reasons that the agent's nodes fail with in its next step.
func reasons_of(agent: TreewrightAgent) -> Array:
	TreewrightHost.take_trace(agent._id)
	await steps()
	var lines := Array(TreewrightHost.take_trace(agent._id).split("\n", false)).map(JSON.parse_string)
	return lines.filter(func(line): return "reason" in line).map(func(line): return line.reason)
