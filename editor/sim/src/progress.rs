//! How far background work has come, and whether it should stop.

use std::sync::atomic::{AtomicBool, AtomicU32, AtomicU64, Ordering};

/// Ticks are counted in batches, so that threads rarely touch the counter.
const TICK_BATCH: u32 = 256;

#[derive(Debug, Default)]
pub struct Progress {
    /// Scenarios or runs that have finished.
    done: AtomicU32,
    ticks: AtomicU64,
    states: AtomicU64,
    cancelled: AtomicBool,
}

impl Progress {
    pub fn advance(&self) {
        self.done.fetch_add(1, Ordering::Relaxed);
    }

    pub fn done(&self) -> u32 {
        self.done.load(Ordering::Relaxed)
    }

    /// Notes that a run has played its tick number `tick`.
    pub fn count_tick(&self, tick: u32) {
        if tick.is_multiple_of(TICK_BATCH) {
            self.ticks.fetch_add(TICK_BATCH.into(), Ordering::Relaxed);
        }
    }

    /// Roughly how many ticks all runs have played. It shows that one long run is getting on.
    pub fn ticks(&self) -> u64 {
        self.ticks.load(Ordering::Relaxed)
    }

    pub fn count_states(&self, count: u64) {
        self.states.fetch_add(count, Ordering::Relaxed);
    }

    /// How many states all searches have found.
    pub fn states(&self) -> u64 {
        self.states.load(Ordering::Relaxed)
    }

    pub fn cancel(&self) {
        self.cancelled.store(true, Ordering::Relaxed);
    }

    pub fn is_cancelled(&self) -> bool {
        self.cancelled.load(Ordering::Relaxed)
    }
}
