extends Node
## Runs the page's first scene, and then the rest of its scripts.


func _ready() -> void:
	var agent: TreewrightAgent = $Villager/TreewrightAgent
	await agent.finished
	await get_tree().process_frame
	agent.tree = load("res://visit.tree.json")
	await get_tree().create_timer(0.2).timeout
	SavedGame.write(agent)
	await agent.finished
	SavedGame.read(agent)
	await agent.finished
	get_tree().quit()
