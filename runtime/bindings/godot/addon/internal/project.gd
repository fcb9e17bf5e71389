@tool
## A Treewright project inside a Godot one: its files and its scripts, loaded into the native host.

const NodeType := preload("node_type.gd")
const CATALOG_FILE: String = "godot.nodes.json"
const _ENDINGS: PackedStringArray = [".tree.json", ".nodes.json", ".translation.json"]
## Times of files are in whole seconds, so a file that is this new may change again and keep its time.
const _UNSETTLED_SECONDS: int = 2

## Ends with a slash.
var folder: String
## The content of each file, by its `res://` path.
var files: Dictionary[String, PackedByteArray] = {}
## Whether every script could be read as a node type.
var is_complete: bool = true

var _settled_times: Dictionary[String, int] = {}
var _parameters: Dictionary[String, Dictionary] = {}


## Conditions and commands become children of `owner`.
func _init(project_folder: String, scripts: Dictionary[StringName, Script], owner: Node) -> void:
	folder = project_folder
	TreewrightHost.open(folder, owner)
	# A script may use a named type of the project's.
	read_files()
	for type_name: StringName in scripts:
		var described: Dictionary = NodeType.describe(type_name, scripts[type_name], folder)
		if described.is_empty() or not TreewrightHost.declare(described):
			is_complete = false


## Each named class that extends one of the addon's node kinds. The script is null if it cannot be loaded.
static func find_scripts() -> Dictionary[StringName, Script]:
	var classes: Dictionary[StringName, Dictionary] = {}
	for entry: Dictionary in ProjectSettings.get_global_class_list():
		classes[entry.class] = entry
	var scripts: Dictionary[StringName, Script] = {}
	for type_name: StringName in classes:
		var base: StringName = type_name
		var seen: Array[StringName] = []
		while base in classes and base not in NodeType.KINDS and base not in seen:
			seen.append(base)
			base = classes[base].base
		if base != type_name and base in NodeType.KINDS and not classes[type_name].get("is_abstract", false):
			scripts[type_name] = load(classes[type_name].path)
	return scripts


## Gives the host each file that is new or has changed.
func read_files() -> void:
	for path: String in _list(folder, false):
		var bytes: PackedByteArray = FileAccess.get_file_as_bytes(path)
		if path not in files or files[path] != bytes:
			files[path] = bytes
			TreewrightHost.load_file(path, bytes)
	TreewrightHost.declare_vocabulary()
	_parameters.clear()


## Looks only at the files that are known: a new one matters once a known one names it.
func has_changed_file() -> bool:
	for path: String in files:
		if not FileAccess.file_exists(path):
			continue
		var time: int = FileAccess.get_modified_time(path)
		if time == _settled_times.get(path):
			continue
		if FileAccess.get_file_as_bytes(path) != files[path]:
			return true
		if time + _UNSETTLED_SECONDS < Time.get_unix_time_from_system():
			_settled_times[path] = time
	return false


## A property's type, hints and default for each parameter of a tree.
func parameters_of(path: String) -> Dictionary:
	if path not in _parameters:
		_parameters[path] = TreewrightHost.parameters(files.get(path, PackedByteArray()))
	return _parameters[path]


## Leaves out what Treewright and Godot do: hidden files, other projects and ignored folders.
func _list(path: String, is_behind_link: bool) -> PackedStringArray:
	var found: PackedStringArray = []
	var directory: DirAccess = DirAccess.open(path)
	if directory == null:
		if path == folder:
			push_error("Treewright: the project's folder '%s' cannot be read" % path)
		return found
	for file: String in directory.get_files():
		if path != folder and file.ends_with(".nodes.json"):
			return []
		for ending: String in _ENDINGS:
			if file.ends_with(ending) and not file.begins_with("."):
				found.append(path.path_join(file))
	for child: String in directory.get_directories():
		var is_link: bool = directory.is_link(child)
		var is_ignored: bool = child.begins_with(".") or directory.file_exists(child.path_join(".gdignore"))
		# A link behind a link may lead in a circle.
		if not is_ignored and not (is_link and is_behind_link):
			found.append_array(_list(path.path_join(child), is_link or is_behind_link))
	return found
