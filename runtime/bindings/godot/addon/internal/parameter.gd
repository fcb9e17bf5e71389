@tool
## One exported variable as a parameter: its type in the catalog, and how a tree's value becomes its own.

const _WORDS: Dictionary[int, String] = {
	TYPE_NIL: "any",
	TYPE_BOOL: "bool",
	TYPE_INT: "int",
	TYPE_FLOAT: "float",
	TYPE_STRING: "string",
	TYPE_STRING_NAME: "string",
	TYPE_NODE_PATH: "string",
	TYPE_VECTOR2: "vec2",
	TYPE_VECTOR2I: "vec2",
	TYPE_VECTOR3: "vec3",
	TYPE_VECTOR3I: "vec3",
	TYPE_COLOR: "color",
	TYPE_DICTIONARY: "record",
	TYPE_ARRAY: "list",
}
const _PACKED_ITEMS: Dictionary[int, int] = {
	TYPE_PACKED_INT32_ARRAY: TYPE_INT,
	TYPE_PACKED_INT64_ARRAY: TYPE_INT,
	TYPE_PACKED_FLOAT32_ARRAY: TYPE_FLOAT,
	TYPE_PACKED_FLOAT64_ARRAY: TYPE_FLOAT,
	TYPE_PACKED_STRING_ARRAY: TYPE_STRING,
	TYPE_PACKED_VECTOR2_ARRAY: TYPE_VECTOR2,
	TYPE_PACKED_VECTOR3_ARRAY: TYPE_VECTOR3,
	TYPE_PACKED_COLOR_ARRAY: TYPE_COLOR,
}
## Past this, a 32-bit component shows its rounding.
const _VECTOR_DECIMALS: int = 5

var _folder: String
var _type: int
var _hint: int
var _hint_string: String
## The catalog's word for the type. Empty if it has none.
var _word: String
## Of an enum: what the variable holds for each name.
var _choices: Dictionary[String, Variant] = {}
## Of a list with a type: an instance of this script.
var _item: RefCounted


func _init(property: Dictionary, folder: String) -> void:
	_folder = folder
	_type = property.type
	_hint = property.get("hint", PROPERTY_HINT_NONE)
	_hint_string = property.get("hint_string", "")
	_word = _WORDS.get(_type, "")
	if _type == TYPE_OBJECT:
		_word = "asset" if _hint == PROPERTY_HINT_RESOURCE_TYPE else "entity"
	elif _type == TYPE_ARRAY or _type in _PACKED_ITEMS:
		_read_item()
	elif _hint == PROPERTY_HINT_ENUM:
		_read_choices()
	elif _hint == PROPERTY_HINT_FILE:
		_word = "asset"


## The catalog's declaration, or nothing if trees have no such type. An empty `initial` is no default.
func spec(initial: Variant) -> Dictionary:
	if _word.is_empty():
		return {}
	var fields: Dictionary = {"type": _word}
	if _item:
		fields.item = _item.spec(null)
	elif _word == "enum":
		fields.values = _choices.keys()
	elif _word == "asset":
		fields.extensions = _extensions()
	elif _hint == PROPERTY_HINT_MULTILINE_TEXT:
		fields.multiline = true
	elif _hint == PROPERTY_HINT_RANGE:
		fields.merge(_range())
	if initial or typeof(initial) in [TYPE_BOOL, TYPE_INT, TYPE_FLOAT, TYPE_COLOR]:
		fields.default = _literal(initial)
	return fields


## Turns a tree's value into the variable's, or into null if it does not fit. It is not valid where Godot does that.
func converter(initial: Variant) -> Callable:
	if _word not in ["enum", "asset", "list", "record"]:
		return Callable()
	# The function keeps this object alive, which a method's Callable would not.
	return func(value: Variant) -> Variant: return _convert(value, initial)


func _convert(value: Variant, initial: Variant) -> Variant:
	if _word == "enum":
		return _choices.get(value)
	if _word == "asset":
		var path: String = _folder.path_join(value).simplify_path()
		if _type != TYPE_OBJECT:
			return path
		return load(path) if ResourceLoader.exists(path) else null
	if _item:
		value = value.map(_item._convert.bind(null))
	if typeof(initial) not in [TYPE_ARRAY, TYPE_DICTIONARY]:
		return value
	var typed: Variant = initial.duplicate()
	typed.clear()
	typed.assign(value)
	return typed if typed.size() == value.size() else null


func _literal(value: Variant) -> Variant:
	if _word == "enum":
		return _choices.find_key(value if _type == TYPE_INT else String(value))
	if _word == "asset":
		var path: String = value.resource_path if value is Resource else ResourceUID.ensure_path(value)
		return path.trim_prefix(_folder)
	if _item:
		return Array(value).map(_item._literal)
	match typeof(value):
		TYPE_COLOR:
			return "#" + value.to_html(value.a < 1.0)
		TYPE_VECTOR2, TYPE_VECTOR2I:
			return [value.x, value.y].map(_rounded)
		TYPE_VECTOR3, TYPE_VECTOR3I:
			return [value.x, value.y, value.z].map(_rounded)
	return value


static func _rounded(component: float) -> float:
	return String.num(component, _VECTOR_DECIMALS).to_float()


## The hint of a typed array is "TYPE/HINT:HINT_STRING".
func _read_item() -> void:
	var item: Dictionary = {"type": _PACKED_ITEMS.get(_type, TYPE_NIL)}
	if _hint == PROPERTY_HINT_TYPE_STRING and ":" in _hint_string:
		var head: String = _hint_string.get_slice(":", 0)
		item = {
			"type": head.get_slice("/", 0).to_int(),
			"hint": head.get_slice("/", 1).to_int() if "/" in head else PROPERTY_HINT_NONE,
			"hint_string": _hint_string.substr(head.length() + 1),
		}
	_word = "list"
	if item.type != TYPE_NIL:
		_item = get_script().new(item, _folder)
		_word = "list" if _item._word else ""


func _read_choices() -> void:
	_word = "enum"
	var number: int = 0
	for choice: String in _hint_string.split(","):
		if _type != TYPE_INT:
			_choices[choice] = choice
			continue
		if ":" in choice:
			number = choice.get_slice(":", 1).to_int()
		_choices[choice.get_slice(":", 0).to_snake_case()] = number
		number += 1


func _extensions() -> PackedStringArray:
	if _type != TYPE_OBJECT:
		return _hint_string.replace("*.", "").replace(" ", "").split(",", false)
	return []


func _range() -> Dictionary:
	var parts: PackedStringArray = _hint_string.split(",")
	var fields: Dictionary = {}
	# The inspector shows such an angle in degrees, but the variable and so the tree hold radians.
	var scale: float = PI / 180.0 if "radians_as_degrees" in parts else 1.0
	if "or_less" not in parts:
		fields.min = parts[0].to_float() * scale
	if "or_greater" not in parts:
		fields.max = parts[1].to_float() * scale
	for part: String in parts:
		if part.begins_with("suffix:"):
			fields.unit = part.trim_prefix("suffix:")
	return fields
