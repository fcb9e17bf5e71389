extends RefCounted
## Stands in for a game: it writes a script for each node type, and answers for its nodes.

const Words := preload("words.gd")
const Status := Treewright.Status
const _BASES: Dictionary[String, String] = {
	"condition": "TreewrightCondition", "command": "TreewrightCommand", "action": "TreewrightAction"
}
const _BODIES: Dictionary[String, String] = {
	"condition": "
func _check() -> bool:
	return stubs.start(self).result == SUCCESS
",
	"command": "
func _run() -> Status:
	return SUCCESS if stubs.start(self).result == SUCCESS else fail('its stub says so')
",
	"action": "
signal answered
var outcome: Dictionary
var due: int
func _prepare() -> Status:
	outcome = stubs.start(self)
	return outcome.result if outcome.ticks == 0 else RUNNING
func _halt() -> void:
	stubs.transcript.append('halted ' + get_node_id())
func _end() -> void:
	stubs.running.erase(get_node_id())
",
}
const _AWAITING: String = "
func _run() -> Status:
	stubs.begin(self)
	await answered
	return stubs.settle(self, outcome)
"
const _POLLING: String = "
func _run() -> Status:
	stubs.begin(self)
	return RUNNING
func _tick(_delta: float) -> Status:
	return stubs.settle(self, outcome) if stubs.is_due(self) else RUNNING
"

var transcript: PackedStringArray = []
var ticks: int = 0
## The outcomes that each node has yet to take.
var outcomes: Dictionary[String, Array] = {}
var running: Dictionary[String, TreewrightAction] = {}


func write_script(kind: String, entry: String, inputs: PackedStringArray, is_polling: bool) -> GDScript:
	var script := GDScript.new()
	script.source_code = "extends %s\nconst CATALOG := %s\nconst INPUTS := %s\nstatic var stubs: RefCounted\n" % [
		_BASES[kind], entry, JSON.stringify(inputs)
	]
	for input: String in inputs:
		script.source_code += "@export var %s_: Variant\n" % input
	script.source_code += _BODIES[kind]
	if kind == "action":
		script.source_code += _POLLING if is_polling else _AWAITING
	script.reload()
	script.set(&"stubs", self)
	return script


func start(node: TreewrightNode) -> Dictionary:
	var inputs: Dictionary = {}
	for input: String in node.INPUTS:
		inputs[input] = node.get(input + "_")
	transcript.append("saw %s %s" % [node.get_node_id(), Words.of_fields(inputs)])
	var waiting: Array = outcomes[node.get_node_id()]
	var outcome: Dictionary = waiting.pop_front() if waiting.size() > 1 else waiting[0]
	if outcome.ticks == 0 and outcome.result != Status.RUNNING:
		settle(node, outcome)
	return outcome


func begin(action: TreewrightAction) -> void:
	transcript.append("began " + action.get_node_id())
	action.due = ticks + action.outcome.ticks
	running[action.get_node_id()] = action


func is_due(action: TreewrightAction) -> bool:
	return action.outcome.result != Status.RUNNING and action.due <= ticks


func settle(node: TreewrightNode, outcome: Dictionary) -> Status:
	for output: String in outcome.outputs:
		node.set_output(output, outcome.outputs[output])
	return outcome.result
