//! `Finally` and `End`.

use serde_json::{Value as Json, json};
use treewright_runtime::{Reason, Status};

use super::notation::{agent, as_child, file, guarded, plain, program, set, timed};
use crate::harness::{Agent, branch, compile, leaf, node, scripted};

fn finally(body: Json) -> Json {
    branch("f:Finally", [body, plain("c:Do")])
}

fn end(result: &str) -> Json {
    leaf("e:End", json!({ "result": result, "outcome": "died" }))
}

#[test]
fn a_finally_cleans_up_once_and_has_the_result_of_its_body() {
    agent(branch("f:Finally", [scripted("a:Act", "s1"), scripted("c:Do", "f")])).expect(&[
        "f+ a+ a>",
        "a= c+ c! f=",
        "",
    ]);
    agent(finally(scripted("a:Do", "f"))).expect(&["f+ a+ a! c+ c= f!", ""]);
}

#[test]
fn a_halt_stops_the_body_first_and_runs_inner_clean_ups_before_outer_ones() {
    let nested = || agent(guarded(branch("o:Finally", [finally(plain("h:Hold")), plain("d:Do")])));
    nested().skip(1).set("x", 1).expect(&["h~ c+ c= f~ d+ d= o~ g!"]);
    assert_eq!(nested().skip(1).halt(), "h~ c+ c= f~ d+ d= o~ g~");
    assert_eq!(nested().skip(1).restart(), "h~ c+ c= f~ d+ d= o~ g~");
    assert_eq!(nested().halt(), "");
}

#[test]
fn a_node_that_halts_a_finally_keeps_its_own_reason() {
    let mut agent = agent(timed("t:Timeout", 0.1, [branch("f:Finally", [plain("h:Hold"), plain("c:Fail")])]));
    agent.skip(1).expect(&["h~ c+ c! f~ t!"]);
    assert_eq!([agent.reason_of("c"), agent.reason_of("t")], [None, Some(Reason::TimedOut)]);
}

#[test]
fn nothing_in_a_clean_up_displaces_anything() {
    let earlier = branch("f:Finally", [timed("w:Wait", 0.1, []), plain("c:Cut")]);
    agent(branch("p:Parallel", [plain("h:Hold"), earlier])).skip(1).expect(&["w= c+ c= f="]);
    let later = branch("f:Finally", [plain("h:Hold"), branch("q:Priority", [plain("c:Cut"), plain("i:Succeed")])]);
    agent(branch("p:Priority", [scripted("a:Act", "f0 s5"), later])).skip(1).expect(&["a+ h~ q+ c+ c= q= f~ a>"]);
}

#[test]
fn a_finally_takes_over_as_it_starts() {
    let new_phase =
        guarded(branch("n:Finally", [branch("s:Sequence", [plain("play:Do"), plain("i:Idle")]), plain("d:Do")]));
    let mut agent = agent(branch("p:Priority", [new_phase, finally(plain("old:Idle"))]));
    agent.set("x", 1).skip(1).set("x", 0).expect(&["g+ n+ old~ c+ c= f~ s+ play+ play= i+"]);
}

#[test]
fn a_disabled_child_of_a_finally_keeps_its_place_and_succeeds() {
    agent(finally(plain("-a:Fail"))).expect(&["f+ c+ c= f="]);
    agent(branch("f:Finally", [plain("a:Fail"), plain("-c:Do")])).expect(&["f+ a+ a! f!"]);
}

#[test]
fn a_reload_runs_the_old_clean_up_of_a_finally_that_it_drops_and_of_no_other() {
    let cleaning = |value: &str| branch("f:Finally", [plain("h:Hold"), set("c", "y", value)]);
    let mut agent = agent(cleaning("y + 1"));
    assert!(agent.skip(1).reload(&program(cleaning("y + 10"))).unwrap().is_exact());
    assert_eq!(agent.int("y"), Some(0));
    let report = agent.reload(&program(plain("h:Hold"))).unwrap();
    assert_eq!(report.to_string(), "0 running nodes go on; restarted: h; dropped: f");
    assert_eq!(agent.int("y"), Some(10));
}

#[test]
fn restoring_a_save_runs_no_clean_up_and_reports_it() {
    let mut agent = agent(branch("f:Finally", [plain("h:Hold"), set("c", "y", "1")]));
    let report = agent.skip(1).save_and_load().restore_into(&program(plain("i:Idle")));
    assert_eq!(report.skipped_clean_ups, ["f"]);
    assert_eq!(agent.int("y"), Some(0));
}

#[test]
fn wrapping_a_running_node_in_a_new_type_restarts_that_branch() {
    let hold = || plain("h:Hold");
    for wrapped in [
        branch("w:Finally", [hold(), plain("c:Do")]),
        branch("w:Resume", [hold()]),
        branch("w:Limit", [hold()]),
        branch("w:StateMachine", [hold()]),
        branch("w:Utility", [as_child(hold(), "score", "1".into())]),
        node("w:Switch", json!({ "value": "x" }), [hold()]),
    ] {
        let mut agent = agent(branch("s:Sequence", [plain("a:Do"), hold()]));
        let report = agent.skip(1).reload(&program(branch("s:Sequence", [plain("a:Do"), wrapped]))).unwrap();
        assert_eq!(report.restarted, ["h"]);
        agent.expect(&["w+ h+ h>"]);
    }
}

#[test]
fn an_end_halts_all_that_runs_and_gives_no_other_node_a_turn() {
    let ending = branch(
        "i:Inverter",
        [finally(branch("s:Sequence", [timed("w:Wait", 0.1, []), end("failure"), plain("a:Do")]))],
    );
    let mut agent = agent(branch("p:Parallel", [ending, plain("h:Hold")]));
    agent.skip(1).world.calls.clear();
    agent.expect(&["w= e+ e! s~ c+ c= f~ i~ h~ p~", ""]);
    assert_eq!(agent.world.calls, ["c do", "h halt"]);
    assert_eq!(agent.instance.status(), Status::Failure);
}

#[test]
fn an_end_in_an_embedded_tree_ends_the_agent_and_its_outcome_lasts_until_a_restart() {
    let top = branch("r:Repeat", [leaf("m:EmbeddedTree", json!({ "tree": "1.tree.json" }))]);
    let mut agent = Agent::of(&compile(&[file(top), file(end("success"))]), 1);
    assert_eq!(agent.instance.outcome(), None);
    agent.expect(&["r+ m+ m/e+ m/e= m~ r~"]).save_and_load().expect(&[""]);
    assert_eq!((agent.instance.status(), agent.instance.outcome()), (Status::Success, Some("died")));
    agent.restart();
    assert_eq!(agent.instance.outcome(), None);
}

#[test]
fn a_resume_does_not_remember_its_way_to_an_end() {
    let mut agent = agent(branch("r:Resume", [branch("s:Sequence", [scripted("a:Act", "s1"), end("success")])]));
    agent.skip(2).halt();
    agent.expect(&["r+ s+ a+ a>"]);
}
