//! A tick with no observer takes short cuts. It must call the game just as one with an observer does.

use std::panic::{AssertUnwindSafe, catch_unwind};

use serde_json::{Value as Json, json};
use treewright_runtime::{Entity, Instance, Status, TraceEvent, Value};

use crate::dice::{Calls, Dice, compile};
use crate::generate::{Rng, project};
use crate::harness::{branch, leaf, node, tree};
use crate::properties::seeds;

fn assert_alike(files: &[Json], seed: u64, ticks: i64) {
    let program = compile(files, if seed.is_multiple_of(2) { 0.02 } else { 0.0 });
    let mut agents: [(Instance<Dice>, Calls); 2] = [(); 2].map(|()| (Instance::new(&program, seed), Vec::new()));
    let mut rng = Rng(seed);
    for tick in 0..ticks {
        let input = rng.below(12) as i64;
        let [observed, unobserved] = [0, 1].map(|which| {
            let (agent, calls) = &mut agents[which];
            match input {
                0..4 => agent.set("a", input).unwrap(),
                4 => agent.post("ping", Some(Value::Int(tick % 3))).unwrap(),
                _ => {}
            }
            if agent.status() != Status::Running {
                agent.restart(calls, Entity(0));
            }
            let status = catch_unwind(AssertUnwindSafe(|| match which {
                0 => agent.tick_observed(calls, Entity(0), 0.1, &mut Vec::<TraceEvent>::new()),
                _ => agent.tick(calls, Entity(0), 0.1),
            }));
            (status.map_err(|panic| *panic.downcast::<&str>().unwrap()), std::mem::take(calls), agent.save())
        });
        assert_eq!(observed, unobserved, "seed {seed}, tick {tick}");
    }
}

#[test]
fn on_random_trees() {
    seeds(150).for_each(|seed| assert_alike(&project(seed), seed, 30));
}

#[test]
fn on_rows_of_one_type_and_long_lists_of_guards() {
    let mut count = 0;
    let mut row = |types: &str| -> Vec<Json> {
        let next = |name| {
            count += 1;
            branch(&format!("n{count}:{name}"), [])
        };
        types.split(' ').map(next).collect()
    };
    let script = branch("script:Sequence", row("Act Do Do Do Do Do Do Act Test Test Do Act Hold Do Act Act Cut Act"));
    let watched = branch("watched:ReactiveSequence", row("Test Test Do Do Act"));
    let mut branches: Vec<Json> = (0..300)
        .map(|k| {
            node(&format!("g{k}:Guard"), json!({ "condition": format!("a == {} and a < 2", 300 - k) }), row("Hold"))
        })
        .collect();
    branches.extend([leaf("never:Check", json!({ "condition": "unset > 1" })), watched, script.clone()]);
    let keys = json!({ "a": { "type": "int", "default": 0, "external": true }, "unset": { "type": "float", "external": true } });
    for seed in 0..4 {
        for root in
            [script.clone(), branch("all:Priority", branches.clone()), branch("few:Priority", branches[296..].to_vec())]
        {
            assert_alike(&[tree(keys.clone(), branch("r:Repeat", [branch("s:AlwaysSucceed", [root])]))], seed, 150);
        }
    }
}
