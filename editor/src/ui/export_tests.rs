//! File > Export and "Copy as text", in the whole editor.

use std::fs;

use egui_kittest::kittest::Queryable;
use serde_json::json;

use crate::command::{Command, NodeCommand};
use crate::testing::{Editor, editor_on, workbench_on};
use crate::workbench::Request;

fn export_to(editor: &mut Editor, name: &str) {
    editor.press("Ctrl+Shift+E");
    editor.fill("Name or path", name);
    editor.press("Enter");
}

#[test]
fn the_open_tree_is_exported_with_its_unsaved_changes_in_the_chosen_format() {
    let mut editor = editor_on(json!({}), json!([{ "id": "a", "type": "Idle", "name": "Hold" }]));
    editor.press("Ctrl+E");
    editor.click("File");
    editor.click("Export…");
    editor.click("Markdown: the outline, for a wiki");
    editor.press("Enter");
    let file = editor.workbench().root().unwrap().join("main.md");
    assert!(editor.has(&format!("Exported {}.", file.display())));
    assert!(fs::read_to_string(file).unwrap().contains("**Hold** (Idle; disabled)"));
}

#[test]
fn a_wrong_ending_is_asked_again_and_a_file_is_replaced_only_on_request() {
    let mut editor = editor_on(json!({}), json!([]));
    let file = editor.folder().join("shown.svg");
    fs::write(&file, "old").unwrap();
    export_to(&mut editor, "shown.pdf");
    assert!(editor.query_by_label_contains("must end in .svg, .png, .html or .md").is_some());
    editor.press("Escape");
    export_to(&mut editor, "shown.svg");
    editor.click("Cancel");
    assert_eq!(fs::read_to_string(&file).unwrap(), "old");
    export_to(&mut editor, "shown.svg");
    editor.click("Replace");
    assert!(fs::read_to_string(&file).unwrap().starts_with("<svg"));
    export_to(&mut editor, "shown.svg/inside.md");
    assert!(editor.workbench().notices().last().unwrap().text.starts_with("Could not export"));
}

#[test]
fn a_catalog_is_exported_as_its_sheet() {
    let catalog = json!({ "format": 1, "nodes": { "OpenGate": { "kind": "action", "placeholder": true } } });
    let mut editor = Editor::new(&[("game.nodes.json", &catalog.to_string())]);
    editor.press("Ctrl+Shift+E");
    assert!(editor.query_by_label_contains("PNG").is_none());
    editor.press("Enter");
    assert!(fs::read_to_string(editor.folder().join("game.html")).unwrap().contains("<h2>OpenGate</h2>"));
}

#[test]
fn branches_are_copied_as_text_once_each_and_in_order() {
    let first = json!({ "id": "a", "type": "Inverter", "children": [{ "id": "b", "type": "Idle", "note": "Why" }] });
    let root = json!({ "type": "Sequence", "children": [first, { "id": "c", "type": "Fail" }] });
    let (_folder, mut workbench) = workbench_on(json!({ "root": root }));
    workbench.apply(Command::Select(vec!["c".into(), "b".into(), "a".into()]));
    workbench.apply(NodeCommand::Copy);
    workbench.take_requests();
    workbench.apply(NodeCommand::CopyAsText);
    let [Request::Copy(text)] = &workbench.take_requests()[..] else { panic!("nothing was copied") };
    let lines: Vec<&str> = text.lines().collect();
    assert_eq!(lines[1..], ["  - Idle", "      Note: Why", "Fail"]);
    workbench.apply(NodeCommand::Paste);
    assert_eq!(workbench.take_requests(), [Request::Paste], "the nodes that were copied before are forgotten");
}
