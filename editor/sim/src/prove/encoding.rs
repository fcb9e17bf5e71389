//! The canonical form of a state: bytes that are equal only if the tree can go on in the same ways from both.
//!
//! It holds only what something still to run can read. Deadlines are time left, and the generator and caches are not in it.

use std::ops::Range;

use serde::Serialize;
use treewright_model::BuiltIn;
use treewright_runtime::steering::RawState;
use treewright_runtime::{NodeIndex, Value};

use super::counters::Counter;
use super::dataflow::{Relevance, Variable};
use super::model::{Counting, KeyModel, Model, TimerId};
use super::precision::Precision;
use super::waits::path_up;

/// How far one of the scenario's timelines has come.
#[derive(Clone, Copy)]
pub struct Cursor {
    /// The position of its next entry.
    pub next: usize,
    /// The ticks since what it counts from, once that has happened.
    pub ticks: Option<u32>,
}

/// A place inside a tick. The rest of the tick depends on nothing but this and the state.
pub struct Within<'a> {
    /// The node that asks, and whether it has just started, so that its words are not set.
    pub place: Option<(NodeIndex, bool)>,
    /// The question, and what the engine keeps on its stack.
    pub context: &'a [u64],
    /// The game's keys and events that are settled for this tick.
    pub settled: &'a [Variable],
}

/// A state, with what the engine does not hold of it.
#[derive(Clone, Copy)]
pub struct View<'a, 's> {
    pub state: &'a RawState<'s>,
    /// Sorted.
    pub running: &'a [NodeIndex],
    pub cursors: &'a [Cursor],
    pub within: Option<&'a Within<'a>>,
}

/// The nodes that are running or may still start, as ranges of indexes.
pub struct Future(Vec<Range<u32>>);

impl Future {
    /// `at` is the node that is having its turn.
    pub fn of(model: &Model, running: &[NodeIndex], at: Option<NodeIndex>) -> Self {
        let mut ranges: Vec<Range<u32>> = Vec::with_capacity(running.len() * 2);
        let mut covered: u32 = 0;
        let is_aside: bool = at.is_some_and(|at| model.node(at).is_in_clean_up);
        for (position, node) in running.iter().enumerate() {
            if node.0 < covered {
                continue;
            }
            let (built_in, end) = (model.node(*node).built_in, model.node(*node).end);
            let child: Option<&NodeIndex> = running.get(position + 1).filter(|next| next.0 < end);
            match child.filter(|_| !Model::goes_back(built_in)) {
                // The children of a `Parallel` all start in its first tick, and never again.
                Some(_) if built_in == Some(BuiltIn::Parallel) && !is_aside => {
                    let branch = at.and_then(|at| path_up(&model.outline, at).find(|(above, _)| above == node));
                    ranges.extend([node.0..node.0 + 1, branch.map_or(end, |(_, branch)| model.node(branch).end)..end]);
                }
                Some(child) => ranges.extend([node.0..node.0 + 1, model.node(*child).end..end]),
                None => {
                    ranges.push(node.0..end);
                    covered = end;
                }
            }
        }
        ranges.retain(|range| !range.is_empty());
        Self(ranges)
    }

    /// `nodes` is sorted.
    pub fn holds_any(&self, nodes: &[u32]) -> bool {
        self.0.iter().any(|range| match nodes {
            [only] => range.contains(only),
            _ => nodes.get(nodes.partition_point(|node| *node < range.start)).is_some_and(|node| *node < range.end),
        })
    }
}

pub struct Encoder<'a> {
    model: &'a Model,
    precision: &'a Precision,
    pub bytes: Vec<u8>,
    /// The fewest ticks that a counted timer has left.
    pub soonest: Option<u64>,
}

impl<'a> Encoder<'a> {
    pub fn new(model: &'a Model, precision: &'a Precision) -> Self {
        Self { model, precision, bytes: Vec::with_capacity(64), soonest: None }
    }

    pub fn number(&mut self, mut number: u64) {
        while number >= 0x80 {
            self.bytes.push(number as u8 | 0x80);
            number >>= 7;
        }
        self.bytes.push(number as u8);
    }

    pub fn data(&mut self, data: &impl Serialize) {
        self.bytes = postcard::to_extend(data, std::mem::take(&mut self.bytes)).expect("a vector has room");
    }

    /// A tree that is running.
    pub fn state(&mut self, view: View<'_, '_>) {
        let at: Option<NodeIndex> = view.within.and_then(|within| Some(within.place?.0));
        let future = Future::of(self.model, view.running, at);
        self.number(view.within.is_some().into());
        let floor: u32 = view.within.map_or(0, |within| self.position(view, within));
        self.nodes(view);
        // A choice of the game's counts only if something may still read it in this tick.
        let is_settled = |variable: Variable, readers: &[u32]| {
            let is_ahead = |reader: &u32| {
                *reader >= floor
                    || self.model.nodes[*reader as usize].is_in_clean_up
                    || at.is_some_and(|at| self.model.outline.contains(NodeIndex(*reader), at))
            };
            view.within.is_some_and(|within| within.settled.contains(&variable)) && readers.iter().any(is_ahead)
        };
        let is_live = |key: &&KeyModel| match &key.readers {
            None => !key.is_games || view.within.is_some_and(|it| it.settled.contains(&(key.key.0 as usize))),
            Some(readers) => {
                (!key.is_games || is_settled(key.key.0 as usize, readers))
                    && future.holds_any(readers)
                    && key.owner.is_none_or(|owner| view.running.binary_search(&owner).is_ok())
            }
        };
        let model: &Model = self.model;
        let keys: Vec<&KeyModel> = model.keys.iter().filter(is_live).collect();
        let settled = view.within.map_or(&[][..], |within| within.settled).iter().copied();
        let is_heard = |it: &Variable| {
            model
                .event(*it)
                .is_some_and(|event| future.holds_any(&event.listeners) && is_settled(*it, &event.listeners))
        };
        let mut heard: Vec<Variable> = settled.filter(is_heard).collect();
        heard.sort_unstable();
        heard.dedup();
        for key in keys {
            self.key(view.state, key);
        }
        self.number(0);
        self.events(view, &future, &heard);
        self.memories(view, &future);
    }

    /// Returns the first node that can still have a turn in this tick, but for ancestors and clean-ups.
    fn position(&mut self, view: View<'_, '_>, within: &Within<'_>) -> u32 {
        self.data(&(within.place, within.context));
        let Some((node, _)) = within.place else { return 0 };
        self.number(view.state.has_reset_resume().into());
        if self.model.node(node).is_in_clean_up {
            return 0;
        }
        let ancestors = self.model.outline.ancestry(node);
        ancestors
            .filter(|above| Model::goes_back_within_tick(self.model.node(*above).built_in))
            .last()
            .unwrap_or(node)
            .0
    }

    fn nodes(&mut self, view: View<'_, '_>) {
        for node in view.running {
            self.number(u64::from(node.0) + 1);
            let model = self.model.node(*node);
            if model.built_in.is_none() || view.within.is_some_and(|it| it.place == Some((*node, true))) {
                continue;
            }
            view.state.progress(*node, &mut |word| self.number(word));
            if model.keeps_captures {
                view.state.captured(*node).for_each(|value| self.data(&value));
            }
            match (model.built_in, model.timer) {
                (Some(BuiltIn::RandomSelector | BuiltIn::RandomSequence), _) => {
                    let mut upcoming: Vec<(NodeIndex, bool)> = view.state.upcoming(*node).collect();
                    upcoming.sort_unstable();
                    self.data(&upcoming);
                }
                (Some(BuiltIn::Cooldown), _) | (_, None) => {}
                (Some(BuiltIn::Utility), Some(timer)) => self.period(timer, view.state.time_left(*node)),
                (_, Some(timer)) if self.precision.counts(timer) => self.period(timer, view.state.time_left(*node)),
                _ => {}
            }
        }
        self.number(0);
    }

    /// The ticks that are left, or only whether any are.
    fn period(&mut self, timer: TimerId, left: u64) {
        let ticks: u64 = left.div_ceil(self.model.step);
        if !self.precision.counts(timer) {
            return self.number(ticks.min(1));
        }
        let counts_down: bool = self.model.counting[timer as usize] == Counting::Always;
        if ticks > 0 {
            let ticks: u64 = if counts_down { 1 } else { ticks };
            self.soonest = Some(self.soonest.map_or(ticks, |soonest| soonest.min(ticks)));
        }
        self.number(if counts_down { left } else { ticks });
    }

    fn key(&mut self, state: &RawState<'_>, key: &KeyModel) {
        let value = state.value(key.key);
        let (value, initial): (Option<&Value>, Option<&Value>) =
            (value.as_deref(), self.model.outline.key(key.key).initial.as_ref());
        if !key.is_games
            && (value == initial || (key.relevance == Relevance::Presence && value.is_some() == initial.is_some()))
        {
            return;
        }
        self.number(u64::from(key.key.0) + 1);
        let is_past = |number: f64, counter: &Counter| counter.sign * number >= self.precision.limit(counter);
        match value.and_then(Value::as_number).and_then(|number| key.counters.iter().find(|it| is_past(number, it))) {
            Some(counter) => self.number(2 + u64::from(counter.sign > 0.0)),
            None => self.payload(key.relevance, value),
        }
    }

    fn payload(&mut self, relevance: Relevance, value: Option<&Value>) {
        match relevance {
            Relevance::None => {}
            Relevance::Presence => self.number(value.is_some().into()),
            Relevance::Value => self.data(&value),
        }
    }

    /// `heard` are the game's events that are settled for this tick, and that something may still ask about.
    fn events(&mut self, view: View<'_, '_>, future: &Future, heard: &[Variable]) {
        let model: &Model = self.model;
        self.data(&heard);
        let mut events: Vec<_> =
            view.state.events().filter_map(|(name, state)| Some((model.flow.event(name)?, state))).collect();
        events.sort_unstable_by_key(|(variable, _)| *variable);
        for (variable, state) in events {
            let Some(event) = model.event(variable).filter(|event| future.holds_any(&event.listeners)) else {
                continue;
            };
            let is_dropped: bool =
                view.within.is_none_or(|it| it.settled.contains(&variable) && !heard.contains(&variable));
            let is_delivered: bool = state.is_delivered && !is_dropped;
            let latest = state.latest.filter(|_| is_delivered || future.holds_any(&event.latches));
            let backlog: usize = state.backlog.map_or(0, |backlog| backlog.len());
            if latest.is_none() && backlog == 0 && state.waiting.is_empty() {
                continue;
            }
            // Inside a tick, what is over the limit has been settled, and can be taken.
            let more: usize = if view.within.is_some_and(|it| it.place.is_some()) { event.max_taken + 1 } else { 0 };
            let backlog: usize = backlog.min(self.precision.max_backlog(event).saturating_add(more));
            let flags = [is_delivered, latest.is_some(), backlog > 0 && state.is_latest_in_backlog];
            self.number(variable as u64 + 1);
            self.data(&(flags, backlog, state.waiting.len()));
            for payload in
                latest.into_iter().chain(state.backlog.into_iter().flatten().take(backlog)).chain(state.waiting)
            {
                self.payload(model.flow.relevance[variable], payload.as_ref());
            }
        }
        self.number(0);
    }

    fn memories(&mut self, view: View<'_, '_>, future: &Future) {
        let model: &Model = self.model;
        for node in model.memories.iter().filter(|node| view.state.memory(**node) > 0 && future.holds_any(&[node.0])) {
            self.number(u64::from(node.0) + 1);
            self.number(view.state.memory(*node));
        }
        self.number(0);
        for shared in model.cooldowns.iter().filter(|shared| future.holds_any(shared)) {
            self.period(shared[0], view.state.time_left(NodeIndex(shared[0])));
        }
        for (node, left, rest) in view.state.bookmarks().filter(|(node, ..)| future.holds_any(&[node.0])) {
            self.number(u64::from(node.0) + 1);
            let is_hold: bool = model.node(node).built_in == Some(BuiltIn::Utility);
            let left =
                left.map(|left| if self.precision.counts(node.0) { left } else { u64::from(is_hold && left > 0) });
            self.data(&(left, rest));
        }
        self.number(0);
        for ((timeline, cursor), timer) in model.timelines.iter().zip(view.cursors).zip(model.nodes.len() as u32..) {
            self.number(cursor.next as u64);
            let left = timeline
                .entries
                .get(cursor.next)
                .zip(cursor.ticks)
                .map(|(entry, ticks)| entry.tick.saturating_sub(ticks).max(1));
            self.period(timer, u64::from(left.unwrap_or(0)).saturating_mul(model.step));
        }
        if let Some(limit) = model.clock_limit {
            self.number(view.state.now().min(limit));
            if view.state.now() < limit {
                self.soonest = Some(1);
            }
        }
    }
}
