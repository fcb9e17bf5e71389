@tool
@icon("icon.svg")
class_name TreewrightGroup
extends Resource
## The keys of [code]group[/code] scope that several agents share.
##
## Give one group to each [member TreewrightAgent.group]. Leave [member Resource.resource_local_to_scene] off if the
## agents are in scenes of their own, since Godot would give each of them a copy.

signal _restored

var _id: int = 0


## Sets a key for every member. [code]null[/code] unsets it.
func set_key(key: StringName, value: Variant) -> void:
	TreewrightHost.set_group_key(_get_id(), key, value)


## A key's value, or [code]null[/code] if it is unset.
func get_key(key: StringName) -> Variant:
	return TreewrightHost.get_group_key(_get_id(), key)


## The keys, as text for a saved game.
func save() -> String:
	return TreewrightHost.save_group(_get_id())


## Takes the keys that [method save] gave. Returns [code]false[/code], and changes nothing, if it cannot.
func restore(saved: String) -> bool:
	var old: int = _get_id()
	var restored: int = TreewrightHost.restore_group(saved, (Engine.get_main_loop() as SceneTree).root)
	if restored:
		_id = restored
		_restored.emit()
		TreewrightHost.destroy_group(old)
	return restored != 0


func _get_id() -> int:
	if not _id:
		Treewright._get_instance()
		_id = TreewrightHost.create_group()
	return _id


func _notification(what: int) -> void:
	if what == NOTIFICATION_PREDELETE and _id:
		TreewrightHost.destroy_group(_id)
