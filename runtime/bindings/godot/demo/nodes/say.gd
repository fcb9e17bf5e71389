class_name Say
extends TreewrightAction
## Shows a line from the thief's partner.

const CATALOG: Dictionary = {
	"category": "Mission", "caption": "Say {text}", "icon": "chat", "params": {"text": {"translate": true}},
}

@export_multiline var text: String
## How long it stays once it is typed out.
@export_range(0, 10, 0.1, "suffix:s") var seconds: float = 2.0


func _run() -> Status:
	var speech: Label = (actor as Vault).speech
	speech.text = text
	await create_tween().tween_property(speech, "visible_ratio", 1.0, 0.5).from(0.0).finished
	await get_tree().create_timer(seconds, false).timeout
	return SUCCESS


func _end() -> void:
	(actor as Vault).speech.text = ""
