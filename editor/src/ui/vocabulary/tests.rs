//! The vocabulary, in the whole editor.

use egui_kittest::kittest::{NodeT, Queryable};
use serde_json::json;
use treewright_project::fixtures::{MAIN, file_text};

use crate::command::{Command, Pane};
use crate::testing::{Editor, editor_on};

#[test]
fn an_event_is_declared_described_found_renamed_and_deleted() {
    let mut editor = editor_on(json!({}), json!([{ "id": "a", "type": "Emit", "params": { "event": "opened" } }]));
    editor.apply(Command::Show(Pane::Vocabulary));
    editor.click("Edit opened");
    editor.fill("What it means", "The gate is open.");
    editor.click("It carries a value");
    editor.click("Declare");
    let event = &editor.workbench().document().catalog().events["opened"];
    assert_eq!(event.help, "The gate is open.");
    assert!(event.payload.is_some());
    editor.click("Find uses of opened");
    editor.click("Edit opened");
    editor.fill("Event name", "gate opened");
    editor.press("Enter");
    assert_eq!(editor.child_json(0)["params"]["event"], "gate_opened");
    assert!(editor.has("Uses of gate_opened · 1 result"));
    editor.click("Delete gate_opened");
    assert!(editor.has("It has 1 use. Its nodes will get a warning."));
    editor.click("Delete");
    assert!(!editor.workbench().document().catalog().events.contains_key("gate_opened"));
}

#[test]
fn a_shared_key_shows_its_users_and_where_its_declarations_disagree() {
    let tree = |kind: &str, root| {
        file_text(json!({ "blackboard": { "heat": { "type": kind, "scope": "shared" } }, "root": root }))
    };
    let writer = tree("int", json!({ "type": "Set", "params": { "key": "heat", "value": "1" } }));
    let reader = tree("float", json!({ "type": "Check", "params": { "condition": "heat > 1" } }));
    let mut editor = Editor::new(&[(MAIN, &writer), ("other.tree.json", &reader)]);
    editor.apply(Command::Show(Pane::Vocabulary));
    editor.click("Shared keys 1");
    let details = editor.get_by_label("heat").accesskit_node().description();
    assert_eq!(details.unwrap(), "a whole number in 'main', but a number in 'other' · written by main · read by other");
    editor.click("heat");
    let is_its_row = |node: &egui_kittest::Node| node.accesskit_node().description().is_some();
    editor.get_all_by_label("other").find(is_its_row).unwrap().click();
    editor.settle();
    assert_eq!(editor.workbench().active_path(), Some("other.tree.json"));
    assert!(editor.has("Help for heat"));
}

#[test]
fn a_new_project_with_the_mission_placeholders_rehearses_at_once() {
    let (mut editor, parent) = (Editor::new(&[]), tempfile::TempDir::new().unwrap());
    editor.press("Ctrl+Shift+N");
    editor.fill("Path", parent.path().join("heist").to_str().unwrap());
    editor.click("Start with placeholders for a typical mission");
    editor.click("Create");
    let catalog = editor.workbench().document().catalog();
    let placeholders: Vec<_> =
        catalog.nodes.iter().filter(|(_, spec)| spec.placeholder).map(|(name, _)| name).collect();
    assert_eq!(placeholders, ["Ask", "Checkpoint", "Marker", "Music", "Objective", "Say", "Spawn"]);
    assert_eq!(editor.workbench().all_problems().count(), 0);
    editor.press("F10");
    assert_eq!(editor.workbench().debugger().view(MAIN).unwrap().running(), ["root", "briefing", "greeting"]);
}
