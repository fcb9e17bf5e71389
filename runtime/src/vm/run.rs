//! The loop that runs instructions.

use std::hint::cold_path;
use std::ops::ControlFlow::{self, Break, Continue};

use treewright_model::Entity;

use super::code::{Entry, Instruction, Label, MicroOp, Op};
use super::context::{Context, Executable, Hook};
use super::machine::{Ending, Machine};
use super::watch_list::{Answer, Exit, Step, WatchList};
use crate::game::Game;
use crate::state::{State, Strand};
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
            op => unreachable!("the loop runs {op:?} itself"),
        };
        status.unwrap_or_else(|failure| self.fail(failure))
    }
}

impl<G: Game> Executable<G> {
    /// One whole tick with no observer, after the clock has been advanced by `elapsed`. Inlined, it becomes part of the
    /// game's loop over agents.
    #[inline(always)]
    pub fn tick(&self, state: &mut State, world: &mut G::World<'_>, agent: Entity, elapsed: u64) -> Status {
        // One comparison finds both that the tree is running and that it has nothing to take in.
        let position: u64 = u64::from(state.root.0) | u64::from(state.needs_sync) << 32;
        if position >= self.watch_lists.len() as u64 {
            cold_path();
            return self.tick_in_context(world, agent, elapsed, state);
        }
        let list: &WatchList<G> = &self.watch_lists[position as usize];
        let leave = |world: &mut G::World<'_>, state: &mut State, step: &Step<G>, answer: Answer| match &list.next {
            Some(next) if std::ptr::eq(step, &list.turn) && answer.is_success() => {
                self.tick_next(world, agent, elapsed, state, next)
            }
            _ => self.tick_from_step(world, agent, elapsed, state, step, answer),
        };
        list.run((world, agent), elapsed, state, Status::Running, leave)
    }

    #[inline(never)]
    fn tick_next(
        &self,
        world: &mut G::World<'_>,
        agent: Entity,
        elapsed: u64,
        state: &mut State,
        (list, tip): &(WatchList<G>, u32),
    ) -> Status {
        state.root = Strand(*tip);
        list.run((world, agent), elapsed, state, Status::Running, |world, state, step, answer| {
            self.tick_from_step(world, agent, elapsed, state, step, answer)
        })
    }

    #[inline(never)]
    fn tick_in_context(&self, world: &mut G::World<'_>, agent: Entity, elapsed: u64, state: &mut State) -> Status {
        let mut cx = Context::new((self.plan(), self), state, (world, agent), elapsed, None);
        let status: Status = cx.tick();
        cx.panic.resume();
        status
    }

    #[inline(never)]
    fn tick_from_step(
        &self,
        world: &mut G::World<'_>,
        agent: Entity,
        elapsed: u64,
        state: &mut State,
        step: &Step<G>,
        answer: Answer,
    ) -> Status {
        let mut cx = Context::new((self.plan(), self), state, (world, agent), elapsed, None);
        let root: Strand = cx.leave_list(cx.vm.state.root, step, answer);
        let status: Status = cx.finish_tick(root);
        cx.panic.resume();
        status
    }
}

impl<G: Game> Context<'_, '_, G> {
    /// One whole tick, after the clock has been advanced.
    pub(crate) fn tick(&mut self) -> Status {
        if self.vm.state.needs_sync != 0 {
            self.vm.sync_inputs();
        }
        let root: Strand = match self.vm.state.root {
            Strand::IDLE => self.run(self.executable.code.start),
            running if running.tip().is_some() => self.resume(running),
            finished => return finished.status(),
        };
        self.finish_tick(root)
    }

    #[inline(always)]
    fn finish_tick(&mut self, root: Strand) -> Status {
        self.vm.state.root = root;
        match self.vm.ending {
            Some(ending) => {
                self.end_tree(ending);
                ending.succeeded.into()
            }
            None => root.status(),
        }
    }

    /// Gives a running strand its turn. Nothing is pending.
    #[inline(always)]
    pub(super) fn resume(&mut self, tip: Strand) -> Strand {
        let list: &WatchList<G> = &self.executable.watch_lists[tip.0 as usize];
        let left = list.run((self.world, self.agent), self.elapsed, self.vm.state, None, |_, _, step, answer| {
            Some((step, answer))
        });
        left.map_or(tip, |(step, answer)| self.leave_list(tip, step, answer))
    }

    /// Goes on in the code, from where the list of `tip` was left.
    #[inline(always)]
    fn leave_list(&mut self, tip: Strand, step: &Step<G>, answer: Answer) -> Strand {
        let (exit, status): (Exit, Status) = (step.exits[answer.position()], answer.status());
        self.panic.keep_first(answer.panic);
        self.pending = if exit.has_reached { Strand::IDLE } else { tip };
        let mut label: Label = exit.label;
        if exit.has_run {
            let instruction: &Instruction = &self.executable.code.instructions[label as usize];
            if let Op::Act { leaf } = instruction.op
                && let Some(end) = &self.executable.leaves[leaf as usize].end
            {
                self.call_hook(end, instruction.node);
            }
            match self.after(instruction, status) {
                Continue(next) => label = next,
                Break(strand) => return strand,
            }
        }
        let strand: Strand = self.run_inline(label);
        // Still pending: an earlier branch is now waiting, on something other than a game's action.
        if self.pending != Strand::IDLE {
            self.displace(strand.0);
        }
        strand
    }

    #[inline(never)]
    pub(super) fn run(&mut self, label: Label) -> Strand {
        self.run_inline(label)
    }

    /// Runs until the strand finishes or has a new tip. Only what most ticks are made of is handled in line.
    #[inline(always)]
    fn run_inline(&mut self, mut label: Label) -> Strand {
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
    fn after(&mut self, instruction: &Instruction, status: Status) -> ControlFlow<Strand, Label> {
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
        let (instructions, tracer) = (&self.executable.code.instructions, Some(&mut self.vm.tracer));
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
