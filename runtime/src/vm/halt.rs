//! Stopping running nodes, children before parents.

use super::Context;
use super::code::HaltHook;
use super::machine::Ending;
use crate::game::Game;
use crate::plan::{NO_NODE, Origin, Step};
use crate::state::Strand;
use crate::status::Status;
use crate::trace::{NodeIndex, TraceEvent};

impl<G: Game> Context<'_, '_, G> {
    /// Halts the pending branch, up to the ancestor that it shares with `by`.
    #[inline(never)]
    pub(super) fn displace(&mut self, by: u32) -> Status {
        let pending: Strand = std::mem::replace(&mut self.pending, Strand::IDLE);
        self.halt_strand(pending, Some(NodeIndex(by)), Some(NodeIndex(by)));
        Status::Success
    }

    /// Halts everything, at the game's request.
    pub(crate) fn halt_tree(&mut self) {
        self.vm.state.forget_resets();
        if let Some(cold) = &mut self.vm.state.cold {
            cold.outcome = None;
        }
        let running: Strand = std::mem::replace(&mut self.vm.state.root, Strand::IDLE);
        self.halt_strand(running, None, None);
    }

    /// An `End` has left itself as a tip, and no node has had a turn since. Now all that is running is halted.
    #[cold]
    pub(super) fn end_tree(&mut self, Ending { node, succeeded }: Ending) {
        let running: Strand = std::mem::replace(&mut self.vm.state.root, Strand::finished(succeeded));
        self.halt_strand(running, None, Some(NodeIndex(node)));
    }

    /// Halts the running children of a fork that is ending.
    pub(super) fn halt_children(&mut self, fork: u32, by: Option<NodeIndex>) {
        for word in self.vm.plan.step(fork).strands() {
            self.halt_child_at(fork, word, by);
        }
    }

    pub(super) fn halt_child_at(&mut self, fork: u32, word: usize, by: Option<NodeIndex>) {
        let strand: Strand = self.vm.state.strand(word);
        self.vm.state.set_strand(word, Strand::IDLE);
        self.halt_strand(strand, Some(NodeIndex(fork)), by);
    }

    /// Halts from the tip up, sparing `spared` and its ancestors. Only the tip has anything to do about it.
    fn halt_strand(&mut self, strand: Strand, spared: Option<NodeIndex>, by: Option<NodeIndex>) {
        let Some(tip) = strand.tip() else { return };
        if self.vm.plan.step(tip).forks() {
            if let Some(HaltHook::BeforeChildren(hook)) = self.executable.code.halt_hooks.get(&tip) {
                hook(&mut self.vm, tip);
            }
            self.halt_children(tip, by);
        }
        self.halt_node(tip);
        if self.vm.tracer.is_on() {
            let outline = &self.vm.plan.outline;
            let is_halted = |node: &NodeIndex| !spared.is_some_and(|spared| outline.contains(*node, spared));
            // An `End` has given its result already.
            let ended = usize::from(self.vm.ending.is_some_and(|ending| ending.node == tip));
            for node in outline.ancestry(NodeIndex(tip)).skip(ended).take_while(is_halted) {
                self.vm.tracer.record(|| TraceEvent::Halt { node, by });
            }
        }
    }

    /// Tells one node that it is halted.
    pub(crate) fn halt_node(&mut self, node: u32) {
        let step: &Step = self.vm.plan.step(node);
        let Origin::Game(leaf) = step.origin else {
            self.vm.state.take_continuation(node);
            if let Some(HaltHook::AfterChildren(hook)) =
                step.forks().then(|| self.executable.code.halt_hooks.get(&node)).flatten()
            {
                hook(self, node);
            }
            return;
        };
        if let Some(halt) = &self.executable.leaves[leaf as usize].halt {
            let caller = (self.site, std::mem::replace(&mut self.branch, NO_NODE));
            self.call_hook(halt, node);
            (self.site, self.branch) = caller;
        }
    }
}
