//! A tick: it runs the tip's watch list, and goes into the code where it leaves that.

use std::hint::cold_path;
use std::ops::ControlFlow::{Break, Continue};

use treewright_model::Entity;

use super::code::{Instruction, Label, Op};
use super::context::{Context, Executable};
use super::watch_list::{Answer, Exit, Step, WatchList};
use crate::game::Game;
use crate::state::{State, Strand};
use crate::status::Status;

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
        list.run(
            (world, agent),
            elapsed,
            state,
            Status::Running,
            #[inline(always)]
            move |world: &mut G::World<'_>, state: &mut State, step: &Step<G>, answer: Answer| match &list.next {
                Some(next) if std::ptr::eq(step, &list.turn) && answer.is_success() => {
                    self.tick_next(world, agent, elapsed, state, next)
                }
                _ => self.tick_from_step(world, agent, elapsed, state, step, answer),
            },
        )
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
}
