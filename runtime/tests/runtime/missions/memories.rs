//! `Resume`, `Limit`, `Reset`, and the tags and options of `Cooldown`.

use serde_json::{Value as Json, json};
use treewright_runtime::Reason;

use super::notation::{agent, as_child, every_tick, file, guarded, plain, set, timed};
use crate::harness::{Agent, branch, compile, leaf, node, scripted};

/// The child is under a `Resume`, which is halted while `x` is not 0.
fn pausable(child: Json) -> Json {
    branch("p:Priority", [guarded(node("r:Resume", json!({ "tag": "t" }), [child])), plain("away:Idle")])
}

/// Halts the `Resume` in the next tick, and gives what happens below it as it starts again a second later.
fn pause(agent: &mut Agent) -> String {
    let words = agent.set("x", 1).skip(10).save_and_load().set("x", 0).tick();
    words.trim_start_matches("g+ r+ ").trim_end_matches(" away~").to_owned()
}

fn two_steps() -> Json {
    branch("s:Sequence", [plain("a:Do"), plain("h:Hold")])
}

fn reset() -> Json {
    leaf("z:Reset", json!({ "tag": "t" }))
}

#[test]
fn a_resume_halts_its_branch_and_later_skips_finished_steps_and_begins_the_action_afresh() {
    agent(pausable(two_steps()))
        .skip(1)
        .set("x", 1)
        .expect(&["h~ s~ r~ g! away+"])
        .set("x", 0)
        .expect(&["g+ r+ s+ h+ away~ h>"]);
}

#[test]
fn a_resume_keeps_loop_counts_and_items_and_the_time_away_does_not_count() {
    let each = node("e:ForEach", json!({ "list": [4, 5, 6], "item": "y" }), [timed("w:Wait", 0.3, [])]);
    let mut agent = agent(pausable(timed("t:Timeout", 0.8, [each])));
    assert_eq!(pause(agent.skip(4)), "t+ e+ w+");
    assert_eq!(agent.int("y"), Some(5));
    agent.expect(&["", "w= w+", "", "w~ e~ t! r! g! away+"]);
}

#[test]
fn a_resume_keeps_the_current_state_and_the_keys_of_an_embedded_tree() {
    let first = as_child(set("a", "y", "7"), "transitions", json!([{ "to": "b", "on": "success" }]));
    let top = pausable(leaf("e:EmbeddedTree", json!({ "tree": "1.tree.json" })));
    let mut agent = Agent::of(&compile(&[file(top), file(branch("m:StateMachine", [first, plain("b:Idle")]))]), 1);
    assert_eq!(pause(agent.skip(2)), "e+ e/m+ e/b+");
    assert_eq!(agent.int("e/y"), Some(7));
}

#[test]
fn a_finally_under_a_resume_begins_afresh() {
    let mut agent = agent(pausable(branch("f:Finally", [two_steps(), plain("c:Do")])));
    assert_eq!(pause(agent.skip(1)), "f+ away~ s+ a+ a= h+ h>");
}

#[test]
fn on_the_way_back_watchers_look_again_and_gates_do_not() {
    let steps = || branch("s:Sequence", [plain("a:Do"), plain("i:Idle")]);
    for gate in [
        node("k:Limit", json!({ "counting": "starts" }), [steps()]),
        node("k:Cooldown", json!({ "seconds": 9, "from": "start" }), [steps()]),
        node("k:Chance", json!({ "probability": { "$expr": "1 - y" } }), [steps()]),
    ] {
        assert_eq!(pause(agent(pausable(gate)).skip(1).set("y", 1)), "k+ s+ i+");
    }
    assert_eq!(pause(agent(pausable(branch("k:Priority", [plain("n:Fail"), steps()]))).skip(1)), "k+ n+ n! s+ i+");
    let mut agent = agent(pausable(node("k:Guard", json!({ "condition": "y == 0" }), [steps()])));
    assert_eq!(pause(agent.skip(1).set("y", 1)), "k+ k! r! g!");
    // Its child has finished, so the place is forgotten.
    agent.set("y", 0).expect(&["g+ r+ k+ s+ a+ a= i+ away~"]);
}

#[test]
fn a_resume_outlasts_a_halt_by_the_game_but_not_a_restart() {
    let mut agent = agent(branch("r:Resume", [two_steps()]));
    agent.skip(1).halt();
    agent.expect(&["r+ s+ h+ h>"]).restart();
    agent.expect(&["r+ s+ a+ a= h+ h>"]);
}

#[test]
fn a_resume_that_is_reset_remembers_nothing_from_a_halt_later_in_that_tick() {
    let interruption = branch("i:Sequence", [scripted("t:Test", "f s f"), reset(), scripted("b:Act", "f1")]);
    agent(branch("p:Priority", [interruption, node("r:Resume", json!({ "tag": "t" }), [two_steps()])]))
        .skip(1)
        .expect(&["i+ t+ t= z+ z= b+ h~ s~ r~ b>", "b! i! r+ s+ a+ a= h+ h>"]);
}

#[test]
fn a_limit_counts_successes_or_starts_and_then_fails_without_starting_its_child() {
    let limited = |params: Json| agent(every_tick(node("l:Limit", params, [scripted("a:Do", "f s")])));
    assert_eq!(limited(json!({})).ticks_with("a+", 6), [0, 1]);
    assert_eq!(limited(json!({ "times": 2 })).ticks_with("a+", 6), [0, 1, 2, 3]);
    let mut agent = limited(json!({ "times": 3, "counting": "starts" }));
    assert_eq!(agent.ticks_with("a+", 6), [0, 1, 2]);
    agent.save_and_load().expect(&["any+ l+ l! any="]);
    assert_eq!(agent.reason_of("l"), Some(Reason::UsedUp));
}

#[test]
fn a_child_that_fails_at_once_having_run_only_conditions_does_not_count() {
    for (head, params) in [
        ("k:Limit", json!({ "counting": "starts" })),
        ("k:Cooldown", json!({ "seconds": 9, "from": "start" })),
        ("k:Cooldown", json!({ "seconds": 9, "from": "end" })),
    ] {
        let child = branch("s:Sequence", [scripted("t:Test", "f f s"), scripted("a:Do", "f")]);
        assert_eq!(agent(every_tick(node(head, params, [child]))).ticks_with("s+", 6), [0, 1, 2]);
    }
}

#[test]
fn a_reset_makes_every_node_with_its_tag_forget_in_embedded_trees_too() {
    for (head, params) in [("k:Once", json!({})), ("k:Limit", json!({})), ("k:Cooldown", json!({ "seconds": 9 }))] {
        for (tag, starts) in [("t", vec![0, 2]), ("other", vec![0])] {
            let mut gate = node(head, params.clone(), [plain("a:Do")]);
            gate["params"]["tag"] = tag.into();
            let third_tick = branch("i:IfThenElse", [scripted("t:Test", "f f s f"), reset(), plain("n:Succeed")]);
            let top = every_tick(branch(
                "s:Sequence",
                [third_tick, leaf("e:EmbeddedTree", json!({ "tree": "1.tree.json" }))],
            ));
            assert_eq!(Agent::of(&compile(&[file(top), file(gate)]), 1).ticks_with("e/a+", 4), starts);
        }
    }
    let mut agent = agent(branch(
        "o:Parallel",
        [pausable(two_steps()), branch("s2:Sequence", [timed("w:Wait", 0.5, []), reset()])],
    ));
    assert_eq!(pause(agent.skip(1)), "s+ a+ a= h+ away~ h>");
}

#[test]
fn cooldowns_with_one_tag_share_a_deadline_that_never_moves_earlier() {
    let cooldown =
        |head: &str, seconds: f64, child: Json| node(head, json!({ "seconds": seconds, "tag": "t" }), [child]);
    let both = [cooldown("long:Cooldown", 0.5, plain("a:Do")), cooldown("short:Cooldown", 0.1, plain("b:Do"))];
    assert_eq!(agent(every_tick(branch("s:Selector", both))).ticks_with("b+", 7), [0_usize; 0]);
    let nested = cooldown("short:Cooldown", 0.1, cooldown("long:Cooldown", 0.5, plain("a:Do")));
    assert_eq!(agent(every_tick(nested)).ticks_with("long+", 7), [0, 5]);
}

#[test]
fn a_cooldown_runs_from_a_success_a_start_or_any_ending() {
    let starts = |from: &str, child: Json| {
        let cooldown = node("k:Cooldown", json!({ "seconds": 0.4, "from": from }), [child]);
        agent(every_tick(timed("t:Timeout", 0.3, [cooldown]))).ticks_with("a+", 8)
    };
    let act = |script: &str| scripted("a:Act", script);
    assert_eq!(starts("success", act("s2")), [0, 6]);
    assert_eq!(starts("success", act("f2")), [0, 2, 4, 6]);
    assert_eq!(starts("start", act("f2")), [0, 4]);
    assert_eq!(starts("end", act("f2")), [0, 6]);
    assert_eq!(starts("end", plain("a:Hold")), [0, 7]);
}
