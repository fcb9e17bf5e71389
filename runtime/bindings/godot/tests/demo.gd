extends SceneTree
## Plays the demo to each of its endings.


func _initialize() -> void:
	for plan in [_walk_into_a_guard, _take_the_gem_and_leave, _take_the_gem_and_stay]:
		var vault: Node = load("res://vault.tscn").instantiate()
		root.add_child(vault)
		await create_timer(4.0).timeout
		plan.call(vault)
		print((await vault.mission.finished)[1])
		vault.queue_free()
		await vault.tree_exited
		await process_frame
	quit()


func _walk_into_a_guard(vault: Node) -> void:
	var guard: Node2D = vault.get_node("West")
	vault.get_node("Thief").position = guard.to_global(Vector2(80, 0))


func _take_the_gem_and_leave(vault: Node) -> void:
	vault.get_node("Thief").position = vault.get_node("Gem").position
	await create_timer(0.2).timeout
	if get_node_count_in_group(&"guards") == 3:
		vault.get_node("Thief").position = vault.get_node("Door").position


func _take_the_gem_and_stay(vault: Node) -> void:
	vault.get_node("Thief").position = vault.get_node("Gem").position
	await create_timer(0.2).timeout
	vault.get_node("Thief").position = Vector2(928, 568)
