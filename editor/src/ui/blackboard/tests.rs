//! The blackboard panel, in the whole editor.

use serde_json::json;
use treewright_project::fixtures::MAIN;

use crate::command::{Command, Pane};
use crate::testing::{Editor, editor_on};

#[test]
fn a_key_is_declared_retyped_scoped_and_deleted() {
    let mut editor: Editor = editor_on(json!({}), json!([]));
    editor.press("Ctrl+K");
    editor.type_text("ship mood");
    editor.press("Enter");
    editor.click("Type of ship_mood");
    editor.click("Choice");
    editor.fill("Choices of ship_mood", "calm, angry");
    editor.press("Enter");
    editor.click("Default of ship_mood");
    editor.click("Angry");
    editor.click("Scope of ship_mood");
    editor.click("Group");
    editor.click("The game sets ship_mood");
    let declared =
        json!({ "type": "enum", "values": ["calm", "angry"], "default": "angry", "scope": "group", "external": true });
    assert_eq!(editor.tree_json()["blackboard"], json!({ "ship_mood": declared }));
    editor.click("Delete ship_mood");
    assert!(editor.tree_json()["blackboard"].is_null());
    editor.press("Ctrl+Z");
    assert_eq!(editor.tree_json()["blackboard"]["ship_mood"], declared);
}

#[test]
fn a_new_key_can_be_read_at_once_as_a_counter_or_a_flag_and_names_no_entity() {
    let mut editor: Editor = editor_on(json!({}), json!([]));
    editor.press("Ctrl+K");
    editor.type_text("kills");
    editor.press("Enter");
    let defaults =
        [("Whole number", json!(0)), ("Yes or no", json!(false)), ("Number", json!(0)), ("Entity", json!(null))];
    for (words, default) in defaults {
        editor.click("Type of kills");
        editor.click(words);
        assert_eq!(editor.tree_json()["blackboard"]["kills"]["default"], default, "{words}");
    }
}

#[test]
fn renaming_updates_the_uses_and_a_taken_name_is_refused() {
    let keys = json!({ "ammo": { "type": "int", "default": 3 }, "fuel": { "type": "int", "default": 3 } });
    let mut editor: Editor =
        editor_on(keys, json!([{ "id": "a", "type": "Check", "params": { "condition": "ammo > fuel" } }]));
    editor.apply(Command::Show(Pane::Blackboard));
    editor.fill("Name of ammo", "fuel");
    assert!(editor.has("There is already a key 'fuel'."));
    editor.fill("Name of ammo", "shells");
    editor.press("Ctrl+S");
    assert_eq!(editor.child_json(0)["params"]["condition"], "shells > fuel");
    assert!(editor.workbench().document().unsaved_paths().is_empty(), "the save took the half-typed name");
    editor.click("Find uses of shells");
    assert!(editor.has("Uses of shells · 1 result"));
}

#[test]
fn during_a_run_the_present_value_is_edited_and_the_file_is_not() {
    let keys = json!({ "ammo": { "type": "int", "default": 0 } });
    let wait = json!({ "id": "a", "type": "WaitUntil", "params": { "condition": "ammo > 2" } });
    let mut editor: Editor = editor_on(keys, json!([wait, { "id": "b", "type": "Idle" }]));
    editor.press("F10");
    editor.apply(Command::Show(Pane::Blackboard));
    editor.fill("Value of ammo", "12");
    assert_eq!(
        editor.workbench().debugger().view(MAIN).unwrap().value("ammo"),
        Some(treewright_runtime::Value::Int(0))
    );
    editor.press("Enter");
    editor.press("F10");
    assert_eq!(editor.workbench().debugger().view(MAIN).unwrap().running(), ["root", "b"]);
    assert!(editor.workbench().document().unsaved_paths().is_empty());
    editor.click("History of ammo");
    assert!(editor.has("At the start: 0"));
    editor.click("Pause when ammo changes");
    assert!(editor.workbench().debugger().has_key_breakpoint(MAIN, "ammo"));
}

#[test]
fn deleting_a_key_that_is_in_use_asks_first() {
    let check = json!([{ "type": "Check", "params": { "condition": "ammo > 0" } }]);
    let mut editor: Editor = editor_on(json!({ "ammo": { "type": "int", "default": 1 } }), check);
    editor.press("Ctrl+5");
    editor.click("Delete ammo");
    assert!(editor.has("It is used by 1 node, which will stop working."));
    editor.click("Show its uses");
    assert!(editor.has("Uses of ammo · 1 result"));
    editor.press("Escape");
    editor.click("Delete ammo");
    editor.click("Delete");
    assert!(editor.workbench().active_tree().unwrap().blackboard.is_empty());
}

#[test]
fn a_key_takes_a_named_type_and_offers_its_values() {
    let catalog = json!({ "format": 1, "types": { "Mood": { "type": "enum", "values": ["calm", "wild"] } } });
    let tree =
        json!({ "format": 1, "blackboard": { "mood": { "type": "int" } }, "root": { "id": "a", "type": "Idle" } });
    let mut editor = Editor::new(&[(MAIN, &tree.to_string()), ("game.nodes.json", &catalog.to_string())]);
    editor.apply(Command::Show(Pane::Blackboard));
    editor.click("Type of mood");
    editor.type_text("Mood");
    editor.press("Enter");
    editor.click("Default of mood");
    editor.click("Wild");
    assert_eq!(editor.tree_json()["blackboard"], json!({ "mood": { "type": "Mood", "default": "wild" } }));
    editor.click("Type of mood");
    editor.click("Text");
    assert_eq!(editor.tree_json()["blackboard"], json!({ "mood": { "type": "string", "default": "wild" } }));
}

#[test]
fn items_and_fields_take_named_types_and_keep_the_names() {
    let catalog = json!({ "format": 1, "types": { "Mood": { "type": "enum", "values": ["calm", "wild"] } } });
    let keys = json!({ "moods": "list", "crew": { "type": "record", "fields": { "mood": "int" } } });
    let tree = json!({ "format": 1, "blackboard": keys, "root": { "id": "a", "type": "Idle" } });
    let mut editor = Editor::new(&[(MAIN, &tree.to_string()), ("game.nodes.json", &catalog.to_string())]);
    editor.apply(Command::Show(Pane::Blackboard));
    for (key, menu) in [("crew", "Type of field 1"), ("moods", "Items of moods")] {
        editor.click(&format!("Details of {key}"));
        editor.click(menu);
        editor.type_text("Mood");
        editor.press("Enter");
        assert!(editor.has("Mood is one of calm, wild."));
        editor.click(&format!("Details of {key}"));
    }
    let keys = editor.tree_json()["blackboard"].take();
    assert_eq!([&keys["moods"]["item"], &keys["crew"]["fields"]["mood"]], [&json!({ "type": "Mood" }); 2]);
}

#[test]
fn renaming_a_keys_choice_follows_its_uses() {
    let keys = json!({ "mood": { "type": "enum", "values": ["calm", "wild"], "default": "wild" } });
    let mut editor =
        editor_on(keys, json!([{ "id": "a", "type": "Check", "params": { "condition": "mood != 'wild'" } }]));
    editor.apply(Command::Show(Pane::Blackboard));
    editor.click("Details of mood");
    editor.fill("Choice wild of mood", "angry");
    editor.press("Enter");
    assert_eq!(editor.child_json(0)["params"]["condition"], "mood != 'angry'");
    assert_eq!(
        editor.tree_json()["blackboard"]["mood"],
        json!({ "type": "enum", "values": ["calm", "angry"], "default": "angry" })
    );
}
