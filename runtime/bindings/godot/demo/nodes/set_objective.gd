class_name SetObjective
extends TreewrightCommand
## Tells the player what to do.

const CATALOG: Dictionary = {
	"category": "Mission", "caption": "Objective: {text}", "icon": "flag", "params": {"text": {"translate": true}},
}

@export var text: String


func _run() -> Status:
	(actor as Vault).objective.text = text
	return SUCCESS
