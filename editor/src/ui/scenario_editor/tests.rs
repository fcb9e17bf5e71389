//! A scenario is written through its forms alone.

use serde_json::json;
use treewright_project::scenario::ScenarioFile;
use treewright_sim::fixtures::*;

use crate::command::{Command, DebuggerCommand};
use crate::testing::Editor;

fn pick(editor: &mut Editor, button: &str, option: &str) {
    editor.click(button);
    if !editor.has(option) {
        editor.type_text(option);
    }
    editor.click(option);
}

fn fill(editor: &mut Editor, field: &str, text: &str) {
    editor.click(field);
    editor.press("Ctrl+A");
    editor.type_text(text);
}

fn open_scenario(editor: &Editor) -> ScenarioFile {
    ScenarioFile::clone(editor.workbench().document().scenario(editor.workbench().active_path().unwrap()).unwrap())
}

#[test]
fn keys_stubs_timeline_and_expectations_are_edited_with_no_json() {
    let mut editor = Editor::new(&[(TREE, &tree(sentry())), ("game.nodes.json", CATALOG)]);
    editor.set_size(egui::vec2(1600.0, 1200.0));
    editor.apply(DebuggerCommand::NewScenario);
    fill(&mut editor, "Most ticks", "50");
    pick(&mut editor, "Give a key a value", "ammo");
    fill(&mut editor, "Value of ammo", "3");
    pick(&mut editor, "Add a stub", "Every 'Walk'");
    fill(&mut editor, "Stub duration", "2,5");
    editor.click("Add an outcome for its next start");
    pick(&mut editor, "Stub result", "Never ends");
    pick(&mut editor, "Add to the timeline", "Send hit");
    fill(&mut editor, "Time", "1.5");
    fill(&mut editor, "Payload", "4");
    pick(&mut editor, "Do more at this time", "Set alert");
    editor.click("Value of alert");
    pick(&mut editor, "Add an expectation", "escape (in root)");
    pick(&mut editor, "What it does", "succeeds");
    pick(&mut editor, "How often", "never");
    fill(&mut editor, "By", "4");
    let expected: ScenarioFile = scenario(json!({
        "max_ticks": 50,
        "blackboard": { "ammo": 3 },
        "stubs": { "Walk": [{ "result": "success", "seconds": 2.5 }, { "result": "running" }] },
        "timeline": [{ "at": 1.5, "event": "hit", "payload": 4, "set": { "alert": true } }],
        "expect": [{ "node": "escape", "event": "success", "never": true, "by": 4 }],
    }));
    assert_eq!(open_scenario(&editor), expected);
    editor.click("Remove the stub");
    assert!(open_scenario(&editor).stubs.is_empty());
    editor.apply(Command::Undo);
    assert_eq!(open_scenario(&editor), expected);
}

#[test]
fn showing_a_scenario_changes_nothing_and_a_stale_name_is_pointed_out() {
    let fields = json!({ "stubs": { "#gone": [{ "result": "success" }] }, "timeline": [{ "at": 1, "set": { "lost": 1 }, "finish": { "Walk": "failure" } }] });
    let editor = Editor::new(&[
        ("s.scenario.json", &scenario_text(fields)),
        (TREE, &tree(sentry())),
        ("game.nodes.json", CATALOG),
    ]);
    assert!(editor.has("A node that this names is no longer in the tree"));
    assert!(editor.has("The tree has no key 'lost'"));
    assert!(editor.workbench().document().unsaved_paths().is_empty());
}

#[test]
fn an_anchor_an_order_and_expected_inputs_are_edited_with_no_json() {
    let mut editor = Editor::new(&[(TREE, &tree(sentry())), ("game.nodes.json", CATALOG)]);
    editor.set_size(egui::vec2(1600.0, 1200.0));
    editor.apply(DebuggerCommand::NewScenario);
    pick(&mut editor, "Add to the timeline", "Send alarm");
    pick(&mut editor, "Counts from", "aim (in attack)");
    pick(&mut editor, "When it first", "succeeds");
    pick(&mut editor, "Add an expectation", "Several things, in order");
    pick(&mut editor, "Add a step", "The tree emits hit");
    pick(&mut editor, "Add a step", "shout (in attack)");
    pick(&mut editor, "Expect a value that it is given", "Text");
    fill(&mut editor, "Given text", "Halt");
    editor.click("Move the step earlier");
    let expected = scenario(json!({
        "timeline": [{ "at": 1, "from": { "node": "aim", "event": "success" }, "event": "alarm" }],
        "expect": [{ "in_order": [{ "node": "shout", "event": "start", "inputs": { "text": "Halt" } }, { "emit": "hit" }] }],
    }));
    assert_eq!(open_scenario(&editor), expected);
    pick(&mut editor, "Counts from", "the start of the run");
    assert_eq!(open_scenario(&editor).timeline[0].from, None);
}

#[test]
fn no_id_reaches_the_form() {
    use egui_kittest::kittest::{NodeT, Queryable};
    let off = json!({ "id": "9x9off", "name": "Spare", "type": "Walk", "disabled": true });
    let inner =
        json!({ "id": "5k4qla", "name": "Sentry", "type": "EmbeddedTree", "params": { "tree": "inner.tree.json" } });
    let fields = json!({
        "blackboard": { "5k4qla/alert": true },
        "stubs": { "#9x9off": [{ "result": "success" }], "#5k4qla/sees": [{ "result": "running" }] },
        "timeline": [{ "at": 1, "from": { "node": "9x9gone", "event": "start" }, "set": { "9x9gone/alert": true } }],
        "expect": [{ "in_order": [{ "node": "9x9off", "event": "start" }] }],
    });
    let mut editor = Editor::new(&[
        ("s.scenario.json", &scenario_text(fields)),
        (TREE, &tree(branch("root", "Sequence", &[inner, off]))),
        ("inner.tree.json", &tree(sentry())),
        ("game.nodes.json", CATALOG),
    ]);
    editor.set_size(egui::vec2(1600.0, 1200.0));
    editor.settle();
    assert!(editor.has("Value of alert (in Sentry)"));
    assert!(editor.has("The node 'Spare' is disabled, so it never runs"));
    let all = editor
        .query_all_by(|_| true)
        .map(|it| format!("{:?} {:?}", it.accesskit_node().label(), it.accesskit_node().value()));
    assert_eq!(all.filter(|words| words.contains("5k4qla") || words.contains("9x9")).collect::<Vec<_>>(), [""; 0]);
}
