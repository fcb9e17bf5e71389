class_name TreewrightComposite
extends TreewrightAction
## Control flow of your own: an action that runs its children in the behaviour tree from [method _tick].
##
## Children that still run when it ends are halted for it. Name the built-in that stands in for it in a rehearsal
## with [code]simulate_as[/code] in [code]CATALOG[/code].


## How many children it has in the behaviour tree.
func get_branch_count() -> int:
	return TreewrightHost.branch_count(_ticket)


## Gives a child its turn.
func tick_branch(index: int = 0) -> Status:
	return TreewrightHost.tick_branch(_ticket, index) as Status


## Halts a child, if it is running. Do so before you switch to another.
func halt_branch(index: int = 0) -> void:
	TreewrightHost.halt_branch(_ticket, index)
