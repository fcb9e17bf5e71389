extends RefCounted
## Reads the words of the suite's script, and writes values in the same form.

var _words: PackedStringArray
var _next: int = 0


func _init(text: String) -> void:
	_words = text.replace("\n", " ").split(" ", false)


func is_empty() -> bool:
	return _next == _words.size()


func peek() -> String:
	return _words[_next]


func word() -> String:
	_next += 1
	return _words[_next - 1]


## A seed has 64 bits with no sign, so this wraps where `to_int` would refuse.
func whole() -> int:
	var digits: String = word()
	var last: int = digits.right(1).to_int()
	return digits.left(-1).to_int() * 10 + (-last if digits.begins_with("-") else last)


func number() -> float:
	return word().to_float()


func text() -> String:
	return word().substr(1).uri_file_decode()


## A vector is an array, since a `Vector2` would round it to 32 bits.
func value() -> Variant:
	match word():
		"bool":
			return whole() == 1
		"int", "entity":
			return whole()
		"float":
			return number()
		"text":
			return text()
		"vec2":
			return [number(), number()]
		"vec3":
			return [number(), number(), number()]
		"color":
			return Color.from_rgba8(whole(), whole(), whole(), whole())
		"list":
			return range(whole()).map(func(_item: int) -> Variant: return value())
		"record":
			return fields()
	return null


func fields() -> Dictionary:
	var read: Dictionary = {}
	for _field: int in whole():
		var name: String = word()
		read[name] = value()
	return read


static func of_value(given: Variant) -> String:
	match typeof(given):
		TYPE_BOOL:
			return "bool %d" % int(given)
		TYPE_INT:
			return "int %d" % given
		TYPE_FLOAT:
			return "float " + _of_number(given)
		TYPE_STRING, TYPE_STRING_NAME:
			return "text '" + String(given).uri_encode()
		TYPE_VECTOR2:
			return "vec2 %s %s" % [given.x, given.y].map(_of_number)
		TYPE_VECTOR3:
			return "vec3 %s %s %s" % [given.x, given.y, given.z].map(_of_number)
		TYPE_COLOR:
			return "color %d %d %d %d" % [given.r8, given.g8, given.b8, given.a8]
		TYPE_ARRAY:
			return " ".join(["list", given.size()] + given.map(of_value))
		TYPE_DICTIONARY:
			return "record " + of_fields(given)
	return "none"


static func of_fields(given: Dictionary) -> String:
	var parts: PackedStringArray = [str(given.size())]
	for name: String in given:
		parts.append(name + " " + of_value(given[name]))
	return " ".join(parts)


static func _of_number(given: float) -> String:
	return String.num_scientific(given)
