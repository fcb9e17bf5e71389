//! Times a contender, and counts what it allocates.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::hint::black_box;
use std::time::Instant;

pub const AGENTS: usize = 10_000;
pub const FRAMES: usize = 600;
/// A frame is timed in parts of this many agents, so that other programs seldom break into a measurement.
const PART: usize = 2_500;
/// Each part counts with the best of this many runs, which is the one that was disturbed least.
pub const RUNS: usize = 5;
pub const DT: f64 = 1.0 / 60.0;

thread_local! {
    static LIVE_BYTES: Cell<usize> = const { Cell::new(0) };
    static ALLOCATIONS: Cell<usize> = const { Cell::new(0) };
}

struct Measuring;

#[allow(unsafe_code)]
// SAFETY: every call is passed on unchanged to the system allocator.
unsafe impl GlobalAlloc for Measuring {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        LIVE_BYTES.set(LIVE_BYTES.get().wrapping_add(layout.size()));
        ALLOCATIONS.set(ALLOCATIONS.get() + 1);
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        LIVE_BYTES.set(LIVE_BYTES.get().wrapping_sub(layout.size()));
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Measuring = Measuring;

/// One agent's part of the world. Contenders that did the same leaf work leave equal ones.
pub trait Body: Clone + Default + PartialEq {
    fn perceive(&mut self, frame: usize, agent: usize);
}

/// A way to run a workload.
pub trait Contender {
    type Agent;
    type Body: Body;

    fn spawn(&self) -> Self::Agent;
    fn tick(&self, agent: &mut Self::Agent, body: &mut Self::Body);
}

/// Times are nanoseconds for one agent.
pub struct Figures<C: Contender> {
    pub tick: f64,
    pub spawn: f64,
    pub bytes: usize,
    /// In all the frames, by all the agents.
    pub allocations: usize,
    pub agents: Vec<C::Agent>,
    pub bodies: Vec<C::Body>,
}

pub fn nanoseconds(work: impl FnOnce()) -> f64 {
    let start = Instant::now();
    work();
    start.elapsed().as_secs_f64() * 1e9
}

pub fn best_of(runs: usize, mut work: impl FnMut()) -> f64 {
    (0..runs).map(|_| nanoseconds(&mut work)).fold(f64::INFINITY, f64::min)
}

pub fn allocations(work: impl FnOnce()) -> usize {
    let before: usize = ALLOCATIONS.get();
    work();
    ALLOCATIONS.get() - before
}

#[inline(never)]
fn frame<C: Contender>(contender: &C, agents: &mut [C::Agent], bodies: &mut [C::Body], frame: usize, first: usize) {
    for (number, (agent, body)) in agents.iter_mut().zip(bodies).enumerate() {
        body.perceive(frame, first + number);
        contender.tick(agent, body);
    }
}

pub fn measure<C: Contender>(contender: &C, frames: usize) -> Figures<C> {
    let contender: &C = black_box(contender);
    let (mut times, mut best_spawn) = (vec![f64::INFINITY; frames * AGENTS / PART], f64::INFINITY);
    let mut run = || {
        let mut bodies = vec![C::Body::default(); AGENTS];
        let before: usize = LIVE_BYTES.get();
        let mut agents: Vec<C::Agent> = Vec::with_capacity(AGENTS);
        best_spawn = best_spawn.min(nanoseconds(|| agents.extend((0..AGENTS).map(|_| contender.spawn()))));
        let allocations: usize = allocations(|| {
            for (part, best) in times.iter_mut().enumerate() {
                let (number, first) = (part * PART / AGENTS, part * PART % AGENTS);
                let (agents, bodies) = (&mut agents[first..first + PART], &mut bodies[first..first + PART]);
                *best = best.min(nanoseconds(|| frame(contender, agents, bodies, number, first)));
            }
        });
        let (tick, spawn) = (times.iter().sum::<f64>() / (AGENTS * frames) as f64, best_spawn / AGENTS as f64);
        Figures { tick, spawn, bytes: LIVE_BYTES.get().wrapping_sub(before) / AGENTS, allocations, agents, bodies }
    };
    (1..RUNS).for_each(|_| drop(run()));
    run()
}

/// Prints a row of the table of ticks.
pub fn compare<C: Contender>(name: &str, ours: &C, by_hand: &impl Contender<Body = C::Body>) -> Figures<C> {
    let (ours, by_hand) = (measure(ours, FRAMES), measure(by_hand, FRAMES));
    assert!(ours.bodies == by_hand.bodies, "{name}: the leaves did different work");
    let Figures { tick, spawn, bytes, allocations, .. } = ours;
    println!(
        "| {name} | {tick:.1} | {:.1} | {:.1} | {bytes} | {allocations} | {spawn:.0} |",
        by_hand.tick,
        tick / by_hand.tick
    );
    ours
}
