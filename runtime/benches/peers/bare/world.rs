//! The workloads, and the leaf bodies that every contender calls.

use crate::measure;

#[derive(Clone, Copy, PartialEq)]
pub enum Workload {
    /// `Sequence[Now, X, Now]` nested this many times around `Forever`.
    Deep(usize),
    /// For ever: 20 times `Sequence[Now, Now, Now, Work]`.
    Script,
    /// `Priority[4 x ReactiveSequence[Mode(k), Forever], Forever]`.
    Guard,
}

pub const SCRIPT_STEPS: usize = 20;
pub const GUARDED_MODES: u32 = 4;

/// One agent's part of the world.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Body {
    counter: u32,
    /// The modes that were asked about, summed, so that the conditions' work is compared too.
    asked: u32,
    mode: u32,
}

impl measure::Body for Body {
    fn perceive(&mut self, frame: usize, agent: usize) {
        self.mode = (((frame + agent) / 64 + agent) % 8) as u32;
    }
}

impl Body {
    /// The body of `Now` and of `Forever`.
    #[inline(never)]
    pub fn count(&mut self) {
        self.counter += 1;
    }

    #[inline(never)]
    pub fn work(&mut self) -> bool {
        self.counter += 1;
        self.counter.is_multiple_of(8)
    }

    #[inline(never)]
    pub fn is_in_mode(&mut self, mode: u32) -> bool {
        self.asked += mode + 1;
        self.mode == mode
    }
}
