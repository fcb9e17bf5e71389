class_name LookAround
extends TreewrightAction
## Looks to the left, and then to the right.

const CATALOG: Dictionary = {"category": "Guard", "caption": "Look around", "icon": "eye"}

## For each look.
@export_range(0.1, 5, 0.1, "suffix:s") var seconds: float = 0.7


func _run() -> Status:
	for turn: float in [-0.9, 1.8]:
		await create_tween().tween_property(actor, "rotation", turn, seconds).as_relative().finished
	return SUCCESS
