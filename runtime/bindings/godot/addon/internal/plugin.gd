@tool
extends EditorPlugin
## Keeps the catalog and the agents' inspectors up to date, and puts the project's files into exported games.

const Project := preload("project.gd")
const Settings := preload("settings.gd")
## Changes come in bursts.
const _DELAY_SECONDS: float = 0.2

var _export := ExportFiles.new()
var _delay := Timer.new()


## An export of chosen scenes would miss embedded trees, catalogs and translations.
class ExportFiles:
	extends EditorExportPlugin

	var _added: Dictionary[String, PackedByteArray] = {}

	func _get_name() -> String:
		return "Treewright"

	func _export_begin(_features: PackedStringArray, _is_debug: bool, _path: String, _flags: int) -> void:
		_added = Treewright._get_instance()._open_from_settings().files
		for path: String in _added:
			add_file(path, _added[path], false)

	func _export_file(path: String, _type: String, _features: PackedStringArray) -> void:
		if path in _added or path.ends_with(".scenario.json"):
			skip()


func _enter_tree() -> void:
	Settings.register()
	add_export_plugin(_export)
	_delay.one_shot = true
	_delay.timeout.connect(_refresh)
	add_child(_delay)
	EditorInterface.get_resource_filesystem().filesystem_changed.connect(_schedule)
	EditorInterface.get_resource_filesystem().script_classes_updated.connect(_schedule)
	resource_saved.connect(_schedule.unbind(1))
	project_settings_changed.connect(_schedule)
	_schedule()


func _exit_tree() -> void:
	# An editor that only imports, as on a build server, ends before the delay does.
	if not _delay.is_stopped() and DisplayServer.get_name() == "headless":
		_write_catalog(Treewright._get_instance()._open_from_settings())
	remove_export_plugin(_export)


func _notification(what: int) -> void:
	if what == NOTIFICATION_APPLICATION_FOCUS_IN and is_inside_tree():
		_schedule()


func _schedule() -> void:
	if _delay.is_inside_tree():
		_delay.start(_DELAY_SECONDS)


func _refresh() -> void:
	if EditorInterface.get_resource_filesystem().is_scanning():
		_schedule()
		return
	var runner: Treewright = Treewright._get_instance()
	_write_catalog(runner._open_from_settings())
	runner._reloaded.emit()


func _write_catalog(project: Project) -> void:
	var path: String = project.folder.path_join(Project.CATALOG_FILE)
	var catalog: PackedByteArray = TreewrightHost.catalog().to_utf8_buffer()
	# A script that is half written must not take its node out of the designers' palette.
	if not project.is_complete or project.files.get(path, PackedByteArray()) == catalog:
		return
	var file: FileAccess = FileAccess.open(path, FileAccess.WRITE)
	if file == null or not file.store_buffer(catalog):
		push_error("Treewright: %s cannot be written: %s" % [path, error_string(FileAccess.get_open_error())])
