//! Treewright against bonsai-bt and a hand-written state machine, in one run.

mod contenders;
mod world;

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::hint::black_box;
use std::time::Instant;

use contenders::{Bonsai, ByHand, Treewright};
use rayon::prelude::*;
use world::{Body, Contender, Workload};

const AGENTS: usize = 10_000;
const FRAMES: usize = 200;
/// Each figure is the best of this many runs, which is the one that other programs disturbed least.
const RUNS: usize = 5;

thread_local! {
    static LIVE_BYTES: Cell<usize> = const { Cell::new(0) };
}

struct Measuring;

#[allow(unsafe_code)]
// SAFETY: every call is passed on unchanged to the system allocator.
unsafe impl GlobalAlloc for Measuring {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        LIVE_BYTES.set(LIVE_BYTES.get().wrapping_add(layout.size()));
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        LIVE_BYTES.set(LIVE_BYTES.get().wrapping_sub(layout.size()));
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Measuring = Measuring;

/// Times are nanoseconds for one agent.
struct Figures {
    tick: f64,
    /// Without the first frame.
    running_tick: f64,
    spawn: f64,
    bytes: usize,
    bodies: Vec<Body>,
}

fn nanoseconds(work: impl FnOnce()) -> f64 {
    let start = Instant::now();
    work();
    start.elapsed().as_secs_f64() * 1e9
}

#[inline(never)]
fn frame<C: Contender>(contender: &C, agents: &mut [C::Agent], bodies: &mut [Body], frame: usize, first_agent: usize) {
    for (number, (agent, body)) in agents.iter_mut().zip(bodies).enumerate() {
        body.enter_frame(frame, first_agent + number);
        contender.tick(agent, body);
    }
}

fn run<C: Contender>(workload: Workload) -> Figures {
    let contender: C = black_box(C::load(workload));
    let mut bodies: Vec<Body> = vec![Body::default(); AGENTS];
    let before: usize = LIVE_BYTES.get();
    let mut agents: Vec<C::Agent> = Vec::with_capacity(AGENTS);
    let spawn: f64 = nanoseconds(|| agents.extend((0..AGENTS).map(|_| contender.spawn())));
    let first: f64 = nanoseconds(|| frame(&contender, &mut agents, &mut bodies, 0, 0));
    let rest: f64 =
        nanoseconds(|| (1..FRAMES).for_each(|number| frame(&contender, &mut agents, &mut bodies, number, 0)));
    Figures {
        tick: (first + rest) / (AGENTS * FRAMES) as f64,
        running_tick: rest / (AGENTS * (FRAMES - 1)) as f64,
        spawn: spawn / AGENTS as f64,
        bytes: LIVE_BYTES.get().wrapping_sub(before) / AGENTS,
        bodies,
    }
}

fn best<C: Contender>(workload: Workload) -> Figures {
    (1..RUNS).map(|_| run::<C>(workload)).fold(run::<C>(workload), |best, other| Figures {
        tick: best.tick.min(other.tick),
        running_tick: best.running_tick.min(other.running_tick),
        spawn: best.spawn.min(other.spawn),
        ..best
    })
}

fn compare() {
    println!("{AGENTS} agents, {FRAMES} frames, one thread, best of {RUNS}. Nanoseconds per agent.\n");
    println!(
        "| workload | Treewright | once running | bonsai-bt | by hand | bonsai-bt / Treewright | Treewright / by hand |"
    );
    println!("| --- | --- | --- | --- | --- | --- | --- |");
    let row = |name: &str, ours: f64, running: &str, bonsai: f64, by_hand: Option<f64>| {
        let show = |figure: Option<f64>| figure.map(|figure| format!("{figure:.1}")).unwrap_or_default();
        let (gain, overhead): (f64, String) = (bonsai / ours, show(by_hand.map(|by_hand| ours / by_hand)));
        println!("| {name} | {ours:.1} | {running} | {bonsai:.1} | {} | {gain:.1} | {overhead} |", show(by_hand));
    };
    let workloads = [
        ("deep-1", Workload::Deep(1)),
        ("deep-32", Workload::Deep(32)),
        ("guard", Workload::Guard),
        ("script", Workload::Script),
    ];
    for (name, workload) in workloads {
        let (ours, bonsai, by_hand) =
            (best::<Treewright>(workload), best::<Bonsai>(workload), best::<ByHand>(workload));
        assert!(ours.bodies == bonsai.bodies && ours.bodies == by_hand.bodies, "{name}: the leaves did different work");
        row(name, ours.tick, &format!("{:.1}", ours.running_tick), bonsai.tick, Some(by_hand.tick));
        if workload == Workload::Script {
            row("script: spawn", ours.spawn, "", bonsai.spawn, None);
            row("script: bytes", ours.bytes as f64, "", bonsai.bytes as f64, None);
        }
    }
}

fn crowd() {
    const CROWD: usize = 1_000_000;
    const CHUNK: usize = 10_000;
    println!("\n{CROWD} agents, best of 10 runs of 4 frames. Milliseconds per frame.\n");
    println!("| workload | one thread | rayon, {} threads | gain |", rayon::current_num_threads());
    println!("| --- | --- | --- | --- |");
    for (name, workload) in [("guard", Workload::Guard), ("script", Workload::Script)] {
        let contender = Treewright::load(workload);
        let mut agents: Vec<_> = (0..CROWD).map(|_| contender.spawn()).collect();
        let mut bodies: Vec<Body> = vec![Body::default(); CROWD];
        // A script takes four ticks a step, so frames are timed in fours.
        let mut best_milliseconds = |tick_all: &dyn Fn(&mut [_], &mut [Body], usize)| {
            let four = |round: usize| {
                nanoseconds(|| (0..4).for_each(|each| tick_all(&mut agents, &mut bodies, round * 4 + each)))
            };
            (0..10).map(four).fold(f64::INFINITY, f64::min) / 4e6
        };
        let alone: f64 = best_milliseconds(&|agents, bodies, number| frame(&contender, agents, bodies, number, 0));
        let together: f64 = best_milliseconds(&|agents, bodies, number| {
            let chunks = agents.par_chunks_mut(CHUNK).zip(bodies.par_chunks_mut(CHUNK)).enumerate();
            chunks.for_each(|(chunk, (agents, bodies))| frame(&contender, agents, bodies, number, chunk * CHUNK));
        });
        println!("| {name} | {alone:.1} | {together:.1} | {:.2} |", alone / together);
    }
}

fn main() {
    compare();
    crowd();
}
