//! Playing from a node, answering, checkpoints, steering by keyboard and tests that survive editing, through the window.

use egui_kittest::kittest::Queryable;
use serde_json::json;
use treewright_model::Json;
use treewright_model::format::read_tree;
use treewright_project::document::Transaction;
use treewright_project::scenario::{FinalStatus, Outcome};
use treewright_runtime::Value;
use treewright_sim::NodeStatus;
use treewright_sim::fixtures::*;

use crate::command::{Command, DebuggerCommand};
use crate::testing::Editor;
use crate::workbench::debugger::{Pause, Run};

const DIALOGUE: &str = r#"{ "format": 1, "nodes": { "Ask": { "kind": "action", "params": {
  "options": { "type": "list", "item": "int" }, "answer": { "type": "int", "output": true } } } } }"#;
const PLACEHOLDERS: &str = include_str!("../../project/mission/placeholders.nodes.json");

fn editor(root: Json) -> Editor {
    Editor::new(&[(TREE, &tree(root)), ("game.nodes.json", CATALOG), ("dialogue.nodes.json", DIALOGUE)])
}

fn select(editor: &mut Editor, address: &str) {
    editor.apply(Command::Reveal { file: TREE.to_owned(), address: Some(address.into()) });
}

fn edit(editor: &mut Editor, root: Json) {
    let edited = read_tree(TREE, tree(root).as_bytes()).value.unwrap();
    editor.apply(Transaction::new("Edit").put(TREE, edited));
}

fn run(editor: &Editor) -> &Run {
    editor.workbench().debugger().run().unwrap()
}

fn status(editor: &Editor, address: &str) -> Option<NodeStatus> {
    editor.workbench().debugger().view(TREE).unwrap().status(address)
}

fn step(editor: &mut Editor, ticks: u32) {
    for _ in 0..ticks {
        editor.workbench_mut().apply(DebuggerCommand::StepTick);
    }
    editor.settle();
}

fn finish_testing(editor: &mut Editor) {
    while editor.workbench().debugger().analysis().task().is_some() {
        std::thread::sleep(std::time::Duration::from_millis(5));
        editor.workbench_mut().update(0.0);
    }
    editor.settle();
}

fn listen(id: &str, event: &str) -> Json {
    node(id, "WaitForEvent", json!({ "event": event, "payload": { "$key": "ammo" } }), &[])
}

fn question() -> Json {
    let ask = node("ask", "Ask", json!({ "options": [7, 8], "answer": { "$key": "ammo" } }), &[]);
    branch("root", "Sequence", &[wait("intro", 5.0), ask, leaf("after", "Follow")])
}

#[test]
fn play_from_here_says_what_it_did_and_restart_goes_there_again() {
    let steps = [wait("intro", 30.0), listen("ear", "hit"), test("door", "WaitUntil", "open"), leaf("goal", "Follow")];
    let mut editor = editor(branch("root", "Sequence", &steps));
    select(&mut editor, "goal");
    for keys in ["Ctrl+F5", "Ctrl+Shift+F5"] {
        editor.press(keys);
        assert_eq!(status(&editor, "goal"), Some(NodeStatus::Running));
        editor.get_by_label_contains("Reached 'goal', skipping 30.2 s");
        assert!(editor.has("Sent the event hit, carrying 1"));
        assert!(editor.has("Forced, which the game could not do: Set open to true"));
    }
    editor.click("30.1 s");
    assert_eq!(status(&editor, "goal"), None);
}

#[test]
fn play_from_here_says_why_it_cannot_and_leaves_out_a_scenario_that_leads_elsewhere() {
    let mut editor = editor(branch("root", "Sequence", &[leaf("idle", "Idle"), leaf("goal", "Walk")]));
    select(&mut editor, "goal");
    editor.press("Ctrl+F5");
    assert_eq!(editor.workbench().debugger().report().unwrap().summary, "Found no way to 'goal': 'idle' never ends.");
    assert!(editor.workbench().debugger().run().is_none());

    edit(&mut editor, mission(&[], &[]));
    let dies = scenario(json!({ "timeline": [{ "at": 0.1, "event": "hit" }] }));
    editor.apply(Transaction::new("Add").put("s.scenario.json", dies));
    editor.apply(DebuggerCommand::ChooseScenario(Some("s.scenario.json".into())));
    edit(&mut editor, mission(&[wait("long", 9.0)], &[]));
    select(&mut editor, "alarm");
    editor.press("Ctrl+F5");
    assert!(editor.has("Left out the scenario 's', which leads elsewhere"));
}

#[test]
fn the_way_to_a_node_is_looked_for_in_the_background_until_a_stop() {
    let mut editor = editor(question());
    select(&mut editor, "intro");
    editor.workbench_mut().apply(DebuggerCommand::PlayFromHere);
    assert!(editor.workbench().debugger().is_finding_route());
    editor.apply(DebuggerCommand::Stop);
    assert!(editor.workbench().debugger().run().is_none());
    editor.press("Ctrl+F5");
    let summary = &editor.workbench().debugger().report().unwrap().summary;
    assert!(summary.starts_with("Reached 'intro', skipping nothing."), "{summary}");
}

#[test]
fn an_answer_is_picked_at_the_node_and_recorded() {
    let mut editor = editor(question());
    select(&mut editor, "ask");
    editor.press("Ctrl+F5");
    assert_eq!(run(&editor).pause(), Some(Pause::Input));
    select(&mut editor, "intro");
    editor.click("Answer 'ask'");
    editor.click("8");
    assert!(run(&editor).is_playing());
    step(&mut editor, 1);
    assert_eq!(editor.workbench().debugger().view(TREE).unwrap().value("ammo"), Some(Value::Int(8)));
    let finish = json!({ "#ask": { "result": "success", "set": { "answer": 8 } } });
    let expected =
        scenario(json!({ "timeline": [{ "at": 0.1, "from": { "node": "ask", "event": "start" }, "finish": finish }] }));
    assert_eq!(run(&editor).session().unwrap().to_scenario().timeline, expected.timeline);
}

/// The mission template's Ask, with nothing that reads its answer yet.
fn template_question() -> Editor {
    let answers = json!(["The roof.", { "$text": "Door {left}.", "id": "door" }]);
    let params = json!({ "text": "Which way?", "answers": answers, "answer": { "$key": "way" } });
    let keys = json!({ "way": { "type": "int" }, "left": { "type": "int", "default": 5 } });
    let story = json!({ "format": 1, "blackboard": keys, "root": node("ask", "Ask", params, &[]) });
    let mut editor = Editor::new(&[(TREE, &story.to_string()), ("placeholders.nodes.json", PLACEHOLDERS)]);
    select(&mut editor, "ask");
    editor
}

#[test]
fn a_numbered_answer_is_offered_as_its_line() {
    let mut editor = template_question();
    editor.press("Ctrl+F5");
    assert_eq!(run(&editor).pause(), Some(Pause::Input));
    assert!(editor.has("1. The roof."));
    editor.click("2. Door 5.");
    step(&mut editor, 1);
    assert_eq!(editor.workbench().debugger().view(TREE).unwrap().value("way"), Some(Value::Int(2)));
}

#[test]
fn play_from_here_gives_an_answer_within_its_range_to_reach_the_other_cases() {
    let story = include_str!("../../project/mission/main.tree.json");
    let unmarked = PLACEHOLDERS.replace(r#""translate": true"#, r#""translate": false"#);
    for catalog in [PLACEHOLDERS, &unmarked] {
        let mut editor = Editor::new(&[(TREE, story), ("placeholders.nodes.json", catalog)]);
        select(&mut editor, "guards");
        editor.press("Ctrl+F5");
        assert_eq!(editor.workbench().debugger().view(TREE).unwrap().value("answer"), Some(Value::Int(2)));
    }
}

#[test]
fn enter_leaves_a_multiline_line_and_shift_enter_breaks_it() {
    let mut editor = template_question();
    editor.fill("Text", "Up");
    editor.press("Shift+Enter");
    editor.type_text("or down?");
    editor.press("Enter");
    assert_eq!(editor.tree_json()["root"]["params"]["text"]["$text"], "Up\nor down?");
}

#[test]
fn playing_can_wait_at_each_question() {
    let mut editor = editor(question());
    editor.apply(DebuggerCommand::ToggleAwaitAnswers);
    editor.press("F5");
    for _ in 0..80 {
        editor.workbench_mut().update(0.1);
    }
    editor.settle();
    assert_eq!((run(&editor).pause(), run(&editor).tick()), (Some(Pause::Input), 51));
}

#[test]
fn a_stub_that_is_set_beside_a_node_lasts_through_restart_until_it_is_forgotten() {
    let mut editor = editor(sentry());
    select(&mut editor, "sees");
    step(&mut editor, 3);
    let outcome = Box::new(Outcome::from(FinalStatus::Success));
    editor.apply(DebuggerCommand::SetStub { file: TREE.into(), address: "sees".into(), outcome });
    editor.press("Ctrl+Shift+F5");
    assert_eq!(status(&editor, "flee"), Some(NodeStatus::Running));
    assert!(run(&editor).session().unwrap().to_scenario().stubs.contains_key("#sees"));
    editor.click("Forget the stubs set by hand");
    editor.press("Ctrl+Shift+F5");
    assert_eq!(status(&editor, "flee"), None);
}

#[test]
fn a_saved_game_loads_after_a_stop_and_an_edit_and_reports_what_was_lost() {
    let mut editor = editor(mission(&[], &[]));
    step(&mut editor, 15);
    editor.press("F12");
    editor.press("Shift+F5");
    editor.press("Shift+F12");
    assert!(editor.has("Loaded the game that was saved at 1.4 s. Everything goes on as it was."));
    assert_eq!((run(&editor).tick(), status(&editor, "alarm")), (15, Some(NodeStatus::Running)));

    let mut edited = mission(&[], &[]);
    edited["children"][0]["children"].as_array_mut().unwrap().remove(1);
    edit(&mut editor, edited);
    editor.press("Shift+F12");
    assert!(editor.has("'alarm' was running, and is now deleted or disabled"));
    assert!(editor.has("'dies' goes on where it was"));
    step(&mut editor, 1);
    assert_eq!(status(&editor, "escape"), Some(NodeStatus::Running));
}

#[test]
fn a_run_is_steered_from_the_keyboard_alone() {
    let steps = [
        leaf("one", "Follow"),
        branch("not", "Inverter", &[leaf("two", "Follow")]),
        listen("ear", "hit"),
        test("door", "WaitUntil", "open"),
    ];
    let mut editor = editor(branch("root", "Sequence", &steps));
    for keys in ["F10", "F7", "Shift+F7", "Shift+F8", "Tab"] {
        editor.press(keys);
    }
    editor.type_text("9");
    editor.press("Enter");
    assert_eq!(editor.workbench().debugger().view(TREE).unwrap().value("ammo"), Some(Value::Int(9)));
    select(&mut editor, "door");
    editor.press("F8");
    assert_eq!(status(&editor, "root"), Some(NodeStatus::Succeeded));
}

#[test]
fn showing_a_panel_gives_it_the_keyboard() {
    let mut editor = editor(sentry());
    editor.press("F10");
    editor.press("Ctrl+4");
    assert!(editor.get_by_label("Follow the running node").is_focused());
    editor.press("Space");
    assert!(editor.workbench().debugger().follows());
    editor.press("Ctrl+8");
    assert!(editor.get_by_label("Tests").is_focused());
    editor.click("Timeline");
    assert!(!editor.get_by_label("Follow the running node").is_focused());
}

/// `intro`, an alarm and an escape, beside the player's death and what comes `before_the_end`.
fn mission(intro: &[Json], before_the_end: &[Json]) -> Json {
    let story =
        [intro, &[leaf("hello", "Walk"), leaf("alarm", "Walk"), leaf("escape", "Walk"), end("win", "success", "won")]];
    let death = [&[listen("dies", "hit")], before_the_end, &[end("lose", "failure", "died")]];
    branch(
        "root",
        "Parallel",
        &[branch("story", "Sequence", &story.concat()), branch("death", "Sequence", &death.concat())],
    )
}

#[test]
fn the_player_dies_during_the_alarm() {
    let mourning = [leaf("mourn", "Say")];
    let mut editor = editor(mission(&[], &mourning));
    editor.set_size(egui::vec2(1600.0, 1200.0));
    step(&mut editor, 15);
    editor.press("Shift+F8");
    editor.press("Enter");
    editor.apply(DebuggerCommand::SaveAsScenario);

    edit(&mut editor, mission(&[leaf("one more line", "Walk")], &mourning));
    editor.press("F6");
    finish_testing(&mut editor);
    assert!(editor.has("1 passed, 0 failed"));

    edit(&mut editor, mission(&[], &[leaf("stuck", "Idle"), leaf("mourn", "Say")]));
    editor.press("F6");
    finish_testing(&mut editor);
    assert!(editor.has("0 passed, 1 failed"));
    assert!(editor.has("'escape' starts"));
    editor.click("'mourn' starts");
    assert_eq!(editor.workbench().selection(), ["mourn"]);
    assert_eq!(status(&editor, "stuck"), Some(NodeStatus::Running));

    editor.click("Accept this run");
    finish_testing(&mut editor);
    assert!(editor.has("1 passed, 0 failed"));
}
