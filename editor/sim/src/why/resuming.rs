//! What a `Resume` adds to an explanation.

use treewright_runtime::NodeIndex;

use super::explainer::Explainer;
use super::semantics::ChildOrder;
use crate::recording::{Moment, NodeStatus, Position};

impl Explainer<'_> {
    fn went_on(&mut self, (resume, halted): (NodeIndex, u32)) {
        self.name(resume);
        self.say(" went on from where it was halted at ");
        self.time(Position::end_of(halted));
    }

    /// ", when 'Patrol' went on from …", if that is why `node` started. Says whether it is.
    pub(super) fn resumed_trigger(&mut self, node: NodeIndex, started: u32) -> bool {
        let Some(resumed) = self.recording.resumed(node, started).filter(|(resume, _)| *resume != node) else {
            return false;
        };
        self.say(", when ");
        self.went_on(resumed);
        true
    }

    /// What a running `Resume` adds.
    pub(super) fn resume_goes_on(&mut self, node: NodeIndex, started: u32) {
        if let Some((_, halted)) = self.recording.resumed(node, started).filter(|(resume, _)| *resume == node) {
            self.say("; it went on from where it was halted at ");
            self.time(Position::end_of(halted));
        }
    }

    /// What a halted `Resume` adds.
    pub(super) fn resume_remembers(&mut self, node: NodeIndex, halted: u32, moment: &Moment) {
        if self.semantics(node).remembers_place {
            let has_forgotten = self.recording.has_forgotten(node, halted, moment.position.tick);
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
        let Some(resumed) = self.recording.resumed(parent, started).filter(|_| is_skipped) else { return false };
        self.say("Not run again: ");
        self.went_on(resumed);
        self.say(", and ");
        self.name(branch);
        self.say(" had finished by then");
        true
    }
}
