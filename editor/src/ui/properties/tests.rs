//! The property panel, in the whole editor.

use serde_json::json;
use treewright_project::fixtures::MAIN;

use crate::command::Command;
use crate::testing::{Editor, editor_on};

#[test]
fn one_click_binds_to_a_new_or_fitting_key_and_one_resets() {
    let children = json!([{ "id": "a", "type": "FlyTo", "params": { "speed": 8 } }, { "id": "b", "type": "Wait" }]);
    let mut editor: Editor = editor_on(json!({ "title": { "type": "string" } }), children);
    editor.click("Bind Speed to a key");
    assert_eq!(editor.child_json(0)["params"]["speed"], json!({ "$key": "speed" }));
    assert_eq!(editor.tree_json()["blackboard"]["speed"], json!({ "type": "float", "default": 8 }));
    editor.click("Unbind Speed");
    assert_eq!(editor.child_json(0)["params"]["speed"], 8);
    editor.click("Reset Speed");
    assert!(editor.child_json(0)["params"].is_null());
    editor.apply(Command::Select(vec!["b".into()]));
    editor.click("Bind Seconds to a key");
    assert_eq!(editor.child_json(1)["params"]["seconds"], json!({ "$key": "speed" }));
}

#[test]
fn an_output_and_an_event_can_be_named_on_the_spot() {
    let mut editor: Editor = editor_on(json!({}), json!([{ "id": "a", "type": "WaitForEvent" }]));
    let name = |editor: &mut Editor, field: &str, typed: &str| {
        editor.click(field);
        editor.type_text(typed);
        editor.press("Enter");
    };
    name(&mut editor, "Event", "gate opened");
    assert!(editor.workbench().document().catalog().events.contains_key("gate_opened"));
    name(&mut editor, "Event", "hit");
    name(&mut editor, "Payload", "attacker");
    assert_eq!(editor.child_json(0)["params"], json!({ "event": "hit", "payload": { "$key": "attacker" } }));
    assert_eq!(editor.tree_json()["blackboard"]["attacker"]["type"], "entity");
}

#[test]
fn several_nodes_are_edited_at_once() {
    let children = json!([{ "id": "a", "type": "FlyTo", "params": { "speed": 8 } }, { "id": "b", "type": "Travel" }]);
    let mut editor: Editor = editor_on(json!({}), children);
    editor.apply(Command::Select(vec!["a".into(), "b".into()]));
    assert!(editor.has("2 nodes") && !editor.has("Style"), "only what both have is shown");
    editor.fill("Speed", "20");
    editor.click("Disabled");
    assert!(
        (0..2).all(|at| editor.child_json(at)["params"]["speed"] == 20 && editor.child_json(at)["disabled"] == true)
    );
}

#[test]
fn what_is_half_typed_survives_a_save_and_a_change_of_selection() {
    let mut editor: Editor =
        editor_on(json!({}), json!([{ "id": "a", "type": "FlyTo" }, { "id": "b", "type": "FlyTo" }]));
    editor.fill("Name", "Approach");
    editor.press("Ctrl+S");
    assert!(std::fs::read_to_string(editor.folder().join(MAIN)).unwrap().contains("Approach"));
    editor.fill("Speed", "4,");
    editor.apply(Command::Select(vec!["b".into()]));
    assert_eq!((&editor.child_json(0)["params"]["speed"], &editor.child_json(1)["params"]), (&json!(4), &json!(null)));
    editor.apply(Command::Select(Vec::new()));
    editor.fill("Description text", "Act one");
    assert_eq!(editor.tree_json()["description"], "Act one");
}

#[test]
fn an_embedding_lists_its_trees_parameters_and_strays_can_be_removed() {
    let params = json!({ "tree": "helper.tree.json", "keys": { "old": 1 }, "colour": "red" });
    let mut editor: Editor = editor_on(json!({}), json!([{ "id": "a", "type": "EmbeddedTree", "params": params }]));
    editor.fill("Pace", "6");
    editor.click("Remove Old");
    editor.click("Remove Colour");
    assert_eq!(editor.child_json(0)["params"], json!({ "tree": "helper.tree.json", "keys": { "pace": 6 } }));
    editor.click("Inline it");
    assert_eq!(
        (&editor.child_json(0)["type"], &editor.tree_json()["blackboard"]["pace"]["default"]),
        (&json!("FlyTo"), &json!(6))
    );
}

#[test]
fn typing_at_a_drop_down_names_a_new_key_and_hands_the_keyboard_back() {
    let mut editor: Editor =
        editor_on(json!({ "wave_1": { "type": "entity" } }), json!([{ "id": "a", "type": "Scan" }]));
    editor.press("Ctrl+Enter");
    for letter in "wave_2".chars() {
        editor.event(egui::Event::Text(letter.into()));
    }
    editor.press("Enter");
    assert_eq!(editor.child_json(0)["params"]["found"], json!({ "$key": "wave_2" }));
    editor.press("Space");
    assert!(editor.ctx.memory(|memory| memory.has_focus(egui::Id::new("palette search"))));
}
