//! `EmbeddedTree`. The outline has inlined its tree, so all that is left is to give its keys their first values.
//!
//! Where a key chooses the tree, the node's children are its candidates, each a plain embedding.

use treewright_model::check::{Arg, Resolved};
use treewright_model::{Value, is_same_path};

use crate::compile::{Assembler, Compile, Exits};
use crate::outline::Outline;
use crate::save::{Found, Persist, Restorer};
use crate::status::Failure;
use crate::trace::NodeIndex;
use crate::vm::Machine;
use crate::vm::code::{Label, Op};
use crate::wake::Sleep;

const TREE: u32 = 0;

pub(super) struct Embedded;

fn is_chosen_by_key(outline: &Outline, node: u32) -> bool {
    outline.source(NodeIndex(node)).choosing_key().is_some()
}

/// The position of the candidate that the key names.
fn chosen_position(vm: &mut Machine<'_>, node: u32) -> Result<usize, Failure> {
    let resolved: &Resolved = vm.plan.outline.resolved(NodeIndex(node));
    let chosen: Value = vm.input(node, TREE)?.into_owned();
    let is_chosen = |candidate: &Resolved| match (&candidate.args[TREE as usize], &chosen) {
        (Arg::Literal(Value::Text(path)), Value::Text(chosen)) => is_same_path(path, chosen),
        _ => false,
    };
    resolved.children.iter().position(|candidate| candidate.as_deref().is_some_and(is_chosen)).ok_or_else(|| {
        let key: &str = resolved.source.choosing_key().unwrap_or_default();
        format!("{} is not one of the trees that '{key}' lists", chosen.to_json()).into()
    })
}

/// `None` for a candidate with nothing enabled.
fn choose(vm: &mut Machine<'_>, node: u32) -> Option<u32> {
    let (position, plan) = (chosen_position(vm, node).ok()?, vm.plan);
    plan.children(node).iter().copied().find(|child| plan.outline.position(NodeIndex(*child)) == position)
}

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
        if is_chosen_by_key(&asm.plan.outline, node) {
            for candidate in asm.plan.children(node) {
                asm.node(*candidate, exits);
            }
            asm.continues(node, exits.failure);
            let choice: Label = asm.then(Op::Choose(choose), node, exits.success);
            return asm.attempt(|vm, node| chosen_position(vm, node).map(drop), node, choice, exits.failure);
        }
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
        if is_chosen_by_key(&restorer.plan.outline, found.node) {
            found.saved?;
            return restorer.restore_choice(found);
        }
        restorer.restore_or_continue(found)
    }
}

impl Sleep for Embedded {}
