//! When a `Resume` went on from the place that it remembered. The trace has no event for that, so the spans tell.

use treewright_model::BuiltIn;
use treewright_runtime::NodeIndex;

use super::explainer::Explainer;
use super::semantics::ChildOrder;
use crate::recording::{Moment, NodeStatus, Position};

impl Explainer<'_> {
    /// The tick of the halt that ended the activation of `node` before the one that began in `started`.
    fn halt_before(&self, node: NodeIndex, started: u32) -> Option<u32> {
        let spans = self.recording.spans(node);
        let before = spans[..spans.partition_point(|span| span.first < started)].last()?;
        (before.status == NodeStatus::Halted).then_some(before.last.min(started))
    }

    /// Whether the tree ended, or a `Reset` of the tag of `resume` ran, from tick `first` to tick `last`.
    fn has_forgotten(&self, resume: NodeIndex, first: u32, last: u32) -> bool {
        let ended_then = |node: NodeIndex| {
            let mut spans = self.recording.spans(node).iter().filter(|span| span.status != NodeStatus::Running);
            spans.any(|span| span.last >= first && (if span.instant { span.first } else { span.last }) <= last)
        };
        let mut resets = self.tagged_like(resume).filter(|node| self.outline.built_in(*node) == Some(BuiltIn::Reset));
        ended_then(NodeIndex(0)) || resets.any(ended_then)
    }

    /// The `Resume` that led back to `node`, which may be itself, in tick `started`, and the tick at which it was halted.
    fn resumed(&self, node: NodeIndex, started: u32) -> Option<(NodeIndex, u32)> {
        // What is inside a `Finally` begins afresh.
        let is_limit = |above: &NodeIndex| {
            let semantics = self.semantics(*above);
            semantics.remembers_place || (*above != node && semantics.order == ChildOrder::CleanUpLast)
        };
        let resume = self.outline.ancestry(node).find(is_limit).filter(|it| self.semantics(*it).remembers_place)?;
        let halted = self.halt_before(node, started)?;
        let starts_too = self.recording.spans(resume).binary_search_by_key(&started, |span| span.first).is_ok();
        let was_halted_too = self.halt_before(resume, started) == Some(halted);
        (starts_too && was_halted_too && !self.has_forgotten(resume, halted, started)).then_some((resume, halted))
    }

    fn went_on(&mut self, (resume, halted): (NodeIndex, u32)) {
        self.name(resume);
        self.say(" went on from where it was halted at ");
        self.time(Position::end_of(halted));
    }

    /// ", when 'Patrol' went on from …", if that is why `node` started. Says whether it is.
    pub(super) fn resumed_trigger(&mut self, node: NodeIndex, started: u32) -> bool {
        let Some(resumed) = self.resumed(node, started).filter(|(resume, _)| *resume != node) else { return false };
        self.say(", when ");
        self.went_on(resumed);
        true
    }

    /// What a running `Resume` adds.
    pub(super) fn resume_goes_on(&mut self, node: NodeIndex, started: u32) {
        if let Some((_, halted)) = self.resumed(node, started).filter(|(resume, _)| *resume == node) {
            self.say("; it went on from where it was halted at ");
            self.time(Position::end_of(halted));
        }
    }

    /// What a halted `Resume` adds.
    pub(super) fn resume_remembers(&mut self, node: NodeIndex, halted: u32, moment: &Moment) {
        if self.semantics(node).remembers_place {
            let has_forgotten = self.has_forgotten(node, halted, moment.position.tick);
            self.say(if has_forgotten { "; it has forgotten its place" } else { "; it remembers its place" });
        }
    }

    /// Explains a `branch` that `parent` skipped as it went on in tick `started`. Says whether it is one.
    pub(super) fn finished_before_resuming(
        &mut self,
        parent: NodeIndex,
        branch: NodeIndex,
        started: u32,
        moment: &Moment,
    ) -> bool {
        let has_finished = self.recording.latest(branch, moment).is_some_and(|it| it.status != NodeStatus::Halted);
        let mut later = self.outline.children(parent).filter(|sibling| *sibling > branch);
        let is_skipped = has_finished
            && match self.semantics(parent).order {
                ChildOrder::Concurrent => true,
                ChildOrder::InTurn | ChildOrder::FirstChooses => {
                    later.any(|sibling| self.recording.activation(sibling, moment).is_some())
                }
                _ => false,
            };
        let Some(resumed) = self.resumed(parent, started).filter(|_| is_skipped) else { return false };
        self.say("Not run again: ");
        self.went_on(resumed);
        self.say(", and ");
        self.name(branch);
        self.say(" had finished by then");
        true
    }
}
