//! Times whole proofs, from the compiled tree to the answer, on all cores.

use std::time::{Duration, Instant};

use serde_json::json;
use treewright_model::{Json, Sources};
use treewright_project::scenario::ScenarioFile;
use treewright_sim::fixtures::{TREE, branch, leaf, node, project, samples, set, test, tree};
use treewright_sim::{CompiledTree, EmbeddedTrees, Progress, Proof, ProofLimits, Prover};

const ROUNDS: usize = 5;

/// `count` phases, each with `objectives` in any order and then a wait for them all. `goal` is what the player does.
fn phases(count: usize, objectives: usize, goal: fn(&str) -> Json) -> Sources {
    let phase = |phase: usize| {
        let id = |part: &str| format!("{part}-{phase}");
        let objective = |number: usize| {
            let id = |part: &str| format!("{part}-{phase}-{number}");
            branch(
                &id("objective"),
                "Sequence",
                &[leaf(&id("brief"), "Say"), goal(&id("goal")), set(&id("count"), "ammo", "ammo + 1")],
            )
        };
        let all: Json = branch(&id("all"), "Parallel", &Vec::from_iter((0..objectives).map(objective)));
        let done: Json = test(&id("done"), "WaitUntil", &format!("ammo == {objectives}"));
        branch(&id("phase"), "Sequence", &[set(&id("reset"), "ammo", "0"), all, done])
    };
    let root: Json = branch("mission", "Sequence", &Vec::from_iter((0..count).map(phase)));
    let events =
        (0..count).flat_map(|phase| (0..objectives).map(move |number| (format!("goal-{phase}-{number}"), json!({}))));
    let catalog: Json = json!({ "format": 1, "events": events.collect::<Json>() });
    project(&[(TREE, tree(root)), ("goals.nodes.json", catalog.to_string())])
}

fn measure(name: &str, sources: &Sources, path: &str) {
    let (compiled, embedded) =
        (CompiledTree::build(sources, path).expect("it has no errors"), EmbeddedTrees::of(sources));
    let round = |_| {
        let (began, base) = (Instant::now(), ScenarioFile::new(path));
        let prover = Prover::new(compiled.clone(), &embedded, "", &base).expect("it has no errors");
        let proof: Proof = prover.run(ProofLimits::default(), &Progress::default()).expect("nothing cancels it");
        (began.elapsed(), proof)
    };
    let (time, proof): (Duration, Proof) =
        (0..ROUNDS).map(round).min_by_key(|(time, _)| *time).expect("there are rounds");
    assert_eq!(proof.verdict.word(), "proved", "{name}: {:?}", proof.findings());
    let (nodes, states, seconds) = (compiled.outline.nodes().len(), proof.states, time.as_secs_f64());
    println!(
        "| {name} | {nodes} | {states} | {seconds:.2} | {:.0} | {} |",
        states as f64 / seconds,
        proof.bytes / states
    );
}

fn main() {
    let action = |id: &str| leaf(id, "Walk");
    let event = |id: &str| node(id, "WaitForEvent", json!({ "event": id }), &[]);
    println!(
        "| Tree | Nodes | States | Seconds | States a second | Bytes a state |\n| --- | --- | --- | --- | --- | --- |"
    );
    measure("The sample mission", &samples().0, "convoy-escort.tree.json");
    measure("100 phases of 4 actions", &phases(100, 4, action), TREE);
    measure("100 phases of 4 events", &phases(100, 4, event), TREE);
    measure("16 events in any order", &phases(1, 16, event), TREE);
}
