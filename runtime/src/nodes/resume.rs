//! `Resume`, which remembers the place in its branch when it is halted.
//!
//! It saves each running node below it as a bookmark. When it starts again its branch is entered from the top, and each
//! node that finds a bookmark skips its start and goes on. Those that are not reached in that turn are forgotten.

use rustc_hash::FxHashMap;

use crate::compile::{Assembler, Below, Compile, Exits, Needs};
use crate::outline::Outline;
use crate::plan::Plan;
use crate::save::{Found, Persist, Restorer, Rules, Running, RunningNode};
use crate::status::Status;
use crate::trace::NodeIndex;
use crate::vm::Machine;
use crate::vm::code::{HaltHook, Label, Strands};
use crate::wake::{Forecast, Sleep};

pub(super) struct Resume;

/// A tree that an `End` has finished has no place to go on from.
pub(super) fn place(vm: &mut Machine<'_>, resume: u32, rules: Rules) {
    let plan: &Plan = vm.plan;
    if vm.ending.is_some() || vm.state.cold().just_reset.contains(&resume) {
        return;
    }
    let running: Vec<NodeIndex> = vm.state.running_in(plan, vm.state.strand(plan.step(resume).strand(0)));
    for &NodeIndex(node) in &running {
        if plan.step(node).resumed_by == Some(resume) && plan.step(node).can_run {
            let stands = Running::new(plan, vm.state, node, &running);
            let mut saved: RunningNode = stands.save(rules);
            if saved.upcoming.is_empty() {
                saved.upcoming.extend(stands.child.map(|child| plan.id(child).clone()));
            }
            saved.deadline = saved.deadline.map(|deadline| deadline.saturating_sub(vm.state.now));
            saved.shown = None;
            vm.state.bookmarks_mut().insert(node, saved);
        }
    }
}

pub(super) fn reenter(vm: &mut Machine<'_>, node: u32, rules: Rules) -> bool {
    let has_place = vm.state.bookmarks().is_some_and(|bookmarks| bookmarks.contains_key(&node));
    let Some(mut saved) = has_place.then(|| vm.state.bookmarks_mut().remove(&node)).flatten() else { return false };
    saved.deadline = saved.deadline.map(|left| left.saturating_add(vm.state.now));
    Restorer::new(vm.plan, vm.state, FxHashMap::default(), rules).reenter(node, &saved)
}

fn tick(strands: &mut dyn Strands<'_>, node: u32) -> Status {
    let plan: &Plan = strands.machine().plan;
    let status: Status = strands.tick_only_child(node);
    strands.machine().state.forget_place(plan, Some(node), plan.branch(node));
    status
}

impl Compile for Resume {
    fn needs(&self, _: &Outline, _: NodeIndex) -> Needs {
        Needs { forks: true, below: Below::Remembered, ..Needs::default() }
    }

    fn assemble(&self, asm: &mut Assembler<'_>, node: u32, exits: Exits) -> Label {
        asm.on_halt(node, HaltHook::BeforeChildren(asm.bookmarks.place));
        asm.fork(node, tick, exits)
    }
}

impl Persist for Resume {
    fn restore(&self, restorer: &mut Restorer<'_>, found: Found<'_>) -> Option<u32> {
        restorer.restore_wrapper(found)
    }
}

impl Sleep for Resume {
    fn as_tip(&self, forecast: &mut Forecast<'_>, node: u32) -> Option<()> {
        forecast.child_strand(node, 0)
    }
}
