extends "case.gd"

const FLAG := {"alarm": {"type": "bool", "default": false, "external": true}}


class RingsAsItEnds:
	extends TreewrightAction
	var kept := "nothing"

	func _run() -> Status:
		kept = "its state"
		await actor.case.bell
		actor.note("went on")
		return SUCCESS

	func _end() -> void:
		actor.case.bell.emit()
		actor.note("ended with " + kept)


class Slide:
	extends TreewrightAction

	func _run() -> Status:
		await create_tween().tween_property(actor, "position:x", 100.0, 1.0).finished
		return SUCCESS


class HaltsItself:
	extends TreewrightAction
	var kept := "its state"

	func _run() -> Status:
		await actor.case.bell
		agent.halt()
		actor.note("still has " + kept)
		await get_tree().process_frame
		await get_tree().process_frame
		actor.note("went on")
		return SUCCESS


class Crash:
	extends TreewrightAction
	@export var late := false

	func _run() -> Status:
		if late:
			await actor.case.bell
		agent.get_node_or_null("Nobody").get_name()
		return SUCCESS


class CrashingCheck:
	extends TreewrightCondition

	func _check() -> bool:
		return agent.get_node_or_null("Nobody").get_name() != &""


class CrashingTick:
	extends TreewrightAction

	func _tick(_delta: float) -> Status:
		agent.get_node_or_null("Nobody").get_name()
		return RUNNING


class SlowCommand:
	extends TreewrightCommand

	func _run() -> Status:
		await actor.case.bell
		return SUCCESS


class Refuse:
	extends TreewrightAction

	func _prepare() -> Status:
		return fail("no path")


class Follow:
	extends TreewrightAction
	@export var target: Node2D

	func _tick(_delta: float) -> Status:
		actor.note(target.name)
		return RUNNING


class Do:
	extends TreewrightCommand

	func _run() -> Status:
		actor.case.deed.call(actor)
		return SUCCESS


class Count:
	extends TreewrightAction
	const CATALOG := {"params": {"total": {"type": "int", "output": true}}}

	func _run() -> Status:
		await actor.case.bell
		set_output(&"total", 3)
		return SUCCESS


class TakeTurns:
	extends TreewrightComposite
	var turn := 0

	func _tick(_delta: float) -> Status:
		halt_branch((turn + 1) % get_branch_count())
		tick_branch(turn % get_branch_count())
		turn += 1
		return RUNNING if turn < 2 else SUCCESS


var deed: Callable


func until_alarm(action: Dictionary, instead := node("Idle")) -> Dictionary:
	return branch("Priority", [node("Guard", {"condition": "alarm"}, [instead]), action])


func test_an_awaiting_action_finishes_in_the_next_tick():
	var actor := start(branch("Sequence", [node("AwaitBell"), note("next")]))
	actor.agent.finished.connect(func(status, outcome): actor.note("finished %d '%s'" % [status, outcome]))
	await steps(3)
	bell.emit()
	expect_journal(["a began", "a heard"])
	await steps()
	expect_journal(["a ended", "next", "finished 1 ''"])
	same(actor.agent.get_child_count(true), 0)


func test_a_halted_action_ends_before_the_next_begins_and_never_goes_on():
	var actor := start(until_alarm(node("AwaitBell"), node("AwaitBell", {"tag": "b"})), {}, FLAG)
	await steps()
	actor.agent.set_key(&"alarm", true)
	await steps()
	bell.emit()
	expect_journal(["a began", "a halted", "a ended", "b began", "b heard"])


func test_a_clean_up_that_emits_the_awaited_signal_does_not_wake_its_action():
	var actor := start(until_alarm(node("Rings")), {&"Rings": RingsAsItEnds}, FLAG)
	await steps()
	actor.agent.set_key(&"alarm", true)
	await steps()
	expect_journal(["ended with its state"])


func test_a_halt_kills_the_tweens_of_an_action():
	var actor := start(until_alarm(node("Slide")), {&"Slide": Slide}, FLAG)
	await steps(10)
	actor.agent.set_key(&"alarm", true)
	await steps()
	var reached := actor.position.x
	await steps(10)
	same([reached > 0, actor.position.x], [true, reached])


func test_an_action_can_halt_its_own_agent_after_an_await():
	var actor := start(node("HaltsItself"), {&"HaltsItself": HaltsItself})
	await steps()
	actor.agent.auto_tick = false
	bell.emit()
	await steps(4)
	expect_journal(["still has its state"])


func test_prepare_fails_with_a_reason_and_disturbs_nothing():
	var actor := start(until_alarm(node("AwaitBell"), node("Refuse")), {&"Refuse": Refuse}, FLAG)
	await steps()
	actor.agent.set_key(&"alarm", true)
	same("no path" in await reasons_of(actor.agent), true)
	expect_journal(["a began"])


func test_a_script_error_fails_its_node():
	var faulty := [node("Crash"), node("CrashingCheck"), node("CrashingTick"), node("Crash", {"late": true})]
	var types := {&"Crash": Crash, &"CrashingCheck": CrashingCheck, &"CrashingTick": CrashingTick}
	start(branch("Selector", faulty + [note("recovered")]), types)
	await steps()
	bell.emit()
	await steps()
	expect_journal(["recovered"])
	for _each in faulty:
		expect_error("null value")


func test_halting_an_action_that_awaits_leaks_nothing():
	var actor := start(node("AwaitBell"))
	var counts := []
	for _each in 4:
		await steps(2)
		counts.append(Performance.get_monitor(Performance.OBJECT_COUNT))
		actor.agent.halt()
	same(counts[3], counts[1])


func test_a_command_that_awaits_fails_and_says_why():
	var actor := start(node("Slow"), {&"Slow": SlowCommand})
	same(await reasons_of(actor.agent), ["its script awaits, which only an action's _run() may do"])
	expect_error("script awaits")


func test_a_ticking_action_follows_its_key_and_fails_when_that_node_is_freed():
	var keys := {"prey": {"type": "entity", "external": true}}
	var actor := start(node("Follow", {"target": key("prey")}), {&"Follow": Follow}, keys)
	for prey_name in ["Hare", "Fox"]:
		var prey := Node2D.new()
		prey.name = prey_name
		add_child(prey)
		actor.agent.set_key(&"prey", prey)
		await steps()
	expect_journal(["Hare", "Fox"])
	$Fox.free()
	same(actor.agent.get_key(&"prey"), null)
	same(await reasons_of(actor.agent), ["'target' has been freed"])


func test_a_node_of_the_wrong_class_fails_the_action():
	var keys := {"prey": {"type": "entity", "external": true}}
	var actor := start(node("Follow", {"target": key("prey")}), {&"Follow": Follow}, keys)
	actor.agent.set_key(&"prey", self)
	same(await reasons_of(actor.agent), ["'target' cannot hold %s" % self])


func test_an_output_after_an_await_reaches_its_key():
	var actor := start(node("Count", {"total": key("sum")}), {&"Count": Count}, {"sum": {"type": "int"}})
	await steps()
	bell.emit()
	await steps()
	same(actor.agent.get_key(&"sum"), 3)


func test_a_composite_runs_and_halts_its_branches():
	start(branch("TakeTurns", [node("AwaitBell"), node("AwaitBell", {"tag": "b"})]), {&"TakeTurns": TakeTurns})
	await steps(3)
	expect_journal(["a began", "a halted", "a ended", "b began", "b halted", "b ended"])


func test_a_node_reads_its_own_keys_and_its_writes_follow_its_turn():
	deed = func(actor):
		actor.agent.set_key(&"alarm", true)
		actor.agent.post(&"go")
		actor.note("%s %d" % [actor.agent.get_key(&"alarm"), actor.agent.get_status()])
	var actor := start(branch("Sequence", [node("Do"), node("WaitForEvent", {"event": "go"})]), {&"Do": Do}, FLAG)
	await steps(2)
	expect_journal(["false 2"])
	same([actor.agent.get_key(&"alarm"), actor.agent.get_status()], [true, Status.SUCCESS])
	expect_error("'go'")


func test_a_node_can_spawn_an_agent_and_set_its_keys():
	write_tree(note(key("word")), {"word": {"type": "string", "scope": "parameter"}}, "child.tree.json")
	deed = func(_actor): spawn("child.tree.json").agent.set_key(&"word", "born")
	start(node("Do"), {&"Do": Do})
	await steps(2)
	expect_journal(["born"])


func test_a_node_can_free_another_actor_whose_action_awaits():
	write_tree(node("AwaitBell"), {}, "victim.tree.json")
	start(node("Delay", {"seconds": 0.05}, [node("Do")]), {&"Do": Do})
	var victim := spawn("victim.tree.json")
	deed = func(_actor): victim.free()
	await steps(6)
	bell.emit()
	same([is_instance_valid(victim), "a heard" in journal], [false, false])


func test_a_command_can_free_its_own_actor():
	deed = func(actor): actor.free()
	start(branch("Sequence", [node("Do"), note("too late"), node("AwaitBell")]), {&"Do": Do})
	await steps(2)
	expect_journal([])
	same(get_child_count(), 0)


func test_a_node_cannot_tick_or_save_and_is_told_so():
	deed = func(actor):
		actor.agent.tick(0.1)
		actor.agent.save()
	var actor := start(node("Do"), {&"Do": Do})
	await steps()
	expect_error("inside a callback")
	expect_error("inside a callback")
	same(actor.agent.get_status(), Status.SUCCESS)
