@tool
@icon("icon.svg")
class_name TreewrightAgent
extends Node
## Runs a behaviour tree for its parent.
##
## It starts when it enters the scene tree, pauses with it, and is halted when it leaves.
## The tree's keys of [code]parameter[/code] scope are its properties [code]parameters/NAME[/code].

## An Emit node has sent [param event] to the game. [param payload] is [code]null[/code] if it has none.
signal event_emitted(event: StringName, payload: Variant)
## The tree has finished. [param outcome] is the name that an End node gave the ending, or empty.
signal finished(status: Treewright.Status, outcome: StringName)

const _PREFIX: String = "parameters/"

## The [code].tree.json[/code] file to run. Changing it halts the old tree and starts the new one.
@export var tree: TreewrightTree:
	set = _set_tree
## Agents with the same group share their keys of [code]group[/code] scope, and hear each other's events.
@export var group: TreewrightGroup:
	set = _set_group
## Ticks in every physics step. Turn it off to call [method tick] yourself.
@export var auto_tick: bool = true:
	set(value):
		auto_tick = value
		_update_pause()
## Decides the tree's random choices. With -1, each start draws a seed of its own.
@export var random_seed: int = -1

## 0 while it has no running tree.
var _id: int = 0
var _parameters: Dictionary[StringName, Variant] = {}
## Then a parameter that the tree lacks was meant for an earlier one, and is no mistake.
var _has_changed_tree: bool = false
## Calls that came before the tree started.
var _early_keys: Dictionary[StringName, Variant] = {}
var _early_events: Array[Array] = []


## Sets a key. [code]null[/code] unsets it.
func set_key(key: StringName, value: Variant) -> void:
	if _id:
		TreewrightHost.set_key(_id, key, value)
	else:
		_early_keys[key] = value


## A key's value, or [code]null[/code] if it is unset.
func get_key(key: StringName) -> Variant:
	return TreewrightHost.get_key(_id, key) if _id else _early_keys.get(key)


## Sends the tree an event, which it hears in its next tick.
func post(event: StringName, payload: Variant = null) -> void:
	if _id:
		TreewrightHost.post(_id, event, payload)
	elif not is_inside_tree():
		_early_events.append([event, payload])


## Ticks once, [param delta] seconds after the last tick. See [member auto_tick].
func tick(delta: float) -> Treewright.Status:
	return TreewrightHost.tick_agent(_id, delta) as Treewright.Status if _id else Treewright.Status.FAILURE


## Stops the running nodes and runs their clean-ups. The next tick starts from the root, with the keys as they are.
func halt() -> void:
	if _id:
		TreewrightHost.halt(_id)


## Halts the tree and starts it afresh, even if it has finished.
func restart() -> void:
	if _id:
		TreewrightHost.restart(_id)


## Whether the tree has finished, and how. One that could not be loaded has failed.
func get_status() -> Treewright.Status:
	return TreewrightHost.status(_id) as Treewright.Status if _id else Treewright.Status.FAILURE


## The tree as rows for a debug display, each with a [code]depth[/code], [code]caption[/code], [code]status[/code]
## and [code]note[/code]. With [param active_only], only the running nodes and their children.
func get_rows(active_only: bool = false) -> Array[Dictionary]:
	var rows: Array[Dictionary] = []
	if _id:
		rows.assign(TreewrightHost.rows(_id, active_only))
	return rows


## The agent's whole state, as text for a saved game. It does not hold the [member group].
func save() -> String:
	return TreewrightHost.save(_id) if _id else ""


## Goes on from what [method save] gave, in place of the present state. That is dropped with no clean-ups,
## since they would undo what the game has just loaded.
## Call it once the scene is in the scene tree. Text that cannot be restored changes nothing.
## [br]Returns [code]ok[/code], [code]exact[/code], a [code]report[/code] in words, and
## [code]skipped_clean_ups[/code].
func restore(saved: String) -> Dictionary:
	if not is_inside_tree():
		push_error("Treewright: an agent can be restored only inside the scene tree")
		return {"ok": false, "exact": false, "report": "it is not in the scene tree", "skipped_clean_ups": []}
	Treewright._get_instance()
	var result: Dictionary = TreewrightHost.restore(saved, self, _id)
	if result.ok:
		_id = result.id
		_join()
		_update_pause()
		tree = load(TreewrightHost.tree_of(_id))
		for action: Object in result.actions:
			action._await_run()
	result.erase("id")
	result.erase("actions")
	return result


# Unlike `_enter_tree`, this is called even if a script that extends the agent has its own.
func _notification(what: int) -> void:
	match what:
		NOTIFICATION_ENTER_TREE:
			_start()
		NOTIFICATION_EXIT_TREE:
			_stop()
		NOTIFICATION_PAUSED, NOTIFICATION_UNPAUSED:
			_update_pause()


func _start() -> void:
	if tree == null or _id or not is_inside_tree():
		return
	var runner: Treewright = Treewright._get_instance()
	if Engine.is_editor_hint():
		if not runner._reloaded.is_connected(_refresh_inspector):
			runner._reloaded.connect(_refresh_inspector)
		return
	_id = TreewrightHost.create(tree.resource_path, self, randi() if random_seed == -1 else random_seed)
	if not _id:
		# It starts once its tree has been mended.
		if not runner._reloaded.is_connected(_start):
			runner._reloaded.connect(_start, CONNECT_ONE_SHOT | CONNECT_DEFERRED)
		return
	_join()
	_update_pause()
	for key: StringName in _parameters:
		if not _has_changed_tree or key in _declared_parameters():
			set_key(key, _with_nodes(_parameters[key]))
	for key: StringName in _early_keys:
		set_key(key, _early_keys[key])
	for event: Array in _early_events:
		post(event[0], event[1])
	_early_keys.clear()
	_early_events.clear()


func _stop() -> void:
	if _id:
		var id: int = _id
		# The hooks that this runs may still use the keys.
		TreewrightHost.destroy(id)
		if _id == id:
			_id = 0


func _set_tree(value: TreewrightTree) -> void:
	_has_changed_tree = _has_changed_tree or (tree != null and value != tree)
	tree = value
	if _id and tree and TreewrightHost.tree_of(_id) == tree.resource_path:
		return
	_stop()
	_start()
	_refresh_inspector()


func _set_group(value: TreewrightGroup) -> void:
	if group:
		group._restored.disconnect(_join)
	group = value
	if group:
		group._restored.connect(_join)
	_join()


func _join() -> void:
	if _id:
		TreewrightHost.join(_id, group._get_id() if group else 0)


func _update_pause() -> void:
	if _id:
		TreewrightHost.set_paused(_id, not (auto_tick and is_inside_tree() and can_process()))


## The inspector holds an entity as a path.
func _with_nodes(value: Variant) -> Variant:
	if value is NodePath:
		var node: Node = get_node_or_null(value)
		if node == null and not value.is_empty():
			push_error("Treewright: %s: there is no node at '%s'" % [get_path(), value])
		return node
	return Array(value).map(_with_nodes) if value is Array else value


func _refresh_inspector() -> void:
	if Engine.is_editor_hint():
		notify_property_list_changed()
		update_configuration_warnings()


func _declared_parameters() -> Dictionary:
	return Treewright._get_instance()._project.parameters_of(tree.resource_path) if tree else {}


func _get_property_list() -> Array[Dictionary]:
	var properties: Array[Dictionary] = []
	var declared: Dictionary = _declared_parameters()
	for key: StringName in declared:
		var usage: int = PROPERTY_USAGE_DEFAULT if key in _parameters else PROPERTY_USAGE_EDITOR
		properties.append(declared[key].merged({"name": _PREFIX + key, "usage": usage | PROPERTY_USAGE_NIL_IS_VARIANT}))
	# A value outlasts its key, since the tree may only be broken for now.
	for key: StringName in _parameters:
		if key not in declared:
			properties.append({"name": _PREFIX + key, "type": typeof(_parameters[key])})
	return properties


func _get(property: StringName) -> Variant:
	if not property.begins_with(_PREFIX):
		return null
	var key := StringName(property.trim_prefix(_PREFIX))
	return _parameters[key] if key in _parameters else _property_get_revert(property)


func _set(property: StringName, value: Variant) -> bool:
	if not property.begins_with(_PREFIX):
		return false
	var key := StringName(property.trim_prefix(_PREFIX))
	_parameters[key] = value
	if Engine.is_editor_hint() and is_inside_tree():
		var default: Variant = _property_get_revert(property)
		if typeof(value) == typeof(default) and value == default:
			_parameters.erase(key)
		update_configuration_warnings()
	elif _id:
		set_key(key, _with_nodes(value))
	return true


func _property_can_revert(property: StringName) -> bool:
	return property.begins_with(_PREFIX)


func _property_get_revert(property: StringName) -> Variant:
	return _declared_parameters().get(property.trim_prefix(_PREFIX), {}).get("default")


func _get_configuration_warnings() -> PackedStringArray:
	if tree == null:
		return ["Give it a tree: drag a .tree.json file onto its Tree property."]
	var declared: Dictionary = _declared_parameters()
	var warnings: PackedStringArray = TreewrightHost.problems(tree.resource_path)
	for key: StringName in _parameters:
		if key not in declared:
			warnings.append("The tree has no parameter '%s'. Revert it in the inspector." % key)
	return warnings
