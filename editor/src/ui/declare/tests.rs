//! The form, in the whole editor.

use egui::{Event, Modifiers, PointerButton};
use egui_kittest::kittest::Queryable;
use serde_json::json;
use treewright_model::Json;
use treewright_model::format::write_catalog;
use treewright_project::fixtures::MAIN;
use treewright_project::vocabulary::{EntryKind, PLACEHOLDER_CATALOG};

use crate::command::{Command, Pane, PanelRequest};
use crate::testing::{Editor, editor_on};

fn declare(editor: &mut Editor, name: &str) {
    editor.apply(PanelRequest::Declare { name: name.into(), then: None });
}

fn pick(editor: &mut Editor, field: &str, typed: &str) {
    editor.click(field);
    editor.type_text(typed);
    editor.press("Enter");
}

fn placeholders(editor: &Editor) -> Json {
    let catalog = editor.workbench().document().content(PLACEHOLDER_CATALOG).unwrap().as_catalog().unwrap();
    serde_json::from_str(&write_catalog(catalog)).unwrap()
}

#[test]
fn the_form_says_all_that_the_format_has() {
    let mut editor = editor_on(json!({}), json!([]));
    declare(&mut editor, "Talk");
    editor.fill("What it does", "Speaks.");
    editor.fill("Keywords", "say, speak");
    pick(&mut editor, "Icon", "megaphone");
    editor.click("Deprecated");
    pick(&mut editor, "Replaced by", "alert");
    editor.click("Add a parameter");
    editor.type_text("line");
    pick(&mut editor, "Type of parameter 1", "text");
    editor.fill("Help for parameter 1", "What is said.");
    editor.click("Multiline: parameter 1");
    editor.click("Translate: parameter 1");
    editor.click("Add to the default stub");
    editor.fill("Stub duration", "2.5");
    editor.press("Enter");
    let line = json!({ "type": "string", "multiline": true, "translate": true, "help": "What is said." });
    let talk = json!({ "kind": "action", "category": "Placeholders", "help": "Speaks.", "keywords": ["say", "speak"],
        "icon": "megaphone", "placeholder": true, "deprecated": true, "replaced_by": "Alert", "params": { "line": line },
        "stub": [{ "result": "success", "seconds": 2.5 }] });
    assert_eq!(placeholders(&editor)["nodes"]["Talk"], talk);

    declare(&mut editor, "Talk");
    pick(&mut editor, "Kind", "command");
    editor.click("Takes over");
    editor.press("Ctrl+Enter");
    let talk = placeholders(&editor)["nodes"]["Talk"].take();
    assert_eq!([&talk["takes_over"], &talk["stub"]], [&json!(true), &json!([{ "result": "success" }])]);
}

#[test]
fn a_decorator_is_declared_around_the_selection_and_rehearsed() {
    let mut editor = editor_on(json!({}), json!([{ "id": "a", "type": "Idle" }]));
    editor.press("Ctrl+G");
    editor.type_text("zzz slowly");
    editor.press("Enter");
    editor.press("Enter");
    assert_eq!(editor.child_json(0)["type"], "ZzzSlowly");
    assert_eq!(placeholders(&editor)["nodes"]["ZzzSlowly"]["kind"], "decorator");
    editor.press("F10");
    assert_eq!(editor.workbench().debugger().view(MAIN).unwrap().running().last().unwrap(), "a");
}

#[test]
fn enter_confirms_from_any_field_and_takes_a_half_typed_name() {
    for (field, typed) in
        [("Category", "Doors"), ("Caption", "Open"), ("Default of parameter 1", "2"), ("Name of parameter 1", "delay")]
    {
        let mut editor = editor_on(json!({}), json!([]));
        declare(&mut editor, "Gate");
        editor.click("Add a parameter");
        editor.fill(field, typed);
        editor.press("Enter");
        assert!(placeholders(&editor)["nodes"]["Gate"].to_string().contains(typed), "{field}");
    }
}

#[test]
fn a_list_opens_in_front_of_a_form_that_was_reopened() {
    let mut editor = editor_on(json!({}), json!([]));
    declare(&mut editor, "Gate");
    for _ in 0..2 {
        let pos = editor.get_by_label("Kind").rect().center();
        let button =
            |pressed| Event::PointerButton { pos, button: PointerButton::Primary, pressed, modifiers: Modifiers::NONE };
        editor.hover_at(pos);
        editor.settle();
        editor.input_mut().events.extend([button(true), button(false)]);
        editor.settle();
        let row = editor.get_by_label("Command: done at once").rect().center();
        assert_ne!(editor.ctx.layer_id_at(row), editor.ctx.memory(|memory| memory.top_modal_layer()));
        editor.press("Escape");
        editor.click("Cancel");
        declare(&mut editor, "Gate");
    }
}

#[test]
fn a_named_type_starts_with_no_choices_and_a_renamed_one_is_followed() {
    let check = json!({ "id": "a", "type": "Check", "params": { "condition": "mood == 'wild'" } });
    let log = json!({ "id": "b", "type": "Log", "params": { "message": "wild" } });
    let mut editor = editor_on(json!({ "mood": { "type": "Mood", "default": "wild" } }), json!([check, log]));
    editor.apply(Command::Show(Pane::Vocabulary));
    editor.click("Types 0");
    editor.click("New type");
    editor.type_text("mood");
    editor.press("Enter");
    assert!(editor.has("List at least one choice."));
    editor.fill("Choices of Type", "calm, wild");
    editor.press("Enter");
    editor.press("Enter");
    assert_eq!(placeholders(&editor)["types"], json!({ "Mood": { "type": "enum", "values": ["calm", "wild"] } }));
    editor.press("Ctrl+S");

    editor.click("Edit Mood");
    editor.fill("Choice wild of Type", "angry");
    editor.click("Apply");
    assert_eq!(editor.child_json(0)["params"]["condition"], "mood == 'angry'");
    assert_eq!(editor.tree_json()["blackboard"]["mood"]["default"], "angry");
    assert!(editor.has("Texts that say 'wild' · 1 result"));
    editor.press("Ctrl+Z");
    assert!(editor.workbench().document().unsaved_paths().is_empty());
}

#[test]
fn a_placeholders_choice_is_followed_though_its_parameter_is_renamed_too() {
    let mood = json!({ "type": "enum", "values": ["calm", "wild"], "default": "wild" });
    let catalog = json!({ "format": 1, "nodes": { "Feel": { "kind": "command", "placeholder": true, "params": { "mood": mood } } } });
    let tree = json!({ "format": 1, "root": { "id": "a", "type": "Feel", "params": { "mood": "wild" } } });
    let mut editor = Editor::new(&[(MAIN, &tree.to_string()), (PLACEHOLDER_CATALOG, &catalog.to_string())]);
    declare(&mut editor, "Feel");
    editor.fill("Name of parameter 1", "temper");
    editor.fill("Choice wild of parameter 1", "angry");
    editor.press("Enter");
    assert_eq!(editor.tree_json()["root"]["params"], json!({ "temper": "angry" }));
    assert_eq!(placeholders(&editor)["nodes"]["Feel"]["params"]["temper"]["default"], "angry");
}

#[test]
fn what_the_game_declares_is_changed_only_after_a_question() {
    let mut editor =
        editor_on(json!({}), json!([{ "id": "a", "type": "WaitForEvent", "params": { "event": "alarm" } }]));
    for (answer, event) in [("Cancel", "alarm"), ("Change it anyway", "siren")] {
        editor.apply(PanelRequest::EditEntry(EntryKind::Event, "alarm".into()));
        assert!(editor.query_by_label_contains("The game declares this, in game.nodes.json.").is_some());
        editor.fill("Event name", "siren");
        editor.press("Enter");
        assert!(editor.workbench().document().unsaved_paths().is_empty());
        editor.click(answer);
        assert_eq!(editor.child_json(0)["params"]["event"], event);
    }
}
