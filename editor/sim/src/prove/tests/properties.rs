//! Holds the prover to brute force and to exploring, on seeded random trees of every built-in.

use std::collections::BTreeSet;

use fastrand::Rng;

use super::*;
use crate::{ExploreSettings, Explorer};

const PART: &str = "part.tree.json";

fn random_leaf(rng: &mut Rng, id: &str) -> Json {
    let condition = *rng
        .choice(&["open", "not open", "ammo > 2", "ammo == 3", "alert", "alert and open", "ammo < 2 or open"])
        .unwrap();
    let event = *rng.choice(&["alarm", "ping"]).unwrap();
    match rng.u8(..28) {
        0 | 1 => leaf(id, rng.choice(["Sees", "Say", "Succeed", "Fail", "Idle"]).unwrap()),
        2..=4 => leaf(id, "Walk"),
        5..=7 => set(id, "ammo", rng.choice(["min(ammo + 1, 4)", "max(ammo - 1, 0)", "ammo + 1", "3"]).unwrap()),
        8..=10 => set(id, "open", rng.choice(["true", "true", "false", "alert", "not open"]).unwrap()),
        11 | 12 => wait(id, rng.choice([0.0, 0.1, 0.3]).unwrap()),
        13 | 14 => test(id, "Check", condition),
        15..=18 => test(id, "WaitUntil", condition),
        19 | 20 => node(
            id,
            "WaitForEvent",
            json!({ "event": event, rng.choice(["latched", "queued"]).unwrap(): rng.bool() }),
            &[],
        ),
        21 => node(id, "OnEvent", json!({ "event": event }), &[]),
        22 | 23 => emit(id, "ping", "self"),
        24 => end(id, rng.choice(["success", "failure"]).unwrap(), rng.choice(["won", "lost"]).unwrap()),
        25 => node(id, "Reset", json!({ "tag": "t" }), &[]),
        _ => match rng.u8(..6) {
            0 => node(id, "RandomWait", json!({ "min": 0.1, "max": 0.3 }), &[]),
            1 => node(id, "Clear", json!({ "key": { "$key": "open" } }), &[]),
            2 => node(id, "Log", json!({ "message": "here" }), &[]),
            3 => node(id, "EmbeddedTree", json!({ "tree": PART }), &[]),
            4 => node(id, "Wait", json!({ "seconds": 0.2, "left": { "$key": "ammo" } }), &[]),
            _ => set(id, "ammo", "random(1, 3)"),
        },
    }
}

fn random_tree(rng: &mut Rng, depth: u32) -> Json {
    let id = &format!("n{}", rng.u32(..));
    if depth == 0 || rng.u8(..6) == 0 {
        return random_leaf(rng, id);
    }
    let condition = *rng.choice(&["open", "not open", "ammo > 2", "not alert"]).unwrap();
    let children = |rng: &mut Rng, count: usize| (0..count).map(|_| random_tree(rng, depth - 1)).collect::<Vec<Json>>();
    let count = rng.usize(2..=3);
    match rng.u8(..26) {
        0..=4 => branch(id, "Sequence", &children(rng, count)),
        5..=7 => branch(id, "Parallel", &children(rng, count)),
        8 | 9 => node(
            id,
            "Parallel",
            rng.choice([json!({ "successes": 1 }), json!({ "main": "first" })]).unwrap(),
            &children(rng, 2),
        ),
        10..=12 => branch(
            id,
            rng.choice(["Selector", "Priority", "Priority", "ReactiveSequence", "IfThenElse"]).unwrap(),
            &children(rng, count),
        ),
        13 | 14 => branch(
            id,
            rng.choice(["Repeat", "Retry", "Inverter", "AlwaysSucceed", "AlwaysFail"]).unwrap(),
            &children(rng, 1),
        ),
        15 => guard(id, condition, children(rng, 1).remove(0)),
        16 | 17 => node(
            id,
            rng.choice(["Cooldown", "Timeout", "Delay"]).unwrap(),
            json!({ "seconds": 0.2 }),
            &children(rng, 1),
        ),
        18 => node(id, rng.choice(["Resume", "Limit", "Once"]).unwrap(), json!({ "tag": "t" }), &children(rng, 1)),
        19 | 20 => {
            let states = children(rng, 2);
            let mut to = |target: &Json| match rng.u8(..4) {
                0 => json!({ "to": target["id"], "if": condition }),
                1 => json!({ "to": target["id"], "event": "alarm" }),
                2 => json!({ "to": target["id"], "on": "failure", "if": "alert" }),
                _ => json!({ "to": target["id"], "on": "success" }),
            };
            let (forth, back, any) = (to(&states[1]), to(&states[0]), to(&states[1]));
            let params = if rng.bool() { json!({ "transitions": [any] }) } else { json!({}) };
            node(id, "StateMachine", params, &[state(states[0].clone(), forth), state(states[1].clone(), back)])
        }
        21 => {
            let [first, second] = ["2.5", "if(alert, 0, ammo)"].map(|score| scored(children(rng, 1).remove(0), score));
            node(id, "Utility", json!({ "hold": rng.choice([0.0, 0.2]) }), &[first, second])
        }
        22 => node(
            id,
            "Switch",
            json!({ "value": "ammo" }),
            &[as_child(children(rng, 1).remove(0), "case", 2.into()), children(rng, 1).remove(0)],
        ),
        23 => {
            let tidy = steps(
                &format!("{id}c"),
                &[leaf(&format!("{id}s"), "Say"), set(&format!("{id}o"), "open", "not alert")],
            );
            branch(id, "Finally", &[children(rng, 1).remove(0), tidy])
        }
        _ => match rng.u8(..6) {
            0 => branch(id, rng.choice(["RandomSelector", "RandomSequence"]).unwrap(), &children(rng, 2)),
            1 => node(id, "Chance", json!({ "probability": 0.5 }), &children(rng, 1)),
            2 => node(id, "Repeat", json!({ "count": 2 }), &children(rng, 1)),
            3 => node(id, "ForEach", json!({ "list": [1, 3], "item": { "$key": "ammo" } }), &children(rng, 1)),
            4 => node(id, "Limit", json!({ "counting": "starts", "times": 2 }), &children(rng, 1)),
            _ => node(
                id,
                "Cooldown",
                json!({ "seconds": 0.3, "tag": "c", "from": rng.choice(["start", "end"]) }),
                &children(rng, 1),
            ),
        },
    }
}

/// `TREEWRIGHT_TREES` asks for more.
fn projects(count: u64) -> impl Iterator<Item = (u64, Json, Sources)> {
    let count = std::env::var("TREEWRIGHT_TREES").map_or(count, |count| count.parse().unwrap());
    let keys = json!({ "done": { "type": "bool", "default": false } });
    let work =
        steps("part", &[leaf("walk", "Walk"), set("did", "done", "not done"), test("sure", "WaitUntil", "done")]);
    let part = json!({ "format": 1, "blackboard": keys, "root": work }).to_string();
    (0..count).map(move |seed| {
        let root = random_tree(&mut Rng::with_seed(seed), 3);
        (seed, root.clone(), project(&[(TREE, tree(root)), (PART, part.clone())]))
    })
}

const SMALL: ProofLimits = ProofLimits { time: Duration::MAX, bytes: 4 << 20 };

#[test]
fn the_random_trees_have_every_built_in() {
    let trees: String = projects(400).map(|(_, root, _)| root.to_string()).collect();
    let missing =
        treewright_model::built_ins().nodes.keys().filter(|name| !trees.contains(&format!("\"type\":\"{name}\"")));
    assert_eq!(missing.collect::<Vec<_>>(), [""; 0]);
}

#[test]
fn on_random_trees_it_agrees_with_brute_force() {
    let mut counts = [0; 3];
    for (seed, root, sources) in projects(400) {
        let Some(truth) = brute_force::search(&CompiledTree::build(&sources, TREE).unwrap()) else { continue };
        let proof = prove_within(&sources, &ScenarioFile::new(TREE), SMALL);
        let context = format!("seed {seed}: {:?}\n{truth:?}\n{root}", proof.findings());
        match &proof.verdict {
            Verdict::Stuck(fault) => {
                assert!(truth.locked.contains(&fault.node.unwrap()), "{context}");
                counts[0] += 1;
            }
            Verdict::Proved => {
                assert!(if truth.has_draws { truth.endless.is_empty() } else { truth.locked.is_empty() }, "{context}");
                let named = |endings: &[(FinalStatus, Option<treewright_model::Name>)]| {
                    BTreeSet::from_iter(
                        endings.iter().map(|(result, outcome)| (*result, outcome.as_ref().map(|it| it.to_string()))),
                    )
                };
                let (reached, doubtful) = (named(&proof.endings), named(&proof.doubtful_endings));
                assert!(truth.has_draws || reached.is_subset(&truth.endings), "{context}");
                assert!(truth.endings.is_subset(&(&reached | &doubtful)), "{context}");
                let outline = &proof.compiled.outline;
                let is_ruled_out = |node| proof.unreachable.iter().any(|top| outline.contains(*top, node));
                assert!(!truth.started.iter().copied().any(is_ruled_out), "{context}");
                if proof.caveat.is_none() && !truth.has_draws {
                    assert!(
                        outline.nodes().all(|node| truth.started.contains(&node) || is_ruled_out(node)),
                        "{context}"
                    );
                }
                counts[1] += 1;
            }
            Verdict::Undecided(_) => {
                eprintln!("{context}");
                counts[2] += 1;
            }
        }
    }
    eprintln!("stuck, proved and undecided: {counts:?}");
    let [stuck, proved, undecided] = counts;
    assert!(stuck > 50 && proved > 150 && undecided * 100 <= stuck + proved, "{counts:?}");
}

#[test]
fn whatever_exploring_finds_proving_finds_too() {
    let mut found = 0;
    for (seed, root, sources) in projects(150) {
        let (base, settings) = (ScenarioFile::new(TREE), ExploreSettings { runs: 6, seed, seconds: 4.0 });
        let explorer = Explorer::new(
            CompiledTree::build(&sources, TREE).unwrap(),
            &EmbeddedTrees::of(&sources),
            "",
            &base,
            settings,
        );
        if let Some(lock) = explorer.unwrap().run(&Progress::default()).unwrap().soft_locks.first() {
            let proof = prove_within(&sources, &base, SMALL);
            assert_eq!(proof.verdict.word(), "stuck", "seed {seed}: {}\n{:?}\n{root}", lock.message, proof.findings());
            assert!(!passes(&sources, &lock.finding.scenario), "seed {seed}: {root}");
            found += 1;
        }
    }
    assert!(found > 20, "{found}");
}
