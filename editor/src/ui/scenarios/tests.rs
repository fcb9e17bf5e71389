//! Running scenarios and exploring, through the window.

use egui_kittest::kittest::Queryable;
use serde_json::json;
use treewright_model::Json;
use treewright_sim::ExploreSettings;
use treewright_sim::fixtures::*;

use crate::command::DebuggerCommand;
use crate::testing::Editor;

fn editor(root: Json, fields: Json) -> Editor {
    let mut editor =
        Editor::new(&[(TREE, &tree(root)), ("game.nodes.json", CATALOG), ("s.scenario.json", &scenario_text(fields))]);
    editor.click("Scenarios");
    editor
}

fn wait_for_the_work(editor: &mut Editor) {
    while editor.workbench().debugger().analysis().task().is_some() {
        std::thread::sleep(std::time::Duration::from_millis(5));
        editor.workbench_mut().update(0.0);
    }
    editor.settle();
}

#[test]
fn a_failure_opens_at_its_tick_and_coverage_marks_what_was_not_reached() {
    let mut editor: Editor =
        editor(sentry(), json!({ "expect": [{ "node": "walk", "event": "start", "never": true }] }));
    editor.click("Run all");
    wait_for_the_work(&mut editor);
    assert!(editor.has("0 passed, 1 failed"));
    editor.click("Expected 'walk' never to start, but it did at 1.0 s (tick 11)");
    assert!(editor.has("Paused · tick 11 · 1.0 s"));
    assert_eq!(editor.workbench().selection(), ["walk"]);

    assert!(!editor.workbench().debugger().analysis().is_uncovered(TREE, "flee"));
    editor.click("Coverage");
    assert!(editor.has("No scenario reaches 'flee'"));
    assert!(editor.workbench().debugger().analysis().is_uncovered(TREE, "flee"));
    assert!(!editor.workbench().debugger().analysis().is_uncovered(TREE, "walk"));
}

#[test]
fn a_long_scenario_shows_progress_and_can_be_cancelled() {
    let mut editor: Editor = editor(sentry(), json!({ "max_ticks": 1_000_000_000 }));
    editor.press("F6");
    assert!(editor.has("Running scenarios: 0 of 1"));
    editor.click("Cancel");
    assert!(editor.has("Run all"));
    assert!(editor.workbench().debugger().analysis().suite().is_none());
}

#[test]
fn a_soft_lock_that_exploring_finds_is_saved_as_a_scenario() {
    let mut editor: Editor = editor(test("door", "WaitUntil", "open"), json!({}));
    editor.apply(DebuggerCommand::SetExploreSettings(ExploreSettings { runs: 5, seed: 1, seconds: 5.0 }));
    editor.click("Exploring");
    editor.click("Explore");
    wait_for_the_work(&mut editor);
    editor.get_by_label_contains("Soft-lock in 5 runs: 'door' waits for ever");
    assert!(editor.has("100.0% still running"));
    assert!(editor.has(treewright_sim::CAVEAT));
    editor.click("Save the soft-lock as a scenario");
    assert!(editor.workbench().document().scenario("scenarios/main-soft-lock.scenario.json").is_some());
}

#[test]
fn an_outcome_is_named_by_exploring_the_status_and_the_log_and_can_be_expected() {
    let root = branch("root", "Sequence", &[wait("fuse", 0.1), end("lose", "failure", "died")]);
    let mut editor = editor(root, json!({}));
    editor.apply(DebuggerCommand::SetExploreSettings(ExploreSettings { runs: 5, seed: 1, seconds: 5.0 }));
    editor.click("Exploring");
    editor.click("Explore");
    wait_for_the_work(&mut editor);
    assert!(editor.has("100.0% end with the outcome 'died'"));
    editor.click("Save the outcome 'died' as a scenario");
    assert!(editor.workbench().document().scenario("scenarios/main-outcome.scenario.json").is_some());

    editor.apply(DebuggerCommand::NewScenario);
    editor.click("Add an expectation");
    editor.click("The outcome is died");
    let edited = editor.workbench().document().scenario(editor.workbench().active_path().unwrap()).unwrap();
    assert_eq!(edited.expect.last(), scenario(json!({ "expect": [{ "outcome": "died" }] })).expect.last());

    editor.press("F10");
    editor.press("F10");
    assert!(editor.has("Failed · died · tick 2 · 0.1 s"));
    editor.click("Log");
    assert!(editor.has("End  The tree fails with the outcome 'died'"));
}

#[test]
fn a_proof_opens_its_fault_at_the_moment_of_no_return_and_proves_the_mended_tree() {
    let door = test("door", "WaitUntil", "open");
    let mut editor = editor(branch("root", "Sequence", &[wait("intro", 2.0), door]), json!({}));
    editor.click("Proving");
    editor.click("Prove");
    wait_for_the_work(&mut editor);
    assert!(editor.has("Stuck"));
    editor.get_by_label_contains("'door' waits for ever: open is false");
    assert!(editor.has("Paused · tick 21 · 2.0 s"));
    assert_eq!(editor.workbench().selection(), ["door"]);

    editor.apply(DebuggerCommand::Stop);
    editor.click("Show the fault in the debugger");
    assert!(editor.has("Paused · tick 21 · 2.0 s"));
    editor.press("Delete");
    assert!(editor.has("(before your last edit)"));
    editor.click("Save the fault as a scenario");
    assert!(editor.workbench().document().scenario("scenarios/main-soft-lock.scenario.json").is_some());
    editor.click("Prove");
    wait_for_the_work(&mut editor);
    assert!(editor.has("Proved"));
    assert!(editor.has("It can end with: success."));
}

#[test]
fn a_long_proof_shows_progress_and_can_be_cancelled() {
    let counts = branch("loop", "Repeat", &[set("count", "ammo", "ammo + 1")]);
    let mut editor =
        editor(branch("root", "Parallel", &[counts, test("door", "WaitUntil", "ammo % 7 == 6 and alert")]), json!({}));
    editor.apply(DebuggerCommand::Prove);
    editor.get_by_label_contains("states so far");
    editor.click("Cancel");
    assert!(editor.has("Prove"));
    assert!(editor.workbench().debugger().analysis().proof().is_none());
}
