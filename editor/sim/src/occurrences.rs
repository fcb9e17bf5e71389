//! Counts the events that expectations ask about, each within its own window of time.
//!
//! Expectations about one event share a running total, and note it as their windows open and close. So the work is the
//! number of events plus the number of expectations, and the memory does not depend on the length of the run.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use rustc_hash::FxHashMap;
use treewright_model::Name;
use treewright_project::scenario::NodeEvent;
use treewright_runtime::{NodeIndex, TraceEvent, Value};

use super::clock::Clock;
use super::inputs::GivenInputs;
use super::recording::lifecycle;
use super::resolved::ResolvedAssertion;

/// When the event of one expectation happened, relative to its window.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Tally {
    pub inside: u32,
    /// The tick of the first occurrence in the window that was one too many.
    pub excess: Option<u32>,
    pub last_before: Option<u32>,
    pub first_after: Option<u32>,
    /// The first time that it happened with other inputs: the tick, and those in words.
    pub other_inputs: Option<(u32, String)>,
}

#[derive(Clone, Default)]
struct Window {
    exact_count: Option<u32>,
    /// The event's total when the window opened.
    total_before: u64,
    is_closed: bool,
    tally: Tally,
}

/// Indexes of windows, by the tick or the total at which each is due.
#[derive(Default)]
struct Schedule(BinaryHeap<Reverse<(u64, usize)>>);

impl Schedule {
    fn push(&mut self, due: u64, window: usize) {
        self.0.push(Reverse((due, window)));
    }

    fn pop_due(&mut self, now: u64) -> Option<usize> {
        let Reverse((_, window)) = *self.0.peek().filter(|Reverse((due, _))| *due <= now)?;
        self.0.pop();
        Some(window)
    }
}

/// The occurrences of one event.
#[derive(Default)]
struct Series {
    total: u64,
    last_tick: Option<u32>,
    /// By the first tick inside each window, and by the first tick after it.
    opening: Schedule,
    closing: Schedule,
    /// By the total that is one more than a window allows.
    exceeding: Schedule,
}

impl Series {
    /// Opens and closes the windows that are due before an occurrence in `tick`, or with `None` at the end of the run.
    fn advance(&mut self, tick: Option<u32>, windows: &mut [Window]) {
        let now = tick.map_or(u64::MAX, u64::from);
        while let Some(index) = self.opening.pop_due(now) {
            let window = &mut windows[index];
            (window.total_before, window.tally.last_before) = (self.total, self.last_tick);
            if let Some(count) = window.exact_count {
                self.exceeding.push(self.total + u64::from(count) + 1, index);
            }
        }
        while let Some(index) = self.closing.pop_due(now) {
            let window = &mut windows[index];
            window.tally.inside = u32::try_from(self.total - window.total_before).unwrap_or(u32::MAX);
            (window.is_closed, window.tally.first_after) = (true, tick);
        }
    }

    fn record(&mut self, tick: u32, windows: &mut [Window]) {
        self.advance(Some(tick), windows);
        (self.total, self.last_tick) = (self.total + 1, Some(tick));
        while let Some(index) = self.exceeding.pop_due(self.total) {
            if !windows[index].is_closed {
                windows[index].tally.excess = Some(tick);
            }
        }
    }
}

/// The occurrences that one expectation with inputs counts.
struct SeriesWithInputs<'a> {
    window: usize,
    inputs: &'a [(Name, Option<Value>)],
    series: Series,
}

pub struct OccurrenceCounter<'a> {
    /// One for each assertion.
    windows: Vec<Window>,
    of_nodes: FxHashMap<(NodeIndex, NodeEvent), Series>,
    of_emits: FxHashMap<&'a str, Series>,
    with_inputs: FxHashMap<(NodeIndex, NodeEvent), Vec<SeriesWithInputs<'a>>>,
    given: GivenInputs,
}

impl<'a> OccurrenceCounter<'a> {
    pub fn new(assertions: &'a [ResolvedAssertion], clock: Clock) -> Self {
        let windows = vec![Window::default(); assertions.len()];
        let mut counter = Self {
            windows,
            of_nodes: FxHashMap::default(),
            of_emits: FxHashMap::default(),
            with_inputs: FxHashMap::default(),
            given: GivenInputs::default(),
        };
        for (index, assertion) in assertions.iter().enumerate() {
            let (series, when) = match assertion {
                ResolvedAssertion::Node { node: Some(node), event, inputs, when } if inputs.is_empty() => {
                    (counter.of_nodes.entry((*node, *event)).or_default(), when)
                }
                ResolvedAssertion::Node { node: Some(node), event, inputs, when } => {
                    let all = counter.with_inputs.entry((*node, *event)).or_default();
                    let position = all.len();
                    all.push(SeriesWithInputs { window: index, inputs, series: Series::default() });
                    (&mut all[position].series, when)
                }
                ResolvedAssertion::Emit { event, when } => (counter.of_emits.entry(event.as_str()).or_default(), when),
                ResolvedAssertion::Node { node: None, .. }
                | ResolvedAssertion::InOrder(_)
                | ResolvedAssertion::Result(..)
                | ResolvedAssertion::Outcome(_)
                | ResolvedAssertion::Always(_)
                | ResolvedAssertion::CanReach(_)
                | ResolvedAssertion::NoSoftLock
                | ResolvedAssertion::Check(_) => continue,
            };
            let opens = when.after.map_or(0, |after| u64::from(clock.ticks_for(after)) + 1);
            let closes = when.by.map_or(u64::MAX, |by| u64::from(clock.last_tick_by(by)) + 1);
            series.opening.push(opens, index);
            series.closing.push(closes.max(opens), index);
            counter.windows[index].exact_count = when.exact_count();
        }
        counter
    }

    pub fn record(&mut self, tick: u32, event: &TraceEvent) {
        let series = match event {
            TraceEvent::Emit { event, .. } => self.of_emits.get_mut(&**event),
            _ => lifecycle(event).and_then(|happened| self.of_nodes.get_mut(&happened)),
        };
        if let Some(series) = series {
            series.record(tick, &mut self.windows);
        }
        if !self.with_inputs.is_empty()
            && let Some((node, happened)) = self.given.record(event)
        {
            for SeriesWithInputs { window, inputs, series } in
                self.with_inputs.get_mut(&(node, happened)).into_iter().flatten()
            {
                if self.given.has(node, inputs) {
                    series.record(tick, &mut self.windows);
                } else {
                    self.windows[*window]
                        .tally
                        .other_inputs
                        .get_or_insert_with(|| (tick, self.given.in_words(node, inputs)));
                }
            }
        }
    }

    /// One tally for each assertion.
    pub fn finish(mut self) -> impl Iterator<Item = Tally> {
        let with_inputs = self.with_inputs.values_mut().flatten().map(|each| &mut each.series);
        for series in self.of_nodes.values_mut().chain(self.of_emits.values_mut()).chain(with_inputs) {
            series.advance(None, &mut self.windows);
        }
        self.windows.into_iter().map(|window| window.tally)
    }
}

#[cfg(test)]
mod tests {
    use treewright_project::scenario::Occurrences;

    use super::*;

    /// Tests every occurrence against the window.
    fn tally_of(ticks: &[u32], when: &Occurrences, clock: Clock) -> Tally {
        let mut tally = Tally::default();
        for tick in ticks.iter().copied() {
            if when.after.is_some_and(|after| tick <= clock.ticks_for(after)) {
                tally.last_before = Some(tick);
            } else if when.by.is_some_and(|by| tick > clock.last_tick_by(by)) {
                tally.first_after.get_or_insert(tick);
            } else {
                tally.inside += 1;
                if when.exact_count().is_some_and(|count| tally.inside > count) {
                    tally.excess.get_or_insert(tick);
                }
            }
        }
        tally
    }

    #[test]
    fn shared_totals_give_the_same_tallies_as_counting_for_each_window() {
        let (node, clock) = (NodeIndex(0), Clock::default());
        for seed in 0..200 {
            let mut rng = fastrand::Rng::with_seed(seed);
            let mut ticks: Vec<u32> = (0..rng.u8(..12)).map(|_| rng.u32(1..20)).collect();
            ticks.sort_unstable();
            let window = |_| Occurrences {
                after: rng.bool().then(|| f64::from(rng.u8(..45)) * 0.05),
                by: rng.bool().then(|| f64::from(rng.u8(..45)) * 0.05),
                never: rng.u8(..4) == 0,
                times: rng.bool().then(|| rng.u32(..4)),
            };
            let windows: Vec<Occurrences> = (0..20).map(window).collect();
            let assertion = |when: &Occurrences| ResolvedAssertion::Node {
                node: Some(node),
                event: NodeEvent::Start,
                inputs: Vec::new(),
                when: *when,
            };
            let assertions: Vec<ResolvedAssertion> = windows.iter().map(assertion).collect();
            let mut counter = OccurrenceCounter::new(&assertions, clock);
            for tick in &ticks {
                counter.record(*tick, &TraceEvent::Start { node });
            }
            let expected: Vec<Tally> = windows.iter().map(|when| tally_of(&ticks, when, clock)).collect();
            assert_eq!(counter.finish().collect::<Vec<Tally>>(), expected, "seed {seed}");
        }
    }
}
