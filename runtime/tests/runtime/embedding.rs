//! The API that a game programmer uses: declarations, keys, groups, custom branches and sleeping.

use std::sync::Arc;

use serde_json::{Value as Json, json};
use treewright_model::format::read_catalog;
use treewright_runtime::{
    Action, Entity, Error, Game, Group, Input, Instance, Library, Output, Param, Program, Reason, Registry, Status,
    TraceEvent, Value, ValueType, Wake,
};

use crate::harness::{Agent, Scripted, branch, compile, leaf, library, node, registry, scripted, tree};

struct Field;

/// A world that lives for one frame.
struct Frame<'w> {
    positions: &'w mut [f64],
}

impl Game for Field {
    type World<'w> = Frame<'w>;
}

fn field_registry() -> Registry<Field> {
    let mut registry = Registry::new();
    let mut node = registry.node("Walk").category("Moves").caption("Walk to {to}").stub(Status::Success, 2.0);
    let to: Input<f64> = node.input(Param::new("to").unit("m"));
    let pace: Input<f64> = node.input(Param::new("pace").default(1.0).min(0.0));
    let steps: Output<u32> = node.output(Param::new("steps"));
    node.action(Action::<Field, u32>::with_state(move |cx, taken| {
        let (goal, stride): (f64, f64) = (cx.get(to)?, cx.get(pace)?);
        let position: &mut f64 = &mut cx.world.positions[cx.agent.0 as usize];
        (*position, *taken) = (goal.min(*position + stride), *taken + 1);
        let arrived = *position == goal;
        cx.set(steps, *taken)?;
        Ok(if arrived { Status::Success } else { Status::Running })
    }));
    registry
}

#[test]
fn a_leaf_gets_a_borrowed_world_current_keys_defaults_and_outputs() {
    let keys: Json = json!({ "goal": { "type": "int" }, "pace": { "type": "float" }, "count": { "type": "float" } });
    let walk: Json =
        leaf("w:Walk", json!({ "to": { "$key": "goal" }, "pace": { "$key": "pace" }, "steps": { "$key": "count" } }));
    let program: Program<Field> = library(&[tree(keys, walk)]).compile(&field_registry(), "main.tree.json").unwrap();
    let (mut walker, mut positions): (Instance<Field>, [f64; 2]) = (Instance::new(&program, 1), [0.0; 2]);

    let mut trace: Vec<TraceEvent> = Vec::new();
    walker.clone().tick_observed(&mut Frame { positions: &mut positions }, Entity(1), 0.0, &mut trace);
    let unset: Option<Reason> = program.key("goal").map(Reason::Unset);
    assert!(
        matches!(trace.as_slice(), [TraceEvent::Start { .. }, TraceEvent::Failure { reason, .. }] if *reason == unset)
    );

    walker.set("goal", 4_i64).unwrap();
    assert_eq!(walker.tick(&mut Frame { positions: &mut positions }, Entity(1), 0.0), Status::Running);
    walker.set(program.key("pace").unwrap(), 3_i64).unwrap();
    assert_eq!(walker.tick(&mut Frame { positions: &mut positions }, Entity(1), 0.1), Status::Success);
    assert_eq!((positions, walker.get("count")), ([0.0, 4.0], Some(Value::Float(2.0))));
}

#[test]
fn the_generated_catalog_reads_back_as_declared() {
    let mut registry: Registry<Field> = field_registry();
    let line = ValueType::record()
        .field(Param::<String>::new("text").multiline())
        .field(Param::<Arc<str>>::of("face", ValueType::asset(&["png"])).optional());
    let mut node = registry.node("Say").takes_over();
    let _: Input<Value> = node.input(Param::of("lines", ValueType::list(line)));
    node.command(|_| Ok(()));
    registry.event("rang", "The bell.", Some(ValueType::one_of(&["low", "high"])));

    let text: String = registry.catalog_json();
    assert_eq!(read_catalog("game.nodes.json", text.as_bytes()).problems, []);
    let json: Json = serde_json::from_str(&text).unwrap();
    assert_eq!(json["nodes"]["Walk"]["params"]["pace"], json!({ "type": "float", "default": 1, "min": 0 }));
    assert_eq!(json["nodes"]["Walk"]["stub"], json!([{ "result": "success", "seconds": 2 }]));
    assert_eq!(json["nodes"]["Say"]["params"]["lines"]["item"]["fields"]["face"]["extensions"], json!(["png"]));
    assert_eq!(json["events"]["rang"]["payload"]["values"], json!(["low", "high"]));
}

#[test]
fn mistakes_in_declarations_fail_the_load() {
    let mut registry: Registry<Field> = field_registry();
    registry.node("Walk").command(|_| Ok(()));
    registry.node("Wait").command(|_| Ok(()));
    let mut node = registry.node("Jump");
    let _: [Input<f64>; 2] = [0.0, 5.0].map(|height| node.input(Param::new("height").min(1.0).default(height)));
    node.command(|_| Ok(()));
    let error =
        library(&[tree(json!({}), branch("i:Idle", []))]).compile(&registry, "main.tree.json").unwrap_err().to_string();
    for cause in [
        "'Walk' is declared twice",
        "'Wait' has the name of a built-in",
        "at least 1",
        "two parameters called 'height'",
    ] {
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn trees_load_from_a_folder_and_a_missing_one_says_so() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::create_dir(folder.path().join("ai")).unwrap();
    std::fs::write(folder.path().join("ai").join("é.tree.json"), tree(json!({}), branch("i:Idle", [])).to_string())
        .unwrap();
    let library = Library::from_folder(folder.path()).unwrap();
    assert_eq!(library.compile(&field_registry(), "ai\\é.tree.json").unwrap().path(), "ai/é.tree.json");
    assert!(Library::from_folder(folder.path().join("nowhere")).unwrap_err().to_string().contains("nowhere"));
}

#[test]
fn values_that_do_not_fit_are_refused() {
    let mut registry: Registry<Scripted> = registry();
    registry.event("hit", "", Some(<Entity as treewright_runtime::Typed>::value_type()));
    let library: Library = library(&[tree(json!({ "x": { "type": "float", "default": 1 } }), branch("i:Idle", []))]);
    let mut instance: Instance<Scripted> = Instance::new(&library.compile(&registry, "main.tree.json").unwrap(), 1);
    assert_eq!(instance.set("y", 1.0), Err(Error::UnknownKey("y".to_owned())));
    assert!(instance.clear(treewright_runtime::KeyIndex(9)).is_err());
    assert!(instance.set("x", true).is_err() && instance.set("x", f64::NAN).is_err());
    assert_eq!(instance.post("hit", Some(Value::Bool(true))).unwrap_err().to_string(), "'hit' must be an entity");
    assert_eq!((instance.get("x"), instance.get("x"), instance.get::<bool>("x")), (Some(1.0), Some(1_u32), None));
}

#[test]
fn a_group_shares_its_keys_between_agents_and_through_a_save() {
    let keys = |value_type: &str| json!({ "kills": { "type": value_type, "default": 0, "scope": "group" } });
    let scorer = compile(&[tree(keys("int"), leaf("s:Set", json!({ "key": "kills", "value": "kills + 1" })))]);
    let mut mission = Agent::with_keys(keys("int"), leaf("w:WaitUntil", json!({ "condition": "kills == 2" })));
    let group = Group::new();
    mission.instance.join(&group).unwrap();
    assert_eq!(mission.expect(&["w+"]).instance.next_wake(), Wake::OnInput);
    let mut ships: [Agent; 3] = [1, 2, 3].map(|seed| Agent::of(&scorer, seed));
    ships[..2].iter_mut().for_each(|ship| ship.instance.join(&group).unwrap());
    ships.iter_mut().for_each(|ship| drop(ship.tick()));
    assert_eq!((mission.instance.get("kills"), mission.instance.next_wake()), (Some(2_i64), Wake::NextTick));
    assert!(matches!(mission.expect(&["w="]).trace[0], TraceEvent::Write { node: None, .. }));

    assert!(group.set("kills", true).is_err());
    assert!(Agent::with_keys(keys("float"), branch("i:Idle", [])).instance.join(&group).is_err());
    let loaded: Group = serde_json::from_str(&serde_json::to_string(&group).unwrap()).unwrap();
    ships[2].instance.join(&loaded).unwrap();
    assert_eq!(ships[2].instance.get("kills"), Some(2_i64));
}

#[test]
fn a_games_composite_runs_and_halts_its_children_and_is_saved() {
    let mut registry: Registry<Scripted> = registry();
    let take_turns = Action::<Scripted, usize>::with_state(|cx, turn| {
        cx.halt_child(*turn % cx.child_count());
        *turn += 1;
        Ok(cx.tick_child(*turn % cx.child_count()))
    });
    registry.node("Turns").composite(take_turns.halt(|cx, _| assert_eq!(cx.tick_child(0), Status::Failure)));
    let turns: Json = branch("t:Turns", [branch("a:Hold", []), branch("s:Sequence", [scripted("b:Act", "s5")])]);
    let library: Library = library(&[tree(json!({}), node("o:Timeout", json!({ "seconds": 0.3 }), [turns]))]);
    let mut agent = Agent::of(&library.compile(&registry, "main.tree.json").unwrap(), 1);
    agent.expect(&["o+ t+ s+ b+ b>"]);
    agent.instance = Instance::restore(agent.instance.program(), &agent.instance.save()).unwrap().0;
    agent.expect(&["b~ s~ a+ a>", "a~ s+ b+ b>", "b~ s~ t~ o!"]);
}

#[test]
fn an_instance_says_when_it_next_needs_a_tick() {
    let alarm: Json = node("g:Guard", json!({ "condition": "is_set(foe)" }), [branch("h:Hold", [])]);
    let rest: Json = node("t:Timeout", json!({ "seconds": 3 }), [leaf("w:Wait", json!({ "seconds": 60 }))]);
    let mut agent = Agent::with_keys(
        json!({ "foe": { "type": "entity" } }),
        branch("r:Priority", [alarm, rest, branch("i:Idle", [])]),
    );
    assert_eq!(agent.instance.next_wake(), Wake::NextTick);
    agent.tick();
    assert_eq!(agent.instance.next_wake(), Wake::After(3.0));
    agent.instance.set("foe", Entity(2)).unwrap();
    assert_eq!(agent.instance.next_wake(), Wake::NextTick);
    agent.instance.clear("foe").unwrap();
    agent.dt = 3.0;
    agent.expect(&["g+ g! w~ t! i+"]);
}

#[test]
fn programs_and_instances_move_between_threads() {
    let mut agent = Agent::new(scripted("a:Act", "s1"));
    agent.tick();
    assert_eq!(std::thread::spawn(move || agent.tick()).join().unwrap(), "a=");
}

#[test]
fn the_end_hook_runs_once_however_an_action_that_has_begun_ends() {
    let mut registry: Registry<Scripted> = registry();
    let mut node = registry.node("Steer");
    let ending: Input<String> = node.input(Param::new("script"));
    let fails_in =
        move |cx: &mut treewright_runtime::Context<'_, '_, Scripted>, hook: &str| cx.get(ending).unwrap() == hook;
    let steer =
        Action::<Scripted>::new(move |cx| if fails_in(cx, "tick") { Err("lost".into()) } else { Ok(Status::Running) })
            .end(|cx, ()| cx.world.calls.push("end".to_owned()))
            .prepare(move |cx, ()| Ok(if fails_in(cx, "prepare") { Status::Failure } else { Status::Running }))
            .begin(move |cx, ()| if fails_in(cx, "begin") { Err("jammed".into()) } else { Ok(()) })
            .halt(|cx, ()| cx.world.calls.push("halt".to_owned()));
    node.action(steer);
    for (script, calls) in [("prepare", ""), ("begin", "end"), ("tick", "end"), ("never", "halt end")] {
        let program =
            library(&[tree(json!({}), scripted("s:Steer", script))]).compile(&registry, "main.tree.json").unwrap();
        let mut agent = Agent::of(&program, 1);
        agent.tick();
        agent.instance.halt(&mut agent.world, Entity(0));
        assert_eq!(agent.world.calls.join(" "), calls, "{script}");
    }
}

#[test]
fn skipped_time_counts_for_timers_but_is_no_actions_dt() {
    let mut registry = registry();
    registry.node("Step").action(Action::<Scripted>::new(|cx| {
        let dt = cx.dt();
        cx.world.calls.push(format!("{dt} s"));
        Ok(Status::Running)
    }));
    let root = branch("r:Sequence", [leaf("w:Wait", json!({ "seconds": 30 })), branch("s:Step", [])]);
    let mut agent = Agent::of(&library(&[tree(json!({}), root)]).compile(&registry, "main.tree.json").unwrap(), 1);
    agent.tick();
    agent.instance.skip_time(29.9);
    assert_eq!((agent.instance.next_wake(), agent.instance.ticks()), (Wake::After(0.1), 1));
    agent.expect(&["w= s+ s>"]);
    assert_eq!((agent.instance.seconds(), agent.world.calls), (30.0, vec!["0.1 s".to_owned()]));
}

#[test]
fn a_library_gives_the_warnings_of_a_tree_and_of_what_it_embeds() {
    let misspelt = json!({ "id": "s", "type": "Sequence", "childern": [{ "type": "Idle" }] });
    let embed = leaf("e:EmbeddedTree", json!({ "tree": "1.tree.json" }));
    let top = branch("r:Sequence", [leaf("o:OnEvent", json!({ "event": "bell" })), embed]);
    let library = library(&[tree(json!({}), top), tree(json!({}), misspelt.clone()), tree(json!({}), misspelt)]);
    assert!(library.compile(&registry(), "main.tree.json").is_ok());
    let warnings = library.warnings(&registry(), "main.tree.json");
    assert_eq!(warnings.iter().map(|warning| warning.file()).collect::<Vec<_>>(), ["1.tree.json", "main.tree.json"]);
    assert!(warnings[0].message().contains("childern"), "{}", warnings[0]);
    assert!(warnings[1].message().contains("bell"), "{}", warnings[1]);
    assert!(warnings.iter().all(|warning| warning.line().is_some()));
}

#[test]
fn a_parameter_that_can_write_what_its_aliased_key_cannot_hold_is_a_warning() {
    let embed = |path: &str| leaf("e:EmbeddedTree", json!({ "tree": path, "keys": { "x": { "$key": "x" } } }));
    let warnings = |innermost: Json| {
        let float = json!({ "x": { "type": "float", "scope": "parameter" } });
        let top = tree(json!({ "x": "int" }), embed("1.tree.json"));
        let library = library(&[top, tree(float.clone(), embed("2.tree.json")), tree(float, innermost)]);
        assert!(library.compile(&registry(), "main.tree.json").is_ok());
        library.warnings(&registry(), "main.tree.json").iter().map(|each| each.message().to_owned()).collect::<Vec<_>>()
    };
    assert_eq!(warnings(leaf("w:Wait", json!({ "seconds": { "$key": "x" } }))), [""; 0]);
    assert_eq!(
        warnings(leaf("s:Set", json!({ "key": "x", "value": "0.5" }))),
        ["'1.tree.json' can set 'x' to a number, which fails: 'x' only holds a whole number"]
    );
}

#[test]
fn records_are_equal_whatever_the_order_of_their_fields() {
    let record = |fields: &[(&str, i64)]| Value::record(fields.iter().map(|(name, value)| (*name, Value::Int(*value))));
    let (first, second) = (record(&[("x", 1), ("y", 2)]), record(&[("y", 2), ("x", 1)]));
    assert_eq!(Value::List([first.clone()].into()), Value::List([second.clone()].into()));
    for other in [record(&[("y", 1), ("x", 2)]), record(&[("x", 1)]), record(&[("x", 1), ("x", 1)])] {
        assert_ne!(first, other);
        assert_ne!(other, first);
    }
    let check = leaf("c:Check", json!({ "condition": "a == b" }));
    let mut agent = Agent::with_keys(json!({ "a": "record", "b": "record" }), check);
    agent.instance.set("a", first).unwrap();
    agent.instance.set("b", second).unwrap();
    agent.expect(&["c+ c="]);
}

#[test]
fn another_node_types_handle_fails_instead_of_reaching_a_wrong_parameter() {
    let mut registry = registry();
    let mut node = registry.node("Owner");
    let foreign: Output<i64> = node.output(Param::new("count"));
    node.command(|_| Ok(()));
    let mut node = registry.node("Borrower");
    let _: Output<i64> = node.output(Param::new("own"));
    node.command(move |cx| {
        cx.clear(foreign);
        assert!(cx.set(foreign, 2).is_err());
        cx.get(foreign.input()).map(drop)
    });
    let file = tree(json!({ "n": { "type": "int", "default": 1 } }), leaf("b:Borrower", json!({ "own": "n" })));
    let mut agent = Agent::of(&library(&[file]).compile(&registry, "main.tree.json").unwrap(), 1);
    agent.expect(&["b+ b!"]);
    let reason = Reason::Other("its code uses a parameter that another node type declared".into());
    assert!(matches!(agent.trace.last(), Some(TraceEvent::Failure { reason: Some(given), .. }) if *given == reason));
    assert_eq!(agent.instance.get("n"), Some(1));
}

#[test]
fn options_borrowed_text_and_sizes_convert() {
    let mut registry = registry();
    let mut node = registry.node("Copy");
    let from: Input<Option<usize>> = node.input(Param::new("from"));
    let to: Output<Option<usize>> = node.output(Param::new("to"));
    node.command(move |cx| cx.set(to, cx.get(from)?));
    let copy = branch("r:Repeat", [leaf("c:Copy", json!({ "from": { "$key": "a" }, "to": "b" }))]);
    let file = tree(json!({ "a": "int", "b": "int", "name": "string" }), copy);
    let mut agent = Agent::of(&library(&[file]).compile(&registry, "main.tree.json").unwrap(), 1);
    for value in [Some(3_usize), None] {
        agent.instance.set("a", value).unwrap();
        agent.tick();
        assert_eq!(agent.instance.get::<Option<usize>>("b"), Some(value));
    }
    agent.instance.set("name", "Ada").unwrap();
    assert_eq!(agent.instance.get("name"), Some("Ada".to_owned()));
    assert_eq!(agent.instance.set("a", usize::MAX).is_err(), usize::BITS == 64);
    agent.instance.set("a", -1).unwrap();
    agent.expect(&["c+ c! r!"]);
}
