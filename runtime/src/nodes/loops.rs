//! `Repeat`, `Retry` and `ForEach`, which start their child at most once a tick.

use treewright_model::Value;
use treewright_model::check::Arg;

use crate::compile::{Assembler, Compile, Exits, Needs};
use crate::outline::Outline;
use crate::save::{Found, Persist, Restorer, Running, RunningNode};
use crate::status::Failure;
use crate::trace::NodeIndex;
use crate::vm::Machine;
use crate::vm::code::Label;
use crate::wake::Sleep;

/// The parameter that gives the count, the attempts or the list.
pub(super) const ROUNDS: u32 = 0;
const ITEM: u32 = 1;

/// The word that holds the tick in which the child last started.
const ROUND_TICK: u32 = 0;
/// An endless loop does not have this word.
pub(super) const ROUNDS_LEFT: u32 = 1;

pub(super) struct Loop {
    pub continues_on: bool,
    pub has_items: bool,
}

fn load_count(vm: &mut Machine<'_>, node: u32) -> Result<(), Failure> {
    *vm.word(node, ROUNDS_LEFT) = vm.count(node, ROUNDS)?;
    Ok(())
}

fn load_list(vm: &mut Machine<'_>, node: u32) -> Result<(), Failure> {
    let Value::List(items) = vm.input(node, ROUNDS)?.into_owned() else {
        return Err(vm.arguments().unusable(vm.at(node, ROUNDS)));
    };
    *vm.word(node, ROUNDS_LEFT) = items.len() as u64;
    vm.state.capture(vm.plan, vm.plan.step(node).slot, Value::List(items));
    Ok(())
}

fn take_item(vm: &mut Machine<'_>, node: u32) -> Result<(), Failure> {
    let left = *vm.word(node, ROUNDS_LEFT) as usize;
    let Some(Value::List(items)) = vm.state.owned_value(vm.plan, vm.plan.step(node).slot) else {
        return Err("its list was lost".into());
    };
    vm.output(node, ITEM, Some(items[items.len() - left].clone()))
}

fn has_rounds(vm: &mut Machine<'_>, node: u32) -> Result<bool, Failure> {
    Ok(*vm.word(node, ROUNDS_LEFT) > 0)
}

/// Counts a round off, and says whether any is left.
fn end_round(vm: &mut Machine<'_>, node: u32) -> Result<bool, Failure> {
    *vm.word(node, ROUNDS_LEFT) -= 1;
    has_rounds(vm, node)
}

fn stamp_round(vm: &mut Machine<'_>, node: u32) -> Result<(), Failure> {
    *vm.word(node, ROUND_TICK) = vm.state.tick;
    Ok(())
}

fn began_this_tick(vm: &mut Machine<'_>, node: u32) -> Result<bool, Failure> {
    Ok(*vm.word(node, ROUND_TICK) == vm.state.tick)
}

impl Compile for Loop {
    fn needs(&self, outline: &Outline, node: NodeIndex) -> Needs {
        let is_endless = matches!(outline.resolved(node).args[ROUNDS as usize], Arg::Absent);
        Needs { words: if is_endless { 1 } else { 2 }, slot: self.has_items, waits: true, ..Needs::default() }
    }

    fn assemble(&self, asm: &mut Assembler<'_>, node: u32, exits: Exits) -> Label {
        let (exhausted, decided) = (exits.of(self.continues_on), exits.of(!self.continues_on));
        let is_endless = asm.plan.binding(node, ROUNDS).is_absent();
        // It leads to the child, whose label is known only once its exits are.
        let stamp: Label = asm.perform(stamp_round, node, 0);
        let round: Label = if self.has_items { asm.attempt(take_item, node, stamp, exits.failure) } else { stamp };
        let suspend: Label = asm.suspend(node);
        let again: Label = asm.ask(began_this_tick, node, suspend, round);
        let ended: Label = if is_endless { again } else { asm.ask(end_round, node, again, exhausted) };
        let child: Label = asm.node(asm.plan.children(node)[0], Exits::split(self.continues_on, ended, decided));
        asm.code.instructions[stamp as usize].yes = child;
        asm.resume_at(node, round);
        if is_endless {
            return round;
        }
        let first_round: Label = asm.ask(has_rounds, node, round, exhausted);
        asm.attempt(if self.has_items { load_list } else { load_count }, node, first_round, exits.failure)
    }
}

impl Persist for Loop {
    fn save(&self, running: Running<'_>, saved: &mut RunningNode) {
        let Running { plan, state, node, .. } = running;
        saved.rounds_left = (!plan.binding(node, ROUNDS).is_absent()).then(|| running.word(ROUNDS_LEFT));
        if self.has_items {
            saved.list = state.owned_value(plan, plan.step(node).slot);
        }
    }

    fn restore(&self, restorer: &mut Restorer<'_>, found: Found<'_>) -> Option<u32> {
        let Found { node, saved, .. } = found;
        // Words are shared between branches, and this one must not look like the number of a coming tick.
        *restorer.word(node, ROUND_TICK) = 0;
        if !restorer.plan.binding(node, ROUNDS).is_absent() {
            let rounds_left: u64 = saved?.rounds_left.filter(|rounds| *rounds > 0)?;
            if self.has_items {
                let has_enough = |list: &Value| matches!(list, Value::List(items) if items.len() as u64 >= rounds_left);
                restorer.state.capture(
                    restorer.plan,
                    restorer.plan.step(node).slot,
                    saved?.list.clone().filter(has_enough)?,
                );
            }
            *restorer.word(node, ROUNDS_LEFT) = rounds_left;
        }
        restorer.restore_child(found).or(saved.map(|_| node))
    }
}

impl Sleep for Loop {}
