//! `Check`, `WaitUntil` and `Guard`.

use crate::compile::{Assembler, Compile, Exits, Needs};
use crate::outline::Outline;
use crate::plan::Operand;
use crate::save::{Found, Persist, Restorer};
use crate::trace::NodeIndex;
use crate::vm::code::{Label, Op};
use crate::wake::{Forecast, Sleep};

const CONDITION: u32 = 0;

fn test(asm: &mut Assembler<'_>, node: u32, yes: Label, no: Label) -> Label {
    let Operand::Formula(condition) = asm.plan.binding(node, CONDITION).operand else {
        unreachable!("the checker requires the condition")
    };
    asm.push(Op::Test(condition), node, yes, no)
}

pub(super) struct Check;

impl Compile for Check {
    fn assemble(&self, asm: &mut Assembler<'_>, node: u32, exits: Exits) -> Label {
        test(asm, node, exits.success, exits.failure)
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
        let turn: Label = test(asm, node, visit, stop);
        asm.watch_at(node, turn);
        turn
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
