//! The loop that runs instructions.

use std::ops::ControlFlow::{self, Break, Continue};

use super::code::{Entry, Instruction, Label, MicroOp, Op};
use super::context::{Call, Context, Executable, Hook, Probe};
use super::machine::Ending;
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

impl<'t, G: Game> Context<'t, '_, G> {
    /// One whole tick, after the clock has been advanced. Inlined, it becomes part of the game's loop over agents.
    #[inline(always)]
    pub(crate) fn tick(&mut self) -> Status {
        if self.vm.state.needs_sync { self.sync_and_tick() } else { self.tick_root() }
    }

    #[inline(never)]
    fn sync_and_tick(&mut self) -> Status {
        self.vm.sync_inputs();
        self.tick_root()
    }

    #[inline(always)]
    fn tick_root(&mut self) -> Status {
        match self.watch(self.vm.state.root) {
            Some(Continue(())) => Status::Running,
            Some(Break((probe, status))) => self.tick_from_probe(probe, status),
            None => self.tick_without_list(),
        }
    }

    /// Goes through the watch list of a strand's tip, if it has one, up to the first unexpected result.
    #[inline(always)]
    pub(super) fn watch(&mut self, strand: Strand) -> Option<ControlFlow<(&'t Probe<G>, Status)>> {
        let list: &'t [Probe<G>] =
            self.executable.watch_lists.get(strand.0 as usize).filter(|list| !list.is_empty())?;
        for probe in list {
            self.site = &probe.call.site;
            let status: Status = (probe.call.tick)(self);
            if status != probe.expected {
                return Some(Break((probe, status)));
            }
        }
        Some(Continue(()))
    }

    #[inline(never)]
    fn tick_from_probe(&mut self, probe: &Probe<G>, status: Status) -> Status {
        let strand: Strand = self.leave_list(self.vm.state.root, probe, status);
        self.finish_tick(strand)
    }

    #[inline(never)]
    fn tick_without_list(&mut self) -> Status {
        let root: Strand = self.vm.state.root;
        let label: Label = match self.executable.code.entries.get(root.0 as usize) {
            Some(tip) => tip.first,
            None if root == Strand::IDLE => self.executable.code.start,
            None => return root.status(),
        };
        let strand: Strand = self.resume(root, label);
        self.finish_tick(strand)
    }

    #[inline(always)]
    fn finish_tick(&mut self, root: Strand) -> Status {
        self.vm.state.root = root;
        if let Some(ending) = self.vm.ending {
            self.end_tree(ending);
        }
        self.vm.state.root.status()
    }

    /// Goes on in the code, from a step of the list of `tip` that gave `status`.
    #[inline(always)]
    pub(super) fn leave_list(&mut self, tip: Strand, probe: &Probe<G>, status: Status) -> Strand {
        if self.vm.ending.is_some() {
            return tip;
        }
        self.pending = if probe.has_reached { Strand::IDLE } else { tip };
        match self.after(&self.executable.code.instructions[probe.label as usize], status) {
            Continue(label) => self.resume(self.pending, label),
            Break(strand) => strand,
        }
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
    #[inline(never)]
    pub(super) fn run(&mut self, mut label: Label) -> Strand {
        let instructions: &[Instruction] = &self.executable.code.instructions;
        loop {
            let instruction: &Instruction = &instructions[label as usize];
            let node: u32 = instruction.node;
            let next: ControlFlow<Strand, Label> = match instruction.op {
                Op::Act => {
                    if self.pending != Strand::IDLE {
                        if self.pending != Strand(node) {
                            self.displace(node);
                        }
                        self.pending = Strand::IDLE;
                    }
                    instruction.after(self.call(node))
                }
                Op::Call { .. } => {
                    let status: Status = self.call(node);
                    self.after(instruction, status)
                }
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
    fn after(&mut self, instruction: &Instruction, status: Status) -> ControlFlow<Strand, Label> {
        if status == Status::Failure
            && let Op::Call { unwinds } = instruction.op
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
            _ => self.perform(instruction),
        })
    }

    /// The instructions that are a built-in's own functions.
    #[inline(never)]
    pub(super) fn perform(&mut self, instruction: &Instruction) -> Status {
        let node: u32 = instruction.node;
        let status: Result<Status, Failure> = match instruction.op {
            Op::Suspend => return Status::Running,
            Op::Test(formula) => self.vm.verdict(&self.vm.plan.formulas[formula as usize]).map(|holds| {
                if !holds {
                    self.vm.tracer.set_reason(|| Reason::ConditionFalse);
                }
                holds.into()
            }),
            Op::Fork(tick) => return self.tick_fork(tick, node),
            Op::Await(question) => {
                question(&mut self.vm, node).map(|yes| if yes { Status::Success } else { Status::Running })
            }
            Op::Micro(MicroOp::Ask(question)) => question(&mut self.vm, node).map(Status::from),
            Op::Micro(MicroOp::Do(effect)) => effect(&mut self.vm, node).map(|()| Status::Success),
            op => unreachable!("the loop runs {op:?} itself"),
        };
        status.unwrap_or_else(|failure| self.vm.fail(failure))
    }

    /// Calls the tick of a game's node.
    #[inline(always)]
    pub(super) fn call(&mut self, node: u32) -> Status {
        let Call { tick, site } = &self.executable.calls[node as usize];
        self.site = site;
        tick(self)
    }

    #[inline]
    pub(super) fn call_hook(&mut self, hook: &Hook<G>, node: u32) -> Status {
        self.site = &self.executable.calls[node as usize].site;
        hook(self)
    }

    #[inline]
    pub(super) fn entry(&self, node: u32) -> &Entry {
        &self.executable.code.entries[node as usize]
    }
}
