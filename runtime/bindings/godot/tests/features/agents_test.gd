extends "case.gd"

const WORD := {"word": {"type": "string", "default": "plain", "scope": "parameter"}}


func with_clean_up(body: Dictionary) -> Dictionary:
	return branch("Finally", [body, note("cleaned up")])


func test_freeing_an_actor_halts_its_action_and_runs_its_clean_up():
	write_tree(with_clean_up(node("AwaitBell")))
	open()
	for method in ["queue_free", "free"]:
		var actor := spawn()
		await steps()
		actor.call(method)
		await steps()
		bell.emit()
		expect_journal(["a began", "a halted", "a ended", "cleaned up"])


func test_an_agent_that_leaves_and_returns_starts_afresh_with_its_parameters():
	var actor := start(branch("Sequence", [note(key("word")), node("AwaitBell")]), {}, WORD)
	actor.agent.set("parameters/word", "mine")
	await steps()
	remove_child(actor)
	await steps()
	add_child(actor)
	await steps()
	bell.emit()
	expect_journal(["mine", "a began", "a halted", "a ended", "mine", "a began", "a heard"])


func test_keys_and_events_may_come_before_the_agent_starts():
	write("events.nodes.json", {"events": {"go": {}}})
	write_tree(branch("Sequence", [node("OnEvent", {"event": "go"}), note(key("word"))]), WORD)
	open()
	var actor := make_actor()
	actor.agent.set_key(&"word", "early")
	actor.agent.post(&"go")
	add_child(actor)
	await steps()
	expect_journal(["early"])


func test_a_misspelt_event_is_reported_once_and_another_trees_event_is_not():
	write("events.nodes.json", {"events": {"alarm": {}}})
	var actor := start(node("WaitForEvent", {"event": "alarm"}))
	await steps()
	for event in [&"alram", &"alram", &"sunrise", &"alarm"]:
		actor.agent.post(event)
	expect_error("the event 'alram' is not declared; did you mean 'alarm'?")


func test_a_pause_stops_the_clock_of_those_it_pauses():
	var paused := start(branch("Sequence", [node("Wait", {"seconds": 0.1}), note(key("word"))]), {}, WORD)
	var disabled := spawn()
	disabled.process_mode = PROCESS_MODE_DISABLED
	var menu := spawn()
	menu.process_mode = PROCESS_MODE_ALWAYS
	menu.agent.set_key(&"word", "menu")
	paused.agent.set_key(&"word", "game")
	await steps()
	get_tree().paused = true
	await steps(20)
	expect_journal(["menu"])
	get_tree().paused = false
	await steps(3)
	expect_journal([])
	await steps(10)
	expect_journal(["game"])
	disabled.process_mode = PROCESS_MODE_INHERIT
	await steps(10)
	expect_journal(["plain"])


func test_signals_carry_the_payload_and_the_outcome_and_their_handlers_may_restart():
	write("events.nodes.json", {"events": {"spotted": {"payload": {"type": "entity"}}}})
	var emit := node("Emit", {"event": "spotted", "payload": key("who")})
	var end := node("End", {"result": "failure", "outcome": "died"})
	var actor := start(branch("Sequence", [emit, end]), {}, {"who": {"type": "entity", "external": true}})
	actor.agent.set_key(&"who", self)
	actor.agent.event_emitted.connect(func(event, payload): actor.note("%s %s" % [event, payload == self]))
	actor.agent.finished.connect(func(status, outcome): actor.note("%d %s" % [status, outcome]))
	actor.agent.finished.connect(actor.agent.restart.unbind(2), CONNECT_ONE_SHOT)
	await steps(4)
	expect_journal(["spotted true", "0 died", "spotted true", "0 died"])


func test_a_group_shares_keys_until_a_member_leaves():
	var first := start(node("Idle"), {}, {"alarm": {"type": "int", "default": 0, "scope": "group"}})
	var second := spawn()
	var group := TreewrightGroup.new()
	first.agent.group = group
	second.agent.group = group
	first.agent.set_key(&"alarm", 1)
	await steps()
	same([group.get_key(&"alarm"), second.agent.get_key(&"alarm")], [1, 1])
	second.agent.group = null
	group.set_key(&"alarm", 2)
	await steps()
	same([first.agent.get_key(&"alarm"), second.agent.get_key(&"alarm")], [2, 1])


func test_changing_the_tree_halts_the_old_one():
	write_tree(note("other"), {}, "other.tree.json")
	var actor := start(node("AwaitBell"), {}, WORD)
	actor.agent.set("parameters/word", "only for the first")
	await steps()
	actor.agent.tree = load(folder + "other.tree.json")
	await steps()
	expect_journal(["a began", "a halted", "a ended", "other"])


func test_bad_keys_and_values_are_errors_that_change_nothing():
	var actor := start(node("Idle"), {}, WORD.merged({"any": {"external": true}}))
	var endless := []
	endless.append(endless)
	for bad in [[&"wrod", "x", "wrod"], [&"word", 3, "word"], [&"word", Rect2(), "Rect2"], [&"any", endless, "nested"]]:
		actor.agent.set_key(bad[0], bad[1])
		expect_error(bad[2])
	endless.clear()
	same(actor.agent.get_key(&"word"), "plain")
	actor.agent.tick(-1.0)
	expect_error("seconds")


func test_another_thread_is_refused():
	var actor := start(node("Idle"), {}, WORD)
	var thread := Thread.new()
	thread.start(actor.agent.set_key.bind(&"word", "threaded"))
	thread.wait_to_finish()
	expect_error("main thread")
	same(actor.agent.get_key(&"word"), "plain")


func test_a_scene_stores_only_the_parameters_that_were_set_and_finds_its_nodes():
	var keys := WORD.merged({
		"post": {"type": "entity", "scope": "parameter"},
		"speed": {"type": "float", "default": 2, "scope": "parameter"},
		"hidden": {"type": "int"},
	})
	write_tree(node("Idle"), keys)
	open()
	var level := Node.new()
	var agent := TreewrightAgent.new()
	level.add_child(agent, true)
	agent.owner = level
	agent.tree = load(folder + "main.tree.json")
	agent.set("parameters/post", NodePath(".."))
	agent.set("parameters/speed", 5.0)
	var names := agent.get_property_list().map(func(it): return it.name).filter(func(it): return "parameters/" in it)
	same(names, ["parameters/post", "parameters/speed", "parameters/word"])
	var scene := PackedScene.new()
	scene.pack(level)
	level.free()
	ResourceSaver.save(scene, folder + "level.tscn")
	same("parameters/word" in FileAccess.get_file_as_string(folder + "level.tscn"), false)

	level = load(folder + "level.tscn").instantiate()
	add_child(level)
	same([&"post", &"speed", &"word"].map(level.get_child(0).get_key), [level, 5.0, "plain"])


func test_rows_show_how_each_node_stands():
	var actor := start(branch("Selector", [node("Fail"), node("Idle")]))
	actor.agent.get_rows()
	await steps()
	var rows := actor.agent.get_rows().map(func(row): return [row.depth, row.status])
	same(rows, [[0, "running"], [1, "failed"], [1, "running"]])


func test_a_seed_repeats_the_random_choices():
	write_tree(node("Set", {"key": key("roll"), "value": "random(0.0, 1.0)"}), {"roll": {"type": "float"}})
	open()
	var rolls := []
	for random_seed in [5, 5, -1, -1]:
		var actor := make_actor()
		actor.agent.random_seed = random_seed
		add_child(actor)
		actor.agent.tick(0.0)
		rolls.append(actor.agent.get_key(&"roll"))
	same([rolls[0] == rolls[1], rolls[2] == rolls[3]], [true, false])
