//! `Switch`.

use treewright_model::Value;
use treewright_model::expr::equal;

use crate::compile::{Assembler, Compile, Exits};
use crate::plan::Plan;
use crate::save::{Found, Persist, Restorer};
use crate::trace::Reason;
use crate::vm::Machine;
use crate::vm::code::{Label, Op};
use crate::wake::Sleep;

const VALUE: u32 = 0;
const CASE: u32 = 0;

pub(super) struct Switch;

fn choose(vm: &mut Machine<'_>, node: u32) -> Option<u32> {
    let value: Value = vm.evaluate(node, VALUE).map_err(|failure| vm.fail(failure)).ok()?;
    let plan: &Plan = vm.plan;
    let cases = || plan.children(node).iter().map(|child| (*child, plan.setting(*child, CASE).literal.as_ref()));
    let matching = cases().find(|(_, case)| case.is_some_and(|case| equal(case, &value)));
    let chosen = matching.or_else(|| cases().find(|(_, case)| case.is_none()));
    if chosen.is_none() {
        vm.tracer.set_reason(|| Reason::NoCase(value));
    }
    chosen.map(|(child, _)| child)
}

impl Compile for Switch {
    fn assemble(&self, asm: &mut Assembler<'_>, node: u32, exits: Exits) -> Label {
        for child in asm.plan.children(node) {
            asm.node(*child, exits);
        }
        asm.continues(node, exits.failure);
        asm.then(Op::Choose(choose), node, exits.failure)
    }
}

impl Persist for Switch {
    fn restore(&self, restorer: &mut Restorer<'_>, found: Found<'_>) -> Option<u32> {
        found.saved?;
        restorer.restore_choice(found)
    }
}

impl Sleep for Switch {}
