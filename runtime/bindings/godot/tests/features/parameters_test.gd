extends "case.gd"


class Everything:
	extends TreewrightCommand
	enum Mood { CALM, VERY_WILD = 4 }
	const CATALOG := {"caption": "All of {mood}", "params": {"note": {"optional": true}}}
	@export var mood := Mood.VERY_WILD
	@export var moods: Array[Mood]
	@export_enum("left", "right") var side := "left"
	@export_range(0.5, 9, 0.5, "or_greater", "suffix:m/s") var speed := 2.0
	@export var cell := Vector2i(1, 2)
	@export var offset := Vector2(0.1, 0)
	@export var route: PackedVector2Array
	@export var crew: Array[Node2D]
	@export var tint := Color.RED
	@export var curve: Curve
	@export_file("*.tres") var file: String
	@export var stock: Dictionary[String, int]
	@export_multiline var note: String
	@export var tag := &"tag"

	func _run() -> Status:
		actor.case.got = [mood, moods, side, speed, cell, route, crew, tint, curve.max_value, file, stock.ore, note, tag]
		return SUCCESS


class Unfit:
	extends TreewrightCommand
	@export var area: Rect2


class Misspelt:
	extends TreewrightCommand
	const CATALOG := {"captoin": "Oops"}


class Feel:
	extends TreewrightCommand
	const CATALOG := {"params": {"mood": {"type": "Mood"}}}
	@export var mood: String

	func _run() -> Status:
		actor.note(mood)
		return SUCCESS


var got: Array


func all_given() -> Dictionary:
	var curve := Curve.new()
	curve.max_value = 7.0
	ResourceSaver.save(curve, folder + "ramp.tres")
	return {
		"moods": ["very_wild", "calm"], "route": [[1, 2]], "crew": key("crew"), "curve": "ramp.tres",
		"file": "ramp.tres", "stock": {"ore": 3}, "cell": [3, 4],
	}


func start_with(params: Dictionary) -> Actor:
	var keys := {"crew": {"type": "list", "item": "entity", "external": true}}
	var actor := start(node("Everything", params), {&"Everything": Everything}, keys)
	actor.agent.set_key(&"crew", [actor])
	return actor


func test_each_exported_type_has_its_catalog_entry():
	open({&"Everything": Everything})
	var entry: Dictionary = JSON.parse_string(TreewrightHost.catalog()).nodes.Everything
	same([entry.kind, entry.caption], ["command", "All of {mood}"])
	var moods := {"type": "enum", "values": ["calm", "very_wild"]}
	var wanted := {
		"mood": moods.merged({"default": "very_wild"}),
		"moods": {"type": "list", "item": moods},
		"side": {"type": "enum", "values": ["left", "right"], "default": "left"},
		"speed": {"type": "float", "default": 2.0, "min": 0.5, "unit": "m/s"},
		"cell": {"type": "vec2", "default": [1.0, 2.0]},
		"offset": {"type": "vec2", "default": [0.1, 0.0]},
		"route": {"type": "list", "item": {"type": "vec2"}},
		"crew": {"type": "list", "item": {"type": "entity"}},
		"tint": {"type": "color", "default": "#ff0000"},
		"curve": {"type": "asset"},
		"file": {"type": "asset", "extensions": ["tres"]},
		"stock": {"type": "record"},
		"note": {"type": "string", "optional": true, "multiline": true},
		"tag": {"type": "string", "default": "tag"},
	}
	same(entry.params.keys(), wanted.keys())
	same(entry.params, wanted)


func test_each_exported_type_gets_its_value():
	var actor := start_with(all_given())
	await steps()
	var route := PackedVector2Array([Vector2(1, 2)])
	same(got, [4, [4, 0], "left", 2.0, Vector2i(3, 4), route, [actor], Color.RED, 7.0, folder + "ramp.tres", 3, "", "tag"])


func test_a_script_and_the_inspector_use_the_projects_named_types():
	write("a.nodes.json", {"types": {"Moods": {"type": "list", "item": {"type": "Mood"}}}})
	write("placeholders.nodes.json", {"types": {"Mood": {"type": "enum", "values": ["calm", "angry"]}}})
	write_tree(node("Feel", {"mood": "sleepy"}), {}, "wrong.tree.json")
	var keys := {"temper": {"type": "Mood", "default": "angry", "scope": "parameter"}}
	var actor := start(node("Feel", {"mood": key("temper")}), {&"Feel": Feel}, keys)
	await steps()
	expect_journal(["angry"])
	same(actor.agent.get_property_list().filter(func(it): return it.name == "parameters/temper")[0].hint_string, "calm,angry")
	same(JSON.parse_string(TreewrightHost.catalog()).nodes.Feel.params.mood.type, "Mood")
	spawn("wrong.tree.json")
	expect_error("sleepy")


func test_a_missing_asset_fails_the_node():
	var actor := start_with(all_given().merged({"curve": "gone.tres"}, true))
	same(await reasons_of(actor.agent), ["'curve' cannot hold gone.tres"])


func test_a_faulty_script_is_named_and_the_others_still_work():
	start(note("fine"), {&"Unfit": Unfit, &"Misspelt": Misspelt, &"Wait": Note})
	expect_error("Unfit.area cannot be a parameter")
	expect_error("captoin")
	expect_error("built-in")
	await steps()
	expect_journal(["fine"])


func test_keys_take_and_give_godots_types():
	var given := {
		"bool": true, "int": -3, "float": 0.5, "string": "né", "vec2": Vector2(1, 2), "vec3": Vector3(1, 2, 3),
		"color": Color.BLUE, "entity": self, "list": [1, [2]], "record": {"a": 1},
	}
	var keys := {}
	for type in given:
		keys["a_" + type] = {"type": type, "external": true}
	var actor := start(node("Idle"), {}, keys)
	for type in given:
		actor.agent.set_key("a_" + type, given[type])
		same(actor.agent.get_key("a_" + type), given[type])
	actor.agent.set_key(&"a_list", PackedStringArray(["x"]))
	actor.agent.set_key(&"a_int", null)
	same([actor.agent.get_key(&"a_list"), actor.agent.get_key(&"a_int")], [["x"], null])
