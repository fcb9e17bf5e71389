extends "case.gd"

const KEYS := {"friend": {"type": "entity", "external": true}}


class Knock:
	extends TreewrightAction
	@export_storage var knocks := 0
	@export_storage var doors: Array[Node] = []
	@export_storage var answers: Dictionary[Node, int] = {}

	func _run() -> Status:
		if knocks == 0:
			doors.append(actor.case)
			answers[actor.case] = 1
		while knocks < 2:
			await actor.case.bell
			knocks += 1
			actor.note("knock %d at %d door" % [knocks, doors.count(actor.case) * answers[actor.case]])
		return SUCCESS


func add_friend() -> Node:
	var friend := Node.new()
	friend.name = "Friend"
	add_child(friend)
	return friend


func test_an_awaiting_action_goes_on_in_a_new_scene_with_its_stored_variables():
	var actor := start(branch("Sequence", [note("once"), node("Knock"), note("done")]), {&"Knock": Knock}, KEYS)
	actor.agent.set_key(&"friend", add_friend())
	await steps()
	bell.emit()
	var saved := actor.agent.save()
	actor.free()
	$Friend.free()

	var friend := add_friend()
	actor = spawn()
	same(actor.agent.restore(saved).exact, true)
	same(actor.agent.get_key(&"friend"), friend)
	bell.emit()
	await steps()
	expect_journal(["once", "knock 1 at 1 door", "knock 2 at 1 door", "done"])


func test_an_action_that_had_answered_does_not_run_again():
	var actor := start(branch("Sequence", [node("AwaitBell"), note("done")]))
	await steps()
	bell.emit()
	var saved := actor.agent.save()
	actor.free()
	journal.clear()
	spawn().agent.restore(saved)
	await steps()
	expect_journal(["a ended", "done"])


func test_restoring_drops_what_runs_and_takes_the_saved_tree():
	write_tree(node("AwaitBell", {"tag": "b"}), {}, "other.tree.json")
	var first := start(node("AwaitBell"))
	var second := spawn("other.tree.json")
	await steps()
	journal.clear()
	second.agent.restore(first.agent.save())
	expect_journal(["a began"])
	same(second.agent.tree, first.agent.tree)


func test_a_node_that_is_missing_is_reported():
	var actor := start(node("Idle"), {}, KEYS)
	actor.agent.set_key(&"friend", add_friend())
	var saved := actor.agent.save()
	$Friend.free()
	var result := actor.agent.restore(saved)
	same([result.ok, result.exact, result.report], [true, false, "there is no node at %s/Friend" % get_path()])
	same(actor.agent.get_key(&"friend"), null)


func test_what_a_save_or_a_key_cannot_hold_is_reported():
	var actor := start(node("Idle"), {}, {"thing": {"type": "any", "external": true}})
	actor.agent.set_key(&"thing", {101: 3})
	expect_error("which 101 is not")
	var item := RefCounted.new()
	actor.agent.set_key(&"thing", item)
	actor.agent.save()
	expect_error("has no path")

	var group := TreewrightGroup.new()
	group.set_key(&"boss", add_friend())
	var saved := group.save()
	$Friend.free()
	same(group.restore(saved), true)
	expect_error("there is no node at")


func test_a_damaged_save_changes_nothing():
	var actor := start(node("AwaitBell"))
	await steps()
	for damaged in ["", "[]", actor.agent.save().left(40)]:
		same(actor.agent.restore(damaged).ok, false)
		expect_error("the save")
	bell.emit()
	expect_journal(["a began", "a heard"])


func test_a_restored_group_keeps_its_members():
	var actor := start(node("Idle"), {}, {"leader": {"type": "entity", "scope": "group"}})
	var group := TreewrightGroup.new()
	actor.agent.group = group
	group.set_key(&"leader", actor)
	var saved := group.save()
	group.set_key(&"leader", self)
	same(group.restore("{"), false)
	expect_error("cannot be read")
	same(group.restore(saved), true)
	await steps()
	same(actor.agent.get_key(&"leader"), actor)
	group.set_key(&"leader", self)
	await steps()
	same(actor.agent.get_key(&"leader"), self)


class Speak:
	extends TreewrightAction
	const CATALOG := {"params": {"text": {"translate": true}}}
	@export var text: String

	func _run() -> Status:
		actor.note("%s: %s" % [get_node_id(), get_lines(&"text")[0].id])
		return RUNNING


func test_a_restored_run_still_has_its_id_and_its_lines():
	var speak := node("Speak", {"text": {"$text": "Hello", "id": "hello"}}).merged({"id": "greet"}, true)
	var actor := start(speak, {&"Speak": Speak})
	await steps()
	actor.agent.restore(actor.agent.save())
	expect_journal(["greet: hello", "greet: hello"])
