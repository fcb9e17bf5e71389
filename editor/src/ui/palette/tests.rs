//! The palette and the form for placeholder types, in the whole editor.

use egui::{Pos2, vec2};
use egui_kittest::kittest::Queryable;
use serde_json::json;
use treewright_project::fixtures::MAIN;
use treewright_project::vocabulary::type_name_from;

use crate::command::{Command, PanelRequest, Pick, View};
use crate::testing::{Editor, editor_on};
use crate::ui::nodes::tests::{drag, rect};

fn pick(editor: &mut Editor, shortcut: &str, typed: &str, confirm: &str) {
    editor.press(shortcut);
    editor.type_text(typed);
    editor.press(confirm);
}

#[test]
fn a_tree_is_built_from_the_keyboard_alone() {
    let mut editor: Editor = editor_on(json!({}), json!([]));
    pick(&mut editor, "Space", "fly awya", "Enter");
    pick(&mut editor, "Space", "helper", "Enter");
    pick(&mut editor, "Space", "wait", "Shift+Enter");
    editor.type_text("2");
    editor.press("Enter");
    pick(&mut editor, "Ctrl+G", "repeat", "Enter");
    assert_eq!(editor.child_json(0)["type"], "FlyAway");
    assert_eq!(editor.child_json(1)["params"]["tree"], "helper.tree.json");
    assert_eq!(editor.child_json(2)["children"][0]["params"], json!({ "seconds": 2 }));
}

#[test]
fn only_what_fits_is_offered() {
    let mut editor: Editor =
        editor_on(json!({}), json!([{ "id": "a", "type": "EmbeddedTree", "params": { "tree": "helper.tree.json" } }]));
    pick(&mut editor, "Ctrl+G", "fly away", "Enter");
    assert!(editor.has("Nothing like that fits here."));
    editor.press("Escape");
    editor.apply(Command::OpenFile("helper.tree.json".into()));
    let named_main = |editor: &Editor| editor.query_all_by_label("main").count();
    let elsewhere = named_main(&editor);
    pick(&mut editor, "Space", "main", "PageDown");
    assert_eq!(named_main(&editor), elsewhere, "the tree that embeds this one is not listed");
    editor.press("Enter");
    assert!(editor.has("Declare a node type"));
}

#[test]
fn categories_unfold_and_favourites_are_kept() {
    let mut editor: Editor = editor_on(json!({}), json!([]));
    editor.press("Space");
    editor.type_text("fly in");
    editor.press("Alt+Enter");
    editor.click("Unstar Fly in formation");
    editor.click("Star Fly in formation");
    let mut editor: Editor = editor.restart(MAIN);
    assert!(editor.has("Favourites nodes"));
    assert!(!editor.has("Parallel"));
    editor.click("Flow nodes");
    editor.click("Parallel");
    editor.apply(Command::Select(vec!["root".into()]));
    pick(&mut editor, "Space", "fly", "Enter");
    assert_eq!([&editor.child_json(0)["type"], &editor.child_json(1)["type"]], ["Parallel", "FlyInFormation"]);
}

#[test]
fn a_placeholder_type_is_declared_used_and_edited() {
    let mut editor: Editor = editor_on(json!({}), json!([]));
    pick(&mut editor, "Space", "open gate", "Enter");
    editor.click("Add a parameter");
    editor.type_text("delay");
    editor.click("Declare");
    editor.fill("Delay", "3");
    editor.apply(PanelRequest::Declare { name: "OpenGate".into(), then: None });
    editor.fill("Type name", "Open door");
    editor.fill("Name of parameter 1", "pause");
    editor.click("Apply");
    editor.press("Ctrl+S");
    assert_eq!(
        (&editor.child_json(0)["type"], &editor.child_json(0)["params"]),
        (&json!("OpenDoor"), &json!({ "pause": 3 }))
    );
    let written: String = std::fs::read_to_string(editor.folder().join("placeholders.nodes.json")).unwrap();
    assert!(written.contains("OpenDoor"));
    assert!(written.contains("\"placeholder\": true"));
    assert!(!written.contains("OpenGate"));
}

#[test]
fn a_row_is_dragged_into_the_tree_and_a_dropped_wire_opens_the_palette_there() {
    let mut editor: Editor = editor_on(json!({}), json!([{ "id": "a", "type": "Beep" }]));
    editor.press("Space");
    editor.type_text("fly away");
    let (from, to): (Pos2, Pos2) =
        (editor.get_by_label("Fly away").rect().center(), rect(&editor, View::Outline, "Beep").center_top());
    drag(&mut editor, from, to + vec2(0.0, 2.0));
    assert_eq!(editor.child_json(0)["type"], "FlyAway");
    assert_eq!(editor.workbench().palette_history().recent, ["FlyAway"]);
    assert!(editor.has("Recent nodes"), "the search is over");
    assert!(!editor.ctx.text_edit_focused(), "the keyboard is the tree's again");
    let socket: Pos2 = rect(&editor, View::Graph, "Sequence").center_bottom();
    drag(&mut editor, socket, socket + vec2(330.0, 260.0));
    assert!(editor.get_by_label("Search node types").rect().left() > socket.x);
    editor.type_text("can see");
    editor.press("Enter");
    assert_eq!(editor.child_json(2)["type"], "CanSee");
}

#[test]
fn the_words_that_designers_type_find_their_nodes() {
    let mut editor = editor_on(json!({}), json!([]));
    let wanted = [
        ("cleanup", "Finally"),
        ("clean up", "Finally"),
        ("phase", "StateMachine"),
        ("best", "Utility"),
        ("any order", "Parallel"),
        ("optional", "AlwaysSucceed"),
        ("background", "Parallel"),
        ("game over", "End"),
        ("choice", "Switch"),
        ("continue", "Resume"),
    ];
    for (at, (typed, type_name)) in wanted.into_iter().enumerate() {
        editor.apply(Command::Select(vec!["root".into()]));
        pick(&mut editor, "Space", typed, "Enter");
        assert_eq!(editor.child_json(at)["type"], type_name, "{typed}");
    }
}

#[test]
fn a_new_finally_or_state_machine_has_its_children_and_no_error() {
    let mut editor = editor_on(json!({}), json!([]));
    pick(&mut editor, "Space", "finally", "Enter");
    pick(&mut editor, "Space", "state machine", "Enter");
    assert_eq!(editor.child_json(0)["children"].as_array().unwrap().len(), 2);
    let states = editor.child_json(1)["children"].take();
    assert_eq!(states[0]["as_child"]["transitions"], json!([{ "to": states[1]["id"], "on": "success" }]));
    assert_eq!(editor.workbench().problems(MAIN).iter().find(|problem| problem.is_error()), None);
}

#[test]
fn the_word_that_finds_a_node_sets_the_option_that_it_implies() {
    let mut editor = editor_on(json!({}), json!([]));
    for typed in ["game over", "mission failed", "mission complete", "background"] {
        pick(&mut editor, "Space", typed, "Enter");
    }
    let params = [0, 1, 2, 3].map(|at| editor.child_json(at)["params"].take());
    assert_eq!(json!(params), json!([{ "result": "failure" }, { "result": "failure" }, null, { "main": "first" }]));
}

#[test]
fn a_placeholder_in_a_clean_up_is_a_command_or_can_be_made_one() {
    let parts = json!([{ "id": "body", "type": "Sequence" }, { "id": "tidy", "type": "Sequence" }]);
    let mut editor = editor_on(json!({}), json!([{ "id": "a", "type": "Finally", "children": parts }]));
    let kind = |editor: &Editor, name: &str| editor.workbench().document().catalog().nodes[name].kind.word();
    for (parent, typed) in [("body", "open gate"), ("tidy", "shut gate")] {
        editor.apply(Command::Select(vec![parent.into()]));
        editor.apply(PanelRequest::Declare { name: type_name_from(typed), then: Some(Pick::Add(None)) });
        editor.click("Declare");
    }
    assert_eq!([kind(&editor, "OpenGate"), kind(&editor, "ShutGate")], ["action", "command"]);
    pick(&mut editor, "Space", "open gate", "Enter");
    editor.click("Make it a command");
    assert_eq!(kind(&editor, "OpenGate"), "command");
    assert_eq!(editor.workbench().problems(MAIN).iter().find(|problem| problem.is_error()), None);
}
