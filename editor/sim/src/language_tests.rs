//! Endings, states and scores in scenarios, recordings and breakpoints.

use serde_json::json;
use treewright_model::Json;
use treewright_model::format::load_files;
use treewright_project::document::{Content, Document};
use treewright_project::refactor::move_files;
use treewright_project::scenario::{Assertion, NodeEvent, read_scenario, write_scenario};
use treewright_runtime::TraceEvent;

use super::fixtures::*;
use super::test_run::run_test;
use super::*;

/// It is lost on an alert, and otherwise won after a second.
fn mission() -> Json {
    let lose = guard("caught", "alert", end("lose", "failure", "died"));
    let win = branch("work", "Sequence", &[leaf("walk", "Walk"), end("win", "success", "escaped")]);
    branch("root", "Priority", &[lose, win])
}

fn alert_at(seconds: f64) -> Json {
    json!({ "timeline": [{ "at": seconds, "set": { "alert": true } }] })
}

fn failures(root: Json, mut fields: Json, expect: Json) -> Vec<String> {
    fields["expect"] = expect;
    let simulation = Simulation::of(compiled(root), "s", &scenario(fields)).unwrap();
    run_test(simulation, &Progress::default()).unwrap().0.failures.into_iter().map(|it| it.message).collect()
}

#[test]
fn a_scenario_can_expect_an_outcome() {
    let died = || json!([{ "outcome": "died" }, { "result": "failure" }]);
    assert_eq!(failures(mission(), alert_at(0.5), died()), [""; 0]);
    assert_eq!(
        failures(mission(), json!({}), died()),
        [
            "expected the outcome 'died', but the tree succeeded with the outcome 'escaped' at 1.0 s (tick 11)",
            "expected the tree to fail, but it succeeded with the outcome 'escaped' at 1.0 s (tick 11)",
        ]
    );
    assert_eq!(
        failures(mission(), json!({ "max_ticks": 2 }), died())[0],
        "expected the outcome 'died', but the tree was still running 'walk' (node walk) at 0.1 s (tick 2)"
    );
    let both = |outcome: &str, result: &str| json!([{ "outcome": outcome, "result": result }]);
    let pairs =
        [both("died", "failure"), both("escaped", "failure"), both("died", "success"), both("escaped", "success")];
    assert_eq!(pairs.map(|expect| failures(mission(), alert_at(0.5), expect).len()), [0, 1, 1, 1]);
    let won = scenario(json!({ "expect": both("died", "failure") }));
    let accepted = crate::recorder::accept_run(&compiled(mission()), "", &won, &Progress::default()).unwrap().scenario;
    let written = write_scenario(&accepted);
    assert!(written.contains(r#"{ "outcome": "escaped" }"#) && !written.contains("died"), "{written}");
    let typo = scenario(json!({ "expect": [{ "outcome": "dyed" }] }));
    let problems = check_scenario(&project(&[(TREE, tree(mission()))]), "s", &typo);
    assert_eq!(problems[0].message, "the tree has no End with the outcome 'dyed'; did you mean 'died'?");
}

#[test]
fn an_outcome_beside_a_check_is_kept_as_an_unknown_field() {
    let old = scenario(json!({ "expect": [{ "check": "open", "outcome": "a note" }] }));
    assert_eq!(old.expect[0].assertion, Assertion::Check("open".to_owned()));
    assert!(write_scenario(&old).contains(r#"{ "check": "open", "outcome": "a note" }"#));
}

#[test]
fn an_outcome_beside_a_result_is_a_note_for_a_tree_that_names_none() {
    let expect = json!([{ "result": "success", "outcome": "a note" }]);
    assert_eq!(failures(leaf("walk", "Walk"), json!({}), expect.clone()), [""; 0]);
    let old = scenario(json!({ "expect": expect }));
    assert!(write_scenario(&old).contains(r#"{ "result": "success", "outcome": "a note" }"#));
    let errors = |root: Json| {
        let problems = check_scenario(&project(&[(TREE, tree(root))]), "s", &old);
        problems.iter().map(|problem| problem.is_error()).collect::<Vec<bool>>()
    };
    assert_eq!([errors(leaf("walk", "Walk")), errors(mission())], [[false], [true]]);
}

#[test]
fn a_rehearsal_stops_at_an_end_and_is_kept_with_its_outcome() {
    let (mut session, mut recording) = played(compiled(mission()), scenario(alert_at(0.5)), 40);
    let ending_at = |recording: &Recording, tick: u32| {
        let ending = recording.ending(&recording.moment(Position::end_of(tick)))?;
        Some((ending.status, ending.outcome?.to_owned()))
    };
    assert_eq!(recording.last_tick(), 6);
    assert_eq!(recording.moment(Position::end_of(6)).running(), []);
    assert_eq!([5, 6].map(|tick| ending_at(&recording, tick)), [None, Some((NodeStatus::Failed, "died".to_owned()))]);
    let kept = session.to_scenario();
    assert_eq!(kept.expect[1].assertion, Assertion::Outcome("died".into()));
    assert_eq!(read_scenario("s", write_scenario(&kept).as_bytes()).into_result().unwrap().expect, kept.expect);

    session.rewind(&mut recording, 3, session.compiled().clone());
    assert!(!session.is_finished());
    assert!(session.to_scenario().expect.iter().all(|it| !matches!(it.assertion, Assertion::Outcome(_))));

    let (_, at_once) = played(compiled(end("win", "success", "won")), scenario(json!({})), 40);
    assert_eq!(ending_at(&at_once, 1), Some((NodeStatus::Succeeded, "won".to_owned())));
}

#[test]
fn recordings_keep_every_event_of_a_random_mission_through_a_rewind() {
    for seed in 0..40 {
        let tree = compiled(random_mission(&mut fastrand::Rng::with_seed(seed), 3));
        let (mut session, mut recording) = played(tree.clone(), scenario(alert_at(0.7)), 15);
        session.rewind(&mut recording, 5, tree.clone());
        while recording.last_tick() < 15 && session.advance(&mut recording) {}
        let (mut direct, mut events) = (Simulation::of(tree, "s", &scenario(alert_at(0.7))).unwrap(), Vec::new());
        for tick in 1..=recording.last_tick() {
            direct.step(&mut events);
            assert_eq!(recording.events(tick), events, "seed {seed}, tick {tick}");
        }
    }
}

#[test]
fn after_an_edit_transitions_are_renumbered_and_scores_are_kept_only_for_the_same_children() {
    let boss = |options: &[Json]| {
        let best = state(branch("best", "Utility", options), json!({ "to": "flee", "if": "alert" }));
        branch("boss", "StateMachine", &[best, leaf("flee", "Follow")])
    };
    let options = [scored(leaf("new", "Follow"), "1"), scored(leaf("rest", "Follow"), "2")];
    let scores_after = |edited: Json| {
        let (mut session, mut recording) = played(compiled(boss(&options[1..])), scenario(alert_at(0.3)), 6);
        session.rewind(&mut recording, 6, compiled(edited));
        let [node, from, to] = ["boss", "best", "flee"].map(|id| recording.outline().find(id).unwrap());
        assert!(recording.events(4).contains(&TraceEvent::Transition { node, from, to, owner: from, position: 0 }));
        assert!(recording.leaves().contains(&from));
        recording.events(1).into_iter().find_map(|event| match event {
            TraceEvent::Scores { node, scores } => Some((node == from, scores)),
            _ => None,
        })
    };
    assert_eq!(scores_after(branch("outer", "Sequence", &[boss(&options[1..])])), Some((true, vec![Some(2.0)])));
    assert_eq!(scores_after(boss(&options)), None);
}

/// The ticks at which a breakpoint on `id` pauses.
fn pauses(root: Json, id: &str, event: NodeEvent, condition: &str) -> Vec<u32> {
    let (_, recording) = played(compiled(root), scenario(alert_at(0.5)), 8);
    let mut breakpoints = Breakpoints::default();
    breakpoints.set_on_node(
        TREE,
        id.into(),
        Some(Breakpoint { events: [event].into(), condition: condition.to_owned() }),
    );
    let armed = breakpoints.arm(recording.outline());
    (1..=recording.last_tick())
        .filter(|tick| armed.first_hit(&recording, Position { tick: *tick, step: 0 }).is_some())
        .collect()
}

#[test]
fn breakpoints_and_coverage_see_endings_and_clean_ups() {
    let root = || branch("music", "Finally", &[mission(), leaf("quiet", "Say")]);
    for (id, event) in [("lose", NodeEvent::Failure), ("music", NodeEvent::Halt), ("quiet", NodeEvent::Start)] {
        assert_eq!(pauses(root(), id, event, "alert"), [6], "{id}");
    }
    let tree = compiled(root());
    let simulation = Simulation::of(tree.clone(), "s", &scenario(alert_at(0.5))).unwrap();
    let mut coverage = coverage::Coverage::default();
    coverage.add(&tree.outline, &run_test(simulation, &Progress::default()).unwrap().1);
    let files = coverage.by_file(&tree.sources);
    assert_eq!(files[0].missed.iter().map(|node| node.id.as_str()).collect::<Vec<&str>>(), ["win"]);
}

#[test]
fn simulate_as_passes_on_no_option_that_came_after_the_first_release() {
    let catalog = json!({ "format": 1, "nodes": {
        "Rest": { "kind": "decorator", "simulate_as": "Cooldown", "params": {
            "seconds": { "type": "float", "default": 0.25 }, "from": { "type": "int", "default": 3 } } },
        "Limit": { "kind": "decorator", "simulate_as": "Limit", "params": { "times": { "type": "int", "default": 2 } } } } });
    let starts = |type_name: &str| {
        let gate = branch("always", "AlwaysSucceed", &[branch("gate", type_name, &[leaf("step", "Succeed")])]);
        let files = [(TREE, tree(branch("loop", "Repeat", &[gate]))), ("game.nodes.json", catalog.to_string())];
        let (_, recording) =
            played(CompiledTree::build(&load_files(files).sources, TREE).unwrap(), scenario(json!({})), 8);
        let start = TraceEvent::Start { node: recording.outline().find("step").unwrap() };
        (1..=8).filter(|tick| recording.events(*tick).contains(&start)).collect::<Vec<u32>>()
    };
    assert_eq!(starts("Rest"), [1, 4, 7]);
    assert_eq!(starts("Limit"), [1]);
}

#[test]
fn checks_and_breakpoints_can_read_the_clock_but_not_draw() {
    let checks = json!([{ "check": "time() == 0.5" }, { "check": "time() > 0.5" }]);
    assert_eq!(failures(mission(), alert_at(0.5), checks), ["expected 'time() > 0.5' at the end, but it is false"]);
    assert_eq!(pauses(mission(), "caught", NodeEvent::Start, "time() > 0.35"), [5, 6]);
    let draws = scenario(json!({ "expect": [{ "check": "random(1, 2) == 1" }] }));
    let problems = check_scenario(&project(&[(TREE, tree(mission()))]), "s", &draws);
    assert!(problems[0].message.ends_with("so it cannot use random()"), "{problems:?}");
}

#[test]
fn a_tree_that_a_key_chooses_is_stubbed_explained_explored_and_followed_by_its_address() {
    let keys =
        json!({ "brain": { "type": "tree", "values": ["a.tree.json", "ai/b.tree.json"], "scope": "parameter" } });
    let root = node("c", "EmbeddedTree", json!({ "tree": { "$key": "brain" } }), &[]);
    let sources = project(&[
        (TREE, json!({ "format": 1, "blackboard": keys, "root": root }).to_string()),
        ("a.tree.json", tree(leaf("go", "Walk"))),
        ("ai/b.tree.json", tree(leaf("go", "Walk"))),
    ]);
    let chooses_b = scenario(json!({
        "blackboard": { "brain": "ai/b.tree.json" },
        "stubs": { "#c:ai:b/go": [{ "result": "failure", "ticks": 3 }] },
        "expect": [{ "result": "failure" }, { "node": "c:a", "event": "start", "never": true },
                   { "check": "brain == 'ai/b.tree.json'" }] }));
    let passes = |sources: &treewright_model::Sources, scenario: &treewright_project::scenario::ScenarioFile| {
        let simulation = Simulation::of(CompiledTree::build(sources, TREE).unwrap(), "s", scenario).unwrap();
        assert_eq!(run_test(simulation, &Progress::default()).unwrap().0.failures, []);
    };
    passes(&sources, &chooses_b);

    let compiled = CompiledTree::build(&sources, TREE).unwrap();
    let (_, recording) = played(compiled.clone(), chooses_b.clone(), 2);
    let rows: Vec<_> = recording.leaves().iter().map(|leaf| compiled.outline.address(*leaf)).collect();
    assert_eq!(rows, ["c:ai:b/go"]);
    let simulation = Simulation::of(compiled.clone(), "s", &chooses_b).unwrap();
    let mut coverage = coverage::Coverage::default();
    coverage.add(&compiled.outline, &run_test(simulation, &Progress::default()).unwrap().1);
    let files = coverage.by_file(&sources);
    assert_eq!(coverage::FileCoverage::summary(&files).0, "2 of 3 nodes reached");
    assert_eq!(files.iter().find(|file| !file.missed.is_empty()).unwrap().file, "a.tree.json");
    let moment = recording.moment(Position::end_of(2));
    let why = Explainer::new(&recording, Environment::Game).explain(compiled.outline.find("c:a/go").unwrap(), &moment);
    assert!(why.to_string().starts_with("Not chosen: 'c' chose 'Run b': brain is \"ai/b.tree.json\""), "{why}");

    let (base, settings) = (scenario(json!({})), ExploreSettings { runs: 30, seed: 1, seconds: 5.0 });
    let explorer = Explorer::new(compiled, &EmbeddedTrees::of(&sources), "", &base, settings).unwrap();
    assert_eq!(explorer.run(&Progress::default()).unwrap().unreached, []);

    let trees = sources.trees.iter().map(|(path, tree)| (path.clone(), Content::from(tree.clone())));
    let mut document = Document::new(trees.chain([("s.scenario.json".to_owned(), chooses_b.into())]), 0);
    document.commit(move_files(&document, String::new(), &[("ai/b.tree.json".into(), "z.tree.json".into())])).unwrap();
    let moved = treewright_model::Sources { trees: document.sources().trees.clone(), ..sources };
    let followed = document.scenario("s.scenario.json").unwrap();
    assert!(followed.stubs.contains_key("#c:z/go"));
    passes(&moved, followed);
}
