//! Exploring finds planted soft-locks, and none where there is a way on.

use std::sync::Arc;

use serde_json::json;
use treewright_model::{Json, Node, Sources};
use treewright_project::scenario::{FinalStatus, NodeEvent, ScenarioFile};
use treewright_runtime::{NodeIndex, TraceEvent};

use super::*;
use crate::fixtures::*;
use crate::{CompiledTree, EmbeddedTrees, Progress, Simulation, Suite, lifecycle};

mod missions;

const QUICK: ExploreSettings = ExploreSettings { runs: 40, seed: 1, seconds: 12.0 };

fn explore(compiled: Arc<CompiledTree>, base: &ScenarioFile, settings: ExploreSettings) -> Exploration {
    Explorer::new(compiled, &EmbeddedTrees::default(), "", base, settings).unwrap().run(&Progress::default()).unwrap()
}

fn explore_in(sources: &Sources, base: &ScenarioFile, settings: ExploreSettings) -> Exploration {
    let compiled = CompiledTree::build(sources, &base.tree).unwrap();
    Explorer::new(compiled, &EmbeddedTrees::of(sources), "", base, settings).unwrap().run(&Progress::default()).unwrap()
}

fn locked(root: Json, base: Json) -> Vec<String> {
    let report: Exploration = explore(compiled(root), &scenario(base), ExploreSettings { runs: 8, ..QUICK });
    report.soft_locks.iter().map(|lock| report.compiled.outline.address(lock.node)).collect()
}

/// The first random run of the tree with this root.
fn first_trial(root: &Json, settings: ExploreSettings) -> (Explorer, Simulation) {
    let base = ScenarioFile::new(TREE);
    let explorer = Explorer::new(compiled(root.clone()), &EmbeddedTrees::default(), "", &base, settings).unwrap();
    let simulation = Simulation::of(Arc::clone(&explorer.compiled), "", &explorer.trials.generate(0)).unwrap();
    (explorer, simulation)
}

fn door() -> Json {
    test("door", "WaitUntil", "open")
}

/// The door opens only if the walk succeeds, but the mission waits for it either way.
fn mission() -> Json {
    let unlock: Json = branch(
        "try",
        "AlwaysSucceed",
        &[branch("go", "Sequence", &[leaf("walk", "Walk"), set("unlock", "open", "true")])],
    );
    branch("root", "Sequence", &[unlock, door(), guard("never", "ammo > 5", leaf("cheer", "Say"))])
}

#[test]
fn it_finds_a_planted_soft_lock_and_a_small_scenario_that_reproduces_it() {
    let report: Exploration = explore(compiled(mission()), &ScenarioFile::new(TREE), QUICK);
    let [lock] = report.soft_locks.as_slice() else { panic!("{:?}", report.soft_locks) };
    assert!(lock.message.starts_with("'door' waits for ever: open is false"), "{}", lock.message);
    assert!((1..QUICK.runs / 2).contains(&lock.finding.runs), "{}", lock.finding.runs);
    assert_eq!(FinalStatus::ALL.map(|result| report.runs_ending(result)).iter().sum::<u32>(), QUICK.runs);
    assert_eq!(report.unreached, [report.compiled.outline.find("cheer").unwrap()]);

    let small: &ScenarioFile = &lock.finding.scenario;
    assert_eq!(small.stubs.len() + small.timeline.len() + small.blackboard.iter().len(), 1);
    let passes = |scenario: &ScenarioFile| {
        let suite =
            Suite::run(&report.compiled.sources, &[("s".to_owned(), scenario.clone().into())], &Progress::default());
        suite.unwrap().results["s"].run.as_ref().unwrap().failures.is_empty()
    };
    assert!(!passes(small));
    assert!(report.endings.iter().all(|(_, finding)| passes(&finding.scenario)));
}

#[test]
fn waits_that_nothing_can_end_are_soft_locks() {
    let lose: Json = branch("lose", "Sequence", &[test("dead", "Check", "alert"), leaf("mourn", "Say")]);
    let deadlock = [
        branch("left", "Sequence", &[door(), set("load", "ammo", "9")]),
        branch("right", "Sequence", &[test("armed", "WaitUntil", "ammo > 5"), set("unlock", "open", "true")]),
    ];
    let watcher: Json = branch("watch", "Sequence", &[test("dead", "WaitUntil", "alert"), leaf("lost", "Fail")]);
    let cases: [(Json, &str); 9] = [
        (branch("root", "Sequence", &[door(), set("late", "open", "true")]), "door"),
        (branch("root", "Priority", &[lose, door()]), "door"),
        (branch("root", "Parallel", &[watcher, door()]), "door"),
        (branch("root", "Parallel", &deadlock), "armed"),
        (branch("root", "Parallel", &[door(), branch("loop", "Repeat", &[set("shut", "open", "false")])]), "door"),
        (test("both", "WaitUntil", "alert and open"), "both"),
        (branch("poll", "Retry", &[test("check", "Check", "open")]), "poll"),
        (branch("root", "Priority", &[test("check", "Check", "open"), leaf("idle", "Idle")]), "idle"),
        (node("deaf", "WaitForEvent", json!({ "event": "undeclared" }), &[]), "deaf"),
    ];
    for (root, waiter) in cases {
        assert_eq!(locked(root.clone(), json!({})), [waiter], "{root}");
    }
}

#[test]
fn waits_with_a_way_on_are_not() {
    let opens_late = |first: Json| branch("opener", "Sequence", &[first, set("unlock", "open", "true")]);
    let arms_late: Json = branch("armer", "Sequence", &[wait("long", 500.0), set("load", "ammo", "9")]);
    let cases: [Json; 10] = [
        test("game", "WaitUntil", "alert"),
        test("either", "WaitUntil", "open or alert"),
        node("ear", "WaitForEvent", json!({ "event": "alarm" }), &[]),
        node("limit", "Timeout", json!({ "seconds": 500 }), &[door()]),
        branch("root", "Parallel", &[door(), opens_late(wait("long", 500.0))]),
        branch("root", "Parallel", &[door(), opens_late(test("armed", "WaitUntil", "ammo > 5")), arms_late.clone()]),
        branch("root", "Parallel", &[guard("unarmed", "ammo < 5", door()), arms_late]),
        node("race", "Parallel", json!({ "successes": 1 }), &[door(), wait("long", 500.0)]),
        branch("root", "Priority", &[guard("alerted", "alert", leaf("walk", "Walk")), leaf("idle", "Idle")]),
        branch("root", "Sequence", &[test("ready", "Check", "not open"), leaf("idle", "Idle")]),
    ];
    for root in cases {
        assert_eq!(locked(root.clone(), json!({})), [""; 0], "{root}");
    }
    assert_eq!(locked(door(), json!({ "timeline": [{ "at": 500, "set": { "open": true } }] })), [""; 0]);
}

#[test]
fn a_part_of_a_mission_may_wait_for_what_the_rest_of_it_sets() {
    let waits_for = |scope: &str, is_embedded: bool| {
        let keys: Json = json!({ "open": { "type": "bool", "default": false, "scope": scope } });
        let part = json!({ "format": 1, "blackboard": keys, "root": door() }).to_string();
        let whole: Json = if is_embedded { node("part", "EmbeddedTree", json!({ "tree": TREE }), &[]) } else { door() };
        let sources: Sources = project(&[(TREE, part), ("whole.tree.json", tree(whole))]);
        explore_in(&sources, &ScenarioFile::new(TREE), QUICK).soft_locks.len()
    };
    assert_eq!([waits_for("parameter", false), waits_for("shared", true), waits_for("shared", false)], [0, 0, 1]);
}

#[test]
fn on_random_trees_a_wait_that_is_called_locked_never_ends_by_itself() {
    let mut locks: u32 = 0;
    for seed in 0..200 {
        let root: Json = branch(
            "loop",
            "Repeat",
            &[branch("always", "AlwaysSucceed", &[random_branch(&mut fastrand::Rng::with_seed(seed), 3)])],
        );
        let explorer = Explorer::new(
            compiled(root.clone()),
            &EmbeddedTrees::default(),
            "",
            &ScenarioFile::new(TREE),
            ExploreSettings { seed, ..QUICK },
        )
        .unwrap();
        let mut simulation = Simulation::of(Arc::clone(&explorer.compiled), "", &explorer.trials.generate(0)).unwrap();
        let (mut locked, mut events): (Option<NodeIndex>, Vec<TraceEvent>) = (None, Vec::new());
        while !simulation.is_over() {
            simulation.step(&mut events);
            if let Some((_, ending)) = events.iter().filter_map(lifecycle).find(|(node, _)| Some(*node) == locked) {
                assert_eq!(ending, NodeEvent::Halt, "seed {seed}, tick {}: {root}", simulation.tick());
                locked = None;
            }
            if locked.is_none() && simulation.tick() % 8 == 1 {
                locked = explorer.finder.search(&simulation, &Progress::default());
                locks += u32::from(locked.is_some());
            }
        }
    }
    assert!(locks > 10, "only {locks} locks were tried");
}

#[test]
fn the_same_seed_gives_the_same_report_on_any_number_of_threads() {
    let summary = |threads: usize| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        let report: Exploration = pool.install(|| explore(compiled(mission()), &ScenarioFile::new(TREE), QUICK));
        format!("{:?} {:?}", report.endings, report.soft_locks)
    };
    assert_eq!(summary(1), summary(3));
}

#[test]
fn the_samples_have_no_soft_lock() {
    let (sources, _) = samples();
    for path in sources.trees.keys() {
        let settings = ExploreSettings { runs: 16, seed: 1, seconds: 120.0 };
        let report: Exploration =
            explore_in(&sources, &ScenarioFile { dt: Some(0.5), ..ScenarioFile::new(path) }, settings);
        assert!(report.soft_locks.is_empty(), "{path}: {:?}", report.soft_locks);
    }
}

#[test]
fn it_finds_a_soft_lock_planted_in_the_sample_mission() {
    fn plant(node: &mut Node) -> bool {
        if node.type_name == "WaitForShips" {
            node.type_name = "WaitUntil".into();
            node.params = [("condition", json!("planted"))].into_iter().collect();
            return true;
        }
        node.children.iter_mut().any(|child| plant(Arc::make_mut(child)))
    }
    let (mut sources, _): (Sources, _) = samples();
    let leg = Arc::make_mut(sources.trees.get_mut("missions/convoy-leg.tree.json").unwrap());
    let flag = project(&[(TREE, tree(door()))]).trees[TREE].blackboard["open"].clone();
    leg.blackboard.insert("planted".into(), flag);
    assert!(plant(Arc::make_mut(leg.root.as_mut().unwrap())));
    let base = ScenarioFile { dt: Some(0.5), ..ScenarioFile::new("convoy-escort.tree.json") };
    let report: Exploration = explore_in(&sources, &base, ExploreSettings { runs: 16, seed: 1, seconds: 120.0 });
    assert!(
        report.soft_locks.iter().any(|lock| lock.message.contains("planted (in Escort to the belt) is false")),
        "{:?}",
        report.soft_locks
    );
}

#[test]
fn a_null_parameter_means_what_leaving_it_out_does() {
    let poll = || [test("check", "Check", "open")];
    let hold = || [test("check", "Check", "not open")];
    let then = |first: Json| branch("root", "Sequence", &[first, leaf("walk", "Walk")]);
    let deaf = |latched: Json| node("deaf", "WaitForEvent", json!({ "event": "undeclared", "latched": latched }), &[]);
    let cases: [(Json, &[&str]); 7] = [
        (node("poll", "Retry", json!({ "attempts": null }), &poll()), &["poll"]),
        (node("poll", "Retry", json!({ "attempts": 1_000_000 }), &poll()), &[]),
        (then(node("hold", "Repeat", json!({ "count": null }), &hold())), &["hold"]),
        (then(node("hold", "Repeat", json!({ "count": 1_000_000 }), &hold())), &[]),
        (node("all", "Parallel", json!({ "successes": null }), &[door(), wait("long", 500.0)]), &["door"]),
        (
            branch(
                "root",
                "Parallel",
                &[
                    branch(
                        "opener",
                        "Sequence",
                        &[wait("long", 500.0), deaf(Json::Null), set("unlock", "open", "true")],
                    ),
                    door(),
                ],
            ),
            &["door"],
        ),
        (
            branch(
                "root",
                "Parallel",
                &[
                    branch(
                        "opener",
                        "Sequence",
                        &[
                            node("ever", "Repeat", json!({ "count": null }), &[wait("rest", 1.0)]),
                            set("unlock", "open", "true"),
                        ],
                    ),
                    door(),
                ],
            ),
            &["door"],
        ),
    ];
    for (root, waiters) in cases {
        assert_eq!(locked(root.clone(), json!({})), waiters, "{root}");
    }
}

#[test]
fn conditions_are_read_as_expressions_and_not_as_text() {
    for (condition, waiters) in [
        ("(alert and open)", &["wait"][..]),
        ("alert and (open or ammo > 5 and alert)", &["wait"]),
        ("'a\\' or ' == 'b' or open", &["wait"]),
        ("open or (ammo == 2 and alert)", &[]),
    ] {
        assert_eq!(locked(test("wait", "WaitUntil", condition), json!({})), waiters, "{condition}");
    }
}

#[test]
fn random_keys_take_the_values_that_conditions_compare_them_with() {
    let keys = json!({ "depth": { "type": "int", "external": true }, "mood": { "type": "string", "external": true } });
    let options =
        [guard("deep", "depth==-700", leaf("dive", "Say")), guard("odd", r"mood == 'it\'s'", leaf("talk", "Say"))];
    let root = branch("loop", "Retry", &[branch("pick", "Selector", &options)]);
    let sources = project(&[(TREE, json!({ "format": 1, "blackboard": keys, "root": root }).to_string())]);
    assert_eq!(explore_in(&sources, &ScenarioFile::new(TREE), ExploreSettings { runs: 400, ..QUICK }).unreached, []);
}

#[test]
fn an_entry_that_counts_from_a_node_is_a_way_out_of_a_wait() {
    let opens = json!([{ "at": 5, "from": { "node": "door", "event": "start" }, "set": { "open": true } }]);
    assert_eq!(locked(door(), json!({})), ["door"]);
    assert_eq!(locked(door(), json!({ "timeline": opens })), [""; 0]);
}

#[test]
fn an_entry_that_counts_from_a_node_is_no_way_out_once_it_has_applied() {
    let root = || branch("root", "Sequence", &[wait("intro", 1.0), set("shut", "open", "false"), door()]);
    let opens = |at: f64| json!({ "timeline": [{ "at": at, "from": { "node": "intro", "event": "start" }, "set": { "open": true } }] });
    assert_eq!(locked(root(), opens(0.5)), ["door"]);
    assert_eq!(locked(root(), opens(500.0)), [""; 0]);
}

#[test]
fn what_an_entry_that_counts_from_a_node_posts_may_pass_a_filter() {
    let ping = node("ping", "Emit", json!({ "event": "code", "payload": 1, "to": "self" }), &[]);
    let ear = node(
        "ear",
        "WaitForEvent",
        json!({ "event": "code", "payload": { "$key": "ammo" }, "where": "ammo == 7" }),
        &[],
    );
    let root = || branch("root", "Sequence", &[ping.clone(), ear.clone()]);
    let posts = json!([{ "at": 500, "from": { "node": "ear", "event": "start" }, "event": "code", "payload": 7 }]);
    assert_eq!(locked(root(), json!({})), ["ear"]);
    assert_eq!(locked(root(), json!({ "timeline": posts })), [""; 0]);
}
