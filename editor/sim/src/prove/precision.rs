//! How closely a search follows timers and counts.

use std::collections::BTreeSet;

use super::counters::Counter;
use super::model::{Counting, EventModel, Model, TimerId};

/// How much further than they must counts are followed, one refinement after another.
const SLACKS: [u32; 2] = [32, 1024];

/// A timer that is not counted may run out on any tick, and does so in the end. That allows more runs than there are.
#[derive(Clone, PartialEq)]
pub struct Precision {
    /// By timer.
    counted: Vec<bool>,
    slack: u32,
}

impl Precision {
    pub fn coarse(model: &Model) -> Self {
        Self { counted: model.counting.iter().map(|it| *it == Counting::Always).collect(), slack: 0 }
    }

    /// Also counts these timers, where they can be.
    pub fn counting(&self, model: &Model, timers: impl IntoIterator<Item = TimerId>) -> Self {
        let mut refined: Self = self.clone();
        for timer in timers.into_iter().filter(|timer| model.counting[*timer as usize] != Counting::Never) {
            refined.counted[timer as usize] = true;
        }
        refined
    }

    /// The cheapest closer look that may settle a doubt. `None` if there is no closer one.
    pub fn refined(&self, model: &Model, doubt: &Doubt) -> Option<Self> {
        let timers = || doubt.timers.iter().copied();
        let slack: Option<u32> = SLACKS.into_iter().find(|slack| *slack > self.slack && doubt.has_counts);
        let steps: [Self; 3] = [
            self.counting(model, timers().filter(|timer| !model.is_ambient(*timer))),
            Self { slack: slack.unwrap_or(self.slack), ..self.clone() },
            self.counting(model, timers()),
        ];
        steps.into_iter().find(|step| step != self)
    }

    pub fn counts(&self, timer: TimerId) -> bool {
        self.counted[timer as usize]
    }

    pub fn limit(&self, counter: &Counter) -> f64 {
        if counter.max_return > 0 { counter.limit + f64::from(self.slack) } else { counter.limit }
    }

    /// All longer backlogs are one state.
    pub fn max_backlog(&self, event: &EventModel) -> usize {
        if event.has_steering_payload { usize::MAX } else { event.max_taken + 1 + self.slack as usize }
    }
}

/// What a search left open, in the part of its graph that an answer depends on.
#[derive(Default)]
pub struct Doubt {
    pub timers: BTreeSet<TimerId>,
    /// Some counter or backlog was past its limit.
    pub has_counts: bool,
}
