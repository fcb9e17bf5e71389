//! When a `Resume` went on from the place that it remembered. The trace has no event for that, so the spans tell.

use treewright_model::{BuiltIn, Json, built_ins};
use treewright_runtime::NodeIndex;

use super::moment::{Activation, Moment};
use super::spans::{NodeStatus, Span};
use super::store::Recording;

impl Recording {
    /// Like [`activation`](Self::activation), but a step that a `Resume` skipped keeps the result that it had.
    pub fn mark(&self, node: NodeIndex, moment: &Moment) -> Option<Activation> {
        self.activation_since(node, moment, |parent, mut started, child| {
            while child.status != NodeStatus::Halted
                && child.started < started
                && self.resumed(parent, started).is_some()
                && let Some(before) = self.span_before(parent, started)
            {
                started = Activation::from(before).started;
            }
            started
        })
    }

    /// The `Resume` that led back to `node`, which may be itself, in tick `started`, and the tick at which it was halted.
    pub(crate) fn resumed(&self, node: NodeIndex, started: u32) -> Option<(NodeIndex, u32)> {
        let halted = self.halt_before(node, started)?;
        let is = |node: NodeIndex, built_in: BuiltIn| self.acts_as(node) == Some(built_in);
        // What is inside a `Finally` begins afresh.
        let is_limit =
            |above: &NodeIndex| is(*above, BuiltIn::Resume) || (*above != node && is(*above, BuiltIn::Finally));
        let resume = self.outline.ancestry(node).find(is_limit).filter(|it| is(*it, BuiltIn::Resume))?;
        let starts_too = self.spans(resume).binary_search_by_key(&started, |span| span.first).is_ok();
        let was_halted_too = self.halt_before(resume, started) == Some(halted);
        (starts_too && was_halted_too && !self.has_forgotten(resume, halted, started)).then_some((resume, halted))
    }

    /// Whether the tree ended, or a `Reset` of the tag of `resume` ran, from tick `first` to tick `last`.
    pub(crate) fn has_forgotten(&self, resume: NodeIndex, first: u32, last: u32) -> bool {
        let ended_then = |node: NodeIndex| {
            let spans = self.spans(node);
            let next = spans.get(spans.partition_point(|span| span.last < first));
            next.is_some_and(|span| (if span.instant { span.first } else { span.last }) <= last)
        };
        let tag_of = |node: NodeIndex| self.outline.built_in(node).and(self.outline.source(node).param("tag"));
        let is_reset_of = |node: NodeIndex, tag: &Json| {
            self.outline.built_in(node) == Some(BuiltIn::Reset) && tag_of(node) == Some(tag)
        };
        ended_then(NodeIndex(0))
            || tag_of(resume)
                .is_some_and(|tag| self.outline.nodes().any(|node| is_reset_of(node, tag) && ended_then(node)))
    }

    /// The built-in that a node is, or that its `simulate_as` names.
    fn acts_as(&self, node: NodeIndex) -> Option<BuiltIn> {
        let node_type = self.outline.node_type(node);
        node_type.built_in.or_else(|| built_ins().nodes.get(node_type.simulate_as.as_ref()?)?.built_in)
    }

    fn span_before(&self, node: NodeIndex, started: u32) -> Option<Span> {
        let spans = self.spans(node);
        spans[..spans.partition_point(|span| span.first < started)].last().copied()
    }

    /// The tick of the halt that ended the activation of `node` before the one that began in `started`.
    fn halt_before(&self, node: NodeIndex, started: u32) -> Option<u32> {
        let before = self.span_before(node, started)?;
        (before.status == NodeStatus::Halted).then_some(before.last.min(started))
    }
}
