//! `Cooldown`.
//!
//! A plain one remembers when it began, so that a change of its seconds takes effect at once. One with a tag or a
//! formula remembers when it ends. The word holds one more than that time, so that 0 is nothing yet.

use treewright_model::BuiltIn;
use treewright_model::clock::{clock_seconds, clock_units};

use crate::compile::{Assembler, Compile, Exits, Needs};
use crate::outline::Outline;
use crate::plan::{Origin, Plan};
use crate::save::{Found, Memory, Persist, Restorer};
use crate::state::State;
use crate::status::{Failure, Status};
use crate::trace::{NodeIndex, Reason};
use crate::vm::Machine;
use crate::vm::code::{Effect, HaltHook, Label, Strands};
use crate::wake::{Forecast, Sleep};

const SECONDS: u32 = 0;
const TAG: u32 = 1;
const FROM: u32 = 2;

pub(super) struct Cooldown;

/// Cooldowns with one tag all use the word of the first.
pub(super) fn word_of(plan: &Plan, node: u32) -> u32 {
    let is_cooldown = |other: &&u32| plan.step(**other).origin == Origin::BuiltIn(BuiltIn::Cooldown);
    plan.step(*plan.tagged(node, TAG).iter().find(is_cooldown).unwrap_or(&node)).memory
}

fn keeps_deadline(plan: &Plan, node: u32) -> bool {
    !plan.tagged(node, TAG).is_empty() || plan.captures(node).next().is_some()
}

/// In clock units.
fn duration(plan: &Plan, state: &State, node: u32) -> Option<u64> {
    state.read_number(plan, plan.binding(node, SECONDS)).map(clock_units)
}

fn ready_at(plan: &Plan, state: &State, node: u32) -> Option<u64> {
    let duration: u64 = duration(plan, state, node)?;
    let time: Option<u64> = state.word(word_of(plan, node)).checked_sub(1);
    Some(time.map_or(0, |time| if keeps_deadline(plan, node) { time } else { time.saturating_add(duration) }))
}

/// When it is ready again, whether or not it has worked out its formula yet.
pub(super) fn ends_at(plan: &Plan, state: &State, node: u32) -> u64 {
    if keeps_deadline(plan, node) {
        state.word(word_of(plan, node)).saturating_sub(1)
    } else {
        ready_at(plan, state, node).unwrap_or(0)
    }
}

/// The time never moves earlier.
fn store(plan: &Plan, state: &mut State, node: u32, time: u64) {
    let word: &mut u64 = state.word_mut(word_of(plan, node));
    *word = time.saturating_add(1).max(*word);
}

fn is_ready(vm: &mut Machine<'_>, node: u32) -> Result<bool, Failure> {
    vm.number(node, SECONDS)?;
    let left: u64 = ready_at(vm.plan, vm.state, node).unwrap_or(0).saturating_sub(vm.state.now);
    if left > 0 {
        vm.tracer.set_reason(|| Reason::CoolingDown(clock_seconds(left)));
    }
    Ok(left == 0)
}

fn start_cooling(vm: &mut Machine<'_>, node: u32) {
    let ahead: Option<u64> = duration(vm.plan, vm.state, node).filter(|_| keeps_deadline(vm.plan, node));
    store(vm.plan, vm.state, node, vm.state.now.saturating_add(ahead.unwrap_or(0)));
}

fn first_turn_from_start(strands: &mut dyn Strands<'_>, node: u32) -> Status {
    let vm = strands.machine();
    let word: u32 = word_of(vm.plan, node);
    let before: u64 = vm.state.word(word);
    start_cooling(vm, node);
    let started = vm.state.word(word);
    let (status, counts) = strands.start_counted(node);
    // A `Cooldown` below with the same tag may have moved the deadline on.
    if !counts && strands.machine().state.word(word) == started {
        *strands.machine().state.word_mut(word) = before;
    }
    status
}

fn first_turn_from_end(strands: &mut dyn Strands<'_>, node: u32) -> Status {
    let (status, counts) = strands.start_counted(node);
    if counts && status != Status::Running {
        start_cooling(strands.machine(), node);
    }
    status
}

fn later_turn_from_end(strands: &mut dyn Strands<'_>, node: u32) -> Status {
    let status: Status = strands.tick_only_child(node);
    if status != Status::Running {
        start_cooling(strands.machine(), node);
    }
    status
}

impl Compile for Cooldown {
    fn needs(&self, outline: &Outline, node: NodeIndex) -> Needs {
        let forks = outline.source(node).param("from").is_some_and(|from| from != "success");
        Needs { memory: 1, forks, counts_activity: forks, ..Needs::default() }
    }

    fn assemble(&self, asm: &mut Assembler<'_>, node: u32, exits: Exits) -> Label {
        let start: Label = match asm.plan.choice(node, FROM) {
            Some("start") => {
                asm.fork_from(node, first_turn_from_start, |strands, node| strands.tick_only_child(node), exits)
            }
            Some("end") => {
                asm.on_halt(node, HaltHook::AfterChildren(|strands, node| start_cooling(strands.machine(), node)));
                asm.fork_from(node, first_turn_from_end, later_turn_from_end, exits)
            }
            _ => {
                let cool: Effect = |vm, node| {
                    start_cooling(vm, node);
                    Ok(())
                };
                let success: Label = asm.perform(cool, node, exits.success);
                asm.only_child(node, Exits { success, ..exits })
            }
        };
        asm.ask(is_ready, node, start, exits.failure)
    }
}

impl Persist for Cooldown {
    fn restore(&self, restorer: &mut Restorer<'_>, found: Found<'_>) -> Option<u32> {
        if restorer.plan.step(found.node).forks() {
            restorer.restore_wrapper(found)
        } else {
            restorer.restore_or_continue(found)
        }
    }

    fn memory(&self, plan: &Plan, state: &State, node: u32) -> Option<Memory> {
        let time: u64 = state.word(word_of(plan, node)).checked_sub(1)?;
        Some(if keeps_deadline(plan, node) { Memory::Until(time) } else { Memory::Since(time) })
    }

    /// One that has gained or lost its tag keeps its end, if its seconds are a plain number.
    fn remember(&self, plan: &Plan, state: &mut State, node: u32, memory: Memory) -> Option<()> {
        let duration = || duration(plan, state, node).filter(|_| plan.binding(node, SECONDS).key.is_none());
        let time: u64 = match (memory, keeps_deadline(plan, node)) {
            (Memory::Since(time), false) | (Memory::Until(time), true) => time,
            (Memory::Since(time), true) => time.saturating_add(duration()?),
            (Memory::Until(time), false) => time.checked_sub(duration()?)?,
            (Memory::Result(_) | Memory::Count(_), _) => return None,
        };
        store(plan, state, node, time);
        Some(())
    }
}

impl Sleep for Cooldown {
    fn as_tip(&self, forecast: &mut Forecast<'_>, node: u32) -> Option<()> {
        forecast.plan.step(node).forks().then_some(())?;
        forecast.child_strand(node, 0)
    }

    fn result(&self, forecast: &mut Forecast<'_>, node: u32) -> Option<bool> {
        forecast.changes_at(ready_at(forecast.plan, forecast.state, node)?);
        Some(false)
    }
}
