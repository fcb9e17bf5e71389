class_name TreewrightCondition
extends TreewrightNode
## A question that changes nothing.
##
## One instance answers for all agents, so it keeps no state.


## Override it with the answer. It cannot [code]await[/code].
func _check() -> bool:
	return false
