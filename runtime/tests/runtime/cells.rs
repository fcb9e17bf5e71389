//! Nodes with one type of state share room for it, but never while both are running.

use serde_json::{Value as Json, json};
use treewright_runtime::{Action, Context, Entity, Game, Instance, Registry, Status, TraceEvent};

use crate::generate::Rng;
use crate::harness::{branch, library, tree};
use crate::properties::seeds;

struct Owners;

impl Game for Owners {
    /// For each hook, its node and the node whose state it was given.
    type World<'w> = Vec<(u32, u32)>;
}

type Turn = fn(&mut Context<'_, '_, Owners>) -> Status;

fn note(cx: &mut Context<'_, '_, Owners>, owner: &mut u32) {
    cx.world.push((cx.node().0, *owner));
}

fn owned(turn: Turn) -> Action<Owners, u32> {
    let action = Action::with_state(move |cx, owner| {
        note(cx, owner);
        Ok(turn(cx))
    });
    let claimed = action.prepare(|cx, owner| {
        *owner = cx.node().0;
        Ok(if cx.random() < 0.8 { Status::Running } else { Status::Failure })
    });
    claimed.halt(note).end(note)
}

fn registry() -> Registry<Owners> {
    let work: Turn = |cx| if cx.random() < 0.8 { Status::Running } else { (cx.random() < 0.5).into() };
    let mut registry = Registry::<Owners>::new();
    registry.node("Coin").condition(|cx| Ok(cx.random() < 0.3));
    registry.node("Work").action(owned(work));
    registry.node("Begun").action(owned(work).begin(|_, _| Ok(())));
    registry.node("Twice").decorator(owned(|cx| [0, 0].map(|child| cx.tick_child(child))[1]));
    registry.node("Either").composite(owned(|cx| {
        let child = usize::from(cx.random() < 0.5);
        cx.tick_child(child)
    }));
    registry
}

fn random_branch(rng: &mut Rng, id: &str, depth: u32) -> Json {
    const LEAVES: [&str; 4] = ["Coin", "Work", "Work", "Begun"];
    const PARENTS: [&str; 7] = ["Priority", "Priority", "ReactiveSequence", "Sequence", "Parallel", "Either", "Twice"];
    let (name, children): (&str, usize) = match PARENTS[rng.below(PARENTS.len())] {
        _ if depth == 0 || rng.below(5) == 0 => (LEAVES[rng.below(LEAVES.len())], 0),
        "Twice" => ("Twice", 1),
        parent => (parent, 2 + rng.below(2)),
    };
    branch(&format!("{id}:{name}"), (0..children).map(|child| random_branch(rng, &format!("{id}{child}"), depth - 1)))
}

#[test]
fn every_hook_gets_the_state_of_its_own_node() {
    let (registry, mut calls) = (registry(), 0);
    for seed in seeds(150) {
        let root = branch("r:Repeat", [branch("s:AlwaysSucceed", [random_branch(&mut Rng(seed), "n", 4)])]);
        let program = library(&[tree(json!({}), root)]).compile(&registry, "main.tree.json").unwrap();
        let [observed, unobserved] = [true, false].map(|is_observed| {
            let (mut agent, mut world) = (Instance::new(&program, seed), Vec::new());
            for _ in 0..40 {
                match is_observed {
                    true => agent.tick_observed(&mut world, Entity(0), 0.1, &mut Vec::<TraceEvent>::new()),
                    false => agent.tick(&mut world, Entity(0), 0.1),
                };
            }
            world
        });
        assert_eq!(observed.iter().find(|(node, owner)| node != owner), None, "seed {seed}");
        assert_eq!(observed, unobserved, "seed {seed}");
        calls += observed.len();
    }
    assert!(calls > 5000, "only {calls} hooks ran");
}
