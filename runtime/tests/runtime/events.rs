//! Event queues: their cap, keeping only the latest, and what restarts and reloads do to them.

use serde_json::json;
use treewright_model::format::read_catalog;
use treewright_runtime::{Entity, Error, EventHandle, MAX_WAITING_EVENTS, Program, Registry, Typed, Value, Wake};

use crate::harness::{Agent, Scripted, branch, leaf, library, registry, tree};

/// Writes each `noise` to `heard`.
fn listener(declare: impl FnOnce(&mut Registry<Scripted>)) -> Program<Scripted> {
    let mut registry = registry();
    declare(&mut registry);
    let ear = leaf("ear:WaitForEvent", json!({ "event": "noise", "payload": "heard" }));
    let file = tree(json!({ "heard": { "type": "any" } }), branch("again:Repeat", [ear]));
    library(&[file]).compile(&registry, "main.tree.json").unwrap()
}

fn listening(declare: impl FnOnce(&mut Registry<Scripted>), posts: i64) -> Agent {
    let mut agent = Agent::of(&listener(declare), 1);
    agent.tick();
    for number in 1..=posts {
        agent.instance.post("noise", Some(Value::Int(number))).unwrap();
    }
    agent
}

fn latest(registry: &mut Registry<Scripted>) {
    registry.latest_event("noise", "", Some(i64::value_type()));
}

#[test]
fn a_full_queue_refuses_more_and_loses_none() {
    let mut agent = listening(|_| {}, MAX_WAITING_EVENTS as i64);
    assert_eq!(agent.instance.post("noise", None), Err(Error::QueueFull("noise".to_owned())));
    agent.instance.post("other", None).unwrap();
    for number in 1..=MAX_WAITING_EVENTS {
        agent.tick();
        assert_eq!(agent.instance.get("heard"), Some(number));
    }
    assert_eq!(agent.instance.next_wake(), Wake::OnInput);
    agent.instance.post("noise", None).unwrap();
}

#[test]
fn an_event_that_keeps_the_latest_never_falls_behind() {
    let mut agent = listening(latest, 5000);
    agent.tick();
    assert_eq!((agent.instance.get("heard"), agent.instance.next_wake()), (Some(5000), Wake::OnInput));

    let mut registry = Registry::new();
    latest(&mut registry);
    let catalog = read_catalog("game.nodes.json", registry.catalog_json().as_bytes());
    assert_eq!(catalog.problems, []);
    assert!(catalog.value.unwrap().events["noise"].keep_latest);
}

#[test]
fn a_restart_clears_waiting_events() {
    let mut agent = listening(|_| {}, 3);
    agent.instance.restart(&mut agent.world, Entity(0));
    agent.expect(&["again+ ear+", "", ""]);
    agent.instance.post("noise", None).unwrap();
    agent.expect(&["ear= ear+", ""]);
}

#[test]
fn a_reload_keeps_waiting_events_or_says_that_it_could_not() {
    let mut agent = listening(|_| {}, 3);
    assert!(agent.reload(&listener(|_| {})).unwrap().is_exact());
    agent.tick();
    assert_eq!(agent.instance.get("heard"), Some(1));

    let mut retyped = agent.clone();
    let report = retyped.reload(&listener(|registry| registry.event("noise", "", Some(bool::value_type())))).unwrap();
    assert_eq!(report.to_string(), "2 running nodes go on; lost events: noise");
    retyped.expect(&[""]);

    assert_eq!(agent.reload(&listener(latest)).unwrap().lost_events, ["noise"]);
    agent.expect(&["ear= ear+", ""]);
    assert_eq!(agent.instance.get("heard"), Some(3));
}

#[test]
fn an_event_handle_stays_right_across_a_reload_or_fails() {
    let waits = |events: &[&str]| {
        let ears = events.iter().map(|event| leaf(&format!("{event}:WaitForEvent"), json!({ "event": event })));
        let mut registry = registry();
        registry.event("declared", "", None);
        library(&[tree(json!({}), branch("all:Parallel", ears))]).compile(&registry, "main.tree.json").unwrap()
    };
    let (bell, mut agent) = (EventHandle::new("bell"), Agent::of(&waits(&["bell", "horn"]), 1));
    agent.tick();
    agent.clone().instance.post_by_handle(&bell, None).unwrap();
    agent.reload(&waits(&["horn", "bell"])).unwrap();
    agent.instance.post("horn", None).unwrap();
    agent.instance.restart(&mut agent.world, Entity(0));
    agent.tick();
    agent.instance.post_by_handle(&bell, None).unwrap();
    agent.expect(&["bell="]);

    agent.reload(&waits(&["horn"])).unwrap();
    assert_eq!(agent.instance.post_by_handle(&bell, None), Err(Error::UnknownEvent("bell".to_owned())));
    assert_eq!(agent.instance.post_by_handle(&EventHandle::new("declared"), None), Ok(()));
    assert_eq!(agent.instance.post("bell", None), Ok(()));
}
