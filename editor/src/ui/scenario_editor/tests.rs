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
    assert!(editor.has("The tree has no node 'gone'"));
    assert!(editor.has("The tree has no key 'lost'"));
    assert!(editor.workbench().document().unsaved_paths().is_empty());
}
