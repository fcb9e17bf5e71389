use bevy_ecs::prelude::*;
use serde_json::json;
use treewright_bevy::prelude::*;
use treewright_bevy::runtime::SavedInstance;

use crate::harness::{PATH, Test, Work, node, tree, work};

fn interruptible() -> Test {
    let alarmed = json!({ "type": "Guard", "params": { "condition": "alarm" }, "children": [work("fight")] });
    Test::new(node("Priority", &[alarmed, work("dig")]))
}

#[test]
fn the_first_answer_is_seen_in_the_next_tick_with_its_outputs() {
    let mut test = interruptible();
    assert_eq!(test.frame(), "begin dig");
    let mut task = test.task("dig");
    task.set("made", 1);
    task.set("made", 3);
    task.finish(Status::Running);
    assert!(!task.is_answered());
    task.succeed();
    task.fail("too late");
    assert_eq!(test.agent().get::<i64>("made"), Ok(None));
    assert_eq!(test.frame(), "Success None");
    assert_eq!(test.agent().get("made"), Ok(Some(3)));
    assert!(test.jobs().is_empty());
    assert_eq!(test.frame(), "");
}

#[test]
fn the_old_task_is_halted_before_the_new_begins_and_its_answer_is_dropped() {
    let mut test = interruptible();
    test.frame();
    test.task("dig").set("made", 3);
    test.task("dig").succeed();
    test.agent().set("alarm", true).unwrap();
    assert_eq!(test.frame(), "halt dig, begin fight");
    assert_eq!(test.jobs(), ["fight"]);
    assert_eq!(test.agent().get::<i64>("made"), Ok(None));
}

#[test]
fn one_agent_runs_two_tasks_of_one_type() {
    let mut test = Test::new(node("Parallel", &[work("dig"), work("sing")]));
    test.frame();
    test.task("sing").succeed();
    assert_eq!(test.frame(), "");
    assert_eq!(test.jobs(), ["dig"]);
}

#[test]
fn the_component_follows_its_keys_and_changes_only_with_them() {
    let mut test = Test::new(json!({ "type": "Work", "params": { "job": { "$key": "job" } } }));
    test.frame();
    let task = test.task_entity("dig");
    let changed = |test: &mut Test| test.world().entity(task).get_ref::<Work>().unwrap().last_changed();
    let spawned = changed(&mut test);
    test.frame();
    assert_eq!(changed(&mut test), spawned);
    test.agent().set("job", "sing").unwrap();
    assert_eq!(test.frame(), "");
    assert_eq!(test.task_entity("sing"), task);
    assert_ne!(changed(&mut test), spawned);
}

#[test]
fn an_observer_can_answer_in_the_tick_that_begins_the_task() {
    let mut test = Test::new(work("dig"));
    test.app.add_observer(|on: On<Add<Work>>, mut tasks: Query<&mut Task>| tasks.get_mut(on.entity).unwrap().succeed());
    assert_eq!(test.frame(), "begin dig, Success None");
}

#[test]
fn each_way_to_fail_has_its_reason() {
    let reason = |spoil: fn(&mut Test)| {
        let mut test = Test::new(work("dig"));
        test.frame();
        spoil(&mut test);
        assert_eq!(test.frame(), "Failure None");
        assert!(test.jobs().is_empty());
        test.reasons()
    };
    fn answer(test: &mut Test, output: &str) {
        test.task("dig").set(output, "much");
        test.task("dig").succeed();
    }
    assert_eq!(reason(|test| test.task("dig").fail("rock")), "rock");
    assert_eq!(reason(|test| answer(test, "maid")), "it has no output 'maid'");
    assert_eq!(reason(|test| answer(test, "job")), "it has no output 'job'");
    assert!(reason(|test| answer(test, "made")).contains("'made'"));
    let despawn = |test: &mut Test| {
        let task = test.task_entity("dig");
        test.world().despawn(task);
    };
    assert_eq!(reason(despawn), "its task was despawned");
}

#[test]
fn a_restored_agent_spawns_its_tasks_anew_and_keeps_a_waiting_answer() {
    let root = node("Parallel", &[work("dig"), work("sing")]);
    let mut test = Test::new(root.clone());
    test.frame();
    test.task("dig").set("made", 3);
    test.task("dig").succeed();
    let text = serde_json::to_string(&test.agent().instance().unwrap().save()).unwrap();

    let mut loaded = Test::new(root);
    let (agent, report) = loaded.trees().restore(&serde_json::from_str::<SavedInstance>(&text).unwrap()).unwrap();
    assert!(report.is_exact(), "{report}");
    *loaded.agent() = agent;
    assert_eq!(loaded.frame(), "begin sing");
    assert_eq!(loaded.agent().get("made"), Ok(Some(3)));
    loaded.task("sing").succeed();
    assert_eq!(loaded.frame(), "Success None");
}

#[test]
fn a_reload_keeps_the_tasks_that_go_on_and_halts_the_rest() {
    let mut test = Test::new(node("Parallel", &[work("dig"), work("sing")]));
    test.frame();
    let task = test.task_entity("dig");
    let mut dig = work("dig");
    dig["params"]["job"] = "dig deeper".into();
    let errors = test.trees().reload(|library| library.insert(PATH, tree(node("Parallel", &[dig, work("hum")]))));
    assert!(errors.is_empty());
    assert_eq!(test.frame(), "halt sing, begin hum");
    assert_eq!(test.task_entity("dig deeper"), task);

    let errors = test.trees().reload(|library| library.insert(PATH, tree(json!({ "type": "Wrok" }))));
    assert_eq!(errors.len(), 1);
    assert!(errors[0].to_string().contains("Wrok"));
    assert_eq!(test.frame(), "");
    assert_eq!(test.jobs(), ["dig deeper", "hum"]);
}

#[test]
fn an_action_whose_task_component_is_removed_fails_and_leaves_no_entity() {
    let mut test = Test::new(work("dig"));
    test.frame();
    let task = test.task_entity("dig");
    test.world().entity_mut(task).remove::<Task>();
    assert_eq!(test.frame(), "Failure None");
    assert!(test.jobs().is_empty());
}
