//! Searches within one tick.

use treewright_project::scenario::NodeEvent;
use treewright_runtime::{NodeIndex, TraceEvent};

use crate::recording::lifecycle;

/// The events of one tick, up to the moment that is explained.
pub struct Tick {
    pub number: u32,
    pub events: Vec<TraceEvent>,
}

impl Tick {
    /// The starts and endings before index `end`, latest first.
    pub fn back_from(&self, end: usize) -> impl Iterator<Item = (usize, NodeIndex, NodeEvent)> {
        let indexed = |(at, event): (usize, &TraceEvent)| lifecycle(event).map(|(node, kind)| (at, node, kind));
        self.events[..end].iter().enumerate().rev().filter_map(indexed)
    }

    pub fn last_start(&self, node: NodeIndex) -> Option<usize> {
        self.last_of(node, |event| event == NodeEvent::Start)
    }

    pub fn last_ending(&self, node: NodeIndex) -> Option<usize> {
        self.last_of(node, |event| event != NodeEvent::Start)
    }

    /// The last transition or scores of `node` before index `end`, unless it has started since.
    pub fn last_choice(&self, node: NodeIndex, end: usize) -> Option<usize> {
        let at = self.events[..end].iter().rposition(|event| match event {
            TraceEvent::Start { node: each }
            | TraceEvent::Scores { node: each, .. }
            | TraceEvent::Transition { node: each, .. } => *each == node,
            _ => false,
        })?;
        lifecycle(&self.events[at]).is_none().then_some(at)
    }

    fn last_of(&self, node: NodeIndex, is_wanted: fn(NodeEvent) -> bool) -> Option<usize> {
        let found = self.back_from(self.events.len()).find(|(_, each, event)| *each == node && is_wanted(*event));
        found.map(|(at, ..)| at)
    }
}
