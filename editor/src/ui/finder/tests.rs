//! The finder, in the whole editor.

use serde_json::json;

use crate::command::ViewCommand;
use crate::testing::{Editor, editor_on};

fn editor() -> Editor {
    let leg = |id: &str| json!({ "id": id, "type": "FlyAway", "name": format!("Leg {id}") });
    editor_on(
        json!({}),
        json!([{ "id": "x", "type": "Beep" }, leg("a"), { "id": "y", "type": "Sequence", "children": [leg("b")] }]),
    )
}

#[test]
fn find_steps_through_the_matches_and_goes_round() {
    let mut editor: Editor = editor();
    editor.press("Ctrl+F");
    editor.type_text("leg");
    assert_eq!(editor.workbench().selection(), ["a"]);
    for (key, selected) in [("ArrowDown", "b"), ("Enter", "b"), ("F3", "a"), ("Shift+F3", "b")] {
        editor.press(key);
        assert_eq!(editor.workbench().selection(), [selected], "{key}");
    }
    assert!(!editor.ctx.text_edit_focused());
}

#[test]
fn search_anything_reaches_commands_files_and_nodes() {
    let mut editor: Editor = editor();
    let run = |editor: &mut Editor, typed: &str| {
        editor.press("Ctrl+P");
        editor.type_text(typed);
        editor.press("Enter");
    };
    run(&mut editor, "duplciate");
    assert_eq!(editor.child_json(1)["type"], "Beep");
    run(&mut editor, "helper");
    assert_eq!(editor.workbench().active_path(), Some("helper.tree.json"));
    run(&mut editor, "leg away");
    assert_eq!(editor.workbench().selection(), ["a"]);
    editor.press("Ctrl+U");
    assert!(editor.has("Uses of Fly away · 2 results"));
}

#[test]
fn a_branch_is_extracted_under_a_typed_name_as_one_undo_step() {
    let mut editor: Editor = editor();
    editor.press("Ctrl+M");
    editor.type_text("helper");
    editor.press("Enter");
    assert!(editor.has("The project already has 'helper'."));
    editor.type_text("s/beep");
    editor.press("Enter");
    assert_eq!(editor.child_json(0)["params"]["tree"], "helpers/beep.tree.json");
    editor.press("Ctrl+Z");
    assert!(editor.workbench().document().unsaved_paths().is_empty());
}

#[test]
fn find_goes_through_embedded_trees_that_are_unfolded() {
    let beep = |id: &str| json!({ "id": id, "type": "Beep", "name": "Signal" });
    let embedding = json!({ "id": "e", "type": "EmbeddedTree", "params": { "tree": "inner.tree.json" } });
    let outer = json!({ "format": 1, "root": { "type": "Sequence", "children": [beep("a"), embedding, beep("b")] } });
    let inner = json!({ "format": 1, "root": beep("a") });
    let mut editor = Editor::new(&[("outer.tree.json", &outer.to_string()), ("inner.tree.json", &inner.to_string())]);
    editor.apply(ViewCommand::SetOpen { address: "e".into(), open: true, deep: false });
    editor.press("Ctrl+F");
    editor.type_text("signal");
    for (key, selected) in [("ArrowDown", "e/a"), ("Enter", "e/a"), ("F3", "b"), ("Shift+F3", "e/a"), ("Shift+F3", "a")]
    {
        editor.press(key);
        assert_eq!(editor.workbench().selection(), [selected], "{key}");
    }
    assert_eq!(editor.workbench().tabs().len(), 1);
}

#[test]
fn a_catalog_is_found_and_scattered_letters_run_no_command() {
    let mut editor = Editor::samples("intro.tree.json");
    editor.press("Ctrl+P");
    editor.type_text("arena");
    assert!(!editor.has("Disable or enable"));
    editor.press("Enter");
    assert_eq!(editor.workbench().active_path(), Some("arena.nodes.json"));
}
