//! Hot reload, where it meets keys, ids, memories, observers and a game's decorators.

use serde_json::{Value as Json, json};
use treewright_runtime::{Action, Entity, Error, Instance, KeyHandle, Library, Program, TraceEvent, Value};

use crate::harness::{Agent, Scripted, branch, compile, leaf, library, node, registry, tree};

fn with_keys(keys: Json) -> Program<Scripted> {
    compile(&[tree(keys, branch("idle:Idle", []))])
}

#[test]
fn a_key_handle_stays_right_across_a_reload_or_fails() {
    let (old, new) =
        (with_keys(json!({ "health": "float" })), with_keys(json!({ "armour": "float", "health": "float" })));
    let (health, mut agent, mut unpatched) = (KeyHandle::new("health"), Agent::of(&old, 1), Instance::new(&old, 1));
    agent.instance.set(&health, 100.0).unwrap();
    agent.reload(&new).unwrap();
    agent.instance.set(&health, 7.0).unwrap();
    unpatched.set(&health, 1.0).unwrap();
    assert_eq!((agent.instance.get(&health), agent.instance.get::<f64>("armour")), (Some(7.0), None));
    assert_eq!(unpatched.get("health"), Some(1.0));

    agent.reload(&with_keys(json!({ "armour": "float" }))).unwrap();
    assert_eq!(agent.instance.set(&health, 7.0), Err(Error::UnknownKey("health".to_owned())));
}

#[test]
fn a_reload_gives_the_new_default_to_keys_that_were_never_written() {
    let defaults = |value: i64| {
        let key = json!({ "type": "int", "default": value });
        with_keys(json!({ "cleared": key, "same": key, "untouched": key, "written": key }))
    };
    let values = |agent: &Agent| agent.instance.keys().map(|(_, value)| value).collect::<Vec<_>>();
    let ints = |values: [Option<i64>; 4]| values.map(|value| value.map(Value::Int));
    let mut agent = Agent::of(&defaults(1), 1);
    agent.instance.clear("cleared").unwrap();
    agent.instance.set("same", 1).unwrap();
    agent.instance.set("written", 9).unwrap();
    let saved = agent.instance.save();

    agent.instance = Instance::restore(&defaults(1), &saved).unwrap().0;
    assert!(agent.reload(&defaults(2)).unwrap().is_exact());
    assert_eq!(values(&agent), ints([None, Some(1), Some(2), Some(9)]));

    agent.instance.restart(&mut agent.world, Entity(0));
    agent.reload(&defaults(3)).unwrap();
    assert_eq!(values(&agent), ints([Some(3); 4]));

    agent.instance = Instance::restore(&defaults(2), &saved).unwrap().0;
    assert_eq!(values(&agent), ints([None, Some(1), Some(1), Some(9)]), "a save keeps the values that it has");
}

#[test]
fn a_reload_gives_an_embedded_tree_its_changed_literal() {
    let embedding = |pace: i64| {
        let inner = tree(json!({ "pace": { "type": "int", "scope": "parameter" } }), branch("idle:Idle", []));
        let embed = leaf("e:EmbeddedTree", json!({ "tree": "1.tree.json", "keys": { "pace": pace } }));
        compile(&[tree(json!({}), embed), inner])
    };
    let mut agent = Agent::of(&embedding(1), 1);
    agent.tick();
    assert!(agent.reload(&embedding(2)).unwrap().is_exact());
    assert_eq!(agent.instance.keys().collect::<Vec<_>>(), [("e/pace".to_owned(), Some(Value::Int(2)))]);
}

#[test]
fn derived_ids_match_only_within_one_file() {
    let unnamed = tree(json!({}), json!({ "type": "Sequence", "children": [{ "type": "Hold" }] }));
    let embeds = |path: &str| tree(json!({}), leaf("e:EmbeddedTree", json!({ "tree": path })));
    let named = tree(json!({}), branch("hold:Hold", []));
    let compile = |path: &str, top: &Json| {
        let files = [("a.tree.json", &unnamed), ("b.tree.json", &unnamed), (path, top)];
        Library::from_files(files.map(|(path, file)| (path, file.to_string()))).compile(&registry(), path).unwrap()
    };
    let goes_on = |old: Program<Scripted>, new: Program<Scripted>| {
        let mut agent = Agent::of(&old, 1);
        agent.tick();
        let restored = Instance::restore(&new, &agent.instance.save()).unwrap().1;
        let report = agent.reload(&new).unwrap();
        assert_eq!(report, restored);
        assert_eq!(agent.world.calls.last().unwrap().ends_with("tick"), report.is_exact());
        assert_eq!(agent.tick().contains('>'), !report.is_exact());
        report.is_exact()
    };
    let main = "main.tree.json";
    assert!(goes_on(compile("a.tree.json", &unnamed), compile("a.tree.json", &unnamed)));
    assert!(!goes_on(compile("a.tree.json", &unnamed), compile("b.tree.json", &unnamed)));
    assert!(goes_on(compile(main, &embeds("a.tree.json")), compile(main, &embeds("a.tree.json"))));
    assert!(!goes_on(compile(main, &embeds("a.tree.json")), compile(main, &embeds("b.tree.json"))));
    assert!(goes_on(compile(main, &named), compile("renamed.tree.json", &named)));
}

#[test]
fn a_memory_that_has_no_place_in_the_new_tree_is_reported() {
    let remembering = |once: &str, cooldown: &str| {
        let cool = node(&format!("{cooldown}:Cooldown"), json!({ "seconds": 9 }), [branch("b:Succeed", [])]);
        branch("r:Sequence", [branch(&format!("{once}:Once"), [branch("a:Succeed", [])]), cool, branch("i:Idle", [])])
    };
    let mut agent = Agent::new(remembering("once", "cool"));
    agent.tick();
    let report = agent.reload(&compile(&[tree(json!({}), remembering("cool", "other"))])).unwrap();
    assert_eq!(report.to_string(), "2 running nodes go on; forgotten: cool, once");
    assert!(!report.is_exact());
}

#[test]
fn a_reload_keeps_what_was_emitted_and_what_halt_hooks_drew() {
    let mut registry = registry();
    let roll = Action::<Scripted>::new(|cx| {
        let number = cx.random();
        cx.world.calls.push(number.to_string());
        Ok(treewright_runtime::Status::Running)
    });
    registry.node("Roll").action(roll.halt(|cx, ()| {
        let number = cx.random();
        cx.world.calls.push(number.to_string());
    }));
    let rolling = |id: &str| {
        let root = branch("r:Sequence", [leaf("e:Emit", json!({ "event": "won" })), branch(&format!("{id}:Roll"), [])]);
        library(&[tree(json!({}), root)]).compile(&registry, "main.tree.json").unwrap()
    };
    let mut agent = Agent::of(&rolling("old"), 1);
    agent.tick();
    agent.reload(&rolling("new")).unwrap();
    assert_eq!(agent.instance.emitted().collect::<Vec<_>>(), [("won", None)]);
    agent.tick();
    assert_ne!(agent.world.calls[1], agent.world.calls[2]);
}

#[test]
fn a_node_does_not_outlive_the_games_decorator_above_it() {
    let mut registry = registry();
    let wrap = Action::<Scripted>::new(|cx| Ok(cx.tick_child(0)));
    registry.node("Wrap").decorator(wrap.end(|cx, ()| cx.world.calls.push("wrap end".to_owned())));
    let compile = |root: Json| library(&[tree(json!({}), root)]).compile(&registry, "main.tree.json").unwrap();
    let hold = || branch("hold:Hold", []);
    for unwrapped in [hold(), branch("w:Inverter", [hold()])] {
        let mut agent = Agent::of(&compile(branch("w:Wrap", [hold()])), 1);
        agent.tick();
        assert!(agent.reload(&compile(unwrapped)).unwrap().kept.is_empty());
        assert_eq!(agent.world.calls, ["hold tick", "hold halt", "wrap end"]);
    }
}

#[test]
fn halts_restarts_and_reloads_can_be_observed() {
    let keys = json!({ "n": { "type": "int", "default": 1 } });
    let mut running = Agent::with_keys(keys.clone(), branch("r:Sequence", [branch("hold:Hold", [])]));
    running.tick();
    running.instance.set("n", 2).unwrap();
    let program = running.instance.program().clone();
    let halts = ["hold", "r"].map(|id| TraceEvent::Halt { node: program.outline().find(id).unwrap(), by: None });

    let (mut agent, mut trace) = (running.clone(), Vec::new());
    agent.instance.halt_observed(&mut agent.world, Entity(0), &mut trace);
    assert_eq!(trace, halts);

    let (mut agent, mut trace) = (running.clone(), Vec::new());
    agent.instance.restart_observed(&mut agent.world, Entity(0), &mut trace);
    assert_eq!(trace[..2], halts);
    assert_eq!(
        trace[2..],
        [TraceEvent::Write { node: None, key: program.key("n").unwrap(), value: Some(Value::Int(1)) }]
    );

    let (mut agent, mut trace) = (running, Vec::new());
    let patched = compile(&[tree(keys, branch("r:Sequence", [branch("idle:Idle", [])]))]);
    agent.instance.reload_observed(&patched, &mut agent.world, Entity(0), &mut trace).unwrap();
    assert_eq!(trace, halts[..1]);
}
