//! One trial run, indexed by node and key.

use std::hash::{Hash, Hasher};

use rustc_hash::FxHasher;
use treewright_project::scenario::{FinalStatus, NodeEvent};
use treewright_runtime::{KeyIndex, NodeIndex, Reason, TraceEvent, Value};

use crate::clock::Clock;
use crate::recording::{NodeStatus, Position, lifecycle};
use crate::simulation::Simulation;

/// A trial stops once no node has started for the first time in this long.
const QUIET_SECONDS: f64 = 10.0;

/// One start of a node.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Visit {
    pub node: NodeIndex,
    pub start: Position,
    /// The end of the trial, if it was still running then.
    pub end: Position,
    pub status: NodeStatus,
    /// The key that it failed for want of.
    pub unset: Option<KeyIndex>,
}

impl Visit {
    /// True for success; `None` if it was halted or is running.
    pub fn result(self) -> Option<bool> {
        match self.status {
            NodeStatus::Succeeded => Some(true),
            NodeStatus::Failed => Some(false),
            NodeStatus::Running | NodeStatus::Halted => None,
        }
    }

    /// Whether it was running at the end of a tick.
    pub fn lasted(self) -> bool {
        self.status == NodeStatus::Running || self.end.tick > self.start.tick
    }
}

pub struct History {
    pub clock: Clock,
    pub ticks: u32,
    pub has_finished: bool,
    /// Ticks and events, as a measure of the work that it took.
    pub size: usize,
    /// Trials with the same fingerprint went the same way.
    pub fingerprint: u64,
    visits: Vec<Vec<Visit>>,
    initial: Vec<Option<Value>>,
    writes: Vec<Vec<(Position, Option<Value>)>>,
}

impl History {
    /// Plays until `target` starts, the tree finishes, it has been quiet since `min_ticks`, or `max_size` is reached.
    pub fn play(mut simulation: Simulation, target: NodeIndex, min_ticks: u32, max_size: usize) -> Self {
        let (clock, initial) = (simulation.clock(), simulation.values());
        let mut history = Self {
            clock,
            ticks: 0,
            has_finished: false,
            size: simulation.compiled().outline.nodes().len(),
            fingerprint: 0,
            visits: vec![Vec::new(); simulation.compiled().outline.nodes().len()],
            writes: vec![Vec::new(); initial.len()],
            initial,
        };
        let quiet = clock.ticks_for(QUIET_SECONDS).max(10);
        let (mut last_tick, mut events, mut hasher) =
            (min_ticks.saturating_add(quiet), Vec::new(), FxHasher::default());
        while history.ticks < last_tick && !history.has_finished && history.size < max_size {
            simulation.step(&mut events);
            history.ticks = simulation.tick();
            history.has_finished = simulation.result() != FinalStatus::Running;
            history.size += 1 + events.len();
            for (index, event) in events.iter().enumerate() {
                if matches!(event, TraceEvent::Start { node } if history.visits(*node).is_empty()) {
                    last_tick = last_tick.max(history.ticks.saturating_add(quiet));
                }
                history.add(Position::after(history.ticks, index), event, &mut hasher);
            }
            if !history.visits(target).is_empty() {
                break;
            }
        }
        for visit in history.visits.iter_mut().filter_map(|visits| visits.last_mut()) {
            visit.end = visit.end.min(Position::end_of(history.ticks));
        }
        history.ticks.hash(&mut hasher);
        Self { fingerprint: hasher.finish(), ..history }
    }

    fn add(&mut self, position: Position, event: &TraceEvent, hasher: &mut FxHasher) {
        if let TraceEvent::Write { key, value, .. } = event {
            (position.tick, key, value.as_ref().map(Value::to_string)).hash(hasher);
            self.writes[key.0 as usize].push((position, value.clone()));
        }
        let Some((node, happened)) = lifecycle(event) else { return };
        (position.tick, node, happened).hash(hasher);
        let (visits, status) = (&mut self.visits[node.0 as usize], NodeStatus::after(happened));
        if happened == NodeEvent::Start {
            visits.push(Visit { node, start: position, end: Position::end_of(u32::MAX), status, unset: None });
        } else if let Some(visit) = visits.last_mut() {
            (visit.end, visit.status) = (position, status);
            if let TraceEvent::Failure { reason: Some(Reason::Unset(key)), .. } = event {
                visit.unset = Some(*key);
            }
        }
    }

    /// Oldest first.
    pub fn visits(&self, node: NodeIndex) -> &[Visit] {
        &self.visits[node.0 as usize]
    }

    /// The visits of `node` that started during `outer`.
    pub fn within(&self, outer: Visit, node: NodeIndex) -> &[Visit] {
        let visits = self.visits(node);
        let count_before = |position: Position| visits.partition_point(|visit| visit.start < position);
        &visits[count_before(outer.start)..count_before(outer.end)]
    }

    /// The last visit of `node` that started at or before `position`.
    pub fn visit_at(&self, node: NodeIndex, position: Position) -> Option<Visit> {
        let visits = self.visits(node);
        visits[..visits.partition_point(|visit| visit.start <= position)].last().copied()
    }

    /// The last change of `key` at or before `position`.
    pub fn last_write(&self, key: KeyIndex, position: Position) -> Option<&(Position, Option<Value>)> {
        let writes = &self.writes[key.0 as usize];
        writes[..writes.partition_point(|(at, _)| *at <= position)].last()
    }

    pub fn value(&self, key: KeyIndex, position: Position) -> Option<Value> {
        self.last_write(key, position).map_or(&self.initial[key.0 as usize], |(_, value)| value).clone()
    }
}
