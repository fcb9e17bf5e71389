//! Tests that survive editing: `from`, `in_order` and `inputs`, recording them, and accepting a run.

use serde_json::json;
use treewright_model::Json;
use treewright_project::scenario::{
    Assertion, FinalStatus, Outcome, ScenarioFile, TimelineEntry, read_scenario, write_scenario,
};
use treewright_runtime::{TraceEvent, Value};

use crate::fixtures::*;
use crate::test_run::run_test;
use crate::{CompiledTree, Failure, Position, Progress, Session, Side, Simulation, accept_run, check_scenario};

fn say(id: &str, text: &str) -> Json {
    node(id, "Say", json!({ "text": text }), &[])
}

fn death() -> Vec<Json> {
    vec![say("mourn", "dirge"), leaf("fall", "Walk"), emit("tell", "lost", "game"), end("lose", "failure", "died")]
}

/// `intro`, an alarm and an escape, beside the player's death and what it leads to.
fn mission(intro: &[Json], death: &[Json]) -> Json {
    let story =
        [intro, &[leaf("hello", "Walk"), leaf("alarm", "Walk"), leaf("escape", "Walk"), end("win", "success", "won")]];
    let dies = [&[node("dies", "WaitForEvent", json!({ "event": "hit" }), &[])], death].concat();
    branch("root", "Parallel", &[branch("story", "Sequence", &story.concat()), branch("death", "Sequence", &dies)])
}

fn failures(root: Json, scenario: &ScenarioFile) -> Vec<Failure> {
    run_test(Simulation::of(compiled(root), "", scenario).unwrap(), &Progress::default()).unwrap().0.failures
}

fn messages(root: Json, fields: Json) -> Vec<String> {
    failures(root, &scenario(fields)).into_iter().map(|failure| failure.plain_message).collect()
}

fn the_player_dies_during_the_alarm() -> ScenarioFile {
    let (mut session, mut recording) = played(compiled(mission(&[], &death())), scenario(json!({})), 15);
    let hit = TimelineEntry { event: Some("hit".into()), ..TimelineEntry::default() };
    session.intervene(&mut recording, 15, hit).unwrap();
    while session.advance(&mut recording) {}
    read_scenario("", write_scenario(&session.to_scenario()).as_bytes()).into_result().unwrap()
}

#[test]
fn a_recording_is_about_what_was_steered_and_what_came_of_it() {
    let steps = json!([
        { "node": "alarm", "event": "start" },
        { "node": "dies", "event": "success" },
        { "node": "mourn", "event": "start", "inputs": { "text": "dirge" } },
        { "node": "fall", "event": "start" },
        { "emit": "lost" },
        { "node": "lose", "event": "start" },
    ]);
    let expected = scenario(json!({
        "max_ticks": 652,
        "timeline": [{ "at": 0.5, "from": { "node": "alarm", "event": "start" }, "event": "hit" }],
        "expect": [{ "result": "failure" }, { "outcome": "died" }, { "in_order": steps }],
    }));
    assert_eq!(the_player_dies_during_the_alarm(), expected);
}

#[test]
fn the_recorded_death_survives_more_intro_and_shows_where_broken_handling_parts_from_it() {
    let recorded = the_player_dies_during_the_alarm();
    assert_eq!(failures(mission(&[leaf("more", "Walk"), wait("pause", 20.0)], &death()), &recorded), []);

    let mut broken = death();
    broken.insert(1, leaf("stuck", "Idle"));
    let found = failures(mission(&[], &broken), &recorded);
    let parting = found.last().unwrap();
    assert_eq!(
        parting.plain_message,
        "the runs part after 'mourn' starts with text \"dirge\" at 1.5 s (tick 16): expected 'fall' to start, but it was \
         never reached, and the tree succeeded with the outcome 'won' at 3.0 s (tick 31)"
    );
    assert_eq!((parting.tick, parting.node.as_deref()), (16, Some("fall")));
    let words_of =
        |side| parting.comparison.iter().filter(|it| it.side == side).map(|it| &*it.words).collect::<Vec<_>>();
    assert_eq!(words_of(Side::Expected), ["'fall' starts", "the tree emits 'lost'", "'lose' starts"]);
    assert_eq!(words_of(Side::Actual), ["'escape' starts", "'win' starts"]);
}

#[test]
fn a_deleted_step_fails_the_test_and_accepting_the_run_records_it_again() {
    let mut recorded = the_player_dies_during_the_alarm();
    let by_hand = json!({ "expect": [{ "check": "ammo == 2" }, { "node": "mourn", "event": "start" }] });
    let edited = mission(&[], &death()[1..]);
    assert!(failures(edited.clone(), &recorded)[0].message.contains("expected a deleted or disabled node to start"));

    recorded.expect.extend(scenario(by_hand).expect);
    let accepted = accept_run(&compiled(edited.clone()), "", &recorded, &Progress::default()).unwrap();
    assert_eq!(failures(edited, &accepted.scenario), []);
    assert_eq!(accepted.removed, 1);
    assert_eq!(accepted.scenario.timeline, recorded.timeline);
    assert!(matches!(&accepted.scenario.expect[2].assertion, Assertion::InOrder(steps) if steps.len() == 5));
    assert_eq!(accepted.scenario.expect[3], recorded.expect[3]);
}

#[test]
fn accepting_a_run_keeps_the_written_steps_that_still_happen_and_counts_all_that_it_removes() {
    let root = || branch("root", "Sequence", &[say("first", "Halt!"), wait("rest", 0.2), leaf("last", "Walk")]);
    let start = |node: &str| json!({ "node": node, "event": "start" });
    let line = json!({ "node": "first", "event": "start", "inputs": { "text": "Halt!" }, "why": "a legal text" });
    let rested = json!({ "node": "rest", "event": "success" });
    let read = |expect: Json| read_scenario("", scenario_text(json!({ "expect": expect })).as_bytes()).value.unwrap();
    let old = read(json!([
        { "in_order": [line, start("gone"), rested] },
        { "in_order": [start("last"), start("first")] },
        { "in_order": [start("gone")] },
        { "outcome": "won" },
    ]));
    let accepted = accept_run(&compiled(root()), "", &old, &Progress::default()).unwrap();
    let wanted = json!([{ "in_order": [line, rested, start("last")] }, { "in_order": [start("last")] }, { "result": "success" }]);
    assert_eq!(write_scenario(&accepted.scenario), write_scenario(&read(wanted)));
    assert_eq!((accepted.removed, failures(root(), &accepted.scenario)), (2, Vec::new()));
}

#[test]
fn a_condition_is_expected_with_the_inputs_of_each_time_that_it_is_asked() {
    let near =
        r#"{ "format": 1, "nodes": { "Near": { "kind": "condition", "params": { "range": { "type": "int" } } } } }"#;
    let asks = branch("asks", "AlwaysSucceed", &[node("near", "Near", json!({ "range": { "$key": "ammo" } }), &[])]);
    let round = branch("round", "Sequence", &[asks, set("fire", "ammo", "ammo - 1")]);
    let root = node("loop", "Repeat", json!({ "count": 2 }), &[round]);
    let compiled =
        CompiledTree::build(&project(&[(TREE, tree(root)), ("near.nodes.json", near.into())]), TREE).unwrap();
    let given = |event: &str, range: i64| json!({ "node": "near", "event": event, "inputs": { "range": range } });
    let order = json!({ "in_order": [given("start", 2), given("failure", 1)] });
    let test = scenario(json!({ "expect": [order, given("start", 1), given("start", 0)] }));
    let (run, _) = run_test(Simulation::of(compiled, "", &test).unwrap(), &Progress::default()).unwrap();
    assert_eq!(
        run.failures.iter().map(|failure| &failure.plain_message).collect::<Vec<_>>(),
        ["expected 'near' to start with range 0, but it did with range 2 at 0.0 s (tick 1)"]
    );
}

#[test]
fn an_entry_counts_from_the_first_time_and_never_applies_in_that_tick() {
    let root = branch("loop", "Repeat", &[leaf("walk", "Walk")]);
    let entry = |at: f64, event: &str, ammo: i64| json!({ "at": at, "from": { "node": "walk", "event": event }, "set": { "ammo": ammo } });
    let timeline = json!([entry(0.0, "start", 5), entry(0.25, "success", 6), { "at": 1.3, "set": { "ammo": 7 } }, entry(0.0, "halt", 8)]);
    let (_, recording) = played(compiled(root), scenario(json!({ "timeline": timeline })), 40);
    let writes = (1..=40).flat_map(|tick| {
        recording.events(tick).into_iter().filter_map(move |event| match event {
            TraceEvent::Write { value: Some(Value::Int(ammo)), .. } => Some((tick, ammo)),
            _ => None,
        })
    });
    assert_eq!(writes.collect::<Vec<_>>(), [(2, 5), (14, 6), (14, 7)]);
}

#[test]
fn an_order_allows_anything_between_but_no_other_order() {
    let start = |node: &str| json!({ "node": node, "event": "start" });
    let order = |steps: Json| messages(mission(&[], &death()), json!({ "expect": [{ "in_order": steps }] }));
    assert_eq!(order(json!([start("hello"), start("escape"), { "node": "dies", "event": "halt" }])), [""; 0]);
    assert!(
        order(json!([start("escape"), start("hello")]))[0]
            .contains("expected 'hello' to start, but it did not from then on")
    );
    assert_eq!(order(json!([start("hello"), start("hello")])).len(), 1);
}

#[test]
fn expected_inputs_are_compared_and_checked() {
    let expect = |node: &str, inputs: Json| json!({ "expect": [{ "node": node, "event": "start", "inputs": inputs, "times": 1 }] });
    let root = || branch("root", "Sequence", &[say("line", "Halt!"), wait("rest", 0.1)]);
    assert_eq!(messages(root(), expect("line", json!({ "text": "Halt!" }))), [""; 0]);
    assert_eq!(
        messages(root(), expect("line", json!({ "text": "Go" }))),
        ["expected 'line' to start with text \"Go\" once, but it did with text \"Halt!\" at 0.0 s (tick 1)"]
    );
    let problem = |fields| check_scenario(&project(&[(TREE, tree(root()))]), "", &scenario(fields)).remove(0).message;
    assert!(problem(expect("line", json!({ "txt": "Go" }))).starts_with("'line' has no input 'txt'"));
    assert!(problem(expect("line", json!({ "text": 4 }))).starts_with("the input 'text' of 'line' must"));
    assert!(problem(expect("rest", json!({ "seconds": 1 }))).starts_with("only the game's actions, commands"));
}

#[test]
fn fields_of_these_names_that_the_first_release_passed_over_are_still_kept() {
    let fields = json!({
        "timeline": [{ "at": 1, "from": "the captain" }],
        "expect": [{ "node": "n", "event": "start", "inputs": "none" }, { "result": "success", "in_order": true }],
    });
    let parsed = read_scenario("", scenario_text(fields.clone()).as_bytes());
    assert_eq!(parsed.problems.iter().map(|problem| problem.is_error()).collect::<Vec<_>>(), [false; 3]);
    let written: Json = serde_json::from_str(&write_scenario(&parsed.value.unwrap())).unwrap();
    assert_eq!((&written["timeline"], &written["expect"]), (&fields["timeline"], &fields["expect"]));
}

#[test]
fn an_action_that_was_ended_by_hand_is_timed_from_its_own_start() {
    let (mut session, mut recording) = played(compiled(mission(&[], &death())), scenario(json!({})), 13);
    let finish = [("#alarm".into(), FinalStatus::Failure.into())].into();
    let stubs = [("#escape".into(), vec![Outcome::default()])].into();
    session.intervene(&mut recording, 13, TimelineEntry { finish, stubs, ..TimelineEntry::default() }).unwrap();
    let expected = scenario(json!({
        "stubs": { "#escape": { "result": "success" } },
        "timeline": [{ "at": 0.3, "from": { "node": "alarm", "event": "start" }, "finish": { "#alarm": "failure" } }],
    }));
    assert!(session.to_scenario().plays_like(&expected), "{:?}", session.to_scenario());
}

#[test]
fn a_checkpoint_goes_on_as_the_run_did_and_reports_what_an_edit_dropped() {
    let (session, recording) = played(compiled(mission(&[], &death())), the_player_dies_during_the_alarm(), 40);
    let saved = session.save_game(13);
    let (mut loaded, mut again, report) = Session::load_game(&saved, session.compiled().clone(), None).unwrap();
    assert!(report.is_exact());
    assert_eq!(again.moment(Position::end_of(13)).running(), recording.moment(Position::end_of(13)).running());
    while loaded.advance(&mut again) {}
    assert!(loaded.has_one_tree());
    assert_eq!(again.last_tick(), recording.last_tick());
    for tick in 14..=recording.last_tick() {
        assert_eq!(again.events(tick), recording.events(tick));
    }

    let mut edited = mission(&[leaf("more", "Walk")], &death());
    edited["children"][0]["children"].as_array_mut().unwrap().remove(2);
    let (loaded, _, report) = Session::load_game(&saved, compiled(edited), None).unwrap();
    assert_eq!(report.dropped, ["alarm"]);
    assert!(!loaded.has_one_tree());
}
