//! `Parallel`, a fork that ends when enough of its strands have.

use std::ops::Range;

use treewright_model::Value;
use treewright_model::check::Arg;

use crate::compile::{Assembler, Compile, Exits, Needs};
use crate::outline::Outline;
use crate::plan::Plan;
use crate::save::{Found, Persist, Restorer, Running, RunningNode};
use crate::state::{State, Strand};
use crate::status::{Failure, Status};
use crate::trace::NodeIndex;
use crate::vm::Machine;
use crate::vm::code::{Label, Strands};
use crate::wake::{Forecast, Sleep};

/// Each of these is a parameter. If either is not a literal, it is also the word that holds its value while the node runs.
pub(super) const SUCCESSES: u32 = 0;
pub(super) const FAILURES: u32 = 1;
const MAIN: u32 = 2;
/// With the number that counts when the parameter is left out.
const THRESHOLDS: [(u32, u64); 2] = [(SUCCESSES, u64::MAX), (FAILURES, 1)];

pub(super) struct Parallel;

pub(super) fn has_words(plan: &Plan, node: u32) -> bool {
    plan.step(node).first_strand != Some(plan.step(node).word)
}

/// For a threshold that no key gives.
fn fixed_threshold(plan: &Plan, node: u32, param: u32) -> u64 {
    match plan.binding(node, param).literal {
        Some(Value::Int(count)) => count.max(1) as u64,
        _ => THRESHOLDS[param as usize].1,
    }
}

fn threshold(vm: &mut Machine<'_>, node: u32, param: u32) -> u64 {
    if has_words(vm.plan, node) { *vm.word(node, param) } else { fixed_threshold(vm.plan, node, param) }
}

fn capture_thresholds(vm: &mut Machine<'_>, node: u32) -> Result<(), Failure> {
    for (param, otherwise) in THRESHOLDS {
        let is_absent = vm.plan.binding(node, param).is_absent();
        *vm.word(node, param) = if is_absent { otherwise } else { vm.count(node, param)?.max(1) };
    }
    Ok(())
}

fn tick(strands: &mut dyn Strands<'_>, node: u32) -> Status {
    let vm = strands.machine();
    let (words, children): (Range<usize>, &[u32]) = (vm.plan.step(node).strands(), vm.plan.children(node));
    let total = children.len() as u64;
    let successes_needed: u64 = total.min(threshold(vm, node, SUCCESSES));
    let failures_needed: u64 = (total - successes_needed + 1).min(threshold(vm, node, FAILURES));
    let count = |result: Strand| words.clone().filter(|word| vm.state.strand(*word) == result).count() as u64;
    let (mut successes, mut failures) = (count(Strand::SUCCEEDED), count(Strand::FAILED));
    for (word, child) in words.zip(children) {
        if successes >= successes_needed || failures >= failures_needed {
            break;
        }
        if strands.machine().state.strand(word).status() == Status::Running {
            let strand: Strand = strands.tick_strand(word, *child);
            successes += u64::from(strand == Strand::SUCCEEDED);
            failures += u64::from(strand == Strand::FAILED);
        }
    }
    match (successes >= successes_needed, failures >= failures_needed) {
        (true, _) => Status::Success,
        (_, true) => Status::Failure,
        _ => Status::Running,
    }
}

/// The position of the child that alone decides, as it is written.
fn main_position(plan: &Plan, node: u32) -> Option<u32> {
    let written = plan.outline.source(NodeIndex(node)).children.len() as u32;
    plan.choice(node, MAIN).map(|main| if main == "first" { 0 } else { written.saturating_sub(1) })
}

/// A disabled main child keeps its place, and succeeds.
fn tick_with_main(strands: &mut dyn Strands<'_>, node: u32) -> Status {
    let plan: &Plan = strands.machine().plan;
    let position: u32 = main_position(plan, node).unwrap_or(0);
    let main: Option<u32> = plan.child_at(node, position);
    if main.is_none() && position == 0 {
        return Status::Success;
    }
    for (word, child) in plan.step(node).strands().zip(plan.children(node)) {
        let strand: Strand = strands.machine().state.strand(word);
        let result: Option<bool> = strand.result().or_else(|| strands.tick_strand(word, *child).result());
        if let Some(succeeded) = result.filter(|_| main == Some(*child)) {
            return succeeded.into();
        }
    }
    if main.is_some() { Status::Running } else { Status::Success }
}

impl Compile for Parallel {
    fn needs(&self, outline: &Outline, node: NodeIndex) -> Needs {
        let is_fixed = outline.resolved(node).args.iter().all(|arg| matches!(arg, Arg::Absent | Arg::Literal(_)));
        Needs { words: if is_fixed { 0 } else { 2 }, waits: true, forks: true, ..Needs::default() }
    }

    fn assemble(&self, asm: &mut Assembler<'_>, node: u32, exits: Exits) -> Label {
        let start: Label =
            asm.fork(node, if asm.plan.choice(node, MAIN).is_some() { tick_with_main } else { tick }, exits);
        if has_words(asm.plan, node) { asm.attempt(capture_thresholds, node, start, exits.failure) } else { start }
    }
}

impl Persist for Parallel {
    fn save(&self, running: Running<'_>, saved: &mut RunningNode) {
        let Running { plan, state, node, .. } = running;
        let captured = |param: u32| plan.binding(node, param).key.map_or(0, |_| running.word(param));
        saved.needed = Some([SUCCESSES, FAILURES].map(captured)).filter(|needed| *needed != [0; 2]);
        let strands = plan.step(node).strands().zip(plan.children(node));
        saved.finished =
            strands.filter_map(|(word, child)| Some((plan.id(*child).clone(), state.strand(word).result()?))).collect();
    }

    fn restore(&self, restorer: &mut Restorer<'_>, found: Found<'_>) -> Option<u32> {
        let saved: &RunningNode = found.saved?;
        let (plan, node): (&Plan, u32) = (restorer.plan, found.node);
        for param in [SUCCESSES, FAILURES].into_iter().filter(|_| has_words(plan, node)) {
            *restorer.word(node, param) = match plan.binding(node, param).key {
                Some(_) => Some(saved.needed?[param as usize]).filter(|count| *count > 0)?,
                None => fixed_threshold(plan, node, param),
            };
        }
        restorer.restore_strands(found.node, saved);
        Some(found.node)
    }
}

impl Sleep for Parallel {
    fn as_tip(&self, forecast: &mut Forecast<'_>, node: u32) -> Option<()> {
        let (plan, state): (&Plan, &State) = (forecast.plan, forecast.state);
        // Only a reload can leave it running with a main child that is not.
        if let Some(position) = main_position(plan, node) {
            let main: usize = plan.children(node).binary_search(&plan.child_at(node, position)?).ok()?;
            state.strand(plan.step(node).strand(main)).tip()?;
        }
        let strands = forecast.plan.step(node).strands().map(|word| state.strand(word));
        let mut unfinished = strands.filter(|strand| strand.result().is_none()).peekable();
        unfinished.peek()?;
        unfinished.try_for_each(|strand| forecast.strand(strand))
    }
}
