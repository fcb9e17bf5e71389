//! The loop that runs instructions.

use std::ops::ControlFlow::{self, Break, Continue};

use super::code::{Entry, Instruction, Label, MicroOp, Op};
use super::context::{Context, Hook, Leaf};
use super::machine::Ending;
use crate::game::Game;
use crate::state::Strand;
use crate::status::Status;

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
        if self.vm.state.cold.is_some() {
            self.vm.sync_inputs();
        }
        let root: Strand = self.vm.state.root;
        let label: Label = match self.code.entries.get(root.0 as usize) {
            Some(tip) => tip.first,
            None if root == Strand::IDLE => self.code.start,
            None => return root.status(),
        };
        self.vm.state.root = self.resume(root, label);
        if let Some(ending) = self.vm.ending {
            self.end_tree(ending);
        }
        self.vm.state.root.status()
    }

    /// Gives a strand its turn, from `label` on.
    #[inline(always)]
    pub(super) fn resume(&mut self, strand: Strand, label: Label) -> Strand {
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
    pub(super) fn run(&mut self, mut label: Label) -> Strand {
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
            Op::Begin { leaf } => {
                self.leaves[leaf as usize].begin.as_ref().map_or(Status::Success, |begin| self.call(begin, instruction))
            }
            Op::Choose(choose) => {
                return Continue(choose(&mut self.vm, node).map_or(instruction.no, |child| self.entry(child).enter));
            }
            Op::End(succeeded) => {
                self.vm.ending = Some(Ending { node, succeeded });
                Status::Running
            }
            Op::Fork(tick) => self.tick_fork(tick, node),
            Op::Await(question) => match question(&mut self.vm, node) {
                Ok(true) => Status::Success,
                Ok(false) => Status::Running,
                Err(failure) => self.vm.fail(failure),
            },
            Op::Micro(MicroOp::Ask(question)) => match question(&mut self.vm, node) {
                Ok(answer) => answer.into(),
                Err(failure) => self.vm.fail(failure),
            },
            Op::Micro(MicroOp::Do(effect)) => match effect(&mut self.vm, node) {
                Ok(()) => Status::Success,
                Err(failure) => self.vm.fail(failure),
            },
        })
    }

    #[inline]
    fn call(&mut self, hook: &Hook<G>, instruction: &Instruction) -> Status {
        (self.node, self.args) = (instruction.node, instruction.args);
        hook(self)
    }

    #[inline]
    pub(super) fn entry(&self, node: u32) -> &Entry {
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
}
