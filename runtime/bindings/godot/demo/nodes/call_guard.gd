class_name CallGuard
extends TreewrightCommand
## Brings in another guard.

const CATALOG: Dictionary = {"category": "Mission", "caption": "Call a guard to {route}", "icon": "siren"}

## It appears at the first point.
@export var route: Array[Vector2]


func _run() -> Status:
	if route.is_empty():
		return fail("the route has no points")
	var guard: Guard = load("res://guard.tscn").instantiate()
	guard.position = route[0]
	actor.add_child(guard)
	guard.agent.group = (actor as Vault).watch
	guard.agent.set_key(&"route", route)
	return SUCCESS
