//! The loop that runs instructions.

use std::ops::ControlFlow::{self, Break, Continue};

use super::code::{Entry, Instruction, Label, MicroOp, Op};
use super::context::{Context, Executable, Hook};
use super::machine::{Ending, Machine};
use super::watch_list::{Exit, Step};
use crate::game::Game;
use crate::state::Strand;
use crate::status::{Failure, Status};
use crate::trace::Reason;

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

impl Machine<'_> {
    /// Runs an instruction that needs nothing of the game.
    #[inline(never)]
    pub(super) fn perform(&mut self, op: Op, node: u32) -> Status {
        let status: Result<Status, Failure> = match op {
            Op::Test(formula) => self.verdict(&self.plan.formulas[formula as usize]).map(|holds| {
                if !holds {
                    self.tracer.set_reason(|| Reason::ConditionFalse);
                }
                holds.into()
            }),
            Op::Await(question) => question(self, node).map(|yes| if yes { Status::Success } else { Status::Running }),
            Op::Micro(MicroOp::Ask(question)) => question(self, node).map(Status::from),
            Op::Micro(MicroOp::Do(effect)) => effect(self, node).map(|()| Status::Success),
            _ => unreachable!("the loop runs the other operations itself"),
        };
        status.unwrap_or_else(|failure| self.fail(failure))
    }
}

impl<G: Game> Context<'_, '_, G> {
    #[inline(never)]
    pub(super) fn run(&mut self, label: Label) -> Strand {
        self.run_inline(label)
    }

    /// Runs until the strand finishes or has a new tip. Only what most ticks are made of is handled in line.
    #[inline(always)]
    pub(super) fn run_inline(&mut self, mut label: Label) -> Strand {
        let instructions: &[Instruction] = &self.executable.code.instructions;
        loop {
            let instruction: &Instruction = &instructions[label as usize];
            let node: u32 = instruction.node;
            let next: ControlFlow<Strand, Label> = match instruction.op {
                Op::Act { leaf } => {
                    if self.pending != Strand::IDLE {
                        if self.pending != Strand(node) {
                            self.displace(node);
                        }
                        self.pending = Strand::IDLE;
                    }
                    instruction.after(self.tick_leaf(leaf, node))
                }
                Op::Call { number, .. } => self.call(&self.executable.calls[number as usize]),
                _ => self.step(instruction),
            };
            match next {
                Continue(next) => label = next,
                Break(strand) => return strand,
            }
        }
    }

    /// What follows an instruction. A call that fails may have a branch to unwind first.
    #[inline(always)]
    pub(super) fn after(&mut self, instruction: &Instruction, status: Status) -> ControlFlow<Strand, Label> {
        if status == Status::Failure
            && let Op::Call { unwinds, .. } = instruction.op
            && self.pending.lies_in(unwinds.first, unwinds.span)
        {
            self.displace(unwinds.first);
        }
        instruction.after(status)
    }

    #[inline(never)]
    fn step(&mut self, instruction: &Instruction) -> ControlFlow<Strand, Label> {
        let (node, Executable { code, leaves, .. }) = (instruction.node, self.executable);
        instruction.after(match instruction.op {
            Op::Finish(succeeded) => return Break(Strand::finished(succeeded)),
            Op::Visit { span } if self.pending.lies_in(node, span) => {
                return Continue(code.way_to(self.pending.0, node, span));
            }
            Op::Unwind { span } if self.pending.lies_in(node, span) => self.displace(node),
            Op::Displace if self.pending != Strand::IDLE => self.displace(node),
            Op::Visit { .. } | Op::Unwind { .. } | Op::Displace => Status::Success,
            Op::Reach => {
                self.pending = Strand::IDLE;
                Status::Success
            }
            Op::Prepare { leaf, unsettled } => {
                match leaves[leaf as usize].prepare.as_ref().map(|prepare| self.call_hook(prepare, node)) {
                    Some(settled @ (Status::Success | Status::Failure)) => settled,
                    _ => return Continue(unsettled),
                }
            }
            Op::Begin { leaf } => {
                leaves[leaf as usize].begin.as_ref().map_or(Status::Success, |begin| self.call_hook(begin, node))
            }
            Op::Choose(choose) => {
                return Continue(choose(&mut self.vm, node).map_or(instruction.no, |child| self.entry(child).enter));
            }
            Op::End(succeeded) => {
                self.vm.ending = Some(Ending { node, succeeded });
                Status::Running
            }
            Op::IsDue(word) => self.vm.state.is_due(word).into(),
            Op::Suspend => Status::Running,
            Op::Fork(tick) => self.tick_fork(tick, node),
            op => self.vm.perform(op, node),
        })
    }

    /// Calls a condition or command, and those of its type that follow it.
    #[inline(always)]
    fn call(&mut self, Step { probe, exits }: &Step<G>) -> ControlFlow<Strand, Label> {
        let (instructions, tracer) = (&self.executable.code.instructions, self.vm.tracer.reborrow());
        match probe(self.world, self.agent, self.elapsed, self.vm.state, tracer).unless_expected() {
            None => Continue(instructions[exits[exits.len() - 1].label as usize].yes),
            Some(answer) => {
                let (Exit { label, .. }, status) = (exits[answer.position()], answer.status());
                self.panic.keep_first(answer.panic);
                self.after(&instructions[label as usize], status)
            }
        }
    }

    /// Calls the tick of an action, decorator or composite.
    #[inline(always)]
    pub(super) fn tick_leaf(&mut self, leaf: u32, node: u32) -> Status {
        self.executable.leaves[leaf as usize].tick.as_ref().map_or(Status::Failure, |tick| self.call_hook(tick, node))
    }

    #[inline(always)]
    pub(super) fn call_hook(&mut self, hook: &Hook<G>, node: u32) -> Status {
        self.site = &self.executable.sites[node as usize];
        hook(self)
    }

    #[inline]
    pub(super) fn entry(&self, node: u32) -> &Entry {
        &self.executable.code.entries[node as usize]
    }
}
