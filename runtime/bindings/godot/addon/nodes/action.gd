class_name TreewrightAction
extends TreewrightNode
## Something that takes time.
##
## Each run is a new instance, and a child of its agent. It is freed when it ends or is halted, and so are its
## tweens and children. Its [code]@export_storage[/code] variables are kept in saved games.

const _StoredState := preload("../internal/stored_state.gd")

var _is_awaiting: bool = false
var _has_answered: bool = false
var _is_restored: bool = false
## What this run was last told, for when it asks again after a restore, which is outside the tree's turn.
@export_storage var _known_lines: Dictionary = {}
@export_storage var _known_id: String = ""


## Runs first, while the action that this would replace still runs, so it must disturb nothing.
## Anything but [constant TreewrightNode.RUNNING] ends it there. It cannot [code]await[/code].
func _prepare() -> Status:
	return RUNNING


## Runs once, as the action begins, and again when a saved game is restored. It may [code]await[/code].
## If it returns [constant TreewrightNode.RUNNING], the action goes on until [method _tick] ends it or it is halted.
func _run() -> Status:
	return RUNNING


## Runs on every tick, with the parameters' present values. It cannot [code]await[/code].
func _tick(_delta: float) -> Status:
	return RUNNING


## Runs if the action is stopped before it finishes.
func _halt() -> void:
	pass


## Runs last, however the action ends once it has begun.
func _end() -> void:
	pass


func get_node_id() -> String:
	if not _is_restored or _known_id.is_empty():
		_known_id = super()
	return _known_id


func _lines_of(parameter: StringName) -> Array:
	if _is_restored and parameter in _known_lines:
		return _known_lines[parameter].map(_reworded)
	_known_lines[parameter] = super(parameter)
	return _known_lines[parameter]


static func _reworded(line: Dictionary) -> Dictionary:
	return line.merged({"text": Treewright.text_of(line)}, true)


func _await_run() -> void:
	if _has_answered:
		return
	_is_awaiting = true
	# Not `await _run()`: Godot leaks a function that awaits another when their node is freed. Only
	# native code, such as `map`, may take a coroutine's state without awaiting it.
	var returned: Variant = [&"_run"].map(call)[0]
	if returned is Object and returned.has_signal(&"completed"):
		returned.completed.connect(_answer)
	else:
		_answer(returned)


func _answer(status: Variant) -> void:
	_is_awaiting = false
	_has_answered = TreewrightHost.finish(_ticket, status)


func _pack_state() -> PackedByteArray:
	return var_to_bytes([_has_answered, _StoredState.of(self)])


func _unpack_state(bytes: PackedByteArray) -> bool:
	var saved: Variant = bytes_to_var(bytes)
	if saved is not Array or saved.map(func(part: Variant) -> int: return typeof(part)) != [TYPE_BOOL, TYPE_DICTIONARY]:
		return false
	_has_answered = saved[0]
	_is_restored = true
	_StoredState.apply(saved[1], self)
	return true
