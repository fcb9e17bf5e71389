//! Points in a run.

/// A point in a run: in tick `tick`, after `step` of its events. Tick 0 is before the run.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Position {
    pub tick: u32,
    pub step: u32,
}

impl Position {
    pub fn end_of(tick: u32) -> Self {
        Self { tick, step: u32::MAX }
    }

    /// Just after the event at `index` in `tick`.
    pub fn after(tick: u32, index: usize) -> Self {
        Self { tick, step: index as u32 + 1 }
    }

    pub fn is_inside_tick(self) -> bool {
        self.step != u32::MAX
    }
}
