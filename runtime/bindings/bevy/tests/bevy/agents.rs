use std::panic::{AssertUnwindSafe, catch_unwind};

use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::prelude::*;
use serde_json::{Value as Json, json};
use treewright_bevy::prelude::*;
use treewright_bevy::{AgentError, discard, entity_of, handle_of, restart, runtime};

use crate::harness::{Log, PATH, Test, Work, emit, node, tree, work};

fn with_clean_up(body: &[Json]) -> Test {
    Test::new(node("Finally", &[node("Sequence", body), emit("tidied")]))
}

#[test]
fn an_agent_that_is_despawned_removed_or_replaced_is_halted() {
    let ways: [fn(EntityWorldMut<'_>, Agent); 3] =
        [|it, _| it.despawn(), |mut it, _| _ = it.remove::<Agent>(), |mut it, other| _ = it.insert(other)];
    for remove in ways {
        let mut test = with_clean_up(&[emit("started"), work("dig")]);
        assert_eq!(test.frame(), "begin dig, emit started");
        let other = test.trees().agent("other.tree.json", 1).unwrap();
        remove(test.app.world_mut().entity_mut(test.agent), other);
        assert_eq!(test.log(), "halt dig, emit tidied");
        assert!(test.jobs().is_empty());
    }
}

#[test]
fn an_agent_that_is_overwritten_leaves_no_task() {
    let mut test = Test::new(work("dig"));
    test.frame();
    *test.agent() = test.trees().agent("other.tree.json", 1).unwrap();
    assert_eq!(test.frame(), "halt dig, begin other");
    assert_eq!(test.jobs(), ["other"]);
}

#[test]
fn a_node_can_despawn_or_replace_its_own_agent() {
    for (kind, next) in [("Vanish", ""), ("Become", "begin other")] {
        let mut test = with_clean_up(&[json!({ "type": kind }), work("dig")]);
        assert_eq!(test.frame(), "begin dig, halt dig, emit tidied");
        assert!(test.jobs().is_empty());
        assert_eq!(test.frame(), next);
    }
}

#[test]
fn an_agent_refuses_calls_in_its_own_turn() {
    let mut test = Test::new(json!({ "type": "Meddle" }));
    assert_eq!(test.frame(), "Failure None");
    assert_eq!(test.reasons(), AgentError::InTurn.to_string());
    assert_eq!(test.agent().get("alarm"), Ok(Some(false)));
}

#[test]
fn bad_names_and_values_are_errors() {
    let mut test = Test::new(work("dig"));
    assert_eq!(test.agent().set("alram", true).unwrap_err().to_string(), "the tree has no key 'alram'");
    assert!(test.agent().set("alarm", 3).unwrap_err().to_string().starts_with("'alarm' must be"));
    assert!(test.trees().agent("missing.tree.json", 1).unwrap_err().to_string().contains("missing.tree.json"));
    assert_eq!(entity_of(handle_of(test.agent)), Ok(test.agent));
    assert_eq!(entity_of(runtime::Entity(0)), Err("#0 is not an entity".into()));
    assert!(restart(test.world().spawn_empty()).is_err());
}

#[test]
fn a_restart_halts_and_an_observer_can_restart_a_finished_tree() {
    let end = json!({ "type": "End", "params": { "result": "success", "outcome": "done" } });
    let mut test = with_clean_up(&[emit("started"), work("dig"), end]);
    test.frame();
    restart(test.app.world_mut().entity_mut(test.agent)).unwrap();
    assert_eq!(test.log(), "halt dig, emit tidied");
    assert_eq!(test.frame(), "begin dig, emit started");

    test.app.add_observer(|on: On<Finished>, mut commands: Commands| _ = commands.entity(on.entity).queue(restart));
    test.task("dig").succeed();
    assert_eq!(test.frame(), r#"emit tidied, Success Some("done")"#);
    assert_eq!(test.frame(), "begin dig, emit started");
}

#[test]
fn agents_tick_in_the_order_they_were_made_whatever_their_components() {
    let mut test =
        Test::new(json!({ "type": "Set", "params": { "key": { "$key": "turns" }, "value": "turns + job" } }));
    let group = Group::new();
    let agents = ["a", "b", "c", "d"].map(|job| {
        let mut agent = test.trees().agent(PATH, 1).unwrap();
        agent.set("job", job).unwrap();
        agent.instance_mut().unwrap().join(&group).unwrap();
        agent
    });
    let [a, b, c, d] = agents;
    test.world().spawn(d);
    test.world().spawn((c, Name::new("c")));
    test.world().spawn(b);
    test.world().spawn((a, Name::new("a")));
    test.frame();
    assert_eq!(group.get::<String>("turns").unwrap(), "abcd");
}

#[test]
fn a_disabled_agent_stands_still_and_then_catches_up_with_a_reload() {
    let mut test = Test::new(node("Finally", &[work("dig"), emit("tidied")]));
    test.frame();
    test.app.world_mut().entity_mut(test.agent).insert(Disabled);
    assert!(test.trees().reload(|library| library.insert(PATH, tree(work("sing")))).is_empty());
    assert_eq!(test.frame(), "");
    assert_eq!(test.agent().instance().unwrap().seconds(), 0.5);
    assert_eq!(test.jobs(), [""; 0]);
    test.app.world_mut().entity_mut(test.agent).remove::<Disabled>();
    assert_eq!(test.frame(), "halt dig, emit tidied, begin sing");
}

#[test]
fn an_agent_outlasts_a_panic_of_its_node() {
    let mut test = Test::new(node("Selector", &[json!({ "type": "Panic" }), work("dig")]));
    assert!(catch_unwind(AssertUnwindSafe(|| test.app.update())).is_err());
    assert_eq!(test.agent().instance().unwrap().status(), Status::Running);
    assert_eq!(test.jobs(), ["dig"]);
}

#[test]
fn a_quick_load_runs_no_clean_up_of_the_agent_that_it_discards() {
    let mut test = with_clean_up(&[work("dig")]);
    test.frame();
    let saved = test.agent().instance().unwrap().save();
    let (restored, _) = test.trees().restore(&saved).unwrap();
    test.app.world_mut().commands().entity(test.agent).queue(discard).insert(restored);
    test.world().flush();
    assert_eq!((test.log(), test.jobs()), (String::new(), Vec::new()));
    assert_eq!(test.frame(), "begin dig");
}

#[test]
fn observers_find_the_task_of_a_disabled_agent_as_it_ends() {
    let mut test = Test::new(work("dig"));
    test.app.add_observer(|on: On<Remove<Work>>, tasks: Query<&Task>, mut log: ResMut<Log>| {
        log.0.push(format!("found {}", tasks.contains(on.entity)));
    });
    test.frame();
    test.app.world_mut().entity_mut(test.agent).insert(Disabled);
    test.frame();
    test.app.world_mut().despawn(test.agent);
    assert_eq!(test.log(), "halt dig, found true");
}
