//! Saved games and hot reload, when the tree has changed.

use serde_json::{Value as Json, json};
use treewright_runtime::{Entity, Error, Instance, RestoreReport, SavedInstance, Value};

use crate::harness::{Agent, branch, compile, leaf, node, scripted, tree};

fn step(id: &str) -> Json {
    scripted(&format!("{id}:Do"), "s")
}

fn action() -> Json {
    scripted("act:Act", "s2")
}

/// Saves a tick into `Sequence[first, act, last]`, and loads that into a sequence of `children`.
fn patched(children: impl IntoIterator<Item = Json>) -> (Agent, RestoreReport) {
    let mut agent = Agent::new(branch("r:Sequence", [step("first"), action(), step("last")]));
    agent.tick();
    let program = compile(&[tree(json!({}), branch("r:Sequence", children))]);
    let (instance, report) = Instance::restore(&program, &agent.instance.save()).unwrap();
    (Agent { instance, ..Agent::of(&program, 0) }, report)
}

#[test]
fn a_running_action_goes_on_when_nodes_are_added_removed_or_reordered() {
    let (mut agent, report) = patched([step("last"), step("new"), action(), step("newer")]);
    assert!(report.is_exact() && report.kept == ["act", "r"]);
    agent.expect(&["", "act= newer+ newer= r="]);
}

#[test]
fn a_running_action_goes_on_inside_new_nodes_that_have_no_state() {
    let guard: Json = node("g:Guard", json!({ "condition": "true" }), [action()]);
    let (mut agent, report) = patched([step("first"), branch("i:Inverter", [guard])]);
    assert!(report.is_exact());
    agent.expect(&["", "act= g= i! r!"]);
}

#[test]
fn a_sequence_goes_on_after_its_last_finished_child_when_the_running_one_is_gone() {
    let (mut agent, report) = patched([step("new"), step("first"), step("last")]);
    assert_eq!((report.kept, report.dropped), (vec!["r".to_owned()], vec!["act".to_owned()]));
    agent.expect(&["last+ last= r="]);
    patched([step("first")]).0.expect(&["r="]);
}

#[test]
fn a_node_that_changed_too_much_restarts_without_its_earlier_siblings() {
    let (mut agent, report) = patched([step("first"), leaf("act:Wait", json!({ "seconds": 0.1 }))]);
    assert_eq!(report.restarted, ["act"]);
    agent.expect(&["act+", "act= r="]);
    let (mut agent, report) = patched([step("first"), node("t:Timeout", json!({ "seconds": 5 }), [action()])]);
    assert_eq!(report.restarted, ["act"]);
    agent.expect(&["t+ act+ act>"]);
}

#[test]
fn a_watched_branch_with_nothing_left_that_takes_time_restarts() {
    let watched = |steps: Vec<Json>| branch("p:Priority", [branch("s:Sequence", steps)]);
    let mut agent = Agent::new(watched(vec![step("first"), action()]));
    agent.tick();
    let program = compile(&[tree(json!({}), watched(vec![step("first")]))]);
    let (instance, report) = Instance::restore(&program, &agent.instance.save()).unwrap();
    assert_eq!(report.restarted, ["p", "s"]);
    Agent { instance, ..Agent::of(&program, 0) }.expect(&["p+ s+ first+ first= s= p="]);
}

#[test]
fn hot_reload_halts_the_actions_that_it_drops_and_reports_lost_keys() {
    let keys = |second: &str| json!({ "kept": { "type": "int" }, "retyped": { "type": second } });
    let mut agent =
        Agent::with_keys(keys("int"), branch("p:Parallel", [step("done"), action(), branch("old:Hold", [])]));
    agent.tick();
    ["kept", "retyped"].into_iter().for_each(|key| agent.instance.set(key, 4_i64).unwrap());
    let program =
        compile(&[tree(keys("bool"), branch("p:Parallel", [branch("new:Hold", []), action(), step("done")]))]);
    agent.world.calls.clear();
    let report: RestoreReport = agent.instance.reload(&program, &mut agent.world, Entity(0)).unwrap();
    assert_eq!(agent.world.calls, ["old halt"]);
    assert_eq!(report.to_string(), "2 running nodes go on; dropped: old; lost keys: retyped");
    assert_eq!(agent.instance.get("kept"), Some(4_i64));
    agent.world.use_ids_of(&program);
    agent.expect(&["new+ new>", "act="]);
}

/// A tree that leaves something in every part of the save.
pub fn thorough() -> Agent {
    let each: Json = node("each:ForEach", json!({ "list": [1, 2], "item": "n" }), [scripted("act:Act", "s3")]);
    let strands: [Json; 6] = [
        branch("once:Once", [step("a")]),
        node("cool:Cooldown", json!({ "seconds": 9 }), [step("b")]),
        node("limit:Timeout", json!({ "seconds": 5 }), [each]),
        branch(
            "mix:RandomSequence",
            ["x", "y"].map(|id| leaf(&format!("{id}:RandomWait"), json!({ "min": 0.2, "max": 0.3 }))),
        ),
        branch("seq:Sequence", [step("c"), leaf("ear:WaitForEvent", json!({ "event": "go", "payload": "n" }))]),
        branch("idle:Idle", []),
    ];
    let keys: Json = json!({ "n": { "type": "int" }, "enough": { "type": "int", "default": 5 }, "at": { "type": "vec2", "default": [1, 2.5] } });
    let mut agent = Agent::with_keys(keys, node("all:Parallel", json!({ "successes": { "$key": "enough" } }), strands));
    (0..2).for_each(|_| drop(agent.tick()));
    agent.instance.post("go", Some(Value::Int(7))).unwrap();
    agent
}

/// Never regenerate the fixture: players hold saves like it.
#[test]
fn a_format_1_save_opens_whole() {
    let saved: SavedInstance = serde_json::from_str(include_str!("fixtures/format-1.save.json")).unwrap();
    let mut original: Agent = thorough();
    let (instance, report) = Instance::restore(original.instance.program(), &saved).unwrap();
    assert!(report.is_exact() && saved.path() == "main.tree.json");
    let mut restored = Agent { instance, ..original.clone() };
    for _ in 0..8 {
        assert_eq!(restored.tick(), original.tick());
    }
    assert_eq!(restored.instance.status(), treewright_runtime::Status::Success);
    assert_eq!(restored.instance.save(), original.instance.save());
}

#[test]
fn a_newer_or_damaged_save_is_refused_by_name() {
    let agent: Agent = thorough();
    let restore = |field: &str, value: Json| {
        let mut saved: Json = serde_json::to_value(agent.instance.save()).unwrap();
        *saved.pointer_mut(field).unwrap() = value;
        Instance::restore(agent.instance.program(), &serde_json::from_value(saved).unwrap()).map(|(_, report)| report)
    };
    assert_eq!(restore("/format", json!(3)), Err(Error::NewerSave(3)));
    assert!(matches!(restore("/running", json!(7)), Err(Error::DamagedSave(_))));
    assert_eq!(restore("/running/each/rounds_left", json!(99)).unwrap().restarted, ["act", "each", "limit"]);
    assert_eq!(restore("/running/act/state", json!({ "encoded": "0e" })).unwrap().restarted, ["act"]);
}

#[test]
fn a_damaged_format_1_save_is_refused_by_name() {
    let restore = |field: &str, value: Json| {
        let mut saved: Json = serde_json::from_str(include_str!("fixtures/format-1.save.json")).unwrap();
        *saved.pointer_mut(field).unwrap() = value;
        Instance::restore(thorough().instance.program(), &serde_json::from_value(saved).unwrap())
            .map(|(_, report)| report)
    };
    for field in ["/format", "/running", "/running/act", "/running/all/needed", "/keys/n", "/events/0/waiting"] {
        assert!(matches!(restore(field, json!("nonsense")), Err(Error::DamagedSave(_))), "{field}");
    }
    assert_eq!(restore("/running/act/state", json!(["nonsense"])).unwrap().restarted, ["act"]);
}
