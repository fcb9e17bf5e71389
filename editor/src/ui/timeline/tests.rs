//! Breakpoints, rewinding and recording, driven through the window.

use egui::{Event, PointerButton, Pos2, Rect};
use egui_kittest::kittest::Queryable;
use treewright_runtime::TraceEvent;
use treewright_sim::NodeStatus;
use treewright_sim::fixtures::{CATALOG, TREE, node, sentry, tree};

use super::*;
use crate::testing::Editor;

fn editor() -> Editor {
    Editor::new(&[(TREE, &tree(sentry())), ("game.nodes.json", CATALOG)])
}

fn run(editor: &Editor) -> &Run {
    editor.workbench().debugger().run().unwrap()
}

fn trace(editor: &Editor) -> Vec<Vec<TraceEvent>> {
    (1..=run(editor).recording().last_tick()).map(|tick| run(editor).recording().events(tick)).collect()
}

fn select(editor: &mut Editor, id: &str) {
    editor.apply(Command::Select(vec![id.into()]));
}

fn play_until_it_stops(editor: &mut Editor) {
    editor.click("Play");
    for _ in 0..100 {
        editor.workbench_mut().update(0.1);
    }
    editor.settle();
    assert!(editor.has("Play"));
}

fn click_ruler(editor: &mut Editor, seconds: f32) {
    let ruler: Rect = editor.get_by_label("Playhead").rect();
    let (left, right): (f32, f32) = (ruler.left() + space::M, ruler.right() - space::XL - space::S);
    let pos: Pos2 = pos2(left + (right - left) * seconds / 6.0, ruler.center().y);
    editor.event(Event::PointerMoved(pos));
    for pressed in [true, false] {
        editor.event(Event::PointerButton {
            pos,
            button: PointerButton::Primary,
            pressed,
            modifiers: Default::default(),
        });
        editor.settle();
    }
}

#[test]
fn a_breakpoint_with_a_condition_pauses_the_run_and_why_explains_it() {
    let mut editor: Editor = editor();
    select(&mut editor, "loaded");
    editor.press("F9");
    editor.click("fails");
    editor.click("starts");
    editor.click("Breakpoint condition");
    editor.type_text("ammo < 1");
    play_until_it_stops(&mut editor);
    assert!(editor.has("Breakpoint · tick 11 · 1.0 s"));
    assert!(editor.has("Failed at 1.0 s, because ammo is 0, set by 'fire' at 1.0 s."));
    editor.click("'fire'");
    assert_eq!(editor.workbench().selection(), ["fire"]);
    select(&mut editor, "loaded");
    editor.click("ammo");
    assert!(editor.has("Set to 1 by 'fire' at 0.5 s"));
    editor.click("0.5 s");
    assert_eq!(run(&editor).tick(), 6);
}

#[test]
fn scrubbing_shows_the_past_and_a_change_there_goes_on_from_it() {
    let mut editor: Editor = editor();
    (0..3).for_each(|_| editor.click("Step to the next change"));
    assert!(editor.has("Paused · tick 11 · 1.0 s"));
    assert!(editor.has("walk timeline"));
    click_ruler(&mut editor, 0.3);
    assert!(editor.has("Paused · tick 4 · 0.3 s"));
    assert_eq!(editor.workbench().debugger().view(TREE).unwrap().status("aim"), Some(NodeStatus::Running));
    editor.click("sees timeline");
    editor.click("Flip the answer");
    assert!(editor.has("flee timeline"));
    assert!(!editor.has("walk timeline"));
    assert_eq!(run(&editor).recording().last_tick(), 5);
    editor.click("Step back");
    assert!(editor.has("Failed at 0.3 s, because its stub says so."));
}

#[test]
fn what_is_done_by_hand_is_saved_as_a_scenario_that_replays_it() {
    let mut editor: Editor = editor();
    (0..3).for_each(|_| editor.press("Ctrl+F10"));
    select(&mut editor, "walk");
    editor.click("Stub duration");
    editor.press("Ctrl+A");
    editor.type_text("0.2");
    editor.click("Succeed now");
    editor.click("Send an event");
    editor.click("alarm");
    (0..3).for_each(|_| editor.click("Step"));
    editor.click("Fail now");
    let by_hand: Vec<Vec<TraceEvent>> = trace(&editor);
    assert!(editor.has("Failed · tick 17 · 1.6 s"));

    editor.click("Save as scenario");
    assert_eq!(editor.workbench().active_path(), Some("scenarios/main-run.scenario.json"));
    editor.click("Stop");
    play_until_it_stops(&mut editor);
    assert_eq!(trace(&editor), by_hand);
    editor.click("Log");
    assert!(editor.has("shout  Text: hello"));
    assert!(editor.has("The event alarm arrives"));
}

#[test]
fn an_event_is_sent_by_hand_with_a_payload() {
    let listen = node("ear", "WaitForEvent", serde_json::json!({ "event": "hit", "payload": { "$key": "ammo" } }), &[]);
    let mut editor = Editor::new(&[(TREE, &tree(listen)), ("game.nodes.json", CATALOG)]);
    editor.press("F10");
    editor.click("Carrying");
    editor.type_text("12");
    editor.click("Send hit");
    assert!(editor.has("Succeeded at 0.1 s, after 0.1 s, because the event hit arrived."));
    assert_eq!(
        editor.workbench().debugger().view(TREE).unwrap().value("ammo"),
        Some(treewright_runtime::Value::Int(12))
    );
}

#[test]
fn zooming_keeps_the_time_under_the_pointer_and_stays_inside_the_run() {
    let whole = TimeRange::fitting(0.0, 3600.0);
    let zoomed: TimeRange = whole.zoomed(10.0, 1000.0, whole).unwrap();
    assert!(((1000.0 - zoomed.start) / zoomed.span - 1000.0 / whole.span).abs() < 1e-9);
    assert_eq!(zoomed.showing(0.0).within(whole).start, 0.0);
    assert_eq!(zoomed.zoomed(0.05, 1000.0, whole), None);
}
