//! `Utility`, a fork in which one strand runs at a time. A child whose strand has failed is out.

use std::ops::Range;

use rustc_hash::FxHashMap;
use treewright_model::clock::clock_units;
use treewright_model::{Name, Value};

use crate::compile::{Assembler, Compile, Exits, Needs};
use crate::outline::Outline;
use crate::plan::{Formula, Plan};
use crate::save::{Found, Persist, Restorer, Running, RunningNode};
use crate::state::{State, Strand};
use crate::status::Status;
use crate::trace::{NodeIndex, Reason, TraceEvent};
use crate::vm::Machine;
use crate::vm::code::{Label, Strands};
use crate::wake::{Forecast, Sleep, steady};

const INTERRUPT: u32 = 0;
const MARGIN: u32 = 1;
const HOLD: u32 = 2;
const SCORE: u32 = 0;

/// The word that holds the number of the chosen child.
pub(super) const CURRENT: u32 = 0;
const NONE: u64 = u64::MAX;
/// The word that holds the time from which a better child may take over.
pub(super) const HELD_UNTIL: u32 = 1;

/// The strand of a child that is out only for the rest of this turn.
const RETURNING: Strand = Strand::SUCCEEDED;

fn is_out(strand: Strand) -> bool {
    matches!(strand, Strand::FAILED | RETURNING)
}

pub(super) struct Utility;

/// One `Utility` of one agent, as it stands.
#[derive(Clone, Copy)]
struct Scores<'a> {
    plan: &'a Plan,
    state: &'a State,
    node: u32,
}

/// How the running child stands against the others.
enum Standing {
    Best,
    /// It is beaten, but its `hold` has not passed.
    Held,
    /// It is out or beaten. The best of the others follows, if any is in.
    Displaced(Option<usize>),
}

impl<'a> Scores<'a> {
    fn of(vm: &'a Machine<'_>, node: u32) -> Self {
        Self { plan: vm.plan, state: vm.state, node }
    }

    fn children(self) -> Range<usize> {
        0..self.plan.children(self.node).len()
    }

    fn word(self, offset: u32) -> u64 {
        self.state.word(self.plan.step(self.node).word + offset)
    }

    fn current(self) -> Option<usize> {
        (self.word(CURRENT) != NONE).then(|| self.word(CURRENT) as usize)
    }

    fn number(self, param: u32) -> f64 {
        self.state.read_number(self.plan, self.plan.binding(self.node, param)).unwrap_or(0.0)
    }

    fn interrupts(self) -> bool {
        let interrupt = self.state.read(self.plan, self.plan.binding(self.node, INTERRUPT));
        !matches!(interrupt.as_deref(), Some(Value::Bool(false)))
    }

    fn formula(self, child: usize) -> Option<&'a Formula> {
        self.plan.formula_of(self.plan.setting(self.plan.children(self.node)[child], SCORE))
    }

    /// One that cannot be worked out counts as 0.
    fn score(self, child: usize) -> f64 {
        self.formula(child).and_then(|formula| self.state.peek_number(self.plan, formula)).unwrap_or(0.0)
    }

    fn has_failed(self, child: usize) -> bool {
        is_out(self.state.strand(self.plan.step(self.node).strand(child)))
    }

    fn may_return(self, child: usize) -> bool {
        self.has_failed(child) && self.score(child) <= 0.0
    }

    /// The best child that is in, but for the running one. Of equals, the earliest.
    fn best(self) -> Option<(usize, f64)> {
        let (strands, current) = (self.plan.step(self.node).strands(), self.current());
        let mut best: Option<(usize, f64)> = None;
        for (child, word) in strands.enumerate().filter(|(child, _)| Some(*child) != current) {
            let score: f64 = if is_out(self.state.strand(word)) { 0.0 } else { self.score(child) };
            if score > best.map_or(0.0, |(_, score)| score) {
                best = Some((child, score));
            }
        }
        best
    }

    fn standing(self, current: usize) -> Standing {
        let (own, best) = (self.score(current), self.best());
        let margin: f64 = self.number(MARGIN).max(0.0);
        let is_beaten = best.is_some_and(|(_, score)| score > own + margin);
        if own <= 0.0 || (is_beaten && self.state.now >= self.word(HELD_UNTIL)) {
            Standing::Displaced(best.map(|(child, _)| child))
        } else if is_beaten {
            Standing::Held
        } else {
            Standing::Best
        }
    }
}

/// Gives this strand to each child that failed and whose score has now dropped to 0 or less.
fn readmit(vm: &mut Machine<'_>, node: u32, strand: Strand) {
    for (child, word) in vm.plan.step(node).strands().enumerate() {
        if is_out(vm.state.strand(word)) && Scores::of(vm, node).may_return(child) {
            vm.state.set_strand(word, strand);
        }
    }
}

fn trace_scores(vm: &mut Machine<'_>, node: u32) {
    let scores = Scores { plan: vm.plan, state: vm.state, node };
    let shown = |child: usize| (!scores.has_failed(child)).then(|| scores.score(child));
    vm.tracer.record(|| TraceEvent::Scores { node: NodeIndex(node), scores: scores.children().map(shown).collect() });
}

fn choose(vm: &mut Machine<'_>, node: u32, child: Option<usize>) {
    let hold: f64 = Scores::of(vm, node).number(HOLD);
    *vm.word(node, CURRENT) = child.map_or(NONE, |child| child as u64);
    *vm.word(node, HELD_UNTIL) = vm.state.now.saturating_add(clock_units(hold));
}

fn choose_best(vm: &mut Machine<'_>, node: u32) {
    *vm.word(node, CURRENT) = NONE;
    trace_scores(vm, node);
    choose(vm, node, Scores::of(vm, node).best().map(|(child, _)| child));
}

fn first_turn(strands: &mut dyn Strands<'_>, node: u32) -> Status {
    *strands.machine().word(node, CURRENT) = NONE;
    later_turn(strands, node)
}

fn later_turn(strands: &mut dyn Strands<'_>, node: u32) -> Status {
    let vm = strands.machine();
    let plan: &Plan = vm.plan;
    let interrupts = Scores::of(vm, node).interrupts();
    if interrupts {
        readmit(vm, node, Strand::IDLE);
    }
    match Scores::of(vm, node).current() {
        None => choose_best(vm, node),
        Some(current) if interrupts && let Standing::Displaced(next) = Scores::of(vm, node).standing(current) => {
            trace_scores(vm, node);
            choose(vm, node, next);
            // It begins afresh if it is chosen again, whatever a `Resume` above remembers of it.
            vm.state.forget_place(plan, plan.step(node).resumed_by, plan.branch(node));
            strands.halt_strand_at(node, plan.step(node).strand(current));
        }
        Some(_) => {}
    }
    while let Some(child) = Scores::of(strands.machine(), node).current() {
        let status: Status = strands.tick_strand(plan.step(node).strand(child), plan.children(node)[child]).status();
        let vm = strands.machine();
        if status != Status::Failure {
            for word in plan.step(node).strands() {
                if vm.state.strand(word) == RETURNING {
                    vm.state.set_strand(word, Strand::IDLE);
                }
            }
            return status;
        }
        // Not at once, or two children that fail and raise each other's scores would never let the tick end.
        readmit(vm, node, RETURNING);
        choose_best(vm, node);
    }
    strands.machine().tracer.set_reason(|| Reason::AllOut);
    Status::Failure
}

impl Compile for Utility {
    fn needs(&self, _: &Outline, _: NodeIndex) -> Needs {
        Needs { words: 2, forks: true, one_at_a_time: true, ..Needs::default() }
    }

    fn assemble(&self, asm: &mut Assembler<'_>, node: u32, exits: Exits) -> Label {
        asm.fork_from(node, first_turn, later_turn, exits)
    }
}

impl Persist for Utility {
    fn save(&self, running: Running<'_>, saved: &mut RunningNode) {
        let scores = Scores { plan: running.plan, state: running.state, node: running.node };
        let id = |child: usize| running.plan.id(running.plan.children(running.node)[child]).clone();
        saved.finished =
            scores.children().filter(|child| scores.has_failed(*child)).map(|child| (id(child), false)).collect();
        saved.upcoming = scores.current().map(id).into_iter().collect();
        saved.deadline = Some(running.word(HELD_UNTIL));
    }

    fn restore(&self, restorer: &mut Restorer<'_>, found: Found<'_>) -> Option<u32> {
        let (plan, saved): (&Plan, &RunningNode) = (restorer.plan, found.saved?);
        let (children, current): (&[u32], Option<u32>) = (plan.children(found.node), restorer.interrupted_child(found));
        *restorer.word(found.node, HELD_UNTIL) = saved.deadline?;
        *restorer.word(found.node, CURRENT) =
            current.and_then(|child| children.binary_search(&child).ok()).map_or(NONE, |at| at as u64);
        restorer.restore_one_strand(found.node, current);
        let failed: FxHashMap<&Name, bool> = saved.finished.iter().map(|(id, result)| (id, *result)).collect();
        for (word, child) in plan.step(found.node).strands().zip(children) {
            if Some(*child) != current && failed.contains_key(plan.id(*child)) {
                restorer.state.set_strand(word, Strand::FAILED);
            }
        }
        Some(found.node)
    }
}

impl Sleep for Utility {
    fn as_tip(&self, forecast: &mut Forecast<'_>, node: u32) -> Option<()> {
        let scores = Scores { plan: forecast.plan, state: forecast.state, node };
        let current: usize = scores.current()?;
        if scores.interrupts() {
            let is_settled =
                |child: usize| scores.formula(child).and_then(steady).is_some() && !scores.may_return(child);
            scores.children().all(is_settled).then_some(())?;
            match scores.standing(current) {
                Standing::Best => {}
                Standing::Held => forecast.changes_at(scores.word(HELD_UNTIL)),
                Standing::Displaced(_) => return None,
            }
        }
        forecast.child_strand(node, current)
    }
}
