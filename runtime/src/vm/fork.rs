//! Nodes whose children run side by side: `Parallel`, and a game's own decorators and composites.

use super::code::{ForkOp, Strands};
use super::context::Context;
use super::machine::Machine;
use super::site::Site;
use crate::game::Game;
use crate::plan::{NO_NODE, Origin};
use crate::state::Strand;
use crate::status::Status;
use crate::trace::NodeIndex;

impl<G: Game> Context<'_, '_, G> {
    /// How many enabled children the node has.
    pub fn child_count(&self) -> usize {
        self.vm.plan.children(self.site.node).len()
    }

    /// In the tick of a decorator or composite: starts a child, or resumes it if it is running.
    ///
    /// Children that are still running when the node ends are halted for it. Anywhere else, or for a child
    /// that does not exist, this does nothing and gives [`Status::Failure`].
    pub fn tick_child(&mut self, position: usize) -> Status {
        let site: &Site = self.site;
        let Some(word) = self.strand_of_child(position) else { return Status::Failure };
        let strand: Strand = self.tick_strand(word, self.vm.plan.children(site.node)[position]);
        self.site = site;
        strand.status()
    }

    /// In the tick of a decorator or composite: halts a child if it is running.
    ///
    /// Do this before ticking the child that replaces it, so that the old action stops before the new one begins.
    pub fn halt_child(&mut self, position: usize) {
        if let Some(word) = self.strand_of_child(position) {
            self.halt_child_at(self.site.node, word, Some(NodeIndex(self.site.node)));
        }
    }

    fn strand_of_child(&self, position: usize) -> Option<usize> {
        self.vm.plan.step(self.site.node).strands().nth(position).filter(|_| self.branch == self.site.node)
    }

    /// Halts the running children of the decorator or composite that is having its tick. They cannot run again in it.
    ///
    /// False if an `End` below it has run, in which case it is about to be halted and does not end by itself.
    pub(crate) fn close_branch(&mut self) -> bool {
        if self.branch == self.site.node {
            if self.vm.ending.is_some() {
                return false;
            }
            let fork: u32 = std::mem::replace(&mut self.branch, NO_NODE);
            self.halt_children(fork, Some(NodeIndex(fork)));
        }
        true
    }

    #[inline(never)]
    pub(super) fn tick_fork(&mut self, tick: ForkOp, fork: u32) -> Status {
        let status: Status = tick(self, fork);
        let status: Status = if self.vm.ending.is_some() { Status::Running } else { status };
        if status != Status::Running {
            self.halt_children(fork, Some(NodeIndex(fork)));
        }
        status
    }
}

impl<'t, G: Game> Strands<'t> for Context<'t, '_, G> {
    fn machine(&mut self) -> &mut Machine<'t> {
        &mut self.vm
    }

    fn halt_strand_at(&mut self, fork: u32, word: usize) {
        self.halt_child_at(fork, word, Some(NodeIndex(fork)));
    }

    fn run_aside(&mut self, child: u32) {
        let (pending, ending) = (std::mem::replace(&mut self.pending, Strand::IDLE), self.vm.ending.take());
        let caller: &Site = self.site;
        // It belongs to the node that is halting this one on its way to failing.
        let reason = self.vm.tracer.take_reason();
        let strand: Strand = self.run(self.entry(child).enter);
        if let Some(reason) = reason {
            self.vm.tracer.set_reason(|| reason);
        }
        debug_assert!(strand.tip().is_none(), "the checker allows nothing here that takes time");
        (self.pending, self.vm.ending) = (pending, ending);
        self.site = caller;
    }

    fn call_game(&mut self, fork: u32) -> Status {
        let Origin::Game(leaf) = self.vm.plan.step(fork).origin else { return Status::Failure };
        let outer: u32 = std::mem::replace(&mut self.branch, fork);
        let status: Status = self.tick_leaf(leaf, fork);
        self.branch = outer;
        status
    }

    fn tick_strand(&mut self, word: usize, child: u32) -> Strand {
        let strand: Strand = match self.vm.state.strand(word) {
            unchanged if self.vm.ending.is_some() => return Strand(unchanged.tip().unwrap_or(Strand::IDLE.0)),
            running if running.tip().is_some() => {
                // Set aside only if a game's branch that has just started ticks one child twice.
                let outer: Strand = std::mem::replace(&mut self.pending, Strand::IDLE);
                let strand: Strand = self.resume(running);
                self.pending = outer;
                strand
            }
            _ => self.run(self.entry(child).enter),
        };
        self.vm.state.set_strand(word, strand);
        strand
    }
}
