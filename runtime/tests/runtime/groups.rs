//! Groups, where they meet reloads, halts, rollback and threads.

use serde_json::{Value as Json, json};
use treewright_runtime::{
    Action, Entity, Error, Group, Instance, Output, Param, RestoreReport, Snapshot, Status, Value, Wake,
};

use crate::harness::{Agent, branch, compile, leaf, library, registry, tree};

fn group_key(mut declaration: Json) -> Json {
    declaration["scope"] = "group".into();
    json!({ "k": declaration })
}

fn counter() -> Json {
    group_key(json!({ "type": "int", "default": 0 }))
}

fn counting() -> Json {
    branch("again:Repeat", [leaf("count:Set", json!({ "key": "k", "value": "k + 1" }))])
}

fn members<const N: usize>(keys: Json, root: Json) -> (Group, [Agent; N]) {
    let (group, agent) = (Group::new(), Agent::with_keys(keys, root));
    let mut agents = std::array::from_fn(|_| agent.clone());
    for agent in &mut agents {
        agent.instance.join(&group).unwrap();
    }
    (group, agents)
}

fn idle() -> Json {
    branch("idle:Idle", [])
}

fn redeclare(agent: &mut Agent, keys: Json) -> Result<RestoreReport, Error> {
    agent.reload(&compile(&[tree(keys, idle())]))
}

#[test]
fn a_reload_that_drops_a_running_node_leaves_the_groups_keys_alone() {
    let (group, [mut dropped, mut other]) = members(counter(), branch("hold:Hold", []));
    dropped.tick();
    other.instance.set("k", 5).unwrap();
    assert_eq!(redeclare(&mut dropped, counter()).unwrap().dropped, ["hold"]);
    assert_eq!([group.get("k"), dropped.instance.get("k"), other.instance.get("k")], [Some(5); 3]);
}

#[test]
fn a_halt_hook_outside_a_tick_sees_the_groups_current_values() {
    let mut registry = registry();
    let mut node = registry.node("Attack");
    let attackers: Output<i64> = node.output(Param::new("attackers"));
    node.action(Action::new(|_| Ok(Status::Running)).halt(move |cx, ()| {
        let count = cx.get(attackers.input()).unwrap();
        cx.set(attackers, count - 1).unwrap();
    }));
    let attack = leaf("attack:Attack", json!({ "attackers": "k" }));
    let program = library(&[tree(counter(), attack)]).compile(&registry, "main.tree.json").unwrap();
    let stops: [fn(&mut Agent); 3] = [
        |agent| agent.instance.halt(&mut agent.world, Entity(0)),
        |agent| agent.instance.restart(&mut agent.world, Entity(0)),
        |agent| drop(redeclare(agent, counter())),
    ];
    for stop in stops {
        let (group, mut agent) = (Group::new(), Agent::of(&program, 1));
        agent.instance.join(&group).unwrap();
        agent.tick();
        group.set("k", 5).unwrap();
        stop(&mut agent);
        assert_eq!(group.get("k"), Some(4));
    }
}

#[test]
fn a_reload_can_add_and_remove_an_enum_value_one_member_at_a_time() {
    let moods = |values: &[&str]| group_key(json!({ "type": "enum", "values": values }));
    let (group, [mut first, mut second]) = members(moods(&["calm", "angry"]), idle());
    group.set("k", "angry").unwrap();
    assert!(redeclare(&mut first, moods(&["calm", "angry", "afraid"])).unwrap().is_exact());
    assert_eq!(second.instance.get("k"), Some("angry".to_owned()));

    first.instance.set("k", "afraid").unwrap();
    second.tick();
    assert_eq!(second.instance.get::<Value>("k"), None);
    assert!(redeclare(&mut second, moods(&["calm", "angry", "afraid"])).unwrap().is_exact());
    assert_eq!(second.instance.get("k"), Some("afraid".to_owned()));

    assert!(redeclare(&mut first, moods(&["calm", "angry"])).is_err());
    assert!(redeclare(&mut first, moods(&["calm", "afraid"])).unwrap().is_exact());
    assert!(group.set("k", "angry").is_err());
}

#[test]
fn a_change_of_type_that_loses_the_value_is_refused_while_others_share_it() {
    let flag = || group_key(json!({ "type": "bool", "default": true }));
    let (group, [mut first, mut second]) = members(counter(), branch("hold:Hold", []));
    first.tick();
    group.set("k", 5).unwrap();
    let before = first.instance.save();
    assert_eq!(redeclare(&mut first, flag()).unwrap_err().to_string(), "'k' must be a whole number");
    assert_eq!((first.instance.save(), first.running()), (before, vec!["hold".to_owned()]));

    second.instance.leave();
    assert_eq!(redeclare(&mut first, flag()).unwrap().lost_keys, ["k"]);
    assert_eq!((group.get("k"), second.instance.get("k")), (Some(true), Some(5)));
}

#[test]
fn a_group_key_that_was_never_written_follows_its_declaration() {
    let (group, mut agents) = members::<2>(counter(), idle());
    for (declaration, value) in [("int", json!(3)), ("bool", json!(true))] {
        for agent in &mut agents {
            let keys = group_key(json!({ "type": declaration, "default": value }));
            assert!(redeclare(agent, keys).unwrap().is_exact());
        }
        assert_eq!(group.get::<Value>("k").unwrap().to_json(), value);
    }
    group.set("k", true).unwrap();
    redeclare(&mut agents[0], group_key(json!({ "type": "bool", "default": false }))).unwrap();
    assert_eq!(group.get("k"), Some(true));
}

#[test]
fn a_key_that_changes_scope_keeps_its_value_or_is_reported() {
    let local = || json!({ "k": { "type": "int", "default": 0 } });
    let (group, [mut agent]) = members(counter(), idle());
    group.set("k", 5).unwrap();
    assert!(redeclare(&mut agent, local()).unwrap().is_exact());
    assert_eq!(agent.instance.get("k"), Some(5));
    agent.instance.set("k", 6).unwrap();
    assert_eq!(redeclare(&mut agent, counter()).unwrap().lost_keys, ["k"]);
    assert_eq!(agent.instance.get("k"), Some(5));
}

#[test]
fn a_member_can_leave_and_a_key_that_nobody_shares_can_be_removed() {
    let (group, [mut agent]) = members(counter(), counting());
    group.set("k", 5).unwrap();
    assert_eq!(group.remove("k"), Err(Error::KeyInUse("k".to_owned())));
    agent.instance.leave();
    agent.tick();
    assert!(agent.instance.group().is_none());
    assert_eq!((agent.instance.get("k"), group.get("k")), (Some(6), Some(5)));

    let mut other = Agent::with_keys(group_key(json!({ "type": "bool" })), idle());
    assert!(other.instance.join(&group).is_err());
    group.remove("k").unwrap();
    assert_eq!(serde_json::to_string(&group).unwrap(), "{}");
    other.instance.join(&group).unwrap();
}

#[test]
fn a_snapshot_rolls_back_agents_with_their_group_and_a_clone_stays_in_it() {
    let (group, [mut counter, outsider]) = members(counter(), counting());
    let mut sleeper = Agent::with_keys(self::counter(), leaf("wait:WaitUntil", json!({ "condition": "k > 2" })));
    sleeper.instance.join(&group).unwrap();
    counter.tick();
    sleeper.tick();
    let snapshot = Snapshot::of([&counter.instance, &sleeper.instance]);
    let mut traces = Vec::new();
    for _ in 0..2 {
        assert_eq!(sleeper.instance.next_wake(), Wake::OnInput);
        traces.push([(); 3].map(|()| [&mut counter, &mut sleeper].map(|agent| (agent.tick(), agent.trace.clone()))));
        group.set("later", true).unwrap();
        [counter.instance, sleeper.instance] = snapshot.roll_back().to_vec().try_into().unwrap();
        assert_eq!(serde_json::to_value(&group).unwrap(), json!({ "k": { "int": 1 } }));
    }
    assert_eq!(traces[0], traces[1]);
    assert_eq!(outsider.instance.get("k"), Some(1));

    counter.clone().tick();
    assert_eq!(group.get("k"), Some(2));
}

#[test]
fn members_on_different_threads_lose_nothing_when_each_key_has_one_writer() {
    let key = json!({ "type": "int", "default": 0, "scope": "group" });
    let group = Group::new();
    std::thread::scope(|scope| {
        for own in ["a", "b"] {
            let count = leaf("count:Set", json!({ "key": own, "value": format!("{own} + 1") }));
            let mut agent = Agent::with_keys(json!({ "a": key, "b": key }), branch("again:Repeat", [count]));
            agent.instance.join(&group).unwrap();
            scope.spawn(move || (0..5000).for_each(|_| _ = agent.tick_unobserved()));
        }
    });
    assert_eq!([group.get("a"), group.get("b")], [Some(5000); 2]);
}

/// Saves the group and its members in TOML, which leaves unset keys out, and puts the restored members in their places.
fn save_and_load(group: &Group, agents: &mut [Agent]) -> Group {
    let group = toml::from_str(&toml::to_string(group).unwrap()).unwrap();
    for agent in agents {
        let saved = toml::from_str(&toml::to_string(&agent.instance.save()).unwrap()).unwrap();
        let (restored, report) = Instance::restore(agent.instance.program(), &saved).unwrap();
        assert!(report.is_exact());
        agent.instance = restored;
        agent.instance.join(&group).unwrap();
    }
    group
}

#[test]
fn a_key_that_was_cleared_since_a_members_last_tick_stays_cleared_after_a_save() {
    let (group, mut agents) = members::<2>(counter(), idle());
    agents[0].instance.set("k", 5).unwrap();
    agents[1].instance.clear("k").unwrap();
    assert_eq!(save_and_load(&group, &mut agents).get::<i64>("k"), None);
}

#[test]
fn a_loaded_group_takes_a_changed_default_only_if_the_key_was_never_written() {
    let with_default = |default: i64| group_key(json!({ "type": "int", "default": default }));
    for (written, expected) in [(None, 9), (Some(0), 0), (Some(3), 3)] {
        let (mut group, mut agents) = members::<2>(counter(), idle());
        if let Some(value) = written {
            group.set("k", value).unwrap();
        }
        for default in [3, 9] {
            group = save_and_load(&group, &mut agents);
            for agent in &mut agents {
                redeclare(agent, with_default(default)).unwrap();
            }
        }
        assert_eq!(group.get("k"), Some(expected));
    }
}

#[test]
fn a_reload_notices_a_change_to_a_named_type_inside_a_list() {
    let program = |moods: Json| {
        let mut library = library(&[tree(group_key(json!({ "type": "list", "item": "Mood" })), idle())]);
        let catalog = json!({ "format": 1, "types": { "Mood": { "type": "enum", "values": moods } } });
        library.insert("design.nodes.json", catalog.to_string());
        library.compile(&registry(), "main.tree.json").unwrap()
    };
    let (group, mut agent) = (Group::new(), Agent::of(&program(json!(["calm"])), 1));
    agent.instance.join(&group).unwrap();
    let wild = || vec!["wild".to_owned()];
    assert!(group.set("k", wild()).is_err());
    agent.reload(&program(json!(["calm", "wild"]))).unwrap();
    assert_eq!(group.set("k", wild()), Ok(()));
}

#[test]
fn a_write_that_an_unobserved_halt_took_in_is_reported_in_the_next_tick() {
    let keys = json!({ "alarm": { "type": "int", "default": 0, "scope": "group" } });
    let (group, mut agent) = (Group::new(), Agent::of(&compile(&[tree(keys, branch("i:Idle", []))]), 1));
    agent.instance.join(&group).unwrap();
    agent.tick();
    group.set("alarm", 2).unwrap();
    agent.instance.halt(&mut agent.world, Entity(0));
    let writes = [(); 2].map(|()| {
        let mut events: Vec<treewright_runtime::TraceEvent> = Vec::new();
        agent.instance.tick_observed(&mut agent.world, Entity(0), 0.1, &mut events);
        events.iter().filter(|event| matches!(event, treewright_runtime::TraceEvent::Write { .. })).count()
    });
    assert_eq!(writes, [1, 0]);
}
