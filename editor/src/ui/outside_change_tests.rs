//! Another program changes the project while a field or a form is open.

use std::fs;

use egui_kittest::kittest::Queryable;
use serde_json::json;
use treewright_project::fixtures::MAIN;

use crate::command::{Command, FileCommand, Pane, PanelRequest};
use crate::testing::{Editor, editor_on};

/// Saving takes in the disk's changes without waiting for the watcher.
fn take_in_changes(editor: &mut Editor) {
    editor.apply(FileCommand::Save);
}

fn replace(editor: &mut Editor, path: &str, old: &str, new: &str) {
    let file = editor.folder().join(path);
    let text = fs::read_to_string(&file).unwrap();
    assert!(text.contains(old), "{text}");
    fs::write(file, text.replace(old, new)).unwrap();
    take_in_changes(editor);
}

fn rename(editor: &mut Editor, from: &str, to: &str) {
    fs::rename(editor.folder().join(from), editor.folder().join(to)).unwrap();
    take_in_changes(editor);
    assert_eq!(editor.workbench().active_path(), Some(to));
}

#[test]
fn an_untouched_name_field_keeps_the_new_name() {
    let mut editor = editor_on(json!({}), json!([{ "id": "a", "type": "Succeed", "name": "Old" }]));
    editor.press("F2");
    replace(&mut editor, MAIN, "Old", "Theirs");
    editor.press("Enter");
    assert_eq!(editor.child_json(0)["name"], "Theirs");
}

#[test]
fn typing_goes_on_in_a_tree_that_is_renamed() {
    let mut editor = editor_on(json!({ "ammo": { "type": "int" } }), json!([{ "id": "a", "type": "Succeed" }]));
    editor.press("F2");
    editor.type_text("Fir");
    rename(&mut editor, MAIN, "one.tree.json");
    assert!(editor.query_by_label_contains("Another program moved 'main' to 'one'.").is_some());
    editor.type_text("st");
    editor.press("Enter");
    editor.fill("Note text", "mi");
    rename(&mut editor, "one.tree.json", "two.tree.json");
    editor.type_text("ne");
    assert_eq!([&editor.child_json(0)["name"], &editor.child_json(0)["note"]], ["First", "mine"]);

    editor.apply(Command::Show(Pane::Blackboard));
    editor.fill("Default of ammo", "1");
    rename(&mut editor, "two.tree.json", "three.tree.json");
    editor.type_text("2");
    assert_eq!(editor.tree_json()["blackboard"]["ammo"]["default"], 12);
}

#[test]
fn typing_goes_on_in_a_scenario_that_is_renamed() {
    let tree = r#"{ "format": 1, "root": { "id": "a", "type": "Succeed" } }"#;
    let scenario = json!({ "format": 1, "tree": MAIN }).to_string();
    let mut editor = Editor::new(&[("old.scenario.json", &scenario), (MAIN, tree)]);
    editor.fill("Description", "mi");
    rename(&mut editor, "old.scenario.json", "new.scenario.json");
    editor.type_text("ne");
    assert_eq!(editor.workbench().document().scenario("new.scenario.json").unwrap().description, "mine");
}

#[test]
fn typing_stays_with_its_key_when_an_earlier_one_is_deleted() {
    let key = json!({ "type": "int" });
    let mut editor = editor_on(json!({ "ammo": key, "fuel": key, "hull": key }), json!([]));
    editor.apply(Command::Show(Pane::Blackboard));
    editor.fill("Default of fuel", "1");
    editor.apply(FileCommand::Save);
    replace(&mut editor, MAIN, r#""ammo": { "type": "int" },"#, "");
    editor.type_text("2");
    assert_eq!(editor.tree_json()["blackboard"], json!({ "fuel": { "type": "int", "default": 12 }, "hull": key }));
}

#[test]
fn the_form_of_a_placeholder_merges_changes_and_shows_a_conflict() {
    const CATALOG: &str = "placeholders.nodes.json";
    let gate = json!({ "kind": "action", "placeholder": true, "help": "old help", "category": "old category" });
    let mut editor = Editor::new(&[(CATALOG, &json!({ "format": 1, "nodes": { "Gate": gate } }).to_string())]);
    editor.apply(PanelRequest::Declare { name: "Gate".into(), then: None });
    editor.fill("Category", "my category");
    replace(&mut editor, CATALOG, "old help", "their help");
    assert!(editor.query_by_label_contains("Apply replaces it").is_none());
    replace(&mut editor, CATALOG, "old category", "their category");
    assert!(editor.query_by_label_contains(r#""their category" on disk"#).is_some());
    editor.click("Apply");
    let gate = &editor.workbench().document().catalog().nodes["Gate"];
    assert_eq!([gate.help.as_str(), gate.category.as_str()], ["their help", "my category"]);
}

#[test]
fn typing_stays_with_its_item_when_another_is_inserted_above() {
    let lines = json!([{ "text": "one" }, { "text": "two" }]);
    let mut editor = editor_on(json!({}), json!([{ "id": "a", "type": "Alert", "params": { "lines": lines } }]));
    editor.fill("Lines 2 text", "mi");
    editor.apply(FileCommand::Save);
    replace(&mut editor, MAIN, r#""lines": ["#, r#""lines": [{ "text": "theirs" },"#);
    editor.type_text("ne");
    let lines = json!([{ "text": "theirs" }, { "text": "one" }, { "text": "mine" }]);
    assert_eq!(editor.child_json(0)["params"]["lines"], lines);
}
