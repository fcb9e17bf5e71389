@tool
class_name Treewright
extends Node
## Ticks every [TreewrightAgent], reloads saved trees and serves the live link.
##
## It adds itself to the scene tree when it is first needed. Call its static functions.

signal _reloaded

## How a node or a tree stands. A function that stops at a script error returns 0, so it fails.
enum Status { FAILURE, SUCCESS, RUNNING }

const _Project := preload("internal/project.gd")
const _Settings := preload("internal/settings.gd")
const _WATCH_INTERVAL_MSEC: int = 250
## After the game's own nodes, so that a tree sees the keys that they set in this step.
const _PRIORITY: int = 1000

static var _instance: Treewright

var _project: _Project
var _locale: String = ""
var _is_watching: bool = OS.has_feature("editor")
var _next_watch_msec: int = 0
var _is_held_by_link: bool = false
var _was_paused: bool = false


## Reads the project's files again, and moves running agents to the trees that changed.
## A game that runs from Godot's editor does so by itself.
static func reload_trees() -> void:
	_get_instance()._reload(false)


## Words a line from [method TreewrightNode.get_lines] in the language that is chosen now.
static func text_of(line: Dictionary) -> String:
	_get_instance()
	return TreewrightHost.text_of(line.get("saved", ""))


static func _get_instance() -> Treewright:
	if not is_instance_valid(_instance):
		_instance = Treewright.new()
		_instance._open_from_settings()
		# The root takes no children while it adds a scene. In front, this leaves after every agent has.
		var root: Window = (Engine.get_main_loop() as SceneTree).root
		root.add_child.call_deferred(_instance, false, INTERNAL_MODE_FRONT)
	return _instance


func _init() -> void:
	name = &"Treewright"
	process_mode = PROCESS_MODE_ALWAYS
	process_physics_priority = _PRIORITY


func _ready() -> void:
	set_physics_process(not Engine.is_editor_hint())
	if OS.is_debug_build() and not Engine.is_editor_hint() and _Settings.port() != 0:
		TreewrightHost.listen(ProjectSettings.get_setting("application/config/name"), _Settings.port())


func _notification(what: int) -> void:
	if what == NOTIFICATION_PREDELETE:
		TreewrightHost.close()


func _physics_process(delta: float) -> void:
	if _is_watching and Time.get_ticks_msec() >= _next_watch_msec:
		_next_watch_msec = Time.get_ticks_msec() + _WATCH_INTERVAL_MSEC
		if _project.has_changed_file():
			_reload(true)
	if _follow_locale():
		TreewrightHost.reload(true)
	_hold(not TreewrightHost.sync_link())
	if not _is_held_by_link:
		TreewrightHost.tick(delta)


func _open_from_settings() -> _Project:
	_open(_Settings.folder(), _Project.find_scripts())
	return _project


func _open(folder: String, scripts: Dictionary[StringName, Script]) -> void:
	_project = _Project.new(folder, scripts, self)
	_locale = ""
	_follow_locale()


func _reload(is_top_level: bool) -> void:
	_project.read_files()
	_follow_locale()
	TreewrightHost.reload(is_top_level)
	_reloaded.emit()


## Returns whether the trees must be compiled again.
func _follow_locale() -> bool:
	var locale: String = TranslationServer.get_locale()
	if locale == _locale:
		return false
	_locale = locale
	return TreewrightHost.set_language(locale.replace("_", "-"))


## Pauses the whole game while the editor at the other end of the link has it paused.
func _hold(is_held: bool) -> void:
	if is_held == _is_held_by_link:
		return
	_is_held_by_link = is_held
	if is_held:
		_was_paused = get_tree().paused
	get_tree().paused = is_held or _was_paused
