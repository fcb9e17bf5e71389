//! Routes to every node of the samples and the recipes, and to nodes behind each kind of obstacle.

use std::path::Path;
use std::sync::Arc;

use serde_json::json;
use treewright_model::format::{find_files, load_files};
use treewright_model::{Json, Sources};
use treewright_project::scenario::ScenarioFile;
use treewright_runtime::{NodeIndex, TraceEvent, Value};

use crate::fixtures::*;
use crate::test_run::run_test;
use crate::{CompiledTree, NoRoute, Progress, Recording, Route, Session, Simulation};

fn play_to(compiled: &Arc<CompiledTree>, node: NodeIndex) -> Result<(Route, Session, Recording), NoRoute> {
    let (mut session, mut recording) = played(Arc::clone(compiled), ScenarioFile::new(compiled.outline.path()), 0);
    let route = session.play_to(&mut recording, node)?;
    assert!(recording.events(recording.last_tick()).contains(&TraceEvent::Start { node }));
    Ok((route, session, recording))
}

fn told(route: &Route) -> Vec<String> {
    route.steps.iter().map(|step| format!("{}{}", step.words, if step.is_forced { "!" } else { "" })).collect()
}

/// The steps to the node `goal`, with a `!` after those that are forced.
fn steps_to_goal(root: Json) -> Result<Vec<String>, String> {
    let compiled = compiled(root);
    play_to(&compiled, compiled.outline.find("goal").unwrap()).map(|(route, ..)| told(&route)).map_err(|it| it.obstacle)
}

fn after(steps: &[Json]) -> Json {
    branch("root", "Sequence", &[steps, &[leaf("goal", "Say")]].concat())
}

fn recipes() -> Sources {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../docs/recipes");
    let read = |path: &Path| (path.file_name().unwrap().to_str().unwrap().to_owned(), std::fs::read(path).unwrap());
    load_files(find_files(&folder).iter().map(|path| read(path)).filter(|(name, _)| !name.contains(".scenario.")))
        .sources
}

#[test]
fn every_node_of_the_samples_and_the_recipes_is_reached_unforced_and_recorded_as_a_test_that_passes() {
    let mut faults = Vec::new();
    for sources in [samples().0, recipes()] {
        assert!(sources.trees.len() >= 8);
        for path in sources.trees.keys() {
            let compiled = CompiledTree::build(&sources, path).unwrap();
            for node in compiled.outline.nodes() {
                let name = format!("{path} {}", compiled.outline.address(node));
                match play_to(&compiled, node) {
                    Err(NoRoute { obstacle }) => faults.push(format!("{name}: {obstacle}")),
                    Ok((route, ..)) if route.steps.iter().any(|step| step.is_forced) => {
                        faults.push(format!("{name}: {:?}", told(&route)));
                    }
                    Ok((route, session, _)) if !route.steps.is_empty() || route.seed.is_some() => {
                        let test = Simulation::of(Arc::clone(&compiled), "", &session.to_scenario()).unwrap();
                        let (run, started) = run_test(test, &Progress::default()).unwrap();
                        assert_eq!(run.failures, [], "{name}");
                        assert!(started[node.0 as usize], "{name}");
                    }
                    Ok(_) => {}
                }
            }
        }
    }
    assert_eq!(faults, [""; 0]);
}

#[test]
fn the_keys_are_as_the_steps_before_left_them() {
    let compiled = CompiledTree::build(&recipes(), "dialogue-choice.tree.json").unwrap();
    let (route, _, recording) = play_to(&compiled, compiled.outline.find("t2e6").unwrap()).unwrap();
    let gold = recording.value(compiled.outline.find_key("gold").unwrap(), crate::Position::end_of(route.arrival));
    assert_eq!(gold, Some(Value::Int(30)));
    assert_eq!(route.steps.len(), 1);
    assert!(route.steps[0].words.ends_with("give answer \"bribe\""), "{:?}", route.steps);
}

#[test]
fn time_is_skipped_and_endless_actions_are_ended() {
    let compiled = compiled(after(&[leaf("walk", "Walk"), wait("long", 900.0), leaf("follow", "Follow")]));
    let (route, ..) = play_to(&compiled, compiled.outline.find("goal").unwrap()).unwrap();
    assert_eq!(told(&route), ["Skipped the rest of 'follow'"]);
    assert_eq!((route.skipped, route.arrival), (2, 9012));
}

#[test]
fn a_payload_passes_the_filter_and_decides_what_follows() {
    let hit = |filter: Json| {
        node("ear", "WaitForEvent", json!({ "event": "hit", "payload": { "$key": "ammo" }, "where": filter }), &[])
    };
    assert_eq!(steps_to_goal(after(&[hit("ammo > 40".into())])).unwrap(), ["Sent the event hit, carrying 41"]);
    let checked = after(&[hit("true".into()), test("big", "Check", "ammo == 7")]);
    assert_eq!(steps_to_goal(checked).unwrap(), ["Sent the event hit, carrying 7"]);
}

#[test]
fn the_trees_own_key_is_forced_only_if_none_of_its_nodes_can_set_it() {
    let door = test("door", "WaitUntil", "open and alert");
    assert_eq!(steps_to_goal(after(std::slice::from_ref(&door))).unwrap(), ["Set alert to true and open to true!"]);
    let lever = [node("ear", "WaitForEvent", json!({ "event": "alarm" }), &[]), set("pull", "open", "true")];
    let both = branch("both", "Parallel", &[after(&[door]), branch("lever", "Sequence", &lever)]);
    assert_eq!(steps_to_goal(both).unwrap(), ["Sent the event alarm", "Set alert to true"]);
}

#[test]
fn a_slim_chance_gets_another_seed_which_the_recorded_test_keeps() {
    let compiled = compiled(node("luck", "Chance", json!({ "probability": 0.02 }), &[leaf("goal", "Walk")]));
    let (route, session, _) = play_to(&compiled, compiled.outline.find("goal").unwrap()).unwrap();
    assert!(route.seed.is_some());
    assert_eq!(session.to_scenario().seed, route.seed);
}

#[test]
fn earlier_actions_are_hurried_to_beat_a_timeout() {
    let timed =
        node("limit", "Timeout", json!({ "seconds": 1.5 }), &[after(&[leaf("walk", "Walk"), wait("rest", 1.0)])]);
    assert_eq!(steps_to_goal(timed).unwrap(), ["Skipped the rest of 'walk'"]);
}

#[test]
fn a_node_that_cannot_be_reached_says_what_is_in_the_way() {
    let cases = [
        (leaf("idle", "Idle"), "'idle' never ends"),
        (end("over", "success", "won"), "'over' ends the tree first"),
        (test("never", "Check", "ammo > 3 and ammo < 2"), "'never' has a condition that cannot be made true"),
        (branch("loop", "Repeat", &[leaf("walk", "Walk")]), "'loop' never ends"),
    ];
    for (obstacle, words) in cases {
        assert_eq!(steps_to_goal(after(&[obstacle])), Err(words.to_owned()));
    }
}

#[test]
fn what_a_random_game_reaches_in_a_random_tree_nearly_always_has_a_route() {
    let (mut reachable, mut missed) = (0, Vec::new());
    for seed in 0..20 {
        let rng = &mut fastrand::Rng::with_seed(seed);
        let root = if seed % 2 == 0 { random_branch(rng, 2) } else { random_mission(rng, 2) };
        let Ok(compiled) = CompiledTree::build(&project(&[(TREE, tree(root))]), TREE) else { continue };
        let settings = crate::ExploreSettings { runs: 30, seed, seconds: 10.0 };
        let explorer =
            crate::Explorer::new(compiled.clone(), &Default::default(), "", &ScenarioFile::new(TREE), settings);
        let unreached = explorer.unwrap().run(&Progress::default()).unwrap().unreached;
        let outline = &compiled.outline;
        for node in outline.nodes().filter(|node| !unreached.iter().any(|top| outline.contains(*top, *node))) {
            reachable += 1;
            missed.extend(play_to(&compiled, node).err().map(|it| (seed, node, it.obstacle)));
        }
    }
    assert!(reachable > 100);
    assert!(missed.len() * 100 <= reachable, "{missed:?} of {reachable}");
}

#[test]
fn a_tree_that_a_key_chooses_is_reached_by_setting_that_key() {
    let trees = ["a.tree.json", "b.tree.json"];
    let key = json!({ "type": "tree", "values": trees, "default": trees[0], "external": true });
    let root = node("brain", "EmbeddedTree", json!({ "tree": { "$key": "mind" } }), &[]);
    let top = json!({ "format": 1, "blackboard": { "mind": key }, "root": root }).to_string();
    let sources = project(&[(TREE, top), (trees[0], tree(leaf("one", "Walk"))), (trees[1], tree(leaf("two", "Walk")))]);
    let compiled = CompiledTree::build(&sources, TREE).unwrap();
    let (route, ..) = play_to(&compiled, compiled.outline.nodes().next_back().unwrap()).unwrap();
    assert_eq!(told(&route), ["Set mind to \"b.tree.json\""]);
}
