//! `Once`, `Limit` and `Chance`, which decide as they start whether their child does.

use crate::compile::{Assembler, Compile, Exits, Needs};
use crate::outline::Outline;
use crate::plan::{Plan, Step};
use crate::save::{Found, Memory, Persist, Restorer};
use crate::state::State;
use crate::status::{Failure, Status};
use crate::trace::{NodeIndex, Reason};
use crate::vm::Machine;
use crate::vm::code::{Label, Strands};
use crate::wake::{Forecast, Sleep};

const TIMES: u32 = 0;
const COUNTING: u32 = 1;
const PROBABILITY: u32 = 0;

pub(super) struct Once;

/// The word holds one more than the result, so that 0 is nothing yet.
fn store_result(state: &mut State, step: &Step, succeeded: bool) {
    *state.word_mut(step.memory) = 1 + u64::from(succeeded);
}

fn past_result(state: &State, step: &Step) -> Option<bool> {
    state.word(step.memory).checked_sub(1).map(|result| result == 1)
}

fn ended_with<const SUCCEEDED: bool>(vm: &mut Machine<'_>, node: u32) -> Result<bool, Failure> {
    Ok(past_result(vm.state, vm.plan.step(node)) == Some(SUCCEEDED))
}

fn keep_result<const SUCCEEDED: bool>(vm: &mut Machine<'_>, node: u32) -> Result<(), Failure> {
    store_result(vm.state, vm.plan.step(node), SUCCEEDED);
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

    fn memory(&self, plan: &Plan, state: &State, node: u32) -> Option<Memory> {
        past_result(state, plan.step(node)).map(Memory::Result)
    }

    fn remember(&self, plan: &Plan, state: &mut State, node: u32, memory: Memory) -> Option<()> {
        let Memory::Result(succeeded) = memory else { return None };
        store_result(state, plan.step(node), succeeded);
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

pub(super) struct Limit;

fn used<'a>(vm: &'a mut Machine<'_>, node: u32) -> &'a mut u64 {
    vm.state.word_mut(vm.plan.step(node).memory)
}

fn has_any_left(vm: &mut Machine<'_>, node: u32) -> Result<bool, Failure> {
    let has_any = vm.count(node, TIMES)? > *used(vm, node);
    if !has_any {
        vm.tracer.set_reason(|| Reason::UsedUp);
    }
    Ok(has_any)
}

/// The start is counted first, so that a `Reset` in the child's first tick undoes it.
fn count_start(strands: &mut dyn Strands<'_>, node: u32) -> Status {
    *used(strands.machine(), node) += 1;
    let (status, counts) = strands.start_counted(node);
    if !counts {
        // The clean-up of a branch that the child displaced may have reset it.
        let used: &mut u64 = used(strands.machine(), node);
        *used = used.saturating_sub(1);
    }
    status
}

fn count_success(strands: &mut dyn Strands<'_>, node: u32) -> Status {
    let status: Status = strands.tick_only_child(node);
    let used: &mut u64 = used(strands.machine(), node);
    *used = used.saturating_add(u64::from(status == Status::Success));
    status
}

impl Compile for Limit {
    fn needs(&self, _: &Outline, _: NodeIndex) -> Needs {
        Needs { memory: 1, forks: true, counts_activity: true, ..Needs::default() }
    }

    fn assemble(&self, asm: &mut Assembler<'_>, node: u32, exits: Exits) -> Label {
        let start: Label = match asm.plan.choice(node, COUNTING) {
            Some("starts") => asm.fork_from(node, count_start, |strands, node| strands.tick_only_child(node), exits),
            _ => asm.fork(node, count_success, exits),
        };
        asm.ask(has_any_left, node, start, exits.failure)
    }
}

impl Persist for Limit {
    fn restore(&self, restorer: &mut Restorer<'_>, found: Found<'_>) -> Option<u32> {
        restorer.restore_wrapper(found)
    }

    fn memory(&self, plan: &Plan, state: &State, node: u32) -> Option<Memory> {
        Some(state.word(plan.step(node).memory)).filter(|used| *used > 0).map(Memory::Count)
    }

    fn remember(&self, plan: &Plan, state: &mut State, node: u32, memory: Memory) -> Option<()> {
        let Memory::Count(used) = memory else { return None };
        *state.word_mut(plan.step(node).memory) = used;
        Some(())
    }
}

impl Sleep for Limit {
    fn as_tip(&self, forecast: &mut Forecast<'_>, node: u32) -> Option<()> {
        forecast.child_strand(node, 0)
    }

    fn result(&self, forecast: &mut Forecast<'_>, node: u32) -> Option<bool> {
        let times: i64 = forecast.state.read(forecast.plan, forecast.plan.binding(node, TIMES))?.as_whole_number()?;
        (forecast.state.word(forecast.plan.step(node).memory) >= times.try_into().unwrap_or(0)).then_some(false)
    }
}
