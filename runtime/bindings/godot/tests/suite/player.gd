extends SceneTree
## Plays the bindings' suite: `-- DIR TRANSCRIPT [untraced] [polling]`.

const Stubs := preload("stubs.gd")
const Words := preload("words.gd")
const _RESULTS: PackedStringArray = ["failure", "success", "running"]

var _arguments: PackedStringArray = OS.get_cmdline_user_args()
var _is_traced: bool = "untraced" not in _arguments
var _words := Words.new(FileAccess.get_file_as_string(_arguments[0].path_join("script.txt")))
var _stubs := Stubs.new()
var _folder: String
var _scripts: Dictionary[StringName, Script] = {}
var _agent: TreewrightAgent
var _outcome: StringName


func _initialize() -> void:
	await process_frame
	while not _words.is_empty():
		var command: String = _words.word()
		call("_on_" + command)
		if command == "end":
			await process_frame
	FileAccess.open(_arguments[1], FileAccess.WRITE).store_line("\n".join(_stubs.transcript))
	quit()


func _on_project() -> void:
	_folder = _arguments[0].path_join(_words.word()).path_join("")
	_scripts = {}


func _on_type() -> void:
	var type_name: String = _words.word()
	var kind: String = _words.word()
	var entry: String = _words.text()
	var inputs: PackedStringArray = []
	for _parameter: int in _words.whole():
		var is_input: bool = _words.word() == "in"
		var parameter: String = _words.word()
		if is_input:
			inputs.append(parameter)
	_scripts[type_name] = _stubs.write_script(kind, entry, inputs, "polling" in _arguments)


## The addon takes events from the project's catalogs.
func _on_event() -> void:
	_words.word()
	_words.text()


func _on_load() -> void:
	Treewright._get_instance()._open(_folder, _scripts)


func _on_case() -> void:
	_write("case " + _words.word())
	_stubs.outcomes.clear()
	_stubs.running.clear()
	_stubs.ticks = 0
	_outcome = &""
	_agent = TreewrightAgent.new()
	_agent.tree = load(_folder + _words.word())
	_agent.random_seed = _words.whole()
	_agent.group = TreewrightGroup.new()
	_agent.auto_tick = false
	_agent.event_emitted.connect(_on_emitted)
	_agent.finished.connect(func(_status: int, outcome: StringName) -> void: _outcome = outcome)
	root.add_child(_agent)
	_copy_trace()


func _on_emitted(event: StringName, payload: Variant) -> void:
	_write("heard %s %s" % [event, Words.of_value(payload)])


func _on_stub() -> void:
	var node: String = _words.word()
	_stubs.outcomes[node] = []
	for _each: int in _words.whole():
		_stubs.outcomes[node].append({"result": _result(), "ticks": _words.whole(), "outputs": _words.fields()})


func _on_init() -> void:
	_agent.set_key(_words.word(), _words.value())


func _on_set() -> void:
	var key: String = _words.word()
	_agent.set_key(key, _words.value())
	_write("wrote %s %s" % [key, Words.of_value(_agent.get_key(key))])


func _on_share() -> void:
	var key: String = _words.word()
	var is_vector: bool = _words.peek() == "vec2"
	var value: Variant = _words.value()
	# A group does not say which type it expects, so an array would be a list.
	_agent.group.set_key(key, Vector2(value[0], value[1]) if is_vector else value)


func _on_post() -> void:
	_agent.post(_words.word(), _words.value())


func _on_finish() -> void:
	var action: TreewrightAction = _stubs.running.get(_words.word())
	var outcome: Dictionary = {"result": _result(), "outputs": _words.fields()}
	if action:
		action.outcome = outcome
		action.due = _stubs.ticks + 1


func _on_tick() -> void:
	var count: int = _words.whole()
	var delta: float = _words.number()
	for _each: int in count:
		if _agent.get_status() != Treewright.Status.RUNNING:
			return
		_stubs.ticks += 1
		for action: TreewrightAction in _stubs.running.values():
			if _stubs.is_due(action):
				action.answered.emit()
		_write("tick")
		_agent.tick(delta)
		_copy_trace()


func _on_read() -> void:
	var key: String = _words.word()
	_write("key %s %s" % [key, Words.of_value(_agent.get_key(key))])


func _on_end() -> void:
	_write("result %s %s" % [_RESULTS[_agent.get_status()], Words.of_value(_outcome) if _outcome else "none"])
	_agent.free()


func _result() -> int:
	return _RESULTS.find(_words.word())


func _copy_trace() -> void:
	if _is_traced:
		_stubs.transcript.append_array(TreewrightHost.take_trace(_agent._id).split("\n", false))


func _write(line: String) -> void:
	_stubs.transcript.append(line)
