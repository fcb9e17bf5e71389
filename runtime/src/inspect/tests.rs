//! Rows, and the small game that the link's tests use too.

use serde_json::json;

use super::{Monitor, Row};
use crate::{Entity, Game, Instance, Library, Program, Registry};

pub struct Empty;

impl Game for Empty {
    type World<'w> = ();
}

/// Sleeps until `alarm` is set, and counts how often it went to sleep.
pub fn sentry() -> Program<Empty> {
    let tree = json!({ "format": 1,
        "blackboard": { "alarm": { "type": "bool", "default": false }, "naps": { "type": "int", "default": 0 } },
        "root": { "id": "root", "type": "Priority", "name": "Sentry", "children": [
            { "id": "guard", "type": "Guard", "name": "Alarmed", "params": { "condition": "alarm" }, "children": [
                { "id": "fight", "type": "WaitForEvent", "name": "Fight", "params": { "event": "peace" } } ] },
            { "id": "rest", "type": "Sequence", "name": "Rest", "children": [
                { "id": "count", "type": "Set", "name": "Count", "params": { "key": "naps", "value": "naps + 1" } },
                { "id": "nap", "type": "EmbeddedTree", "name": "Nap", "params": { "tree": "nap.tree.json" } } ] } ] } });
    let nap = json!({ "format": 1, "root": { "id": "sleep", "type": "Wait", "params": { "seconds": 90000 } } });
    let library = Library::from_files([("sentry.tree.json", tree.to_string()), ("nap.tree.json", nap.to_string())]);
    library.compile(&Registry::new(), "sentry.tree.json").unwrap()
}

/// Fights by score until `hp` is 0, and then ends.
pub fn duel() -> Program<Empty> {
    let attack =
        |id: &str, type_name: &str, score: &str| json!({ "id": id, "type": type_name, "as_child": { "score": score } });
    let tree = json!({ "format": 1,
        "blackboard": { "hp": { "type": "int", "default": 5, "external": true } },
        "root": { "id": "duel", "type": "StateMachine", "children": [
            { "id": "fight", "type": "Utility", "name": "Fight",
              "as_child": { "transitions": [{ "to": "die", "if": "hp == 0" }] },
              "children": [attack("miss", "Fail", "9"), attack("hit", "Idle", "hp / 2"), attack("rest", "Idle", "1")] },
            { "id": "die", "type": "End", "params": { "result": "failure", "outcome": "died" } } ] } });
    Library::from_files([("duel.tree.json", tree.to_string())]).compile(&Registry::new(), "duel.tree.json").unwrap()
}

fn shown(rows: Vec<Row>) -> Vec<String> {
    rows.iter().map(|row| format!("{}{} {:?}", " ".repeat(row.depth), row.caption, row.status)).collect()
}

#[test]
fn rows_show_what_runs_and_how_the_rest_ended() {
    let (mut instance, mut monitor) = (Instance::new(&sentry(), 1), Monitor::default());
    instance.tick_observed(&mut (), Entity(1), 0.0, &mut monitor);
    let asleep = [
        "Sentry Running",
        " Alarmed Failed",
        " Rest Running",
        "  Count Succeeded",
        "  Nap Running",
        "   Wait 90000 s Running",
    ];
    assert_eq!(shown(monitor.active_rows(&instance)), asleep);

    instance.set("alarm", true).unwrap();
    instance.tick_observed(&mut (), Entity(1), 0.1, &mut monitor);
    assert_eq!(
        shown(monitor.active_rows(&instance)),
        ["Sentry Running", " Alarmed Running", "  Fight Running", " Rest Halted"]
    );
    assert_eq!(shown(monitor.rows(&instance))[4..], ["  Count Succeeded", "  Nap Halted", "   Wait 90000 s Halted"]);
}

#[test]
fn endings_are_forgotten_when_an_ancestor_starts_again_or_the_tree_is_reloaded() {
    let (mut instance, mut monitor) = (Instance::new(&sentry(), 1), Monitor::default());
    for alarm in [true, false, false] {
        instance.set("alarm", alarm).unwrap();
        instance.tick_observed(&mut (), Entity(1), 0.1, &mut monitor);
    }
    assert_eq!(shown(monitor.rows(&instance))[1..3], [" Alarmed Failed", "  Fight Idle"]);

    instance.reload(&sentry(), &mut (), Entity(1)).unwrap();
    assert_eq!(shown(monitor.active_rows(&instance))[1..4], [" Alarmed Idle", " Rest Running", "  Count Idle"]);
}

#[test]
fn notes_give_the_scores_the_state_that_was_left_and_the_outcome() {
    let (mut instance, mut monitor) = (Instance::new(&duel(), 1), Monitor::default());
    let mut notes_at = |hp: i64| {
        instance.set("hp", hp).unwrap();
        instance.tick_observed(&mut (), Entity(1), 0.1, &mut monitor);
        monitor.rows(&instance).into_iter().map(|row| row.note).collect::<Vec<_>>()
    };
    assert_eq!(notes_at(5), ["", "", "out", "score 2.5", "score 1", ""]);
    assert_eq!(notes_at(0), ["outcome: died", "", "out", "score 2.5", "score 1", "after Fight"]);
}
