//! Setting keys, saving and rolling back, on soldiers that are in the middle of their work.

use std::hint::black_box;

use serde::Serialize;
use treewright_runtime::{Instance, KeyHandle, SavedInstance, Snapshot};

use super::body::Body;
use super::game::{Field, Fighter};
use super::soldier::{self, Soldier};
use crate::measure::{AGENTS, allocations, best_of, measure, nanoseconds};

const FRAMES: usize = 300;
const RUNS: usize = 30;

/// Agents are timed this many at a time, so that other programs seldom break into a measurement.
const BATCH: usize = 250;

/// Nanoseconds and allocations for one agent, which `work` is given by its number.
fn cost(mut work: impl FnMut(usize)) -> (f64, f64) {
    let mut times = [f64::INFINITY; AGENTS / BATCH];
    for _ in 0..RUNS {
        for (batch, best) in times.iter_mut().enumerate() {
            *best = best.min(nanoseconds(|| (batch * BATCH..(batch + 1) * BATCH).for_each(&mut work)));
        }
    }
    (times.iter().sum::<f64>() / AGENTS as f64, allocations(|| (0..AGENTS).for_each(work)) as f64 / AGENTS as f64)
}

/// The same, for work on all agents at once.
fn whole_cost(mut work: impl FnMut()) -> (f64, f64) {
    (best_of(RUNS, &mut work) / AGENTS as f64, allocations(work) as f64 / AGENTS as f64)
}

fn row(name: &str, (time, allocations): (f64, f64), by_hand: Option<(f64, f64)>) {
    let by_hand: String = by_hand.map(|(time, _)| format!("{time:.1}")).unwrap_or_default();
    println!("| {name} | {time:.1} | {by_hand} | {allocations:.0} |");
}

fn to_postcard(saved: &impl Serialize) -> Vec<u8> {
    postcard::to_extend(saved, Vec::with_capacity(512)).unwrap()
}

pub fn run(fighter: &Fighter) {
    let mut agents: Vec<Instance<Field>> = measure(fighter, FRAMES).agents;
    let by_hand = measure(&soldier::ByHand, FRAMES);
    let (soldiers, mut bodies): (Vec<Soldier>, Vec<Body>) = (by_hand.agents, by_hand.bodies);
    println!("\n| for one soldier, in ns | Treewright | by hand | allocations |\n| --- | --- | --- | --- |");

    let saved: Vec<Vec<u8>> = agents.iter().map(|agent| to_postcard(&agent.save())).collect();
    let plain = cost(|at| drop(black_box(to_postcard(&(soldiers[at], bodies[at].keys())))));
    row("save with postcard", cost(|at| drop(black_box(to_postcard(&agents[at].save())))), Some(plain));
    let restore =
        |bytes: &[u8]| Instance::restore(&fighter.program, &postcard::from_bytes::<SavedInstance>(bytes).unwrap());
    row("restore from postcard", cost(|at| drop(black_box(restore(&saved[at])))), None);
    let to_json = |agent: &Instance<Field>| serde_json::to_vec(&agent.save()).unwrap();
    row("save as JSON", cost(|at| drop(black_box(to_json(&agents[at])))), None);
    let sizes = [saved.iter().map(Vec::len).sum::<usize>(), agents.iter().map(|agent| to_json(agent).len()).sum()];

    let (mut snapshot, mut copies) = (Snapshot::of(&agents), (soldiers.clone(), bodies.clone()));
    let plain = whole_cost(|| {
        black_box(&mut copies.0).copy_from_slice(&soldiers);
        black_box(&mut copies.1).copy_from_slice(&bodies);
    });
    row("retake a snapshot", whole_cost(|| snapshot.retake(&agents)), Some(plain));
    row("roll back", whole_cost(|| agents.clone_from_slice(snapshot.roll_back())), Some(plain));

    let (index, handle) = (fighter.program.key("suspicion").unwrap(), KeyHandle::new("suspicion"));
    let plain = whole_cost(|| black_box(&mut bodies).iter_mut().for_each(|body| body.suspicion = 0.5));
    row(
        "`set` by index",
        whole_cost(|| agents.iter_mut().for_each(|agent| agent.set(index, 0.5).unwrap())),
        Some(plain),
    );
    row(
        "`set` by handle",
        whole_cost(|| agents.iter_mut().for_each(|agent| agent.set(&handle, 0.5).unwrap())),
        Some(plain),
    );
    println!("\nA save takes {} bytes with postcard, and {} as JSON.", sizes[0] / AGENTS, sizes[1] / AGENTS);
}
