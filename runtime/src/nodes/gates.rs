//! `Cooldown`, `Once` and `Chance`, which decide as they start whether their child does.
//!
//! A word of memory holds one more than what it remembers, so that 0 is nothing yet.

use treewright_model::clock::{clock_seconds, clock_units};

use crate::compile::{Assembler, Compile, Exits, Needs};
use crate::outline::Outline;
use crate::plan::Step;
use crate::save::{Found, Memory, Persist, Restorer};
use crate::state::State;
use crate::status::Failure;
use crate::trace::{NodeIndex, Reason};
use crate::vm::Machine;
use crate::vm::code::Label;
use crate::wake::{Forecast, Sleep};

const SECONDS: u32 = 0;
const PROBABILITY: u32 = 0;

fn recall(state: &State, step: &Step) -> Option<u64> {
    state.word(step.memory).checked_sub(1)
}

fn store(state: &mut State, step: &Step, memory: u64) {
    *state.word_mut(step.memory) = memory.saturating_add(1);
}

pub(super) struct Cooldown;

fn ready_at(state: &State, step: &Step, seconds: f64) -> u64 {
    recall(state, step).map_or(0, |time| time.saturating_add(clock_units(seconds)))
}

fn is_ready(vm: &mut Machine<'_>, node: u32) -> Result<bool, Failure> {
    let left: u64 = ready_at(vm.state, vm.plan.step(node), vm.number(node, SECONDS)?).saturating_sub(vm.state.now);
    if left > 0 {
        vm.tracer.set_reason(|| Reason::CoolingDown(clock_seconds(left)));
    }
    Ok(left == 0)
}

fn start_cooling(vm: &mut Machine<'_>, node: u32) -> Result<(), Failure> {
    store(vm.state, vm.plan.step(node), vm.state.now);
    Ok(())
}

impl Compile for Cooldown {
    fn needs(&self, _: &Outline, _: NodeIndex) -> Needs {
        Needs { memory: 1, ..Needs::default() }
    }

    fn assemble(&self, asm: &mut Assembler<'_>, node: u32, exits: Exits) -> Label {
        let success: Label = asm.perform(start_cooling, node, exits.success);
        let child: Label = asm.only_child(node, Exits { success, ..exits });
        asm.ask(is_ready, node, child, exits.failure)
    }
}

impl Persist for Cooldown {
    fn restore(&self, restorer: &mut Restorer<'_>, found: Found<'_>) -> Option<u32> {
        restorer.restore_or_continue(found)
    }

    fn memory(&self, state: &State, step: &Step) -> Option<Memory> {
        recall(state, step).map(Memory::SuccessTime)
    }

    fn remember(&self, state: &mut State, step: &Step, memory: Memory) -> Option<()> {
        let Memory::SuccessTime(time) = memory else { return None };
        store(state, step, time);
        Some(())
    }
}

impl Sleep for Cooldown {
    fn result(&self, forecast: &mut Forecast<'_>, node: u32) -> Option<bool> {
        let seconds: f64 = forecast.state.read(forecast.plan.binding(node, SECONDS))?.as_number()?;
        forecast.changes_at(ready_at(forecast.state, forecast.plan.step(node), seconds));
        Some(false)
    }
}

pub(super) struct Once;

fn past_result(state: &State, step: &Step) -> Option<bool> {
    recall(state, step).map(|result| result == 1)
}

fn ended_with<const SUCCEEDED: bool>(vm: &mut Machine<'_>, node: u32) -> Result<bool, Failure> {
    Ok(past_result(vm.state, vm.plan.step(node)) == Some(SUCCEEDED))
}

fn keep_result<const SUCCEEDED: bool>(vm: &mut Machine<'_>, node: u32) -> Result<(), Failure> {
    store(vm.state, vm.plan.step(node), SUCCEEDED.into());
    Ok(())
}

impl Compile for Once {
    fn needs(&self, _: &Outline, _: NodeIndex) -> Needs {
        Needs { memory: 1, ..Needs::default() }
    }

    fn assemble(&self, asm: &mut Assembler<'_>, node: u32, exits: Exits) -> Label {
        let success: Label = asm.perform(keep_result::<true>, node, exits.success);
        let failure: Label = asm.perform(keep_result::<false>, node, exits.failure);
        let child: Label = asm.only_child(node, Exits { success, failure });
        let failed_before: Label = asm.trace(|vm, _| vm.explain(Reason::FailedBefore), node, exits.failure);
        let unless_failed: Label = asm.ask(ended_with::<false>, node, failed_before, child);
        asm.ask(ended_with::<true>, node, exits.success, unless_failed)
    }
}

impl Persist for Once {
    fn restore(&self, restorer: &mut Restorer<'_>, found: Found<'_>) -> Option<u32> {
        restorer.restore_or_continue(found)
    }

    fn memory(&self, state: &State, step: &Step) -> Option<Memory> {
        past_result(state, step).map(Memory::Result)
    }

    fn remember(&self, state: &mut State, step: &Step, memory: Memory) -> Option<()> {
        let Memory::Result(succeeded) = memory else { return None };
        store(state, step, succeeded.into());
        Some(())
    }
}

impl Sleep for Once {
    fn result(&self, forecast: &mut Forecast<'_>, node: u32) -> Option<bool> {
        past_result(forecast.state, forecast.plan.step(node))
    }
}

pub(super) struct Chance;

fn is_lucky(vm: &mut Machine<'_>, node: u32) -> Result<bool, Failure> {
    let is_lucky = vm.number(node, PROBABILITY)? > vm.state.random.fraction();
    if !is_lucky {
        vm.tracer.set_reason(|| Reason::Unlucky);
    }
    Ok(is_lucky)
}

impl Compile for Chance {
    fn assemble(&self, asm: &mut Assembler<'_>, node: u32, exits: Exits) -> Label {
        let child: Label = asm.only_child(node, exits);
        asm.ask(is_lucky, node, child, exits.failure)
    }
}

impl Persist for Chance {
    fn restore(&self, restorer: &mut Restorer<'_>, found: Found<'_>) -> Option<u32> {
        restorer.restore_or_continue(found)
    }
}

impl Sleep for Chance {}
