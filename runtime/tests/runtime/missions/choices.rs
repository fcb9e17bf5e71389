//! `Switch`, `StateMachine` and `Utility`.

use serde_json::{Value as Json, json};
use treewright_runtime::{Reason, Value, Wake};

use super::notation::{agent, as_child, every_tick, plain, set};
use crate::harness::{Agent, branch, node, scripted};

fn state(child: Json, transitions: Json) -> Json {
    as_child(child, "transitions", transitions)
}

fn machine(from_any_state: Json, states: impl IntoIterator<Item = Json>) -> Agent {
    agent(node("m:StateMachine", json!({ "transitions": from_any_state }), states))
}

fn scored(child: Json, score: &str) -> Json {
    as_child(child, "score", score.into())
}

/// `a` scores `x`, and `b` scores `y`.
fn two_holds(params: Json) -> Agent {
    agent(node("u:Utility", params, [scored(plain("a:Hold"), "x"), scored(plain("b:Hold"), "y")]))
}

#[test]
fn a_switch_runs_the_first_child_with_its_value_or_else_the_first_with_no_case() {
    let case = |head: &str, case: i64| as_child(scripted(head, "f1"), "case", case.into());
    let switch = |children: Vec<Json>| agent(node("w:Switch", json!({ "value": "x" }), children));
    let all = || switch(vec![plain("d:Do"), case("a:Act", 1), case("b:Act", 1), plain("e:Do")]);
    all().set("x", 1).expect(&["w+ a+ a>"]).set("x", 2).expect(&["a! w!"]);
    all().expect(&["w+ d+ d= w="]);
    let mut unmatched = switch(vec![case("a:Act", 1)]);
    assert_eq!(unmatched.expect(&["w+ w!"]).reason_of("w"), Some(Reason::NoCase(Value::Int(0))));
}

#[test]
fn from_its_second_tick_a_machine_takes_the_first_transition_that_holds_before_the_states_turn() {
    let ways = json!([{ "to": "c", "on": "success" }, { "to": "c", "if": "unset > 0" }, { "to": "b", "if": "x == 0" }, { "to": "c" }]);
    let mut agent = machine(json!([]), [state(plain("a:Hold"), ways), plain("b:Hold"), plain("c:Hold")]);
    agent.expect(&["m+ a+ a>", "a~ b+ b>", ""]);
    assert_eq!(agent.world.calls, ["a tick", "a halt", "b tick", "b tick"]);
}

#[test]
fn a_transition_on_an_event_needs_its_condition_too() {
    let ways = json!([{ "to": "b", "event": "alarm", "if": "x == 1" }]);
    let mut agent = machine(json!([]), [state(plain("a:Idle"), ways), plain("b:Idle")]);
    agent.skip(1).post("alarm", 0).expect(&[""]).set("x", 1).expect(&[""]).post("alarm", 0).expect(&["a~ b+"]);
}

#[test]
fn the_machines_own_transitions_come_first_unless_the_first_leads_to_the_current_state() {
    let states = [
        state(plain("a:Idle"), json!([{ "to": "c" }])),
        state(plain("b:Idle"), json!([{ "to": "a", "if": "y == 1" }])),
        plain("c:Idle"),
    ];
    machine(json!([{ "to": "b" }, { "to": "c" }]), states)
        .expect(&["m+ a+", "a~ b+", ""])
        .set("y", 1)
        .expect(&["b~ a+"]);
}

#[test]
fn a_finished_state_follows_the_transition_for_its_result_or_ends_the_machine() {
    let ways = json!([{ "to": "c", "on": "success" }, { "to": "c", "on": "failure", "if": "x == 1" }, { "to": "b", "on": "failure" }]);
    machine(json!([]), [state(scripted("a:Act", "f1"), ways), scripted("b:Act", "f1"), plain("c:Idle")])
        .expect(&["m+ a+ a>", "a! b+ b>", "b! m!"]);
}

#[test]
fn at_most_one_state_starts_in_a_tick_and_the_machines_own_transitions_may_replace_the_next() {
    let started = || {
        let states = [
            state(plain("a:Do"), json!([{ "to": "b", "on": "success" }])),
            state(plain("b:Idle"), json!([{ "to": "a", "event": "alarm" }])),
            plain("c:Idle"),
        ];
        let mut agent = machine(json!([{ "to": "c", "if": "x == 1" }]), states);
        assert_eq!(agent.expect(&["m+ a+ a="]).instance.next_wake(), Wake::NextTick);
        agent
    };
    started().set("x", 1).expect(&["c+"]);
    // The state's own transitions do not see the event of the tick that starts it.
    let mut agent = started();
    agent.save_and_load().post("alarm", 0).expect(&["b+", ""]);
    assert_eq!(agent.instance.next_wake(), Wake::OnInput);
}

#[test]
fn disabled_states_are_passed_over_and_with_no_child_a_machine_succeeds_and_a_utility_fails() {
    let states = [plain("-a:Idle"), state(plain("b:Idle"), json!([{ "to": "a" }, { "to": "c" }])), plain("c:Idle")];
    machine(json!([{ "to": "a" }]), states).expect(&["m+ b+", "b~ c+"]);
    machine(json!([]), [plain("-a:Idle")]).expect(&["m+ m="]);
    agent(branch("u:Utility", [scored(plain("-a:Idle"), "1")])).expect(&["u+ u!"]);
}

#[test]
fn a_utility_runs_its_best_child_and_ties_go_to_the_running_one_and_then_the_earlier() {
    two_holds(json!({}))
        .set("x", 2)
        .set("y", 2)
        .expect(&["u+ a+ a>"])
        .set("y", 3)
        .expect(&["a~ b+ b>"])
        .set("x", 3)
        .expect(&[""]);
}

#[test]
fn a_utility_tries_the_next_best_in_the_same_tick_until_one_succeeds_or_all_are_out() {
    let children = |last: &str| {
        [
            scored(plain("a:Do"), "unset"),
            scored(plain("b:Do"), "-1"),
            scored(plain(last), "0.5"),
            scored(plain("d:Fail"), "2"),
        ]
    };
    agent(branch("u:Utility", children("c:Do"))).expect(&["u+ d+ d! c+ c= u="]);
    let mut agent = agent(every_tick(branch("u:Utility", children("c:Fail"))));
    agent.skip(1).expect(&["any+ u+ d+ d! c+ c! u! any="]);
    assert_eq!(agent.reason_of("u"), Some(Reason::AllOut));
}

#[test]
fn a_child_that_failed_is_out_until_its_score_has_been_zero() {
    let with_best = |best: Json| agent(branch("u:Utility", [scored(best, "x"), scored(plain("h:Idle"), "1")]));
    let mut agent = with_best(plain("a:Fail"));
    agent.set("x", 5).expect(&["u+ a+ a! h+", ""]).set("x", 0).expect(&[""]).set("x", 5).expect(&["h~ a+ a! h+"]);
    // Its score is 0 only as it fails.
    let mut agent = with_best(branch("a:AlwaysFail", [set("z", "x", "0")]));
    agent.set("x", 5).skip(1).set("x", 5).expect(&["h~ a+ z+ z= a! h+"]);
}

#[test]
fn children_that_fail_and_raise_each_others_scores_do_not_hang_the_tick() {
    let flip =
        |id: &str, score: &str| scored(branch(&format!("{id}:AlwaysFail"), [set(&id.repeat(2), "x", "1 - x")]), score);
    agent(branch("u:Utility", [flip("a", "1 - x"), flip("b", "x")])).expect(&["u+ a+ aa+ aa= a! b+ bb+ bb= b! u!"]);
}

#[test]
fn a_better_child_must_clear_the_margin_and_wait_for_the_hold_but_one_that_is_out_goes_at_once() {
    let started = || {
        let mut agent = two_holds(json!({ "margin": 2, "hold": 0.3 }));
        agent.set("x", 1).expect(&["u+ a+ a>"]);
        agent
    };
    started().set("y", 3).expect(&["", "", "", ""]).set("y", 4).expect(&["a~ b+ b>"]);
    started().set("y", 4).expect(&["", "", "a~ b+ b>"]);
    started().set("x", 0).set("y", 1).expect(&["a~ b+ b>"]).set("y", 0).expect(&["b~ u!"]);
}

#[test]
fn a_utility_that_does_not_interrupt_lets_its_child_finish() {
    two_holds(json!({ "interrupt": false })).set("x", 1).skip(1).set("x", 0).set("y", 9).expect(&["", ""]);
}

#[test]
fn a_beaten_child_sleeps_until_its_hold_has_passed() {
    let children = [scored(plain("a:Idle"), "1"), scored(plain("b:Idle"), "y")];
    let mut agent = agent(node("u:Utility", json!({ "hold": 2 }), children));
    assert_eq!(agent.skip(1).instance.next_wake(), Wake::OnInput);
    assert_eq!(agent.set("y", 2).instance.next_wake(), Wake::After(2.0));
}
