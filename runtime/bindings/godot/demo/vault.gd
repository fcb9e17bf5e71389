class_name Vault
extends Node2D
## The level. It tells the mission what happens, and shows how that ends.

const REACH: float = 26.0
const ENDINGS: Dictionary[StringName, String] = {
	&"escaped": "You got away with the gem!", &"caught": "Caught!", &"locked_in": "The door has shut.",
}

## Shared by the mission and every guard.
@export var watch: TreewrightGroup

@onready var mission: TreewrightAgent = $Mission
@onready var objective: Label = $Hud/Objective
@onready var speech: Label = $Hud/Speech


func _ready() -> void:
	# The group outlasts the scene, so it remembers the last game.
	watch.set_key(&"last_seen", null)


func _physics_process(_delta: float) -> void:
	var thief: Vector2 = $Thief.position
	if $Gem.visible and thief.distance_to($Gem.position) < REACH:
		$Gem.hide()
		mission.post(&"gem_taken")
	mission.set_key(&"is_at_door", thief.distance_to($Door.position) < REACH * 2)


func _process(_delta: float) -> void:
	if $Hud/Rows.visible:
		$Hud/Rows.text = "\n".join($West.agent.get_rows(true).map(_describe))


func _describe(row: Dictionary) -> String:
	return "    ".repeat(row.depth) + ("> " if row.status == "running" else "   ") + row.caption


func _unhandled_key_input(event: InputEvent) -> void:
	if event.is_action_pressed(&"ui_focus_next"):
		$Hud/Rows.visible = not $Hud/Rows.visible
	elif event.is_action_pressed(&"ui_accept"):
		get_tree().reload_current_scene()


func _on_mission_finished(_status: Treewright.Status, outcome: StringName) -> void:
	objective.text = ENDINGS.get(outcome, outcome) + "  Enter plays again."
	$Thief.set_physics_process(false)
	for guard: Node in get_tree().get_nodes_in_group(&"guards"):
		guard.process_mode = PROCESS_MODE_DISABLED
