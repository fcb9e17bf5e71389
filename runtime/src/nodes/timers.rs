//! `Wait`, `RandomWait`, `Delay` and `Timeout`, which keep a deadline, and `Idle`, which has none.

use treewright_model::Value;
use treewright_model::clock::clock_units;

use crate::compile::{Assembler, Compile, Exits, Needs};
use crate::outline::Outline;
use crate::plan::Plan;
use crate::save::{Found, Persist, Restorer, Running, RunningNode};
use crate::status::Failure;
use crate::trace::{NodeIndex, Reason};
use crate::vm::Machine;
use crate::vm::code::{Label, Op};
use crate::wake::{Forecast, Sleep};

const SECONDS: u32 = 0;
const LEFT: u32 = 1;
const MIN: u32 = 0;
const MAX: u32 = 1;

/// The word that holds the deadline, in clock units.
pub(super) const DEADLINE: u32 = 0;
/// The word, in a timer with a `left` key, that holds the number last written there.
const SHOWN: u32 = 1;
const NOTHING_SHOWN: u64 = u64::MAX;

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

fn show_nothing(vm: &mut Machine<'_>, node: u32) -> Result<(), Failure> {
    *vm.word(node, SHOWN) = NOTHING_SHOWN;
    Ok(())
}

fn show_seconds_left(vm: &mut Machine<'_>, node: u32) -> Result<(), Failure> {
    let left: u64 = vm.word(node, DEADLINE).saturating_sub(vm.state.now).div_ceil(clock_units(1.0));
    if std::mem::replace(vm.word(node, SHOWN), left) == left {
        return Ok(());
    }
    vm.output(node, LEFT, Some(Value::Int(left as i64)))
}

impl Timer {
    fn counts_down(&self, plan: &Plan, node: u32) -> bool {
        *self != Self::RandomWait && !plan.binding(node, LEFT).is_absent()
    }

    fn wake(&self, forecast: &mut Forecast<'_>, node: u32) -> Option<()> {
        let word = |offset: u32| forecast.state.word(forecast.plan.step(node).word + offset);
        let later_seconds: u64 = if self.counts_down(forecast.plan, node) { word(SHOWN).saturating_sub(1) } else { 0 };
        forecast.changes_at(word(DEADLINE).saturating_sub(later_seconds.saturating_mul(clock_units(1.0))));
        Some(())
    }
}

impl Compile for Timer {
    fn needs(&self, outline: &Outline, node: NodeIndex) -> Needs {
        Needs {
            words: 1 + u32::from(outline.source(node).param("left").is_some()),
            waits: *self != Self::Timeout,
            ..Needs::default()
        }
    }

    fn assemble(&self, asm: &mut Assembler<'_>, node: u32, exits: Exits) -> Label {
        let counts_down: bool = self.counts_down(asm.plan, node);
        let turn = |asm: &mut Assembler<'_>, due: Label, not_due: Label| {
            let check: Label = asm.push(Op::IsDue(asm.plan.step(node).word + DEADLINE), node, due, not_due);
            if counts_down { asm.perform(show_seconds_left, node, check) } else { check }
        };
        let check: Label = if *self == Self::Timeout {
            let (visit, stop) = asm.watched_child(node, exits);
            let timed_out: Label = asm.trace(|vm, _| vm.explain(Reason::TimedOut), node, stop);
            let check: Label = turn(asm, timed_out, visit);
            asm.watch_at(node, check);
            check
        } else {
            let due: Label = asm.plan.children(node).first().map_or(exits.success, |child| asm.node(*child, exits));
            let suspend: Label = asm.suspend(node);
            let check: Label = turn(asm, due, suspend);
            asm.resume_at(node, check);
            check
        };
        let check: Label = if counts_down { asm.perform(show_nothing, node, check) } else { check };
        asm.attempt(if *self == Self::RandomWait { start_at_random } else { start }, node, check, exits.failure)
    }
}

impl Persist for Timer {
    fn save(&self, running: Running<'_>, saved: &mut RunningNode) {
        saved.deadline = Some(running.word(DEADLINE));
        saved.shown = self
            .counts_down(running.plan, running.node)
            .then(|| running.word(SHOWN))
            .filter(|shown| *shown != NOTHING_SHOWN);
    }

    fn restore(&self, restorer: &mut Restorer<'_>, found: Found<'_>) -> Option<u32> {
        *restorer.word(found.node, DEADLINE) = found.saved?.deadline?;
        if self.counts_down(restorer.plan, found.node) {
            *restorer.word(found.node, SHOWN) = found.saved?.shown.unwrap_or(NOTHING_SHOWN);
        }
        restorer.restore_child(found).or((*self != Self::Timeout).then_some(found.node))
    }

    fn reenter(&self, restorer: &mut Restorer<'_>, found: Found<'_>) -> bool {
        self.restore(restorer, found);
        found.saved.is_some_and(|saved| saved.deadline.is_some())
    }
}

impl Sleep for Timer {
    fn as_tip(&self, forecast: &mut Forecast<'_>, node: u32) -> Option<()> {
        self.wake(forecast, node)
    }

    fn as_watcher(&self, forecast: &mut Forecast<'_>, node: u32, _tip: u32) -> Option<()> {
        self.wake(forecast, node)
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
