## An action's `@export_storage` variables, in a form that outlasts the game's process.

const _NODE: String = "$node"
const _RESOURCE: String = "$resource"


static func of(action: Node) -> Dictionary:
	var state: Dictionary = {}
	for property: Dictionary in action.get_script().get_script_property_list():
		if property.usage & (PROPERTY_USAGE_STORAGE | PROPERTY_USAGE_EDITOR) == PROPERTY_USAGE_STORAGE:
			state[property.name] = _with_paths(action.get(property.name))
	return state


static func apply(state: Dictionary, action: Node) -> void:
	for variable: String in state:
		var value: Variant = _with_objects(state[variable], action)
		var present: Variant = action.get(variable)
		# A typed collection refuses an untyped one, but can be filled from it.
		if typeof(value) in [TYPE_ARRAY, TYPE_DICTIONARY] and typeof(present) == typeof(value):
			present.assign(value)
		else:
			action.set(variable, value)


static func _with_paths(value: Variant) -> Variant:
	if typeof(value) != TYPE_OBJECT:
		return _map(value, _with_paths)
	if not is_instance_valid(value):
		return null
	if value is Node and value.is_inside_tree():
		return {_NODE: value.get_path()}
	if value is Resource and value.resource_path:
		return {_RESOURCE: value.resource_path}
	push_warning("Treewright: %s has no path, so it is not saved" % value)
	return null


static func _with_objects(value: Variant, action: Node) -> Variant:
	if value is Dictionary and _NODE in value:
		return action.get_node_or_null(value[_NODE])
	if value is Dictionary and _RESOURCE in value:
		return load(value[_RESOURCE])
	return _map(value, _with_objects.bind(action))


static func _map(value: Variant, change: Callable) -> Variant:
	if value is Array:
		return value.map(change)
	if value is Dictionary:
		var changed: Dictionary = {}
		for key: Variant in value:
			changed[change.call(key)] = change.call(value[key])
		return changed
	return value
