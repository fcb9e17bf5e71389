@tool
class_name Guard
extends Figure
## A guard's body and senses. What it does with them is in its tree.

const SIGHT: float = 170.0
const HALF_VIEW: float = 0.6
const TURN_RATE: float = 8.0

var _is_alert: bool = false

@onready var agent: TreewrightAgent = $Agent


func _physics_process(_delta: float) -> void:
	if Engine.is_editor_hint():
		return
	var thief: Node2D = get_tree().get_first_node_in_group(&"thief")
	_is_alert = _sees(thief)
	agent.set_key(&"intruder", thief if _is_alert else null)
	if _is_alert:
		agent.set_key(&"last_seen", thief.position)
	queue_redraw()


func _draw() -> void:
	var cone: PackedVector2Array = [Vector2.ZERO]
	for step: int in 13:
		cone.append(Vector2.from_angle(remap(step, 0, 12, -HALF_VIEW, HALF_VIEW)) * SIGHT)
	draw_colored_polygon(cone, Color(1.0, 0.3, 0.3, 0.25) if _is_alert else Color(1.0, 0.9, 0.5, 0.12))
	super()


## Takes one step, and says whether it is now within `reach`.
func walk(to: Vector2, speed: float, reach: float, delta: float) -> bool:
	velocity = position.direction_to(to) * speed
	rotation = rotate_toward(rotation, velocity.angle(), TURN_RATE * delta)
	move_and_slide()
	return position.distance_to(to) <= reach


func _sees(other: Node2D) -> bool:
	if position.distance_to(other.position) > SIGHT or absf(get_angle_to(other.global_position)) > HALF_VIEW:
		return false
	var ray := PhysicsRayQueryParameters2D.create(global_position, other.global_position, collision_mask)
	return get_world_2d().direct_space_state.intersect_ray(ray).is_empty()
