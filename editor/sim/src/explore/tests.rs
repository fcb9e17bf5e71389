//! Exploring finds planted soft-locks, and none where there is a way on.

use std::sync::Arc;

use serde_json::json;
use treewright_model::{Json, Node, Sources};
use treewright_project::scenario::{FinalStatus, NodeEvent, ScenarioFile};
use treewright_runtime::{NodeIndex, TraceEvent};

use super::locks::{find_lock, lock_at};
use super::reachability::{RunState, STEPS};
use super::*;
use crate::fixtures::*;
use crate::{CompiledTree, EmbeddedTrees, Progress, Simulation, Suite, lifecycle};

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
        let answers: Vec<Option<bool>> = vec![None; explorer.compiled.outline.nodes().len()];
        let (mut locked, mut events): (Option<NodeIndex>, Vec<TraceEvent>) = (None, Vec::new());
        while !simulation.is_over() {
            simulation.step(&mut events);
            if let Some((_, ending)) = events.iter().filter_map(lifecycle).find(|(node, _)| Some(*node) == locked) {
                assert_eq!(ending, NodeEvent::Halt, "seed {seed}, tick {}: {root}", simulation.tick());
                locked = None;
            }
            if locked.is_none() && simulation.tick() % 8 == 1 {
                locked = find_lock(&explorer.facts, &simulation, &answers).map(|lock| lock.node);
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
    assert!(report.soft_locks.iter().any(|lock| lock.message.contains("planted is false")), "{:?}", report.soft_locks);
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
fn searching_for_all_waiters_at_once_finds_the_lock_that_searching_for_each_does() {
    let mut locks = 0;
    for seed in 0..300 {
        let rng = &mut fastrand::Rng::with_seed(seed);
        let side = |number: u8| branch(&format!("side{number}"), "AlwaysSucceed", &[random_branch(rng, 2)]);
        let root = branch("root", "Parallel", &(0..3).map(side).collect::<Vec<Json>>());
        let settings = ExploreSettings { seed, seconds: 3.0, ..QUICK };
        let explorer =
            Explorer::new(compiled(root.clone()), &EmbeddedTrees::default(), "", &ScenarioFile::new(TREE), settings)
                .unwrap();
        let mut simulation = Simulation::of(Arc::clone(&explorer.compiled), "", &explorer.trials.generate(0)).unwrap();
        let last_results = &vec![None; explorer.compiled.outline.nodes().len()];
        while !simulation.is_over() {
            simulation.step(&mut Vec::new());
            if simulation.tick() % 10 == 5 {
                let running = simulation.running_nodes();
                let (tick, values) = (simulation.tick(), simulation.values());
                let recent_events = simulation.recent_events();
                let state =
                    RunState { tick, running: running.iter().copied().collect(), values, last_results, recent_events };
                let expected =
                    running.iter().rev().copied().find(|node| lock_at(&explorer.facts, &state, *node).is_some());
                assert_eq!(
                    find_lock(&explorer.facts, &simulation, last_results).map(|lock| lock.node),
                    expected,
                    "seed {seed}: {root}"
                );
                locks += u32::from(expected.is_some());
            }
        }
    }
    assert!(locks > 30, "only {locks} locks were tried");
}

/// Waits for the flag `k{link}`, and then raises the next.
fn link(link: usize) -> [Json; 2] {
    [
        test(&format!("wait{link}"), "WaitUntil", &format!("k{link}")),
        set(&format!("set{link}"), &format!("k{}", link + 1), "true"),
    ]
}

#[test]
fn the_search_for_locks_grows_with_the_tree() {
    fn links(count: usize) -> Vec<Json> {
        (0..count).map(|at| branch(&format!("link{at}"), "Sequence", &link(at))).collect()
    }
    fn with_trigger(mut branches: Vec<Json>) -> Json {
        branches.push(branch("trigger", "Sequence", &[wait("long", 500.0), set("first", "k0", "true")]));
        branch("root", "Parallel", &branches)
    }
    fn handshakes(count: usize) -> Json {
        let side = |first: usize| (first..count).step_by(2).flat_map(link).collect::<Vec<Json>>();
        with_trigger(vec![branch("even", "Sequence", &side(0)), branch("odd", "Sequence", &side(1))])
    }
    type Shape = fn(usize) -> Json;
    let shapes: [(&str, Shape); 6] = [
        ("chain", |count| with_trigger(links(count))),
        ("reversed chain", |count| with_trigger(links(count).into_iter().rev().collect())),
        ("nested chain", |count| with_trigger(vec![branch("inner", "Parallel", &links(count))])),
        ("handshakes", handshakes),
        ("race", |count| {
            node("root", "Parallel", json!({ "successes": 1 }), &[links(count), vec![wait("long", 500.0)]].concat())
        }),
        ("interruptible", |count| {
            let checks = (0..count).map(|at| leaf(&format!("sees{at}"), "Sees"));
            branch(
                "root",
                "Priority",
                &checks.chain([branch("inner", "Parallel", &links(count))]).collect::<Vec<Json>>(),
            )
        }),
    ];
    for (name, shape) in shapes {
        let [small, large] = [30, 300].map(|count| {
            let keys: Json =
                (0..=count).map(|at| (format!("k{at}"), json!({ "type": "bool", "default": false }))).collect();
            let sources =
                project(&[(TREE, json!({ "format": 1, "blackboard": keys, "root": shape(count) }).to_string())]);
            let mut simulation =
                Simulation::of(CompiledTree::build(&sources, TREE).unwrap(), "", &ScenarioFile::new(TREE)).unwrap();
            let facts = super::facts::TreeFacts::new(&simulation, &EmbeddedTrees::default());
            simulation.step(&mut Vec::new());
            STEPS.set(0);
            assert!(find_lock(&facts, &simulation, &vec![None; facts.outline.nodes().len()]).is_none(), "{name}");
            STEPS.get()
        });
        assert!(large <= 12 * small, "{name}: {small} steps, then {large}");
    }
}

fn ear(event: &str) -> Json {
    node("ear", "WaitForEvent", json!({ "event": event }), &[])
}

/// `step`, long after the run is over.
fn later(step: Json) -> Json {
    branch("later", "Sequence", &[wait("long", 500.0), step])
}

fn beside(waiter: Json, other: Json) -> Json {
    branch("root", "Parallel", &[waiter, other])
}

fn machine(first: Json, transition: Json) -> Json {
    branch("phases", "StateMachine", &[state(first, transition), leaf("next", "Follow")])
}

fn choice(own: &str, other: &str, params: Json) -> Json {
    node("best", "Utility", params, &[scored(door(), own), scored(leaf("other", "Follow"), other)])
}

#[test]
fn endings_transitions_scores_and_own_events_are_ways_on() {
    let opens = || set("unlock", "open", "true");
    let skips_closed_gate = branch(
        "steps",
        "Sequence",
        &[test("gate", "Check", "ammo == 2"), set("shut", "ammo", "0"), wait("long", 500.0), opens()],
    );
    let pauses = guard("pause", "not alert", branch("resume", "Resume", &[skips_closed_gate]));
    let once = node("once", "Limit", json!({ "tag": "t", "counting": "starts" }), &[later(opens())]);
    let cases = [
        beside(door(), later(end("lose", "failure", "late"))),
        beside(door(), branch("win", "Sequence", &[test("won", "WaitUntil", "alert"), end("end", "success", "won")])),
        branch(
            "poll",
            "Retry",
            &[branch("try", "Sequence", &[test("dead", "Check", "alert"), end("end", "failure", "")])],
        ),
        machine(door(), json!({ "to": "next", "if": "alert" })),
        machine(door(), json!({ "to": "next", "event": "alarm" })),
        machine(door(), json!({ "to": "next", "if": "time() > 500" })),
        test("late", "WaitUntil", "time() > 500"),
        choice("500", "time()", json!({})),
        beside(test("high", "WaitUntil", "ammo > 2"), later(set("draw", "ammo", "random(2, 3)"))),
        beside(machine(door(), json!({ "to": "next", "event": "ping" })), later(emit("send", "ping", "self"))),
        machine(leaf("idle", "Idle"), json!({ "to": "next", "on": "success" })),
        beside(choice("3", "ammo", json!({})), later(set("load", "ammo", "9"))),
        beside(choice("3", "ammo", json!({ "hold": 500 })), set("load", "ammo", "9")),
        beside(ear("ping"), later(emit("send", "ping", "self"))),
        branch("root", "Sequence", &[emit("send", "ping", "group"), ear("ping")]),
        branch("root", "Sequence", &[wait("rest", 1.85), emit("send", "ping", "self"), ear("ping")]),
        beside(
            test("low", "WaitUntil", "ammo == 1"),
            later(node("count", "Wait", json!({ "seconds": 9, "left": { "$key": "ammo" } }), &[])),
        ),
        node(
            "ear",
            "WaitForEvent",
            json!({ "event": "hit", "payload": { "$key": "ammo" }, "where": "ammo > 900" }),
            &[],
        ),
        node("root", "Parallel", json!({ "main": "last" }), &[door(), later(leaf("lost", "Fail"))]),
        beside(door(), branch("tidy", "Finally", &[wait("long", 500.0), opens()])),
        beside(door(), branch("again", "Retry", &[pauses])),
        beside(
            door(),
            branch(
                "loop",
                "Retry",
                &[branch("steps", "Sequence", &[node("reset", "Reset", json!({ "tag": "t" }), &[]), once])],
            ),
        ),
        beside(door(), branch("or", "Selector", &[later(set("split", "ammo", "ammo % (ammo - 2)")), opens()])),
    ];
    for root in cases {
        assert_eq!(locked(root.clone(), json!({})), [""; 0], "{root}");
    }
}

#[test]
fn they_are_not_when_nothing_can_set_them_off() {
    let dies = branch("lose", "Sequence", &[test("dead", "WaitUntil", "alert"), end("end", "failure", "died")]);
    let mut disabled = machine(door(), json!({ "to": "next", "if": "alert" }));
    disabled["children"][1]["disabled"] = true.into();
    let cases = [
        (beside(door(), dies), "door"),
        (branch("root", "Sequence", &[door(), end("end", "success", "won")]), "door"),
        (machine(door(), json!({ "to": "next", "if": "ammo > 5" })), "door"),
        (machine(door(), json!({ "to": "next", "on": "success", "if": "alert" })), "door"),
        (machine(leaf("idle", "Idle"), json!({ "to": "next", "event": "ping" })), "idle"),
        (disabled, "door"),
        (choice("3", "ammo", json!({})), "door"),
        (beside(choice("3", "ammo", json!({ "interrupt": false })), later(set("load", "ammo", "9"))), "door"),
        (branch("root", "Sequence", &[ear("ping"), emit("send", "ping", "self")]), "ear"),
        (beside(ear("ping"), later(emit("send", "ping", "game"))), "ear"),
        (node("ear", "WaitForEvent", json!({ "event": "ping", "queued": true }), &[]), "ear"),
        (node("root", "Parallel", json!({ "main": "first" }), &[door(), wait("long", 500.0)]), "door"),
    ];
    for (root, waiter) in cases {
        assert_eq!(locked(root.clone(), json!({})), [waiter], "{root}");
    }
}

#[test]
fn another_tree_of_the_project_may_send_what_a_tree_waits_for() {
    let locks = |other: Json| {
        let sources = project(&[(TREE, tree(ear("ping"))), ("other.tree.json", tree(other))]);
        explore_in(&sources, &ScenarioFile::new(TREE), QUICK).soft_locks.len()
    };
    let part = node("part", "EmbeddedTree", json!({ "tree": TREE }), &[]);
    let senders =
        [emit("send", "ping", "group"), beside(part, emit("send", "ping", "self")), emit("send", "ping", "self")];
    assert_eq!(senders.map(locks), [0, 0, 1]);
}

#[test]
fn on_random_missions_a_wait_that_is_called_locked_never_ends_by_itself() {
    let mut locks = 0;
    for seed in 0..400 {
        let root = random_mission(&mut fastrand::Rng::with_seed(seed), 3);
        let (base, settings) = (ScenarioFile::new(TREE), ExploreSettings { seed, ..QUICK });
        let explorer = Explorer::new(compiled(root.clone()), &EmbeddedTrees::default(), "", &base, settings).unwrap();
        let mut simulation = Simulation::of(Arc::clone(&explorer.compiled), "", &explorer.trials.generate(0)).unwrap();
        let outline = &explorer.compiled.outline;
        let answers = vec![None; outline.nodes().len()];
        let (mut locked, mut events) = (None, Vec::new());
        while !simulation.is_over() {
            simulation.step(&mut events);
            if let Some(ending) =
                events.iter().find(|event| lifecycle(event).is_some_and(|(node, _)| Some(node) == locked))
            {
                let TraceEvent::Halt { by: Some(by), .. } = ending else { panic!("seed {seed}: {root}") };
                let is_won = outline.source(*by).param("result").is_some_and(|result| result == "success");
                let is_chosen = ["StateMachine", "Utility"].contains(&outline.source(*by).type_name.as_str());
                assert!(!is_won && !is_chosen, "seed {seed}, tick {}: {root}", simulation.tick());
                locked = None;
            }
            if locked.is_none() && simulation.tick() % 4 == 1 {
                locked = find_lock(&explorer.facts, &simulation, &answers).map(|lock| lock.node);
                locks += u32::from(locked.is_some());
            }
        }
    }
    assert!(locks > 30, "only {locks} locks were tried");
}

#[test]
fn runs_are_counted_by_outcome() {
    let win = branch("work", "Sequence", &[leaf("walk", "Walk"), end("win", "success", "escaped")]);
    let root = branch("root", "Selector", &[win, end("lose", "failure", "died")]);
    let report = explore(compiled(root), &ScenarioFile::new(TREE), ExploreSettings { seconds: 90.0, ..QUICK });
    let counts: Vec<(&str, u32)> = report.outcomes.iter().map(|(name, found)| (name.as_str(), found.runs)).collect();
    let [won, lost, _] = FinalStatus::ALL.map(|result| report.runs_ending(result));
    assert_eq!(counts, [("died", lost), ("escaped", won)]);
    for (_, finding) in &report.outcomes {
        let scenarios = [("s".to_owned(), finding.scenario.clone().into())];
        let suite = Suite::run(&report.compiled.sources, &scenarios, &Progress::default()).unwrap();
        assert_eq!(suite.results["s"].run.as_ref().unwrap().failures, []);
    }
}

#[test]
fn random_keys_and_events_suit_cases_scores_and_transitions() {
    let keys = json!({ "hp": { "type": "int", "external": true }, "mood": { "type": "string", "external": true } });
    let say = |id: &str| leaf(id, "Say");
    let switch = |value: &str, case: Json| {
        node("pick", "Switch", json!({ "value": value }), &[as_child(say("a"), "case", case)])
    };
    let scores = [scored(say("low"), "1000 - hp"), scored(say("middle"), "600"), scored(say("high"), "hp")];
    let follow = || leaf("first", "Follow");
    for root in [
        switch("mood", json!("wild")),
        switch("hp", json!(-700)),
        branch("best", "Utility", &scores),
        machine(follow(), json!({ "to": "next", "if": "hp == 4321" })),
        machine(follow(), json!({ "to": "next", "event": "alarm" })),
    ] {
        let root = branch("loop", "Repeat", &[branch("always", "AlwaysSucceed", &[root])]);
        let sources = project(&[(TREE, json!({ "format": 1, "blackboard": keys, "root": root }).to_string())]);
        let base = ScenarioFile { dt: Some(0.5), ..ScenarioFile::new(TREE) };
        assert_eq!(explore_in(&sources, &base, ExploreSettings { runs: 200, ..QUICK }).unreached, [], "{root}");
    }
}
