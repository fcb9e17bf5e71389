//! Playing, stepping, breakpoints and steering, through commands.

use serde_json::json;
use tempfile::TempDir;
use treewright_project::document::Transaction;
use treewright_project::scenario::{FinalStatus, NodeEvent};
use treewright_runtime::{TraceEvent, Value};
use treewright_sim::fixtures::*;
use treewright_sim::{Baseline, Breakpoint, Hit, NodeStatus, Position};

use crate::command::{Command, DebuggerCommand as Do};
use crate::workbench::Workbench;
use crate::workbench::debugger::{LiveRequest, Pause, Run};

const SCENARIO: &str = "s.scenario.json";

fn open() -> (TempDir, Workbench) {
    let outer =
        branch("both", "Sequence", &[wait("first", 0.2), node("inner", "EmbeddedTree", json!({ "tree": TREE }), &[])]);
    let short: String = scenario_text(json!({ "max_ticks": 8, "blackboard": { "ammo": 0 } }));
    let files =
        [(TREE, &*tree(sentry())), ("game.nodes.json", CATALOG), ("outer.tree.json", &tree(outer)), (SCENARIO, &short)];
    crate::testing::workbench(&files)
}

fn run(workbench: &Workbench) -> &Run {
    workbench.project.debugger.run().unwrap()
}

fn status(workbench: &Workbench, address: &str) -> Option<NodeStatus> {
    workbench.project.debugger.view(TREE).unwrap().status(address)
}

fn current(workbench: &Workbench) -> String {
    let (node, event) = run(workbench).moment().current().unwrap();
    format!("{} {} {}", run(workbench).tick(), run(workbench).outline().address(node), event.word())
}

fn play(workbench: &mut Workbench, frames: u32) {
    workbench.try_apply(Do::PlayPause).unwrap();
    (0..frames).for_each(|_| _ = workbench.update(0.1));
}

fn break_on(workbench: &mut Workbench, id: &str, event: NodeEvent, condition: &str) {
    let breakpoint: Option<Breakpoint> = Some(Breakpoint { events: [event].into(), condition: condition.to_owned() });
    workbench.apply(Do::SetBreakpoint { file: TREE.to_owned(), id: id.into(), breakpoint });
}

#[test]
fn it_plays_at_the_chosen_speed_and_asks_for_no_frames_while_paused() {
    let (_folder, mut workbench) = open();
    play(&mut workbench, 4);
    assert_eq!(run(&workbench).tick(), 5);
    workbench.apply(Do::SetSpeed(0.25));
    (0..8).for_each(|_| _ = workbench.update(0.1));
    assert_eq!(run(&workbench).tick(), 7);
    workbench.apply(Do::PlayPause);
    assert_eq!((workbench.update_debugger(0.1), run(&workbench).tick()), (None, 7));
}

#[test]
fn it_steps_by_node_tick_and_change_in_both_directions() {
    let (_folder, mut workbench) = open();
    (0..4).for_each(|_| workbench.apply(Do::StepNode));
    assert_eq!((current(&workbench).as_str(), status(&workbench, "aim")), ("1 sees failure", None));
    workbench.apply(Do::BackNode);
    assert_eq!((current(&workbench).as_str(), status(&workbench, "sees")), ("1 sees start", Some(NodeStatus::Running)));
    let steps =
        [Do::StepTick, Do::StepTick, Do::StepChange, Do::StepChange, Do::BackTick, Do::BackChange, Do::BackChange];
    let ticks: [u32; 7] = steps.map(|step| {
        workbench.apply(step);
        run(&workbench).tick()
    });
    assert_eq!(ticks, [1, 2, 6, 11, 10, 6, 1]);
    assert_eq!(status(&workbench, "aim"), Some(NodeStatus::Running));
}

#[test]
fn breakpoints_pause_at_their_event_if_their_condition_holds() {
    let (_folder, mut workbench) = open();
    break_on(&mut workbench, "aim", NodeEvent::Success, "ammo == 1");
    play(&mut workbench, 30);
    assert_eq!(current(&workbench), "11 aim success");
    assert_eq!(workbench.project.debugger.view(TREE).unwrap().value("ammo"), Some(Value::Int(1)));
    workbench.apply(Do::ToggleKeyBreakpoint { file: TREE.to_owned(), key: "ammo".into() });
    play(&mut workbench, 30);
    assert!(matches!((run(&workbench).tick(), run(&workbench).pause()), (11, Some(Pause::Breakpoint(Hit::Key(_))))));
    play(&mut workbench, 3);
    assert!(run(&workbench).is_playing());
    assert_eq!(run(&workbench).tick(), 14);
}

#[test]
fn an_embedded_trees_tab_and_breakpoints_work_through_the_embedding() {
    let (_folder, mut workbench) = open();
    break_on(&mut workbench, "aim", NodeEvent::Start, "");
    workbench.apply(Command::OpenFile("outer.tree.json".to_owned()));
    play(&mut workbench, 30);
    assert_eq!(current(&workbench), "3 inner/aim start");
    assert!(workbench.project.debugger.view(TREE).unwrap().is_current("aim"));
    workbench.try_apply(Do::SetKey { file: TREE.to_owned(), key: "ammo".into(), value: Some(Value::Int(9)) }).unwrap();
    let ammo = |file: &str| workbench.project.debugger.view(file).unwrap().value("ammo");
    assert_eq!((ammo(TREE), ammo("outer.tree.json")), (Some(Value::Int(9)), Some(Value::Int(2))));
}

#[test]
fn a_change_in_the_past_replaces_the_future() {
    let (_folder, mut workbench) = open();
    play(&mut workbench, 20);
    workbench.apply(Do::Seek(Position::end_of(3)));
    break_on(&mut workbench, "aim", NodeEvent::Halt, "");
    workbench.apply(Do::Flip { file: TREE.to_owned(), address: "sees".into() });
    assert_eq!(current(&workbench), "4 aim halt");
    workbench.apply(Do::StepTick);
    assert_eq!(run(&workbench).recording().last_tick(), 4);
    assert_eq!(
        [status(&workbench, "aim"), status(&workbench, "flee")],
        [Some(NodeStatus::Halted), Some(NodeStatus::Running)]
    );
    workbench.apply(Do::Finish { file: TREE.to_owned(), address: "flee".into(), status: FinalStatus::Success });
    assert!(run(&workbench).is_over());
    assert!(!workbench.can(&Do::StepTick.into()));
}

#[test]
fn edits_apply_when_the_run_goes_on_and_a_broken_tree_only_holds_it_up() {
    let (_folder, mut workbench) = open();
    let retype = |name: &'static str| {
        Transaction::new("Edit").edit_node(TREE, "shout", move |node| node.type_name = name.into())
    };
    (0..3).for_each(|_| workbench.apply(Do::StepTick));
    workbench.apply(retype("Nonsense"));
    assert!(workbench.try_apply(Do::StepTick).unwrap_err().0.contains("Nonsense"));
    workbench.apply(retype("Follow"));
    workbench.apply(Do::StepChange);
    assert_eq!((run(&workbench).tick(), status(&workbench, "shout")), (6, Some(NodeStatus::Running)));
}

#[test]
fn a_scenario_pauses_at_its_end_and_is_replayed_when_edited() {
    let (_folder, mut workbench) = open();
    workbench.apply(Command::OpenFile(SCENARIO.to_owned()));
    play(&mut workbench, 20);
    assert_eq!((workbench.active_path(), run(&workbench).tick()), (Some(TREE), 8));
    assert_eq!(
        (run(&workbench).pause(), status(&workbench, "walk")),
        (Some(Pause::EndOfScenario), Some(NodeStatus::Running))
    );
    workbench.apply(Transaction::new("Edit").put(SCENARIO, scenario(json!({ "max_ticks": 8 }))));
    workbench.apply(Do::StepTick);
    assert_eq!((run(&workbench).tick(), status(&workbench, "aim")), (9, Some(NodeStatus::Running)));
}

#[test]
fn a_far_tick_is_reached_over_several_frames_and_a_step_gives_it_up() {
    let (_folder, mut workbench) = open();
    workbench.apply(Do::ReplayTo { scenario: SCENARIO.to_owned(), tick: 1_000_000_000, node: None });
    let first: u32 = run(&workbench).tick();
    workbench.update(0.0);
    assert!(run(&workbench).is_skipping());
    assert!(run(&workbench).tick() > first);
    workbench.apply(Do::BackTick);
    assert!(!run(&workbench).is_skipping());
}

#[test]
fn breakpoints_move_with_their_file_and_are_there_after_a_restart() {
    let (folder, mut workbench) = open();
    break_on(&mut workbench, "aim", NodeEvent::Start, "");
    workbench.apply(Transaction::new("Move").rename(TREE, "moved.tree.json"));
    assert!(workbench.project.debugger.has_breakpoint("moved.tree.json", "aim"));
    workbench.apply(Command::Undo);
    workbench.close();
    let mut reopened: Workbench = crate::testing::open(folder.path(), TREE);
    reopened.update(0.0);
    assert!(reopened.project.debugger.has_breakpoint(TREE, "aim"));
}

#[test]
fn a_games_ticks_are_shown_and_its_breakpoint_conditions_are_judged_here() {
    let (_folder, mut workbench) = open();
    let (_, source) = played(compiled(sentry()), scenario(json!({})), 12);
    let (outline, values) = (source.outline().clone(), source.values(Position::end_of(0)));
    break_on(&mut workbench, "aim", NodeEvent::Success, "ammo == 1");
    workbench.project.debugger.attach(outline.clone(), "Sentry".to_owned(), Baseline { values, ..Baseline::default() });
    let nodes = vec![(outline.find("aim").unwrap(), NodeEvent::Success)];
    assert_eq!(workbench.project.debugger.take_live_requests(), [LiveRequest::Breakpoints { nodes, keys: Vec::new() }]);
    let ticks: Vec<Vec<TraceEvent>> = (1..=11).map(|tick| source.events(tick)).collect();
    ticks.iter().zip(0..).for_each(|(events, count)| workbench.project.debugger.feed(f64::from(count) * 0.1, events));
    assert_eq!(current(&workbench), "11 aim success");
    assert_eq!(workbench.project.debugger.take_live_requests(), [LiveRequest::Resume]);
    [Do::StepTick, Do::StepTick, Do::PlayPause, Do::Stop].into_iter().for_each(|command| workbench.apply(command));
    assert_eq!(
        workbench.project.debugger.take_live_requests(),
        [LiveRequest::Step, LiveRequest::Resume, LiveRequest::Detach]
    );
}
