extends Node
## The soldier of the runtime's benchmark: what it perceives, and what its nodes do.

const DT: float = 1.0 / 60.0

var agent := TreewrightAgent.new()
var enemy: Node
var phase: int
var here: Vector2
var threat: Vector2
var suspicion: float
var target: Node
var health: float
var has_news: bool


func perceive(frame: int) -> void:
	var time: int = phase + frame
	threat = Vector2(8.0 + absi(time % 1024 - 512) * 0.125, 4.0)
	var distance: float = here.distance_to(threat)
	suspicion = clampf(1.6 - distance * 0.025, 0.0, 1.0)
	var seen: Node = enemy if distance < 30.0 else null
	var new_health: float = 20.0 if time % 1536 < 128 else 100.0
	has_news = seen != target or new_health != health
	target = seen
	health = new_health


func tell_agent() -> void:
	agent.set_key(&"here", here)
	agent.set_key(&"threat", threat)
	agent.set_key(&"suspicion", suspicion)
	if has_news:
		agent.set_key(&"target", target)
		agent.set_key(&"health", health)


## The script's own share of `tell_agent`.
func tell_nobody() -> void:
	var _told: Variant = agent
	_told = here
	_told = threat
	_told = suspicion
	if has_news:
		_told = target
		_told = health


class MoveTo:
	extends TreewrightAction
	@export var to: Vector2
	@export var speed: float

	func _tick(delta: float) -> Status:
		actor.here = actor.here.move_toward(to, speed * delta)
		return SUCCESS if actor.here == to else RUNNING


class Aim:
	extends TreewrightAction
	@export var at: Node
	@export var rate: float
	var progress: float = 0.0

	func _tick(_delta: float) -> Status:
		progress += rate
		return SUCCESS if progress >= 1.0 else RUNNING


class Animate:
	extends TreewrightAction
	@export var clip: int
	@export var frames: int
	var played: int = 0

	func _tick(_delta: float) -> Status:
		played += 1
		return SUCCESS if played >= frames else RUNNING


class Bark:
	extends TreewrightCommand
	@export var line: int

	func _run() -> Status:
		return SUCCESS


class Fire:
	extends TreewrightCommand
	static var shots: int = 0
	@export var at: Node
	@export var damage: int

	func _run() -> Status:
		shots += 1
		return SUCCESS
