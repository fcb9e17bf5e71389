class_name Chase
extends TreewrightAction
## Runs after somebody, and succeeds on reaching them.

const CATALOG: Dictionary = {"category": "Guard", "caption": "Chase {target}", "icon": "person-simple-run"}

@export var target: Node2D
@export_range(10, 300, 1, "suffix:px/s") var speed: float = 150.0


func _tick(delta: float) -> Status:
	return SUCCESS if (actor as Guard).walk(target.position, speed, 24.0, delta) else RUNNING
