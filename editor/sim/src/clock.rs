//! Converts between a rehearsal's ticks and seconds, exactly as the runtime's timers do.

use treewright_model::clock::{clock_seconds, clock_units};
use treewright_project::scenario::ScenarioFile;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Clock {
    /// The length of a tick in the runtime's units; never 0.
    step: u64,
}

impl Default for Clock {
    fn default() -> Self {
        Self { step: clock_units(ScenarioFile::DEFAULT_DT) }
    }
}

impl Clock {
    pub const MIN_DT: f64 = 0.000_001;
    pub const MAX_DT: f64 = 86_400.0;

    /// `None` if `dt` is out of range.
    pub fn new(dt: f64) -> Option<Self> {
        (Self::MIN_DT..=Self::MAX_DT).contains(&dt).then(|| Self { step: clock_units(dt) })
    }

    pub fn dt(self) -> f64 {
        clock_seconds(self.step)
    }

    /// When `tick` happens. The first is at 0 s.
    pub fn seconds(self, tick: u32) -> f64 {
        clock_seconds(self.step.saturating_mul(tick.saturating_sub(1).into()))
    }

    /// How many ticks it takes for at least `seconds` to pass.
    pub fn ticks_for(self, seconds: f64) -> u32 {
        u32::try_from(clock_units(seconds).div_ceil(self.step)).unwrap_or(u32::MAX)
    }

    /// The last tick at or before `seconds`.
    pub fn last_tick_by(self, seconds: f64) -> u32 {
        u32::try_from(clock_units(seconds) / self.step + 1).unwrap_or(u32::MAX)
    }
}
