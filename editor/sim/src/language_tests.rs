//! Endings, states and scores in scenarios, recordings and breakpoints.

use serde_json::json;
use treewright_model::Json;
use treewright_project::scenario::{Assertion, FinalStatus, read_scenario, write_scenario};

use super::fixtures::*;
use super::test_run::run_test;
use super::*;

/// It is lost on an alert, and otherwise won after a second.
fn mission() -> Json {
    let lose = guard("caught", "alert", end("lose", "failure", "died"));
    let win = branch("work", "Sequence", &[leaf("walk", "Walk"), end("win", "success", "escaped")]);
    branch("root", "Priority", &[lose, win])
}

fn alert_at(seconds: f64) -> Json {
    json!({ "timeline": [{ "at": seconds, "set": { "alert": true } }] })
}

fn failures(root: Json, mut fields: Json, expect: Json) -> Vec<String> {
    fields["expect"] = expect;
    let simulation = Simulation::of(compiled(root), "s", &scenario(fields)).unwrap();
    run_test(simulation, &Progress::default()).unwrap().0.failures.into_iter().map(|it| it.message).collect()
}

#[test]
fn a_scenario_can_expect_an_outcome() {
    let died = || json!([{ "outcome": "died" }, { "result": "failure" }]);
    assert_eq!(failures(mission(), alert_at(0.5), died()), [""; 0]);
    assert_eq!(
        failures(mission(), json!({}), died()),
        [
            "expected the outcome 'died', but the tree succeeded with the outcome 'escaped' at 1.0 s (tick 11)",
            "expected the tree to fail, but it succeeded with the outcome 'escaped' at 1.0 s (tick 11)",
        ]
    );
    assert_eq!(
        failures(mission(), json!({ "max_ticks": 2 }), died())[0],
        "expected the outcome 'died', but the tree was still running 'walk' (node walk) at 0.1 s (tick 2)"
    );
    let typo = scenario(json!({ "expect": [{ "outcome": "dyed" }] }));
    let problems = check_scenario(&project(&[(TREE, tree(mission()))]), "s", &typo);
    assert_eq!(problems[0].message, "the tree has no End with the outcome 'dyed'; did you mean 'died'?");
}

#[test]
fn an_outcome_beside_another_form_is_kept_as_an_unknown_field() {
    let old = scenario(json!({ "expect": [{ "result": "failure", "outcome": "a note" }] }));
    assert_eq!(old.expect[0].assertion, Assertion::Result(FinalStatus::Failure));
    assert!(write_scenario(&old).contains(r#"{ "result": "failure", "outcome": "a note" }"#));
}

#[test]
fn a_rehearsal_stops_at_an_end_and_is_kept_with_its_outcome() {
    let (mut session, mut recording) = played(compiled(mission()), scenario(alert_at(0.5)), 40);
    let ending_at = |recording: &Recording, tick: u32| {
        let ending = recording.ending(&recording.moment(Position::end_of(tick)))?;
        Some((ending.status, ending.outcome?.to_owned()))
    };
    assert_eq!(recording.last_tick(), 6);
    assert_eq!(recording.moment(Position::end_of(6)).running(), []);
    assert_eq!([5, 6].map(|tick| ending_at(&recording, tick)), [None, Some((NodeStatus::Failed, "died".to_owned()))]);
    let kept = session.to_scenario(&recording);
    assert_eq!(kept.expect[1].assertion, Assertion::Outcome("died".into()));
    assert_eq!(read_scenario("s", write_scenario(&kept).as_bytes()).into_result().unwrap().expect, kept.expect);

    session.rewind(&mut recording, 3, session.compiled().clone());
    assert!(!session.is_finished());
    assert!(session.to_scenario(&recording).expect.iter().all(|it| !matches!(it.assertion, Assertion::Outcome(_))));

    let (_, at_once) = played(compiled(end("win", "success", "won")), scenario(json!({})), 40);
    assert_eq!(ending_at(&at_once, 1), Some((NodeStatus::Succeeded, "won".to_owned())));
}
