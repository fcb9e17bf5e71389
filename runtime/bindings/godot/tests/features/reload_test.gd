extends "case.gd"


class Bark:
	extends TreewrightCommand
	const CATALOG := {"params": {"text": {"translate": true}}}
	@export var text: String

	func _run() -> Status:
		actor.note(text)
		actor.case.line = get_lines(&"text")[0]
		return SUCCESS


var line: Dictionary
var editor := StreamPeerTCP.new()


func bell_then(word: String) -> Dictionary:
	return branch("Sequence", [node("AwaitBell").merged({"id": "bell"}), note(word)])


## Steps until `is_done`, which takes real time.
func until(is_done: Callable) -> void:
	var deadline := Time.get_ticks_msec() + 20000
	while not is_done.call() and Time.get_ticks_msec() < deadline:
		OS.delay_msec(5)
		await steps()
	same(is_done.call(), true)


func save_and_wait(root: Dictionary) -> void:
	var reloads := []
	Treewright._get_instance()._reloaded.connect(reloads.append.bind(1), CONNECT_ONE_SHOT)
	write_tree(root)
	await until(func(): return not reloads.is_empty())


func send(message: Dictionary) -> void:
	editor.put_data((JSON.stringify(message) + "\n").to_utf8_buffer())


func test_a_saved_tree_reloads_and_its_awaiting_action_goes_on():
	start(bell_then("old"))
	await steps()
	await save_and_wait(bell_then("new"))
	bell.emit()
	await steps()
	expect_journal(["a began", "a heard", "a ended", "new"])


func test_the_game_can_reload_without_the_watcher():
	start(bell_then("old"))
	await steps()
	write_tree(bell_then("new"))
	Treewright.reload_trees()
	bell.emit()
	await steps()
	expect_journal(["a began", "a heard", "a ended", "new"])


func test_a_reload_halts_the_action_that_it_drops():
	start(bell_then("old"))
	await steps()
	await save_and_wait(branch("Sequence", [note("new")]))
	bell.emit()
	await steps()
	expect_journal(["a began", "a halted", "a ended", "new"])


func test_a_broken_save_keeps_the_old_tree():
	start(bell_then("old"))
	await steps()
	await save_and_wait(node("Fly"))
	expect_error("Fly")
	bell.emit()
	await steps()
	expect_journal(["a began", "a heard", "a ended", "old"])


func test_an_agent_starts_once_its_tree_is_mended():
	var actor := start(node("Fly"))
	expect_error("Fly")
	same(actor.agent.get_status(), Status.FAILURE)
	await save_and_wait(note("mended"))
	await steps(2)
	expect_journal(["mended"])


func test_ignored_folders_and_other_projects_are_left_out():
	for path in ["ai/a", ".hidden/a", "ignored/a", "other/a"]:
		write_tree(node("Idle"), {}, path + ".tree.json")
	write("ignored/.gdignore", {})
	write("other/own.nodes.json", {})
	open()
	same(Treewright._get_instance()._project.files.keys(), [folder + "ai/a.tree.json"])


func test_lines_follow_the_locale():
	write("fr.translation.json", {"lines": {"hello": {"source": "{n} left", "text": "Encore {n}"}}})
	TranslationServer.set_locale("en")
	var bark := node("Bark", {"text": {"$text": "{n} left", "id": "hello"}})
	start(branch("Repeat", [bark]), {&"Bark": Bark}, {"n": {"type": "int", "default": 2}})
	await steps()
	var english := line
	TranslationServer.set_locale("fr_CA")
	await steps()
	expect_journal(["2 left", "Encore 2"])
	same([english.id, english.values, Treewright.text_of(english)], ["hello", {"n": 2}, "Encore 2"])
	TranslationServer.set_locale("en")


func test_the_editor_attaches_pauses_and_pushes():
	var actor := start(bell_then("old"))
	editor.connect_to_host("127.0.0.1", TreewrightHost.listen("Tests", 0))
	await until(func(): return editor.poll() == OK and editor.get_status() == editor.STATUS_CONNECTED)
	send({"type": "hello", "protocol": 1})
	var heard := [""]
	await until(func():
		heard[0] += editor.get_utf8_string(editor.get_available_bytes())
		return '"name":"%s"' % actor.name in heard[0])

	send({"type": "push", "files": {"main.tree.json": JSON.stringify({"format": 1, "root": bell_then("pushed")})}})
	send({"type": "pause"})
	await until(func(): return get_tree().paused)
	bell.emit()
	await steps(3)
	expect_journal(["a began", "a heard"])
	editor.disconnect_from_host()
	await until(func(): return not get_tree().paused)
	await steps()
	expect_journal(["a ended", "pushed"])
