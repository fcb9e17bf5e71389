extends SceneTree
## Times 1,000 soldiers, whose actions are called on every tick. What they perceive is worked out beforehand.

const Soldier := preload("soldier.gd")
const _SOLDIERS: int = 1000
const _FRAMES: int = 200
const _ROUNDS: int = 5


func _initialize() -> void:
	var runner: Treewright = Treewright._get_instance()
	await process_frame
	runner.set_physics_process(false)
	runner._open("res://bench/", {
		&"MoveTo": Soldier.MoveTo, &"Aim": Soldier.Aim, &"Animate": Soldier.Animate,
		&"Bark": Soldier.Bark, &"Fire": Soldier.Fire,
	})
	var soldiers: Array[Soldier] = []
	for number: int in _SOLDIERS:
		var soldier := Soldier.new()
		soldier.enemy = root
		soldier.phase = hash(number) >> 12
		soldier.agent.tree = load("res://bench/soldier.tree.json")
		soldier.add_child(soldier.agent)
		root.add_child(soldier)
		soldiers.append(soldier)

	var whole: Vector2 = _best_round(soldiers, _time_frame.bind(runner))
	var actions: Array[TreewrightAction] = []
	for soldier: Soldier in soldiers:
		actions.append_array(soldier.agent.get_children(true))
	var own: Vector2 = _best_round(soldiers, _time_scripts_alone.bind(actions))
	print("Milliseconds a frame for %d soldiers, with %d running actions:" % [_SOLDIERS, actions.size()])
	for row: Array in [["in all", whole], ["the script's own", own], ["the addon's", whole - own]]:
		print("%-18s keys %.2f   tick %.2f   together %.2f" % [row[0], row[1].x, row[1].y, row[1].x + row[1].y])
	quit(0 if Soldier.Fire.shots > 0 else 1)


func _best_round(soldiers: Array[Soldier], time_frame: Callable) -> Vector2:
	var best := Vector2(INF, INF)
	for each: int in _ROUNDS:
		var total := Vector2.ZERO
		for frame: int in _FRAMES:
			for soldier: Soldier in soldiers:
				soldier.perceive(each * _FRAMES + frame)
			total += time_frame.call(soldiers)
		if total.x + total.y < best.x + best.y:
			best = total
	return best / (1000.0 * _FRAMES)


## The microseconds of setting the keys, and of the tick.
func _time_frame(soldiers: Array[Soldier], runner: Treewright) -> Vector2:
	var began: int = Time.get_ticks_usec()
	for soldier: Soldier in soldiers:
		soldier.tell_agent()
	var told: int = Time.get_ticks_usec()
	runner._physics_process(Soldier.DT)
	return Vector2(told - began, Time.get_ticks_usec() - told)


## The same functions, called with no tree. Making and freeing actions stays on the addon's account.
func _time_scripts_alone(soldiers: Array[Soldier], actions: Array[TreewrightAction]) -> Vector2:
	var began: int = Time.get_ticks_usec()
	for soldier: Soldier in soldiers:
		soldier.tell_nobody()
	var told: int = Time.get_ticks_usec()
	for action: TreewrightAction in actions:
		action._tick(Soldier.DT)
	return Vector2(told - began, Time.get_ticks_usec() - told)
