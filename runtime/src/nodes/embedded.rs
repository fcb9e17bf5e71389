//! `EmbeddedTree`. The outline has inlined its tree, so all that is left is to give its keys their first values.

use treewright_model::Value;
use treewright_model::check::Arg;

use crate::compile::{Assembler, Compile, Exits};
use crate::outline::Outline;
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
    let outline: &Outline = &vm.plan.outline;
    let given = outline.placed(NodeIndex(node)).resolved.args.iter();
    for (name, arg) in given.filter_map(|arg| if let Arg::Keys(given) = arg { Some(given) } else { None }).flatten() {
        if let (Arg::Expression(formula), Some(key)) = (arg, outline.key_seen_by(NodeIndex(node + 1), name)) {
            let value: Value = vm.work_out(formula, &outline.embedding_of(NodeIndex(node)).slots)?;
            vm.write_checked(node, key, Some(value))?;
        }
    }
    Ok(())
}

impl Compile for Embedded {
    fn assemble(&self, asm: &mut Assembler<'_>, node: u32, exits: Exits) -> Label {
        let root: Label = asm.only_child(node, exits);
        if asm.plan.outline.keys_reset(NodeIndex(node)).is_empty() {
            root
        } else {
            asm.attempt(reset_keys, node, root, exits.failure)
        }
    }
}

impl Persist for Embedded {
    fn restore(&self, restorer: &mut Restorer<'_>, found: Found<'_>) -> Option<u32> {
        restorer.restore_or_continue(found)
    }
}

impl Sleep for Embedded {}
