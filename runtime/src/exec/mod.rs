//! The engine: runs a program's code on one agent's state.
//!
//! A tick begins at the outermost watcher above the running tip, or at the tip itself. Until the tick reaches that
//! tip, the tip is *pending*; whatever takes over first halts it. At most one tip is ever pending: a fork that is
//! resumed has been reached, and a fork that is started has no running children.

mod chores;
mod context;
mod fork;
mod halt;
mod tracer;
mod wake;

use std::ops::ControlFlow::{
    Break, Continue, {self},
};

pub use context::Context;
pub(crate) use tracer::Tracer;
pub use wake::Wake;

use crate::program::code::{Entry, Instruction, Label, Op};
use crate::registry::{Game, Hook, Leaf, Status};
use crate::state::Strand;

impl Instruction {
    /// The instruction that follows, or the strand that this one leaves running.
    #[inline]
    fn after(&self, status: Status) -> ControlFlow<Strand, Label> {
        match status {
            Status::Success => Continue(self.yes),
            Status::Failure => Continue(self.no),
            Status::Running => Break(Strand(self.node)),
        }
    }
}

impl<G: Game> Context<'_, '_, G> {
    /// One whole tick, after the clock has been advanced. Inlined, it becomes part of the game's loop over agents.
    #[inline(always)]
    pub(crate) fn tick(&mut self) -> Status {
        if self.state.cold.is_some() {
            self.sync_inputs();
        }
        let root: Strand = self.state.root;
        let label: Label = match self.code.entries.get(root.0 as usize) {
            Some(tip) => tip.first,
            None if root == Strand::IDLE => self.code.start,
            None => return root.status(),
        };
        self.state.root = self.resume(root, label);
        self.state.root.status()
    }

    /// Gives a strand its turn, from `label` on.
    #[inline(always)]
    fn resume(&mut self, strand: Strand, label: Label) -> Strand {
        self.pending = strand;
        let strand: Strand = self.run(label);
        // Still pending: an earlier branch is now waiting, on something other than a game's action.
        if self.pending != Strand::IDLE {
            self.displace(strand.0);
        }
        strand
    }

    /// Runs until the strand finishes or has a new tip. Only what most ticks are made of is handled in line.
    #[inline(always)]
    fn run(&mut self, mut label: Label) -> Strand {
        let (instructions, leaves): (&[Instruction], &[Leaf<G>]) = (&self.code.instructions, self.leaves);
        loop {
            let instruction: &Instruction = &instructions[label as usize];
            let node: u32 = instruction.node;
            label = match instruction.op {
                Op::Act { leaf } => {
                    if self.pending != Strand(node) && self.pending != Strand::IDLE {
                        self.displace(node);
                    }
                    self.pending = Strand::IDLE;
                    match instruction.after(self.call(&leaves[leaf as usize].tick, instruction)) {
                        Continue(next) => next,
                        Break(strand) => return strand,
                    }
                }
                Op::Call { leaf, unwinds } => match self.call(&leaves[leaf as usize].tick, instruction) {
                    Status::Success => instruction.yes,
                    _ if self.pending.lies_in(unwinds.first, unwinds.span) => {
                        self.displace(unwinds.first);
                        instruction.no
                    }
                    _ => instruction.no,
                },
                _ => match self.step(instruction) {
                    Continue(next) => next,
                    Break(strand) => return strand,
                },
            };
        }
    }

    #[inline(never)]
    fn step(&mut self, instruction: &Instruction) -> ControlFlow<Strand, Label> {
        let node: u32 = instruction.node;
        instruction.after(match instruction.op {
            Op::Act { .. } | Op::Call { .. } => unreachable!("`run` calls the game's leaves itself"),
            Op::Finish(succeeded) => return Break(Strand::finished(succeeded)),
            Op::Suspend => Status::Running,
            Op::Visit { span } if self.pending.lies_in(node, span) => return Continue(self.way_to_pending(node, span)),
            Op::Unwind { span } if self.pending.lies_in(node, span) => self.displace(node),
            Op::Displace if self.pending != Strand::IDLE => self.displace(node),
            Op::Visit { .. } | Op::Unwind { .. } | Op::Displace => Status::Success,
            Op::Reach => {
                self.pending = Strand::IDLE;
                Status::Success
            }
            Op::Prepare { leaf, unsettled } => {
                match self.leaves[leaf as usize].prepare.as_ref().map(|prepare| self.call(prepare, instruction)) {
                    Some(settled @ (Status::Success | Status::Failure)) => settled,
                    _ => return Continue(unsettled),
                }
            }
            Op::NextShuffled | Op::Continue => {
                return Continue(self.next_child(instruction).map_or(instruction.no, |child| self.entry(child).enter));
            }
            Op::Fork => self.tick_fork(instruction),
            Op::Await => self.await_condition(node),
            Op::Chore(chore) => self.chore(chore, instruction).into(),
        })
    }

    #[inline]
    fn call(&mut self, hook: &Hook<G>, instruction: &Instruction) -> Status {
        (self.node, self.args) = (instruction.node, instruction.args);
        hook(self)
    }

    #[inline]
    fn entry(&self, node: u32) -> &Entry {
        &self.code.entries[node as usize]
    }

    /// The outermost watcher between `node` and the pending tip, or else the tip.
    #[inline]
    fn way_to_pending(&self, node: u32, span: u32) -> Label {
        let mut entry: &Entry = self.entry(self.pending.0);
        while Strand(entry.watcher).lies_in(node, span) {
            entry = self.entry(entry.watcher);
        }
        entry.resume
    }

    fn next_child(&mut self, instruction: &Instruction) -> Option<u32> {
        if let Op::Continue = instruction.op {
            return self.take_continuation(instruction.node);
        }
        let step = self.plan.step(instruction.node);
        let word: usize = step.order().nth(self.state.word(step.word) as usize)?;
        *self.state.word_mut(step.word) += 1;
        Some(self.state.words[word] as u32)
    }

    fn take_continuation(&mut self, node: u32) -> Option<u32> {
        let continuations: &mut Vec<(u32, u32)> = &mut self.state.cold.as_mut()?.continuations;
        let position: usize = continuations.iter().position(|(parent, _)| *parent == node)?;
        Some(continuations.swap_remove(position).1)
    }
}
