//! `RandomSequence` and `RandomSelector`.
//!
//! Each word of the order holds a child under a rank, so sorting the words sorts the children.

use std::ops::Range;

use rustc_hash::FxHashMap;
use treewright_model::Name;
use treewright_model::compact::sort_by;

use crate::compile::{Assembler, Compile, Exits, Needs, steer};
use crate::outline::Outline;
use crate::plan::Step;
use crate::save::{Found, Persist, Restorer, Running, RunningNode};
use crate::status::Failure;
use crate::trace::NodeIndex;
use crate::vm::Machine;
use crate::vm::code::{Label, Op};
use crate::vm::steering::Turn;
use crate::wake::Sleep;

const WEIGHT: u32 = 0;

/// The word that counts the children that have started. The order follows it.
pub(super) const STARTED: u32 = 0;

pub(super) struct Shuffled {
    pub continues_on: bool,
}

pub(super) fn order(step: &Step) -> Range<usize> {
    let first = (step.word + STARTED + 1) as usize;
    first..first + step.children.len()
}

fn ranked(rank: u32, child: u32) -> u64 {
    u64::from(rank) << 32 | u64::from(child)
}

/// A negative one counts as 0.
fn weight(vm: &mut Machine<'_>, child: u32) -> Result<f64, Failure> {
    let binding = vm.plan.setting(child, WEIGHT);
    let weight: Option<f64> = match vm.plan.formula_of(binding) {
        Some(formula) => vm.compute(formula)?.as_number(),
        None => vm.state.read(vm.plan, binding).and_then(|weight| weight.as_number()),
    };
    Ok(weight.ok_or("a child's weight is not a number")?.max(0.0))
}

fn shuffle(vm: &mut Machine<'_>, node: u32) -> Result<(), Failure> {
    let words: Range<usize> = order(vm.plan.step(node));
    for (word, child) in words.clone().zip(vm.plan.children(node)) {
        let weight: f64 = weight(vm, *child)?;
        vm.state.words[word] = ranked(vm.state.random.weighted_sort_key(weight).to_bits(), *child);
    }
    vm.state.words[words].sort_unstable();
    *vm.word(node, STARTED) = 0;
    Ok(())
}

fn next_child(vm: &mut Machine<'_>, node: u32) -> Option<u32> {
    let word: usize = order(vm.plan.step(node)).nth(*vm.word(node, STARTED) as usize)?;
    *vm.word(node, STARTED) += 1;
    Some(vm.state.words[word] as u32)
}

impl Compile for Shuffled {
    fn needs(&self, outline: &Outline, node: NodeIndex) -> Needs {
        Needs { words: 1 + outline.children(node).count() as u32, ..Needs::default() }
    }

    fn assemble(&self, asm: &mut Assembler<'_>, node: u32, exits: Exits) -> Label {
        let next: Label = asm.then(Op::Choose(next_child), node, exits.of(self.continues_on));
        let next: Label = asm.trace(|vm, node| steer(vm, node, Turn::NextChild), node, next);
        for child in asm.plan.children(node) {
            asm.node(*child, Exits::split(self.continues_on, next, exits.of(!self.continues_on)));
        }
        asm.resume_at(node, next);
        asm.attempt(shuffle, node, next, exits.failure)
    }
}

impl Persist for Shuffled {
    fn save(&self, running: Running<'_>, saved: &mut RunningNode) {
        let id = |word: &u64| running.plan.id(*word as u32).clone();
        let done: usize = running.word(STARTED) as usize - usize::from(running.child.is_some());
        let (before, after) = running.state.words[order(running.plan.step(running.node))].split_at(done);
        saved.finished = before.iter().map(|word| (id(word), self.continues_on)).collect();
        // A restore does not keep the order in which they finished, and must save to the same bytes again.
        sort_by(&mut saved.finished, Ord::cmp);
        saved.upcoming = after.iter().map(id).collect();
    }

    /// The order is: what has finished, the running child, what was to come, and last any new children.
    fn restore(&self, restorer: &mut Restorer<'_>, found: Found<'_>) -> Option<u32> {
        let (plan, saved) = (restorer.plan, found.saved?);
        let finished = saved.finished.iter().map(|(id, _)| (id, 0));
        let ranks: FxHashMap<&Name, u32> = finished.chain(saved.upcoming.iter().zip(2..)).collect();
        let words: &mut [u64] = &mut restorer.state.words[order(plan.step(found.node))];
        for (word, child) in words.iter_mut().zip(plan.children(found.node)) {
            let rank: u32 =
                if Some(*child) == found.child { 1 } else { *ranks.get(plan.id(*child)).unwrap_or(&u32::MAX) };
            *word = ranked(rank, *child);
        }
        words.sort_unstable();
        let done: usize = words.partition_point(|word| *word < ranked(1, 0));
        let tip: Option<u32> = restorer.restore_child(found);
        *restorer.word(found.node, STARTED) = done as u64 + u64::from(tip.is_some());
        tip.or(Some(found.node))
    }
}

impl Sleep for Shuffled {}
