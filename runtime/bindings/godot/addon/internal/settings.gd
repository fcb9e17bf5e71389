@tool
## The addon's entries in the project settings.

const _FOLDER: String = "treewright/project/folder"
const _PORT: String = "treewright/live_link/port"
const _DEFAULTS: Dictionary[String, Variant] = {_FOLDER: "res://", _PORT: 7463}


## Ends with a slash.
static func folder() -> String:
	return _value(_FOLDER).path_join("")


static func port() -> int:
	return _value(_PORT)


static func register() -> void:
	_add({"name": _FOLDER, "type": TYPE_STRING, "hint": PROPERTY_HINT_DIR})
	_add({"name": _PORT, "type": TYPE_INT, "hint": PROPERTY_HINT_RANGE, "hint_string": "0,65535"})


static func _value(setting: String) -> Variant:
	return ProjectSettings.get_setting(setting, _DEFAULTS[setting])


static func _add(property: Dictionary) -> void:
	ProjectSettings.set_setting(property.name, _value(property.name))
	ProjectSettings.set_initial_value(property.name, _DEFAULTS[property.name])
	ProjectSettings.set_as_basic(property.name, true)
	ProjectSettings.add_property_info(property)
