@icon("../icon.svg")
class_name TreewrightNode
extends Node
## What all of a game's node types have.
##
## Extend [TreewrightAction], [TreewrightCommand], [TreewrightCondition], [TreewrightComposite] or
## [TreewrightDecorator], and give the script a [code]class_name[/code]. Its exported variables are its parameters.
## A constant [code]CATALOG[/code] may add any field of a catalog's entry, such as a [code]caption[/code].

const Status := Treewright.Status
const FAILURE: Status = Status.FAILURE
const SUCCESS: Status = Status.SUCCESS
const RUNNING: Status = Status.RUNNING

## The agent whose tree this is.
var agent: TreewrightAgent
## The agent's parent: the guard, door or level that the tree directs.
var actor: Node

## Names one run of an action. Conditions and commands have none.
var _ticket: int = 0


## Use as [code]return fail("no path")[/code]. Designers read the reason under "Why?".
func fail(reason: String) -> Status:
	TreewrightHost.set_reason(reason)
	return FAILURE


## Writes the key that is bound to a parameter which [code]CATALOG[/code] declares as an [code]output[/code].
func set_output(parameter: StringName, value: Variant) -> void:
	TreewrightHost.set_output(_ticket, parameter, value)


## The lines in a translated parameter, each with its [code]id[/code], [code]text[/code] and the
## [code]values[/code] of its slots. Call it before any [code]await[/code].
func get_lines(parameter: StringName) -> Array[Dictionary]:
	var lines: Array[Dictionary] = []
	lines.assign(_lines_of(parameter))
	return lines


## This node's id in the tree, after those of the nodes that embed it. Call it before any [code]await[/code].
func get_node_id() -> String:
	return TreewrightHost.node_id(_ticket)


func _lines_of(parameter: StringName) -> Array:
	return TreewrightHost.lines(_ticket, parameter)
