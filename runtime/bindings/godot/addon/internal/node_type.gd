@tool
## Reads a script as a node type: its catalog entry, its parameters and the hooks that it overrides.

const Parameter := preload("parameter.gd")
const KINDS: Dictionary[StringName, String] = {
	&"TreewrightCondition": "condition",
	&"TreewrightCommand": "command",
	&"TreewrightAction": "action",
	&"TreewrightComposite": "composite",
	&"TreewrightDecorator": "decorator",
}


## What `TreewrightHost.declare` takes, or nothing if the script has a fault.
static func describe(type_name: StringName, script: Script, folder: String) -> Dictionary:
	if script == null or script.get_instance_base_type().is_empty():
		push_error("Treewright: the script of '%s' cannot be loaded" % type_name)
		return {}
	# The game's scripts, the most basic first.
	var lineage: Array[Script] = []
	var base: Script = script
	while base.get_global_name() not in KINDS:
		lineage.push_front(base)
		base = base.get_base_script()

	var given: Dictionary = {}
	var comments: Dictionary[String, String] = {}
	for each: Script in lineage:
		given = each.get_script_constant_map().get("CATALOG", given)
		comments.merge(_doc_comments(each.source_code), true)
	var entry: Dictionary = {"kind": KINDS[base.get_global_name()], "help": comments.get("", ""), "params": {}}
	var inputs: Dictionary[String, Array] = {}
	var sample: Object = script.new()
	if sample == null:
		return {}
	for property: Dictionary in _exported(lineage):
		var parameter := Parameter.new(property, folder)
		var initial: Variant = sample.get(property.name)
		var spec: Dictionary = parameter.spec(initial)
		if spec.is_empty():
			var message: String = "Treewright: %s.%s cannot be a parameter: trees have no %s"
			push_error(message % [type_name, property.name, type_string(property.type)])
			sample.free()
			return {}
		# So that a parameter can be called `class` or `name`.
		var parameter_name: String = property.name.trim_suffix("_")
		entry.params[parameter_name] = spec.merged({"help": comments.get(property.name, "")})
		inputs[parameter_name] = [parameter.converter(initial), initial, StringName(property.name)]
	sample.free()

	for field: String in given:
		if field != "params":
			entry[field] = given[field]
	for parameter: String in given.get("params", {}):
		entry.params.get_or_add(parameter, {}).merge(given.params[parameter], true)
	return {
		"name": entry.get("name", type_name) as String,
		"entry": JSON.stringify(_without(entry, "name"), "", false, true),
		"script": script,
		"inputs": inputs,
		"methods": _overridden(script, base),
	}


static func _without(entry: Dictionary, field: String) -> Dictionary:
	var rest: Dictionary = entry.duplicate()
	rest.erase(field)
	return rest


static func _exported(lineage: Array[Script]) -> Array:
	var properties: Dictionary[String, Dictionary] = {}
	for script: Script in lineage:
		for property: Dictionary in script.get_script_property_list():
			if property.usage & PROPERTY_USAGE_SCRIPT_VARIABLE and property.usage & PROPERTY_USAGE_EDITOR:
				properties[property.name] = property
	return properties.values()


## A script lists a method once for itself, and once for each base that has it.
static func _overridden(script: Script, base: Script) -> PackedStringArray:
	var names: PackedStringArray = []
	for method: Dictionary in script.get_script_method_list():
		names.append(method.name)
	for method: Dictionary in base.get_script_method_list():
		names.remove_at(names.find(method.name))
	return names


## The `##` comment of each variable, and the script's own under "". An exported game has no source, and needs none.
static func _doc_comments(source: String) -> Dictionary[String, String]:
	var comments: Dictionary[String, String] = {"": ""}
	var variable: RegEx = RegEx.create_from_string(r"^(?:@.*\s)?var\s+([^\s:=]+)(?:.*\s##(.*))?")
	var pending: PackedStringArray = []
	var is_header: bool = true
	for line: String in source.split("\n"):
		var found: RegExMatch = variable.search(line)
		if line.begins_with("##"):
			pending.append(line.trim_prefix("##").strip_edges())
		elif found:
			pending.append(found.get_string(2).strip_edges())
			comments[found.get_string(1)] = " ".join(pending).strip_edges()
			pending.clear()
			is_header = false
		elif not line.begins_with("@"):
			var is_member: bool = line.get_slice(" ", 0) in ["const", "enum", "func", "signal", "static", "class"]
			is_header = is_header and not is_member
			if is_header and comments[""].is_empty():
				comments[""] = " ".join(pending).replace("  ", " ").strip_edges()
			pending.clear()
	return comments
