//! A small game and short ways to write its trees and scenarios, for tests.

use std::sync::Arc;

use fastrand::Rng;
use serde_json::json;
use treewright_model::format::{Loaded, load_files};
use treewright_model::{Json, Sources};
use treewright_project::scenario::{ScenarioFile, read_scenario};

use super::{CompiledTree, Recording, Session};

pub const TREE: &str = "main.tree.json";

pub const CATALOG: &str = r#"{ "format": 1, "events": { "alarm": {}, "hit": { "payload": { "type": "int" } } }, "nodes": {
  "Sees": { "kind": "condition" },
  "Say": { "kind": "command", "params": { "text": { "type": "string", "default": "hello" } } },
  "Walk": { "kind": "action" },
  "Follow": { "kind": "action", "stub": [{ "result": "running" }] },
  "Shoot": { "kind": "action", "params": { "target": { "type": "entity" } } },
  "Spawn": { "kind": "command", "params": { "ship": { "type": "entity", "output": true } } },
  "Deadline": { "kind": "decorator", "simulate_as": "Timeout", "params": { "seconds": { "type": "float", "default": 0.3 } } },
  "Planner": { "kind": "composite" } } }"#;

/// Each node is named after its id.
pub fn node(id: &str, type_name: &str, params: Json, children: &[Json]) -> Json {
    json!({ "id": id, "name": id, "type": type_name, "params": params, "children": children })
}

pub fn leaf(id: &str, type_name: &str) -> Json {
    node(id, type_name, json!({}), &[])
}

pub fn branch(id: &str, type_name: &str, children: &[Json]) -> Json {
    node(id, type_name, json!({}), children)
}

/// A `Check` or a `WaitUntil`.
pub fn test(id: &str, type_name: &str, condition: &str) -> Json {
    node(id, type_name, json!({ "condition": condition }), &[])
}

pub fn guard(id: &str, condition: &str, child: Json) -> Json {
    node(id, "Guard", json!({ "condition": condition }), &[child])
}

pub fn set(id: &str, key: &str, value: &str) -> Json {
    node(id, "Set", json!({ "key": { "$key": key }, "value": value }), &[])
}

pub fn wait(id: &str, seconds: f64) -> Json {
    node(id, "Wait", json!({ "seconds": seconds }), &[])
}

pub fn end(id: &str, result: &str, outcome: &str) -> Json {
    node(id, "End", json!({ "result": result, "outcome": outcome }), &[])
}

/// `child` with one of the settings that its parent reads.
pub fn as_child(mut child: Json, setting: &str, value: Json) -> Json {
    child["as_child"][setting] = value;
    child
}

pub fn scored(child: Json, score: &str) -> Json {
    as_child(child, "score", score.into())
}

/// `child` as a state with one transition.
pub fn state(child: Json, transition: Json) -> Json {
    as_child(child, "transitions", json!([transition]))
}

pub fn emit(id: &str, event: &str, to: &str) -> Json {
    node(id, "Emit", json!({ "event": event, "to": to }), &[])
}

/// A tree file with the same few keys each time.
pub fn tree(root: Json) -> String {
    let keys: Json = json!({
        "ammo": { "type": "int", "default": 2 },
        "open": { "type": "bool", "default": false },
        "alert": { "type": "bool", "default": false, "external": true },
        "target": { "type": "entity" },
    });
    json!({ "format": 1, "blackboard": keys, "root": root }).to_string()
}

/// A sentry: it flees what it sees, fires while it has ammunition, and otherwise walks.
pub fn sentry() -> Json {
    let flee: Json = branch("escape", "Sequence", &[leaf("sees", "Sees"), leaf("flee", "Follow")]);
    let fire =
        [test("loaded", "Check", "ammo > 0"), wait("aim", 0.5), leaf("shout", "Say"), set("fire", "ammo", "ammo - 1")];
    let work: Json = branch("work", "Selector", &[branch("attack", "Sequence", &fire), leaf("walk", "Walk")]);
    branch("root", "Priority", &[flee, branch("loop", "Repeat", &[work])])
}

pub fn project(trees: &[(&str, String)]) -> Sources {
    let loaded: Loaded = load_files(trees.iter().cloned().chain([("game.nodes.json", CATALOG.to_owned())]));
    assert_eq!(loaded.problems, []);
    loaded.sources
}

pub fn compiled(root: Json) -> Arc<CompiledTree> {
    CompiledTree::build(&project(&[(TREE, tree(root))]), TREE).unwrap()
}

/// The text of a scenario for [`TREE`] with these fields.
pub fn scenario_text(mut fields: Json) -> String {
    (fields["format"], fields["tree"]) = (json!(1), json!(TREE));
    fields.to_string()
}

pub fn scenario(fields: Json) -> ScenarioFile {
    read_scenario("s.scenario.json", scenario_text(fields).as_bytes()).into_result().unwrap()
}

/// A session that has been played for `ticks`, or to its end.
pub fn played(compiled: Arc<CompiledTree>, scenario: ScenarioFile, ticks: u32) -> (Session, Recording) {
    let (mut session, mut recording): (Session, Recording) = Session::start(compiled, "", Arc::new(scenario)).unwrap();
    while recording.last_tick() < ticks && session.advance(&mut recording) {}
    (session, recording)
}

pub fn samples() -> (Sources, Vec<(String, Arc<ScenarioFile>)>) {
    let files = treewright_samples::FILES.iter().copied();
    let read =
        |(path, bytes): (&str, &[u8])| (path.to_owned(), read_scenario(path, bytes).into_result().unwrap().into());
    let scenarios = files.clone().filter(|(path, _)| path.ends_with(".scenario.json")).map(read).collect();
    (load_files(files).sources, scenarios)
}

/// A branch that is `depth` levels deep, with most kinds of node.
pub fn random_branch(rng: &mut Rng, depth: u32) -> Json {
    const COMPOSITES: [&str; 9] = [
        "Sequence",
        "Selector",
        "Priority",
        "ReactiveSequence",
        "Parallel",
        "Parallel",
        "IfThenElse",
        "RandomSelector",
        "RandomSequence",
    ];
    const CONDITIONS: [&str; 6] = ["open", "not open", "ammo > 3", "not alert", "open and ammo > 2", "alert or open"];
    let (id, condition): (&str, &str) = (&format!("n{}", rng.u64(..)), CONDITIONS[rng.usize(..CONDITIONS.len())]);
    let children =
        |rng: &mut Rng, count: usize| (0..count).map(|_| random_branch(rng, depth - 1)).collect::<Vec<Json>>();
    match if depth == 0 { rng.u8(10..22) } else { rng.u8(..10) } {
        0..=5 => branch(id, COMPOSITES[rng.usize(..COMPOSITES.len())], &children(rng, 3)),
        6 => node(id, ["Cooldown", "Timeout", "Delay"][rng.usize(..3)], json!({ "seconds": 0.7 }), &children(rng, 1)),
        7 => node(id, "Chance", json!({ "probability": 0.7 }), &children(rng, 1)),
        8 => branch(id, ["Repeat", "Retry", "Inverter", "AlwaysFail", "Once"][rng.usize(..5)], &children(rng, 1)),
        9 => guard(id, condition, children(rng, 1).remove(0)),
        10 => leaf(id, "Sees"),
        11 => leaf(id, "Say"),
        12 => set(id, "ammo", "ammo + 1"),
        13 | 14 => set(id, "open", ["true", "false", "alert"][rng.usize(..3)]),
        15 => node(id, "RandomWait", json!({ "min": 0, "max": 1 }), &[]),
        16 => node(id, "WaitForEvent", json!({ "event": "alarm" }), &[]),
        17 => test(id, "Check", condition),
        18 | 19 => test(id, "WaitUntil", condition),
        _ => leaf(id, "Walk"),
    }
}

/// Like [`random_branch`], with states, scores, cases, clean-ups, endings and events to itself.
pub fn random_mission(rng: &mut Rng, depth: u32) -> Json {
    let id = &format!("n{}", rng.u64(..));
    let condition = ["open", "not open", "ammo > 3", "alert"][rng.usize(..4)];
    let children =
        |rng: &mut Rng, count: usize| (0..count).map(|_| random_mission(rng, depth - 1)).collect::<Vec<Json>>();
    match if depth == 0 { rng.u8(12..28) } else { rng.u8(..12) } {
        0..=3 => branch(id, ["Sequence", "Priority", "Parallel", "Parallel"][rng.usize(..4)], &children(rng, 3)),
        4 => node(id, "Parallel", json!({ "main": (["first", "last"][rng.usize(..2)]) }), &children(rng, 2)),
        5 | 6 => {
            let [first, second] = [(); 2].map(|()| random_mission(rng, depth - 1));
            let mut to = |target: &Json| match rng.u8(..3) {
                0 => json!({ "to": target["id"], "if": condition }),
                1 => json!({ "to": target["id"], "event": "ping" }),
                _ => json!({ "to": target["id"], "on": "success" }),
            };
            let (forth, back) = (to(&second), to(&first));
            branch(id, "StateMachine", &[state(first, forth), state(second, back)])
        }
        7 => branch(
            id,
            "Utility",
            &[scored(children(rng, 1).remove(0), "3"), scored(children(rng, 1).remove(0), "ammo")],
        ),
        8 => {
            let cases = [as_child(children(rng, 1).remove(0), "case", 2.into()), children(rng, 1).remove(0)];
            node(id, "Switch", json!({ "value": "ammo" }), &cases)
        }
        9 => branch(id, "Finally", &[children(rng, 1).remove(0), set(&format!("{id}c"), "open", "not open")]),
        10 | 11 => node(id, ["Resume", "Limit", "Once"][rng.usize(..3)], json!({ "tag": "t" }), &children(rng, 1)),
        12 => end(id, ["success", "failure"][rng.usize(..2)], "over"),
        13 => node(id, "Reset", json!({ "tag": "t" }), &[]),
        14 | 15 => emit(id, "ping", "self"),
        16..=18 => node(id, "WaitForEvent", json!({ "event": "ping", "queued": rng.bool() }), &[]),
        19 => node(id, "Wait", json!({ "seconds": 5, "left": { "$key": "ammo" } }), &[]),
        _ => random_branch(rng, 0),
    }
}
