class_name WalkTo
extends TreewrightAction
## Walks to a point.

const CATALOG: Dictionary = {"category": "Guard", "caption": "Walk to {to}", "icon": "footprints"}

@export var to: Vector2
@export_range(10, 300, 1, "suffix:px/s") var speed: float = 70.0


func _tick(delta: float) -> Status:
	return SUCCESS if (actor as Guard).walk(to, speed, 6.0, delta) else RUNNING
