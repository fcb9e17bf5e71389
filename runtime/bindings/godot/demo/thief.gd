@tool
extends Figure

const SPEED: float = 170.0
const FLOOR := Rect2(32, 72, 896, 496)


func _physics_process(_delta: float) -> void:
	if Engine.is_editor_hint():
		return
	velocity = Input.get_vector(&"ui_left", &"ui_right", &"ui_up", &"ui_down") * SPEED
	move_and_slide()
	position = position.clamp(FLOOR.position, FLOOR.end)
