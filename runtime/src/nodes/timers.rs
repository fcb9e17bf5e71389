//! `Wait`, `RandomWait`, `Delay` and `Timeout`, which keep a deadline, and `Idle`, which has none.

use treewright_model::clock::clock_units;

use crate::compile::{Assembler, Compile, Exits, Needs};
use crate::outline::Outline;
use crate::save::{Found, Persist, Restorer, Running, RunningNode};
use crate::status::Failure;
use crate::trace::{NodeIndex, Reason};
use crate::vm::Machine;
use crate::vm::code::Label;
use crate::wake::{Forecast, Sleep};

const SECONDS: u32 = 0;
const MIN: u32 = 0;
const MAX: u32 = 1;

/// The word that holds the deadline, in clock units.
const DEADLINE: u32 = 0;

#[derive(PartialEq, Eq)]
pub(super) enum Timer {
    Wait,
    RandomWait,
    Delay,
    Timeout,
}

fn set_deadline(vm: &mut Machine<'_>, node: u32, seconds: f64) -> Result<(), Failure> {
    *vm.word(node, DEADLINE) = vm.state.now.saturating_add(clock_units(seconds));
    Ok(())
}

fn start(vm: &mut Machine<'_>, node: u32) -> Result<(), Failure> {
    set_deadline(vm, node, vm.number(node, SECONDS)?)
}

fn start_at_random(vm: &mut Machine<'_>, node: u32) -> Result<(), Failure> {
    let (min, max): (f64, f64) = (vm.number(node, MIN)?, vm.number(node, MAX)?);
    let seconds: f64 = min + (max - min) * vm.state.random.fraction();
    set_deadline(vm, node, seconds)
}

fn is_due(vm: &mut Machine<'_>, node: u32) -> Result<bool, Failure> {
    Ok(vm.state.now >= *vm.word(node, DEADLINE))
}

fn wake_at_deadline(forecast: &mut Forecast<'_>, node: u32) -> Option<()> {
    forecast.changes_at(forecast.state.word(forecast.plan.step(node).word + DEADLINE));
    Some(())
}

impl Compile for Timer {
    fn needs(&self, _: &Outline, _: NodeIndex) -> Needs {
        Needs { words: 1, waits: *self != Self::Timeout, ..Needs::default() }
    }

    fn assemble(&self, asm: &mut Assembler<'_>, node: u32, exits: Exits) -> Label {
        let check: Label = if *self == Self::Timeout {
            let (visit, stop) = asm.watched_child(node, exits);
            let timed_out: Label = asm.trace(|vm, _| vm.explain(Reason::TimedOut), node, stop);
            let check: Label = asm.ask(is_due, node, timed_out, visit);
            asm.watch_at(node, check);
            check
        } else {
            let due: Label = asm.plan.children(node).first().map_or(exits.success, |child| asm.node(*child, exits));
            let suspend: Label = asm.suspend(node);
            let check: Label = asm.ask(is_due, node, due, suspend);
            asm.resume_at(node, check);
            check
        };
        asm.attempt(if *self == Self::RandomWait { start_at_random } else { start }, node, check, exits.failure)
    }
}

impl Persist for Timer {
    fn save(&self, running: Running<'_>, saved: &mut RunningNode) {
        saved.deadline = Some(running.word(DEADLINE));
    }

    fn restore(&self, restorer: &mut Restorer<'_>, found: Found<'_>) -> Option<u32> {
        *restorer.word(found.node, DEADLINE) = found.saved?.deadline?;
        restorer.restore_child(found).or((*self != Self::Timeout).then_some(found.node))
    }
}

impl Sleep for Timer {
    fn as_tip(&self, forecast: &mut Forecast<'_>, node: u32) -> Option<()> {
        wake_at_deadline(forecast, node)
    }

    fn as_watcher(&self, forecast: &mut Forecast<'_>, node: u32, _tip: u32) -> Option<()> {
        wake_at_deadline(forecast, node)
    }
}

pub(super) struct Idle;

impl Compile for Idle {
    fn needs(&self, _: &Outline, _: NodeIndex) -> Needs {
        Needs { waits: true, ..Needs::default() }
    }

    fn assemble(&self, asm: &mut Assembler<'_>, node: u32, _: Exits) -> Label {
        let wait: Label = asm.suspend(node);
        asm.resume_at(node, wait);
        wait
    }
}

impl Persist for Idle {
    fn restore(&self, _: &mut Restorer<'_>, found: Found<'_>) -> Option<u32> {
        found.saved.map(|_| found.node)
    }
}

impl Sleep for Idle {
    fn as_tip(&self, _: &mut Forecast<'_>, _: u32) -> Option<()> {
        Some(())
    }
}
