//! Formulas and filled-in text, from the file to the running tree.

use serde_json::{Value as Json, json};
use treewright_runtime::{Reason, TraceEvent};

use crate::harness::{Agent, branch, compile, leaf, library, node, registry, tree};

fn keys() -> Json {
    json!({
        "in": { "type": "int", "default": 3 },
        "line": { "type": "string", "default": "ab" },
        "loose": { "type": "list", "default": [1] },
        "mood": { "type": "enum", "values": ["calm", "wild"] },
        "offer": { "type": "record", "fields": {
            "lines": { "type": "list", "item": { "type": "string" } }, "price": { "type": "int", "default": 5 },
        } },
        "time": { "type": "float", "default": 1.25 },
    })
}

fn set(key: &str, value: impl Into<Json>) -> Json {
    leaf(&format!("{key}:Set"), json!({ "key": key, "value": value.into() }))
}

fn held(agent: &Agent, key: &str) -> Json {
    agent.instance.keys().find(|(name, _)| name == key).unwrap().1.unwrap().to_json()
}

fn first_reason(agent: &Agent) -> Option<Reason> {
    agent
        .trace
        .iter()
        .find_map(|event| if let TraceEvent::Failure { reason, .. } = event { reason.clone() } else { None })
}

#[test]
fn text_is_filled_in_for_keys_payloads_and_embedded_trees() {
    let inner = tree(
        json!({ "said": { "type": "string", "scope": "parameter" } }),
        leaf("l:Log", json!({ "message": { "$text": "<{said}>" } })),
    );
    let root = branch(
        "s:Sequence",
        [
            set("line", json!({ "$text": "{time:1} s {{left}}", "id": "hud.left" })),
            set("offer", json!({ "lines": ["{in}", { "$text": "{in} coins" }] })),
            leaf("e:Emit", json!({ "event": "say", "payload": { "line": { "$text": "{offer.lines[1]}" } } })),
            leaf("t:EmbeddedTree", json!({ "tree": "1.tree.json", "keys": { "said": { "$text": "{offer.price}" } } })),
        ],
    );
    let mut agent = Agent::of(&compile(&[tree(keys(), root), inner]), 1);
    agent.tick();
    assert_eq!(held(&agent, "line"), "1.3 s {left}");
    assert_eq!(held(&agent, "offer"), json!({ "lines": ["{in}", "3 coins"], "price": 5 }));
    assert_eq!(agent.instance.emitted().next().unwrap().1.unwrap().to_json(), json!({ "line": "3 coins" }));
    assert!(agent.trace.iter().any(|event| matches!(event, TraceEvent::Log { message, .. } if &**message == "<5>")));
}

#[test]
fn a_slot_whose_key_is_unset_fails_the_node() {
    let text = json!({ "$text": "{mood}" });
    for root in [leaf("x:Log", json!({ "message": text })), leaf("x:Emit", json!({ "event": "e", "payload": text }))] {
        let mut agent = Agent::with_keys(keys(), root);
        assert!(agent.tick().ends_with("x!"));
        assert!(matches!(first_reason(&agent), Some(Reason::Unset(_))));
    }
}

#[test]
fn keys_keep_the_names_of_operators_and_functions_and_choices_fit_an_enum() {
    let mut agent = Agent::with_keys(keys(), set("mood", "if(in in [3] and time > time(), 'wild', 'calm')"));
    agent.tick();
    assert_eq!(held(&agent, "mood"), "wild");
}

#[test]
fn a_condition_on_the_clock_is_worked_out_on_every_tick() {
    let mut agent = Agent::new(leaf("w:WaitUntil", json!({ "condition": "time() > 0.25" })));
    assert_eq!([(); 4].map(|()| agent.tick().ends_with("w=")), [false, false, false, true]);
}

#[test]
fn draws_follow_the_seed_and_reach_both_ends() {
    let program = compile(&[tree(keys(), set("in", "random(1, 3) * pick([1, 10])"))]);
    let draw = |seed: u64| {
        let mut agent = Agent::of(&program, seed);
        agent.tick();
        held(&agent, "in").as_i64().unwrap()
    };
    let mut drawn: Vec<i64> = (0..60).map(draw).collect();
    assert_eq!(drawn, (0..60).map(draw).collect::<Vec<i64>>());
    drawn.sort_unstable();
    drawn.dedup();
    assert_eq!(drawn, [1, 2, 3, 10, 20, 30]);
}

#[test]
fn growth_in_a_loop_stops_at_a_limit() {
    for (key, value, limit) in [
        ("line", json!("line + line"), "64 KiB"),
        ("line", json!({ "$text": "{line}{line}" }), "64 KiB"),
        ("loose", json!("loose + loose"), "10,000 items"),
        ("loose", json!("[loose, loose]"), "10,000 items"),
        ("loose", json!("append(loose, loose)"), "10,000 items"),
        ("loose", json!("[loose]"), "32 levels"),
    ] {
        let mut agent = Agent::with_keys(keys(), node("r:Repeat", json!({ "count": 40 }), [set(key, value)]));
        let reason = (0..40).find_map(|_| {
            agent.tick();
            first_reason(&agent)
        });
        assert!(matches!(&reason, Some(Reason::Other(cause)) if cause.contains(limit)), "{reason:?}");
    }
}

#[test]
fn a_mistake_is_an_error_with_its_file_line_and_cause() {
    let log = |message: Json| leaf("x:Log", json!({ "message": message }));
    let child = |setting: &str, value: Json| json!({ "id": "y", "type": "Idle", "as_child": { setting: value } });
    let draw = "random(0, 1) > 0";
    for (root, field, cause) in [
        (log(json!({ "$text": "{lne}" })), "message", "did you mean 'line'"),
        (log(json!({ "$text": "{offer.prize}" })), "message", "did you mean 'price'"),
        (log(json!({ "$text": "{line" })), "message", "no partner"),
        (log(json!({ "$text": "a", "name": "b" })), "message", "at most an 'id'"),
        (leaf("x:Wait", json!({ "seconds": { "$text": "{in}" } })), "seconds", "must be a number"),
        (leaf("x:Wait", json!({ "seconds": { "$expr": "pick(['a'])" } })), "seconds", "must be a number"),
        (set("offer", json!({ "lines": [{ "$text": "a" }, 2] })), "value", "field 'lines' item 2 must be text"),
        (set("offer", json!({ "price": { "$text": "a" } })), "value", "needs its field 'lines'"),
        (set("mood", "if(in > 0, 'wild', 'clam')"), "value", "one of calm, wild"),
        (leaf("x:WaitUntil", json!({ "condition": draw })), "condition", "Chance"),
        (leaf("x:WaitUntil", json!({ "condition": { "$expr": "pick([true])" } })), "condition", "Chance"),
        (leaf("x:OnEvent", json!({ "event": "e", "where": draw })), "where", "Chance"),
        (branch("x:Utility", [child("score", json!("random(0, 1)"))]), "score", "Chance"),
        (branch("x:StateMachine", [child("transitions", json!([{ "to": "y", "if": draw }]))]), "transitions", "Chance"),
    ] {
        let file = tree(keys(), root);
        let Err(error) = library(std::slice::from_ref(&file)).compile(&registry(), "main.tree.json") else {
            panic!("no error for {cause}");
        };
        let problem = error.problems().iter().find(|problem| problem.message().contains(cause));
        let problem = problem.unwrap_or_else(|| panic!("{cause}: {error}"));
        let line = format!("{file:#}").lines().position(|line| line.contains(&format!("\"{field}\":"))).unwrap() + 1;
        assert_eq!((problem.file(), problem.line()), ("main.tree.json", Some(line as u32)), "{field}: {cause}");
    }
}
