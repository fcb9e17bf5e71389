//! `Check`, `WaitUntil` and `Guard`.

use crate::compile::{Assembler, Compile, Exits, Needs};
use crate::outline::Outline;
use crate::save::{Found, Persist, Restorer};
use crate::status::Failure;
use crate::trace::{NodeIndex, Reason};
use crate::vm::Machine;
use crate::vm::code::{Label, Op};
use crate::wake::{Forecast, Sleep};

const CONDITION: u32 = 0;

fn holds(vm: &mut Machine<'_>, node: u32) -> Result<bool, Failure> {
    let holds: bool = vm.test(node, CONDITION)?;
    if !holds {
        vm.tracer.set_reason(|| Reason::ConditionFalse);
    }
    Ok(holds)
}

pub(super) struct Check;

impl Compile for Check {
    fn assemble(&self, asm: &mut Assembler<'_>, node: u32, exits: Exits) -> Label {
        asm.ask(holds, node, exits.success, exits.failure)
    }
}

impl Persist for Check {
    fn restore(&self, _: &mut Restorer<'_>, _: Found<'_>) -> Option<u32> {
        None
    }
}

impl Sleep for Check {
    fn result(&self, forecast: &mut Forecast<'_>, node: u32) -> Option<bool> {
        forecast.verdict(node, CONDITION)
    }
}

pub(super) struct WaitUntil;

impl Compile for WaitUntil {
    fn needs(&self, _: &Outline, _: NodeIndex) -> Needs {
        Needs { waits: true, ..Needs::default() }
    }

    fn assemble(&self, asm: &mut Assembler<'_>, node: u32, exits: Exits) -> Label {
        let wait: Label = asm.push(Op::Await(|vm, node| vm.test(node, CONDITION)), node, exits.success, exits.failure);
        asm.resume_at(node, wait);
        wait
    }
}

impl Persist for WaitUntil {
    fn restore(&self, _: &mut Restorer<'_>, found: Found<'_>) -> Option<u32> {
        found.saved.map(|_| found.node)
    }
}

impl Sleep for WaitUntil {
    fn as_tip(&self, forecast: &mut Forecast<'_>, node: u32) -> Option<()> {
        (!forecast.verdict(node, CONDITION)?).then_some(())
    }
}

pub(super) struct Guard;

impl Compile for Guard {
    fn assemble(&self, asm: &mut Assembler<'_>, node: u32, exits: Exits) -> Label {
        let (visit, stop) = asm.watched_child(node, exits);
        let test: Label = asm.ask(holds, node, visit, stop);
        asm.watch_at(node, test);
        test
    }
}

impl Persist for Guard {
    fn restore(&self, restorer: &mut Restorer<'_>, found: Found<'_>) -> Option<u32> {
        restorer.restore_child(found)
    }
}

impl Sleep for Guard {
    fn as_watcher(&self, forecast: &mut Forecast<'_>, node: u32, _tip: u32) -> Option<()> {
        forecast.verdict(node, CONDITION)?.then_some(())
    }

    fn result(&self, forecast: &mut Forecast<'_>, node: u32) -> Option<bool> {
        Some(forecast.verdict(node, CONDITION)? && forecast.result(forecast.plan.children(node)[0])?)
    }
}
