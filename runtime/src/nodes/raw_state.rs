//! What a prover reads and sets of an agent's state: the parts that decide what it does next, apart from where they lie.

#![allow(missing_docs, reason = "hidden from the documented API")]

use std::borrow::Cow;
use std::collections::VecDeque;

use serde::Serialize;
use treewright_model::{BuiltIn, Value};

use super::{cooldown, loops, parallel, shuffled, state_machine, timers, utility};
use crate::plan::Origin;
use crate::random::SplitMix64;
use crate::save::RunningNode;
use crate::trace::{KeyIndex, NodeIndex};
use crate::vm::steering::RawState;

/// What an agent holds of one event.
pub struct EventState<'a> {
    pub waiting: &'a VecDeque<Option<Value>>,
    /// The payload of the last one that was delivered.
    pub latest: Option<&'a Option<Value>>,
    pub is_delivered: bool,
    pub backlog: Option<&'a VecDeque<Option<Value>>>,
    pub is_latest_in_backlog: bool,
}

/// The first `count` draws from this state of the generator.
pub fn draws(state: u64, count: usize) -> impl Iterator<Item = f64> {
    let mut generator = SplitMix64(state);
    (0..count).map(move |_| generator.fraction())
}

/// A state of the generator whose next draw is `fraction`, rounded down.
pub fn state_that_draws(fraction: f64) -> u64 {
    SplitMix64::drawing(fraction).0
}

impl RawState<'_> {
    fn word(&self, node: u32, offset: u32) -> u64 {
        self.state.word(self.plan.step(node).word + offset)
    }

    fn built_in(&self, node: u32) -> Option<BuiltIn> {
        if let Origin::BuiltIn(built_in) = self.plan.step(node).origin { Some(built_in) } else { None }
    }

    /// Counts a tick, which comes `elapsed` clock units after the last.
    pub fn begin_tick(&mut self, elapsed: u64) {
        self.state.now = self.state.now.saturating_add(elapsed);
        self.state.tick += 1;
    }

    pub fn now(&self) -> u64 {
        self.state.now
    }

    pub fn generator(&mut self) -> &mut u64 {
        &mut self.state.random.0
    }

    pub fn value(&self, key: KeyIndex) -> Option<Cow<'_, Value>> {
        self.state.value(self.plan, key)
    }

    /// The value must fit the key.
    pub fn set(&mut self, key: KeyIndex, value: Option<Value>) {
        self.state.write(self.plan, key, value);
    }

    /// All that a running node keeps, but for deadlines and the items of a `ForEach`.
    pub fn progress(&self, NodeIndex(node): NodeIndex, put: &mut impl FnMut(u64)) {
        let results = || self.plan.step(node).strands().map(|word| self.state.strand(word).result());
        let mut put_results = |first: u64, second: u64| {
            [first, second]
                .into_iter()
                .chain(results().map(|it| it.map_or(0, |it| 1 + u64::from(it))))
                .for_each(&mut *put)
        };
        match self.built_in(node) {
            Some(BuiltIn::Parallel) if parallel::has_words(self.plan, node) => {
                put_results(self.word(node, parallel::SUCCESSES), self.word(node, parallel::FAILURES));
            }
            Some(BuiltIn::Parallel) => put_results(0, 0),
            Some(BuiltIn::Utility) => put_results(self.word(node, utility::CURRENT).wrapping_add(1), 0),
            Some(BuiltIn::StateMachine) => {
                put(self.word(node, state_machine::CURRENT));
                put(self.word(node, state_machine::IS_STARTING));
            }
            Some(BuiltIn::Repeat | BuiltIn::Retry | BuiltIn::ForEach)
                if !self.plan.binding(node, loops::ROUNDS).is_absent() =>
            {
                put(self.word(node, loops::ROUNDS_LEFT));
            }
            _ => {}
        }
    }

    /// The current state of a running `StateMachine`, and whether it has yet to start.
    pub fn current_state(&self, NodeIndex(node): NodeIndex) -> (NodeIndex, bool) {
        let current: u32 = self.plan.children(node)[self.word(node, state_machine::CURRENT) as usize];
        (NodeIndex(current), self.word(node, state_machine::IS_STARTING) == 1)
    }

    /// What a running node's formulas gave as it started, and the list of a `ForEach`.
    pub fn captured(&self, NodeIndex(node): NodeIndex) -> impl Iterator<Item = Option<Cow<'_, Value>>> {
        let list = (self.built_in(node) == Some(BuiltIn::ForEach)).then(|| self.plan.step(node).slot);
        self.plan.captures(node).map(|(_, slot, _)| slot).chain(list).map(|slot| self.value(slot))
    }

    /// What a `Once` or a `Limit` remembers.
    pub fn memory(&self, NodeIndex(node): NodeIndex) -> u64 {
        self.state.word(self.plan.step(node).memory)
    }

    /// In clock units, for a running timer, the `hold` of a running `Utility`, or a `Cooldown`.
    pub fn time_left(&self, NodeIndex(node): NodeIndex) -> u64 {
        let deadline: u64 = match self.built_in(node) {
            Some(BuiltIn::Cooldown) => cooldown::ends_at(self.plan, self.state, node),
            Some(BuiltIn::Utility) => self.word(node, utility::HELD_UNTIL),
            _ => self.word(node, timers::DEADLINE),
        };
        deadline.saturating_sub(self.state.now)
    }

    /// Has what [`time_left`](Self::time_left) counts run out now, or else last beyond this tick.
    pub fn set_due(&mut self, NodeIndex(node): NodeIndex, is_due: bool) {
        let (step, now) = (self.plan.step(node), self.state.now);
        let (word, value): (u32, u64) = match self.built_in(node) {
            Some(BuiltIn::Cooldown) if is_due => (cooldown::word_of(self.plan, node), 0),
            Some(BuiltIn::Cooldown) => (cooldown::word_of(self.plan, node), now + 2),
            Some(BuiltIn::Utility) => (step.word + utility::HELD_UNTIL, now + u64::from(!is_due)),
            _ => (step.word + timers::DEADLINE, now + u64::from(!is_due)),
        };
        *self.state.word_mut(word) = value;
    }

    /// The children that a running random order has yet to start, in that order, and whether each has a weight.
    pub fn upcoming(&self, NodeIndex(node): NodeIndex) -> impl Iterator<Item = (NodeIndex, bool)> {
        let words = &self.state.words[shuffled::order(self.plan.step(node))];
        let rest = &words[self.word(node, shuffled::STARTED) as usize..];
        rest.iter().map(|word| (NodeIndex(*word as u32), f32::from_bits((word >> 32) as u32).is_finite()))
    }

    /// Moves one of the [`upcoming`](Self::upcoming) children to the front.
    pub fn start_next(&mut self, NodeIndex(node): NodeIndex, child: NodeIndex) {
        let started = self.word(node, shuffled::STARTED) as usize;
        let rest = &mut self.state.words[shuffled::order(self.plan.step(node))][started..];
        rest.swap(0, rest.iter().position(|word| *word as u32 == child.0).unwrap_or(0));
    }

    /// Where the nodes under a halted `Resume` stood, with the time that each had left apart from the rest.
    pub fn bookmarks(&self) -> impl Iterator<Item = (NodeIndex, Option<u64>, impl Serialize)> {
        self.state.bookmarks().into_iter().flatten().map(|(node, saved)| {
            let RunningNode { deadline, rounds_left, list, needed, finished, upcoming, inputs, starting, .. } = saved;
            (NodeIndex(*node), *deadline, (rounds_left, list, needed, finished, upcoming, inputs, starting))
        })
    }

    /// Whether a `Resume` has been reset in this tick.
    pub fn has_reset_resume(&self) -> bool {
        self.state.cold.as_ref().is_some_and(|cold| !cold.just_reset.is_empty())
    }

    /// Each event that has been posted, by name.
    pub fn events(&self) -> impl Iterator<Item = (&str, EventState<'_>)> {
        self.state.events().into_iter().flat_map(|events| events.queues()).map(|queue| {
            let state = EventState {
                waiting: &queue.waiting,
                latest: (queue.delivered_in > 0).then_some(&queue.payload),
                is_delivered: queue.delivered_in > 0 && queue.delivered_in == self.state.tick,
                backlog: queue.backlog.as_ref(),
                is_latest_in_backlog: queue.is_latest_in_backlog,
            };
            (&*queue.name, state)
        })
    }

    /// Delivers an event that the tree listens for, as if it had been posted before this tick.
    pub fn deliver(&mut self, event: &str, payload: Option<Value>) {
        let tick: u64 = self.state.tick;
        self.state.events_mut().queue_named(self.plan, event).deliver(payload, tick);
    }

    pub fn post(&mut self, event: &str, payload: Option<Value>) {
        _ = self.state.events_mut().post(self.plan, event, None, payload);
    }

    /// Between ticks, forgets the events that are not waiting, not in a backlog and not `latched`.
    pub fn forget_events(&mut self, is_latched: impl Fn(&str) -> bool) {
        if self.state.events().is_some() {
            self.state.events_mut().retain(|queue| {
                let has_backlog: bool = queue.backlog.as_ref().is_some_and(|backlog| !backlog.is_empty());
                !queue.waiting.is_empty() || has_backlog || is_latched(&queue.name)
            });
        }
    }

    /// Roughly the bytes that a copy of the state takes.
    pub fn size(&self) -> usize {
        let values: usize = self.state.cold.as_ref().map_or(0, |cold| cold.values.len() + 32);
        size_of_val(&*self.state.words) + (values + self.state.cells.len()) * size_of::<Value>() + 256
    }

    /// Shortens the backlog of an event, or lengthens it with copies of its last.
    pub fn resize_backlog(&mut self, event: &str, length: usize) {
        if let Some(backlog) = &mut self.state.events_mut().queue_named(self.plan, event).backlog {
            backlog.resize(length, backlog.back().cloned().flatten());
        }
    }
}
