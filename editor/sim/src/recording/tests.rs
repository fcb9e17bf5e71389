//! Recording, rewinding and going on.

use std::sync::Arc;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use treewright_model::Json;
use treewright_project::scenario::{
    FinalStatus, Outcome, ScenarioFile, StubDuration, TimelineEntry, read_scenario, write_scenario,
};
use treewright_runtime::{KeyIndex, NodeIndex, TraceEvent, Value};

use super::store::BUDGET_BYTES;
use super::*;
use crate::fixtures::*;
use crate::{CompiledTree, Session, Simulation};

fn trace(recording: &Recording) -> Vec<Vec<TraceEvent>> {
    (1..=recording.last_tick()).map(|tick| recording.events(tick)).collect()
}

/// The trace and everything that is derived from it.
fn contents(recording: &Recording) -> String {
    let spans: Vec<&[Span]> = recording.outline.nodes().map(|node| recording.spans(node)).collect();
    format!("{:?}", (trace(recording), spans, &recording.started, &recording.writes, &recording.changes))
}

fn random_entry(rng: &mut fastrand::Rng, at: f64) -> TimelineEntry {
    let outcome = |rng: &mut fastrand::Rng, most: u32| {
        Outcome::new(FinalStatus::ENDINGS[rng.usize(..2)], StubDuration::Ticks(rng.u32(..=most)))
    };
    let mut entry = TimelineEntry { at, ..TimelineEntry::default() };
    match rng.u8(..5) {
        0 => entry.set.insert("alert", rng.bool()),
        1 => entry.event = Some("alarm".into()),
        2 => _ = entry.stubs.insert("Sees".into(), (0..4).map(|_| outcome(rng, 0)).collect()),
        3 => _ = entry.stubs.insert("Walk".into(), (0..9).map(|_| outcome(rng, 12)).collect()),
        _ => _ = entry.finish.insert("Walk".into(), FinalStatus::ENDINGS[rng.usize(..2)].into()),
    }
    entry
}

fn random_run(seed: u64) -> (fastrand::Rng, Arc<CompiledTree>, ScenarioFile) {
    let mut rng = fastrand::Rng::with_seed(seed);
    let root: Json = branch("loop", "Repeat", &[branch("always", "AlwaysSucceed", &[random_branch(&mut rng, 3)])]);
    let timeline: Vec<TimelineEntry> = (0..30).map(|number| random_entry(&mut rng, f64::from(number) * 0.5)).collect();
    (rng, compiled(root), ScenarioFile { seed: Some(seed), timeline, ..ScenarioFile::new(TREE) })
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 24, rng_seed: RngSeed::Fixed(4), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn rewinding_to_any_tick_and_going_on_gives_the_same_trace(seed: u64, ticks in prop::collection::vec(0..=150_u32, 4)) {
        let (_, compiled, scenario) = random_run(seed);
        let (mut session, mut recording): (Session, Recording) = played(compiled.clone(), scenario, 150);
        let expected: String = contents(&recording);
        for tick in ticks {
            session.rewind(&mut recording, tick, compiled.clone());
            prop_assert_eq!(recording.last_tick(), tick);
            for _ in tick..150 {
                session.advance(&mut recording);
            }
            prop_assert_eq!(&contents(&recording), &expected);
        }
    }

    #[test]
    fn every_moment_shows_what_the_runtime_held_then(seed: u64) {
        let (_, compiled, scenario) = random_run(seed);
        let mut simulation = Simulation::of(compiled.clone(), "", &scenario).unwrap();
        let (_, recording): (Session, Recording) = played(compiled, scenario, 100);
        let mut events: Vec<TraceEvent> = Vec::new();
        for tick in 1..=100 {
            simulation.step(&mut events);
            prop_assert_eq!(&recording.events(tick), &events);
            for position in [Position::end_of(tick), Position { tick, step: recording.events(tick).len() as u32 }] {
                prop_assert_eq!(recording.moment(position).running().to_vec(), simulation.running_nodes());
                prop_assert_eq!(recording.values(position), simulation.values());
            }
        }
    }

    #[test]
    fn what_was_done_by_hand_replays_to_the_identical_trace(seed: u64) {
        let (mut rng, compiled, scenario) = random_run(seed);
        let (mut session, mut recording): (Session, Recording) = played(compiled.clone(), ScenarioFile { dt: Some(1.0 / 60.0), ..scenario }, 1);
        for _ in 0..15 {
            let tick: u32 = recording.last_tick().saturating_sub(rng.u32(..3) * 5);
            session.intervene(&mut recording, tick, random_entry(&mut rng, 0.0)).unwrap();
            for _ in 0..rng.u32(..4) * 9 {
                session.advance(&mut recording);
            }
        }
        let saved: ScenarioFile = read_scenario("", write_scenario(&session.to_scenario()).as_bytes()).value.unwrap();
        let (_, replayed): (Session, Recording) = played(compiled, saved.clone(), recording.last_tick());
        prop_assert_eq!(trace(&replayed), trace(&recording));
        let test = crate::test_run::run_test(Simulation::of(session.compiled().clone(), "", &saved).unwrap(), &Default::default());
        prop_assert_eq!(test.unwrap().0.failures, []);
    }
}

/// Re-checks 40 conditions and counts on every tick, so that no two ticks are alike.
fn busy_tree() -> Json {
    let mut children: Vec<Json> = (0..40).map(|number| leaf(&format!("c{number}"), "Sees")).collect();
    children.push(branch("loop", "Repeat", &[set("count", "ammo", "ammo + 1")]));
    branch("root", "Priority", &children)
}

#[test]
fn an_hour_of_busy_ticks_fits_the_budget() {
    const HOUR: usize = 60 * 3600;
    let (_, recording): (Session, Recording) = played(compiled(busy_tree()), ScenarioFile::new(TREE), 1000);
    assert!(recording.bytes * HOUR / 1000 < BUDGET_BYTES / 4, "{} bytes for 1000 ticks", recording.bytes);
    assert_eq!(
        recording.spans(NodeIndex(1)),
        [Span { first: 1, last: 1000, status: NodeStatus::Failed, instant: true }]
    );
}

#[test]
fn past_its_budget_it_forgets_the_oldest_ticks_and_can_still_be_rewound() {
    let compiled: Arc<CompiledTree> = compiled(busy_tree());
    let (mut session, mut recording): (Session, Recording) = played(compiled.clone(), ScenarioFile::new(TREE), 0);
    recording.budget = 15_000;
    for _ in 0..500 {
        session.advance(&mut recording);
    }
    let (first, ammo): (u32, KeyIndex) = (recording.first_tick(), compiled.outline.find_key("ammo").unwrap());
    assert!(first > 300);
    assert!(recording.bytes <= 15_000);
    assert_eq!(recording.moment(Position::end_of(0)).running().len(), 2);
    assert_eq!(recording.value(ammo, Position::end_of(first)), Some(Value::Int(i64::from(first) + 2)));
    session.rewind(&mut recording, first, compiled);
    session.advance(&mut recording);
    assert_eq!(recording.value(ammo, Position::end_of(first + 1)), Some(Value::Int(i64::from(first) + 3)));
}

#[test]
fn an_edited_tree_goes_on_from_the_cursor_with_its_past_kept() {
    let before: Json = branch(
        "root",
        "Parallel",
        &[leaf("gone", "Follow"), branch("steps", "Sequence", &[wait("first", 0.2), leaf("walk", "Walk")])],
    );
    let steps = [wait("first", 0.2), leaf("walk", "Walk"), leaf("new", "Say")];
    let after: Arc<CompiledTree> = compiled(branch("root", "Parallel", &[branch("steps", "Sequence", &steps)]));
    let (mut session, mut recording): (Session, Recording) = played(compiled(before), ScenarioFile::new(TREE), 30);
    session.rewind(&mut recording, 5, after.clone());
    while session.advance(&mut recording) {}
    let ticks = |id: &str| {
        recording.spans(after.outline.find(id).unwrap()).iter().map(|it| (it.first, it.last)).collect::<Vec<_>>()
    };
    assert_eq!(
        [ticks("first"), ticks("walk"), ticks("new"), ticks("root")],
        [[(1, 3)], [(3, 13)], [(13, 13)], [(1, 13)]]
    );
    assert!(!session.has_one_tree());
}

#[test]
fn a_command_repeated_on_every_tick_takes_one_line_of_the_log() {
    let (_, recording): (Session, Recording) =
        played(compiled(branch("loop", "Repeat", &[leaf("say", "Say")])), ScenarioFile::new(TREE), 50);
    assert_eq!(recording.log().iter().map(|line| (line.position.tick, line.last_tick)).collect::<Vec<_>>(), [(1, 50)]);
    assert_eq!(recording.change_after(1), None);
}

#[test]
fn events_about_nothing_in_the_outline_are_left_out() {
    let mut recording = Recording::new(compiled(leaf("a", "Walk")).outline.clone(), Baseline::default());
    let stray: [TraceEvent; 2] =
        [TraceEvent::Start { node: NodeIndex(9) }, TraceEvent::Write { node: None, key: KeyIndex(9), value: None }];
    recording.push(0.0, &stray);
    assert_eq!(trace(&recording), [[]]);
}
