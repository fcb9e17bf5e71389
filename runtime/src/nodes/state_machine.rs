//! `StateMachine`, a fork in which one strand runs at a time.

use treewright_model::Value;

use crate::compile::{Assembler, Compile, Exits, Needs};
use crate::outline::Outline;
use crate::plan::{Formula, Operand, Plan, Transition};
use crate::save::{Found, Persist, Restorer, Running, RunningNode};
use crate::state::{State, Strand};
use crate::status::Status;
use crate::trace::{NodeIndex, TraceEvent};
use crate::vm::code::{Label, Strands};
use crate::wake::{Forecast, Sleep, steady};

/// The machine's parameter, and each state's setting.
const TRANSITIONS: u32 = 0;

/// The word that holds the number of the current state.
pub(super) const CURRENT: u32 = 0;
/// The word that is 1 from a transition until its target starts.
pub(super) const IS_STARTING: u32 = 1;

pub(super) struct StateMachine;

/// The first transition that `holds`, and the node whose list it is in.
///
/// The machine's own come first. If the first of those leads to the current state, the rest of them are passed over.
fn first_holding(
    plan: &Plan,
    machine: u32,
    (current, is_starting): (u64, bool),
    mut holds: impl FnMut(&Transition) -> bool,
) -> Option<(u32, &Transition)> {
    let mut first_of = |operand: Operand| {
        let Operand::Transitions(first, end) = operand else { return None };
        plan.transitions[first as usize..end as usize].iter().find(|transition| holds(transition))
    };
    if let Some(own) = first_of(plan.binding(machine, TRANSITIONS).operand).filter(|own| u64::from(own.to) != current) {
        return Some((machine, own));
    }
    let state: u32 = plan.children(machine)[current as usize];
    if is_starting { None } else { Some((state, first_of(plan.setting(state, TRANSITIONS).operand)?)) }
}

/// Takes the first transition that answers `result`, or with none the first that has no `on`. Says if there was one.
fn take_transition(strands: &mut dyn Strands<'_>, node: u32, result: Option<bool>) -> bool {
    let vm = strands.machine();
    let (plan, current, is_starting) = (vm.plan, *vm.word(node, CURRENT), *vm.word(node, IS_STARTING) == 1);
    // A condition that cannot be worked out does not hold.
    let holds = |transition: &Transition| {
        transition.on == result
            && transition
                .event
                .is_none_or(|event| vm.state.happened(event).is_some_and(|queue| queue.delivered_in == vm.state.tick))
            && transition.condition.is_none_or(|formula| vm.verdict(&plan.formulas[formula as usize]) == Ok(true))
    };
    let Some((owner, transition)) = first_holding(plan, node, (current, is_starting), holds) else { return false };
    let state = |number: usize| NodeIndex(plan.children(node)[number]);
    vm.tracer.record(|| TraceEvent::Transition {
        node: NodeIndex(node),
        from: state(current as usize),
        to: state(transition.to as usize),
        owner: NodeIndex(owner),
        position: transition.position,
    });
    *vm.word(node, CURRENT) = transition.to.into();
    *vm.word(node, IS_STARTING) = 1;
    // A state that is left and entered again begins afresh, whatever a `Resume` above remembers of it.
    vm.state.forget_place(plan, plan.step(node).resumed_by, plan.branch(node));
    strands.halt_strand_at(node, plan.step(node).strand(current as usize));
    true
}

/// Gives the current state its turn, and follows the transitions that answer its end. At most one state starts.
fn run_state(strands: &mut dyn Strands<'_>, node: u32) -> Status {
    let mut has_started = false;
    loop {
        let vm = strands.machine();
        let current = *vm.word(node, CURRENT) as usize;
        let (word, state) = (vm.plan.step(node).strand(current), vm.plan.children(node)[current]);
        if vm.state.strand(word) == Strand::IDLE {
            if has_started {
                return Status::Running;
            }
            has_started = true;
            *vm.word(node, IS_STARTING) = 0;
        }
        let Some(succeeded) = strands.tick_strand(word, state).result() else { return Status::Running };
        if !take_transition(strands, node, Some(succeeded)) {
            return succeeded.into();
        }
    }
}

fn first_turn(strands: &mut dyn Strands<'_>, node: u32) -> Status {
    *strands.machine().word(node, CURRENT) = 0;
    run_state(strands, node)
}

fn later_turn(strands: &mut dyn Strands<'_>, node: u32) -> Status {
    take_transition(strands, node, None);
    run_state(strands, node)
}

impl Compile for StateMachine {
    fn needs(&self, outline: &Outline, node: NodeIndex) -> Needs {
        let waits = outline.children(node).next().is_some();
        Needs { words: 2, waits, forks: true, one_at_a_time: true, ..Needs::default() }
    }

    fn assemble(&self, asm: &mut Assembler<'_>, node: u32, exits: Exits) -> Label {
        if asm.plan.children(node).is_empty() {
            exits.success
        } else {
            asm.fork_from(node, first_turn, later_turn, exits)
        }
    }
}

impl Persist for StateMachine {
    fn save(&self, running: Running<'_>, saved: &mut RunningNode) {
        let current: u32 = running.plan.children(running.node)[running.word(CURRENT) as usize];
        saved.upcoming = vec![running.plan.id(current).clone()];
        saved.starting = running.word(IS_STARTING) == 1;
    }

    fn restore(&self, restorer: &mut Restorer<'_>, found: Found<'_>) -> Option<u32> {
        let state: u32 = restorer.interrupted_child(found)?;
        *restorer.word(found.node, CURRENT) = restorer.plan.children(found.node).binary_search(&state).ok()? as u64;
        *restorer.word(found.node, IS_STARTING) = u64::from(found.saved?.starting && found.child.is_none());
        restorer.restore_one_strand(found.node, Some(state));
        Some(found.node)
    }
}

impl Sleep for StateMachine {
    fn as_tip(&self, forecast: &mut Forecast<'_>, node: u32) -> Option<()> {
        let (plan, state): (&Plan, &State) = (forecast.plan, forecast.state);
        let current: u64 = state.word(plan.step(node).word + CURRENT);
        let mut is_steady = true;
        let holds = |transition: &Transition| {
            if transition.on.is_some() || transition.event.is_some() {
                return false;
            }
            transition.condition.is_none_or(|formula| {
                let formula: &Formula = &plan.formulas[formula as usize];
                is_steady &= steady(formula).is_some();
                state.peek(plan, formula) == Ok(Value::Bool(true))
            })
        };
        let stays = first_holding(plan, node, (current, false), holds).is_none();
        (stays && is_steady).then_some(())?;
        forecast.child_strand(node, current as usize)
    }
}
