//! `IfThenElse`. A disabled child keeps its place.

use crate::compile::{Assembler, Compile, Exits};
use crate::save::{Found, Persist, Restorer};
use crate::trace::NodeIndex;
use crate::vm::code::Label;
use crate::wake::Sleep;

pub(super) struct IfThenElse;

impl Compile for IfThenElse {
    fn assemble(&self, asm: &mut Assembler<'_>, node: u32, exits: Exits) -> Label {
        let [condition, then, otherwise] = [0, 1, 2].map(|position| asm.plan.child_at(node, position));
        let has_else = asm.plan.outline.source(NodeIndex(node)).children.len() == 3;
        let success: Label = then.map_or(exits.success, |child| asm.node(child, exits));
        let failure: Label = otherwise.map_or(exits.of(has_else), |child| asm.node(child, exits));
        asm.continues(node, exits.failure);
        condition.map_or(failure, |child| asm.node(child, Exits { success, failure }))
    }
}

impl Persist for IfThenElse {
    fn restore(&self, restorer: &mut Restorer<'_>, found: Found<'_>) -> Option<u32> {
        restorer.restore_choice(found)
    }
}

impl Sleep for IfThenElse {}
