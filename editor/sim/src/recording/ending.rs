//! How a recorded tree finished.

use treewright_model::BuiltIn;
use treewright_runtime::{NodeIndex, TraceEvent};

use super::moment::Moment;
use super::spans::NodeStatus;
use super::store::Recording;
use crate::outcomes::outcome_of;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ending<'a> {
    /// The tree's result, or `Halted` if the game stopped it.
    pub status: NodeStatus,
    /// The `End` that ended it.
    pub by: Option<NodeIndex>,
    pub outcome: Option<&'a str>,
}

impl Recording {
    /// `None` before the tree starts and while it runs. An `End` halts the root, and gives the tree its own result.
    pub fn ending(&self, moment: &Moment) -> Option<Ending<'_>> {
        let root = self.outline.nodes().next()?;
        let activation = self.latest(root, moment)?;
        let tick = activation.ended?;
        let halter = |event: TraceEvent| match event {
            TraceEvent::Halt { node, by } if node == root => Some(by),
            _ => None,
        };
        let last: Option<NodeIndex> = match activation.status {
            NodeStatus::Halted => self.events(tick).into_iter().rev().find_map(halter).flatten(),
            _ => Some(root),
        };
        let by = last.filter(|node| self.outline.built_in(*node) == Some(BuiltIn::End));
        let status = by.and_then(|end| self.latest(end, moment)).unwrap_or(activation).status;
        Some(Ending { status, by, outcome: by.and_then(|end| outcome_of(self.outline.source(end))) })
    }
}
