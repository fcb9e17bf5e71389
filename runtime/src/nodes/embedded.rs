//! `EmbeddedTree`. The outline has inlined its tree, so all that is left is to reset its keys.

use crate::compile::{Assembler, Compile, Exits};
use crate::save::{Found, Persist, Restorer};
use crate::status::Failure;
use crate::trace::NodeIndex;
use crate::vm::Machine;
use crate::vm::code::Label;
use crate::wake::Sleep;

pub(super) struct Embedded;

fn reset_keys(vm: &mut Machine<'_>, node: u32) -> Result<(), Failure> {
    for key in vm.plan.outline.keys_reset(NodeIndex(node)) {
        vm.reset_key(Some(NodeIndex(node)), *key);
    }
    Ok(())
}

impl Compile for Embedded {
    fn assemble(&self, asm: &mut Assembler<'_>, node: u32, exits: Exits) -> Label {
        let root: Label = asm.only_child(node, exits);
        if asm.plan.outline.keys_reset(NodeIndex(node)).is_empty() { root } else { asm.perform(reset_keys, node, root) }
    }
}

impl Persist for Embedded {
    fn restore(&self, restorer: &mut Restorer<'_>, found: Found<'_>) -> Option<u32> {
        restorer.restore_or_continue(found)
    }
}

impl Sleep for Embedded {}
