//! Formulas as inputs, countdowns, a `Parallel`'s main child, and the options of events.

use serde_json::{Value as Json, json};
use treewright_runtime::{Group, MAX_WAITING_EVENTS, Wake};

use super::notation::{agent, every_tick, plain, program, set, timed};
use crate::harness::{Agent, branch, leaf, node, scripted};

/// Listens for `ping`, whose payload goes to `y`.
fn listener(head: &str, mut params: Json) -> Json {
    (params["event"], params["payload"]) = ("ping".into(), "y".into());
    leaf(head, params)
}

/// Busy until `x` is 1, and then takes one queued event a tick.
fn busy_then_queued() -> Agent {
    let waits = branch("r:Repeat", [listener("w:WaitForEvent", json!({ "queued": true }))]);
    agent(branch("s:Sequence", [leaf("busy:WaitUntil", json!({ "condition": "x == 1" })), waits]))
}

fn emit_then_wait(to: &str) -> Agent {
    let emit = leaf("e:Emit", json!({ "event": "ping", "payload": 4, "to": to }));
    agent(branch("s:Sequence", [emit, listener("w:WaitForEvent", json!({}))]))
}

#[test]
fn a_formula_is_worked_out_once_as_its_node_starts() {
    let wait = |formula: &str| agent(leaf("w:Wait", json!({ "seconds": { "$expr": formula } })));
    wait("x / 10").set("x", 2).skip(1).set("x", 9).save_and_load().expect(&["", "w="]);
    wait("unset + 1").expect(&["w+ w!"]);
}

#[test]
fn a_running_action_keeps_what_its_formula_gave_across_a_reload_and_restarts_if_it_gains_one() {
    let act = |script: Json| leaf("a:Act", json!({ "script": script }));
    let mut agent = agent(act("s9".into()));
    let report = agent.skip(1).reload(&program(act(json!({ "$text": "s{x}" })))).unwrap();
    assert_eq!(report.restarted, ["a"]);
    agent.set("x", 2).expect(&["a+ a>"]);
    assert!(agent.reload(&program(act(json!({ "$expr": "'f5'" })))).unwrap().is_exact());
    agent.expect(&["", "a="]);
}

#[test]
fn a_weight_is_worked_out_as_its_parent_starts() {
    let children = [("a:Do", json!({ "$key": "x" })), ("b:Do", json!({ "$expr": "1 - x" }))].map(|(head, weight)| {
        let mut child = plain(head);
        child["weight"] = weight;
        child
    });
    let mut agent = agent(every_tick(branch("r:RandomSelector", children)));
    assert_eq!(agent.ticks_with("b+", 4), [0, 1, 2, 3]);
    assert_eq!(agent.set("x", 1).ticks_with("a+", 4), [0, 1, 2, 3]);
}

#[test]
fn the_seconds_left_are_rounded_up_and_written_at_the_start_and_when_they_change() {
    for (head, child) in [("t:Wait", None), ("t:Delay", Some(plain("i:Idle"))), ("t:Timeout", Some(plain("i:Idle")))] {
        let mut agent = Agent { dt: 0.25, ..agent(node(head, json!({ "seconds": 1.5, "left": "y" }), child)) };
        assert_eq!(agent.skip(1).int("y"), Some(2));
        assert_eq!(agent.instance.next_wake(), Wake::After(0.5));
        agent.set("y", 9).save_and_load();
        assert_eq!([(); 6].map(|()| agent.skip(1).int("y").unwrap()), [9, 1, 1, 1, 1, 0]);
    }
}

#[test]
fn the_seconds_left_are_written_before_the_childs_turn() {
    let copy = branch("r:Repeat", [set("copy", "x", "y")]);
    let mut agent = Agent { dt: 1.0, ..agent(node("t:Timeout", json!({ "seconds": 3, "left": "y" }), [copy])) };
    assert_eq!([(); 3].map(|()| agent.skip(1).int("x").unwrap()), [3, 2, 1]);
}

#[test]
fn the_main_child_of_a_parallel_alone_decides() {
    let parallel = |main: &str, children: [Json; 3]| agent(node("p:Parallel", json!({ "main": main }), children));
    parallel("first", [scripted("m:Act", "s2"), plain("a:Fail"), plain("h:Hold")]).expect(&[
        "p+ m+ m> a+ a! h+ h>",
        "",
        "m= h~ p=",
    ]);
    parallel("last", [plain("a:Do"), plain("h:Hold"), scripted("m:Act", "f1")])
        .expect(&["p+ a+ a= h+ h> m+ m>", "m! h~ p!"]);
    parallel("first", [plain("-m:Fail"), plain("a:Fail"), plain("h:Hold")]).expect(&["p+ p="]);
    parallel("last", [plain("a:Fail"), plain("h:Hold"), plain("-m:Fail")]).expect(&["p+ a+ a! h+ h> h~ p="]);
}

#[test]
fn a_queued_wait_takes_the_oldest_event_that_came_while_the_tree_was_busy_even_after_a_load() {
    let mut agent = busy_then_queued();
    agent.post("ping", 1).post("ping", 2).skip(4).save_and_load().set("x", 1);
    assert_eq!([(); 2].map(|()| agent.skip(1).int("y").unwrap()), [1, 2]);
    agent.expect(&["w+", ""]).post("ping", 3).expect(&["w= w+"]);
}

#[test]
fn a_queued_wait_leaves_an_event_that_another_wait_has_taken() {
    let waits = [listener("a:WaitForEvent", json!({})), listener("b:WaitForEvent", json!({ "queued": true }))];
    agent(branch("s:Sequence", waits)).skip(1).post("ping", 1).expect(&["a= b+", ""]);
}

#[test]
fn queued_events_are_kept_up_to_the_limit_and_cleared_by_a_restart() {
    let mut agent = busy_then_queued();
    (0..MAX_WAITING_EVENTS as i64 + 5).for_each(|number| _ = agent.post("ping", number).skip(1));
    assert_eq!(agent.set("x", 1).skip(1).int("y"), Some(5));
    agent.restart();
    agent.set("x", 1).expect(&["s+ busy+ busy= r+ w+", ""]);
}

#[test]
fn an_event_that_fails_the_filter_is_passed_over_and_leaves_the_key() {
    for head in ["w:WaitForEvent", "w:OnEvent"] {
        let mut agent = agent(every_tick(listener(head, json!({ "where": "y > 5" }))));
        assert_eq!(agent.skip(1).post("ping", 3).post("ping", 7).post("ping", 4).ticks_with("w=", 4), [1]);
        assert_eq!(agent.int("y"), Some(7));
    }
}

#[test]
fn an_event_sent_to_oneself_is_delivered_in_the_next_tick_and_not_to_the_game() {
    let mut agent = emit_then_wait("self");
    agent.expect(&["s+ e+ e= w+"]);
    assert_eq!((agent.instance.emitted().count(), agent.instance.next_wake()), (0, Wake::NextTick));
    assert_eq!(agent.expect(&["w= s="]).int("y"), Some(4));
    assert_eq!(emit_then_wait("game").skip(1).instance.emitted().count(), 1);
}

#[test]
fn an_event_sent_to_the_group_wakes_the_other_members_and_is_in_their_saves() {
    let (group, mut sender) = (Group::new(), emit_then_wait("group"));
    let mut other = agent(branch("s:Sequence", [listener("w:WaitForEvent", json!({})), timed("t:Wait", 9.0, [])]));
    [&mut sender, &mut other].into_iter().for_each(|member| member.instance.join(&group).unwrap());
    assert_eq!(other.skip(1).instance.next_wake(), Wake::OnInput);
    sender.expect(&["s+ e+ e= w+", ""]);
    assert_eq!(other.instance.next_wake(), Wake::NextTick);
    other.clone().save_and_load().expect(&["w= t+"]);
    assert_eq!(other.expect(&["w= t+"]).int("y"), Some(4));
}

#[test]
fn a_condition_that_reads_the_clock_keeps_its_agent_awake() {
    let mut agent = agent(leaf("w:WaitUntil", json!({ "condition": "time() > 0.15" })));
    assert_eq!(agent.skip(1).instance.next_wake(), Wake::NextTick);
    agent.expect(&["", "w="]);
}
