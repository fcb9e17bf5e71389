class_name TreewrightCommand
extends TreewrightNode
## Something that is done at once.
##
## One instance acts for all agents, so it keeps no state.


## Override it to act. It cannot [code]await[/code].
func _run() -> Status:
	return fail("its script has no _run()")
