//! Proofs find planted soft-locks and broken rules, and none where there is none.

use std::sync::Arc;
use std::time::Duration;

use serde_json::json;
use treewright_model::format::load_folder;
use treewright_model::{Json, Sources};
use treewright_project::scenario::{FinalStatus, ScenarioFile, read_scenario, write_scenario};

use super::*;
use crate::fixtures::*;
use crate::{CompiledTree, EmbeddedTrees, Progress, Suite};

mod brute_force;
mod properties;
mod rules;
mod values;

fn prove_within(sources: &Sources, base: &ScenarioFile, limits: ProofLimits) -> Proof {
    let (compiled, embedded) = (CompiledTree::build(sources, &base.tree).unwrap(), EmbeddedTrees::of(sources));
    let proof = Prover::new(compiled, &embedded, "", base).unwrap().run(limits, &Progress::default()).unwrap();
    if let Verdict::Stuck(fault) = &proof.verdict {
        assert!(!passes(sources, &fault.scenario), "{}", write_scenario(&fault.scenario));
    }
    proof
}

fn prove_in(sources: &Sources, base: &ScenarioFile) -> Proof {
    prove_within(sources, base, ProofLimits::default())
}

fn prove(root: &Json, fields: Json) -> Proof {
    prove_in(&project(&[(TREE, tree(root.clone()))]), &scenario(fields))
}

/// As it would after being saved.
fn passes(sources: &Sources, scenario: &ScenarioFile) -> bool {
    let saved = read_scenario("s", write_scenario(scenario).as_bytes()).into_result().unwrap();
    let suite = Suite::run(sources, &[("s".to_owned(), Arc::new(saved))], &Progress::default()).unwrap();
    suite.results["s"].run.as_ref().unwrap().failures.is_empty()
}

/// "proved", the address of the node at fault, or why it is undecided.
fn answer(proof: &Proof) -> String {
    match &proof.verdict {
        Verdict::Proved => "proved".to_owned(),
        Verdict::Stuck(fault) => fault.node.map(|node| proof.compiled.outline.address(node)).unwrap_or_default(),
        Verdict::Undecided(cause) => cause.clone(),
    }
}

fn fault(proof: &Proof) -> &Fault {
    let Verdict::Stuck(fault) = &proof.verdict else { panic!("{:?}", proof.verdict) };
    fault
}

fn assert_answers(cases: &[(Json, &str)]) {
    for (root, expected) in cases {
        assert_eq!(answer(&prove(root, json!({}))), *expected, "{root}");
    }
}

fn steps(id: &str, children: &[Json]) -> Json {
    branch(id, "Sequence", children)
}

fn both(children: &[Json]) -> Json {
    branch("both", "Parallel", children)
}

fn race(children: &[Json]) -> Json {
    node("race", "Parallel", json!({ "successes": 1 }), children)
}

fn forever(id: &str, children: &[Json]) -> Json {
    branch(id, "Repeat", &[steps(&format!("{id}-round"), children)])
}

fn ear(id: &str, event: &str) -> Json {
    node(id, "WaitForEvent", json!({ "event": event }), &[])
}

fn until(condition: &str) -> Json {
    test("door", "WaitUntil", condition)
}

fn timeout(seconds: f64, child: Json) -> Json {
    node("limit", "Timeout", json!({ "seconds": seconds }), &[child])
}

#[test]
fn each_case_gets_its_answer() {
    let sources = load_folder(concat!(env!("CARGO_MANIFEST_DIR"), "/src/prove/tests/cases").as_ref()).sources;
    let expected = [
        ("lock-combination", "code is 11449, and nothing left"),
        ("lock-death-is-no-way-out", "keys is 0, and can only become 1 or 2"),
        ("lock-flag-left-set", "busy is true, and nothing left"),
        ("lock-two-of-three-keys", "keys is 0, and can only become 1 or 2"),
        ("safe-defeat-screen", "No wait can be locked"),
        ("safe-ten-objectives", "No wait can be locked"),
    ];
    assert_eq!(sources.trees.len(), expected.len());
    for (name, words) in expected {
        let findings = prove_in(&sources, &ScenarioFile::new(format!("{name}.tree.json"))).findings();
        assert!(findings[0].contains(words), "{name}: {findings:?}");
    }
}

#[test]
fn a_value_stepped_over_a_resource_spent_and_two_branches_that_wait_for_each_other() {
    let adds = |step: &str| forever("adds", &[ear("found", "alarm"), set("add", "ammo", step)]);
    let spends = forever("spends", &[ear("taxed", "hit"), set("spend", "ammo", "max(ammo - 1, 0)")]);
    let armed = steps("right", &[test("armed", "WaitUntil", "ammo > 5"), set("unlock", "open", "true")]);
    assert_answers(&[
        (race(&[until("ammo == 5"), adds("ammo + 2")]), "door"),
        (race(&[until("ammo == 6"), adds("ammo + 2")]), "proved"),
        (race(&[until("ammo >= 5"), adds("ammo + 2")]), "proved"),
        (race(&[steps("shop", &[leaf("walk", "Walk"), until("ammo == 6")]), adds("ammo + 2")]), "door"),
        (race(&[steps("shop", &[leaf("walk", "Walk"), until("ammo >= 1")]), spends.clone()]), "door"),
        (race(&[steps("shop", &[leaf("walk", "Walk"), until("ammo >= 9")]), spends, adds("ammo + 1")]), "proved"),
        (both(&[steps("left", &[until("open"), set("load", "ammo", "9")]), armed.clone()]), "armed"),
        (both(&[steps("left", &[set("load", "ammo", "9"), until("open")]), armed]), "proved"),
    ]);
}

#[test]
fn the_lengths_of_timers_count() {
    let window = || {
        steps(
            "gate",
            &[wait("shut", 5.0), set("opens", "open", "true"), wait("ajar", 2.0), set("shuts", "open", "false")],
        )
    };
    let after = |first: Json| both(&[window(), steps("player", &[first, until("open")])]);
    let beat = || {
        forever(
            "beat",
            &[set("opens", "open", "true"), wait("ajar", 0.3), set("shuts", "open", "false"), wait("shut", 0.7)],
        )
    };
    let polls = |every: f64| {
        let poll = branch("door", "Retry", &[steps("try", &[wait("rest", every), test("look", "Check", "open")])]);
        race(&[beat(), steps("late", &[wait("offset", 0.5), poll])])
    };
    let tries = |seconds: f64| {
        both(&[
            until("open"),
            steps(
                "work",
                &[branch("again", "Retry", &[timeout(5.0, wait("hack", seconds))]), set("opens", "open", "true")],
            ),
        ])
    };
    let drawn = |max: f64| node("drawn", "RandomWait", json!({ "min": 1, "max": max }), &[]);
    assert_answers(&[
        (after(wait("walk", 6.0)), "proved"),
        (after(wait("walk", 8.0)), "door"),
        (after(leaf("walk", "Walk")), "door"),
        (after(drawn(6.0)), "proved"),
        (after(drawn(8.0)), "door"),
        (polls(1.0), "door"),
        (polls(1.1), "proved"),
        (tries(4.0), "proved"),
        (tries(6.0), "door"),
    ]);
}

#[test]
fn an_interruption_is_a_release_only_if_the_game_cannot_prevent_it() {
    let loses = |first: Json| both(&[until("open"), steps("loss", &[first, end("lose", "failure", "lost")])]);
    let lucky = node("luck", "Chance", json!({ "probability": 0.1 }), &[set("load", "ammo", "9")]);
    assert_answers(&[
        (loses(wait("clock", 3600.0)), "proved"),
        (loses(leaf("walk", "Walk")), "proved"),
        (loses(leaf("endless", "Follow")), "door"),
        (loses(ear("dies", "alarm")), "door"),
        (guard("alive", "not alert", until("open")), "door"),
        (branch("root", "ReactiveSequence", &[leaf("alive", "Sees"), until("open")]), "door"),
        (both(&[guard("unarmed", "ammo < 5", until("open")), branch("dice", "Retry", &[lucky])]), "proved"),
        (timeout(3600.0, until("open")), "proved"),
        (race(&[until("open"), ear("skips", "alarm")]), "proved"),
    ]);
}

#[test]
fn a_state_that_nothing_leaves_is_a_soft_lock() {
    let phases = |last: Json| {
        branch(
            "phases",
            "StateMachine",
            &[state(leaf("calm", "Idle"), json!({ "to": "last", "event": "alarm" })), last],
        )
    };
    let proof = prove(&phases(leaf("last", "Idle")), json!({}));
    assert_eq!(fault(&proof).message, "'last' is a state that nothing leaves.");
    assert_answers(&[
        (phases(forever("last", &[wait("rest", 1.0)])), "last"),
        (phases(state(leaf("last", "Idle"), json!({ "to": "calm", "if": "alert" }))), "proved"),
        (phases(leaf("last", "Walk")), "proved"),
    ]);
}

#[test]
fn rare_draws_are_found_and_played() {
    let rare = branch(
        "or",
        "Selector",
        &[
            node("luck", "Chance", json!({ "probability": 1e-9 }), &[leaf("skip", "Succeed")]),
            set("opens", "open", "true"),
        ],
    );
    let shuffled = branch("any", "RandomSequence", &[set("opens", "open", "true"), set("shuts", "open", "false")]);
    assert_answers(&[
        (steps("root", &[rare, until("open")]), "door"),
        (steps("root", &[shuffled, until("open")]), "door"),
        (steps("root", &[set("draw", "ammo", "random(1, 50)"), until("ammo != 37")]), "door"),
    ]);
}

#[test]
fn the_scenario_of_a_soft_lock_is_short_and_passes_once_the_tree_is_mended() {
    let mission = |guarded: Json| {
        let tries = branch("try", "AlwaysSucceed", &[timeout(3600.0, guarded)]);
        steps("root", &[leaf("hello", "Say"), set("opens", "open", "true"), tries, until("not open")])
    };
    let shuts = || set("shuts", "open", "false");
    let broken =
        mission(branch("work", "Sequence", &[branch("walks", "AlwaysSucceed", &[leaf("walk", "Walk")]), shuts()]));
    let proof = prove(&broken, json!({}));
    let Fault { scenario, tick, .. } = fault(&proof);
    assert_eq!(*tick, 36_001);
    assert_eq!((scenario.stubs.len(), scenario.timeline.len()), (1, 0));
    assert!(proof.states < 50, "{}", proof.states);
    let mended = mission(branch("work", "Finally", &[leaf("walk", "Walk"), shuts()]));
    assert!(passes(&project(&[(TREE, tree(mended))]), scenario));
}

#[test]
fn a_proof_names_the_endings_and_what_cannot_be_reached() {
    let late = steps("slow", &[wait("long", 7200.0), end("never", "success", "patient")]);
    let root = branch(
        "root",
        "Selector",
        &[timeout(3600.0, late), steps("work", &[leaf("walk", "Walk"), end("win", "success", "won")])],
    );
    let proof = prove(&root, json!({}));
    assert_eq!(proof.endings, [(FinalStatus::Success, Some("won".into())), (FinalStatus::Failure, None)]);
    assert_eq!(proof.unreachable, [proof.compiled.outline.find("never").unwrap()]);
    assert_eq!(proof.caveat, None);
    assert!(proof.states < 20, "{}", proof.states);
}

#[test]
fn what_is_too_large_or_not_all_tried_is_undecided() {
    let counts = forever("counts", &[set("add", "ammo", "ammo + 1")]);
    let sources = project(&[(TREE, tree(both(&[counts, until("ammo % 7 == 6 and alert")])))]);
    for (limits, words) in [
        (ProofLimits { bytes: 1 << 20, ..ProofLimits::default() }, "the memory limit of 1 MB. The key ammo takes"),
        (ProofLimits { time: Duration::ZERO, ..ProofLimits::default() }, "the time limit"),
    ] {
        let cause = answer(&prove_within(&sources, &ScenarioFile::new(TREE), limits));
        assert!(cause.contains(words), "{cause}");
    }
    let hears = node("ear", "WaitForEvent", json!({ "event": "hit", "payload": { "$key": "ammo" } }), &[]);
    let cause = answer(&prove(&steps("root", &[hears, until("ammo * ammo != 1369")]), json!({})));
    assert!(cause.starts_with("Only some values of"), "{cause}");
}

#[test]
fn the_games_numbers_may_meet_each_other() {
    let number = json!({ "type": "float", "default": 1, "external": true });
    let proof = |condition: &str| {
        let file = json!({ "format": 1, "blackboard": { "hp": number, "max": number }, "root": until(condition) });
        answer(&prove_in(&project(&[(TREE, file.to_string())]), &ScenarioFile::new(TREE)))
    };
    assert_eq!(proof("hp < max and hp > 3 and max < 4"), "proved");
    assert_eq!(proof("hp < max and hp > 4 and max < 4"), "door");
}

#[test]
fn the_samples_are_proved() {
    let (sources, _) = samples();
    for path in sources.trees.keys() {
        let proof = prove_in(&sources, &ScenarioFile::new(path));
        assert_eq!((answer(&proof), &proof.unreachable[..]), ("proved".to_owned(), &[][..]), "{path}");
        if path == "convoy-escort.tree.json" {
            let outcomes: Vec<&str> = proof.endings.iter().filter_map(|(_, outcome)| outcome.as_deref()).collect();
            assert_eq!(outcomes, ["costly", "flawless", "convoy lost", "shot down"]);
        }
    }
}

#[test]
fn independent_branches_are_tried_in_one_order() {
    let objective = |at: u32| {
        steps(&format!("o{at}"), &[leaf(&format!("w{at}"), "Walk"), set(&format!("s{at}"), "ammo", "ammo + 1")])
    };
    let all = both(&(0..40).map(objective).collect::<Vec<Json>>());
    let proof = prove(&steps("root", &[all.clone(), until("ammo == 42")]), json!({}));
    assert_eq!(answer(&proof), "proved");
    assert!(proof.states < 1_000, "{}", proof.states);
    // After a failure, it matters which of them had finished.
    let two = both(&[
        steps("first", &[leaf("a", "Walk"), set("one", "ammo", "ammo + 1")]),
        steps("second", &[leaf("b", "Walk"), set("ten", "ammo", "ammo + 10")]),
    ]);
    assert_answers(&[(steps("root", &[branch("try", "AlwaysSucceed", &[two]), until("ammo != 12")]), "door")]);
}

#[test]
fn the_answer_is_the_same_on_any_number_of_threads() {
    let side = |at: u32| {
        forever(
            &format!("l{at}"),
            &[
                ear(&format!("e{at}"), "alarm"),
                leaf(&format!("w{at}"), "Walk"),
                set(&format!("s{at}"), "ammo", "min(ammo + 1, 9)"),
            ],
        )
    };
    let root = race(&[side(0), side(1), side(2), until("ammo == 5")]);
    let summary = |threads: usize| {
        let proof =
            rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(|| prove(&root, json!({})));
        format!("{} {:?}", proof.states, fault(&proof))
    };
    assert_eq!(summary(1), summary(3));
}

#[test]
fn a_parallel_keeps_its_result_while_a_clean_up_asks_the_game() {
    let tidies = branch("tidy", "Finally", &[leaf("idle", "Idle"), leaf("say", "Say")]);
    let proof = prove(&race(&[leaf("walk", "Walk"), tidies]), json!({}));
    assert_eq!(proof.endings, [(FinalStatus::Success, None), (FinalStatus::Failure, None)]);
}

#[test]
fn a_transition_that_only_starts_a_wait_again_is_no_release() {
    let state = |id: &str, child: Json, to: &str| {
        let mut state = steps(id, &[child]);
        state["as_child"] = json!({ "transitions": [{ "to": to, "event": "lever" }] });
        state
    };
    let answer_of = |states: &[Json]| {
        let catalog = json!({ "format": 1, "events": { "lever": {} } }).to_string();
        let sources =
            project(&[(TREE, tree(branch("machine", "StateMachine", states))), ("lever.nodes.json", catalog)]);
        answer(&prove_in(&sources, &scenario(json!({}))))
    };
    let (stuck, idle) = (|to| state("a", until("ammo == 77"), to), leaf("idle", "Idle"));
    assert_eq!(answer_of(&[stuck("a")]), "door");
    assert_eq!(answer_of(&[stuck("pause"), state("pause", idle.clone(), "a")]), "door");
    assert_eq!(answer_of(&[stuck("on"), state("on", leaf("walk", "Walk"), "a")]), "proved");
    assert_eq!(answer_of(&[state("a", idle, "a")]), "proved");
}
