//! An "If" with nothing in it, which always holds.

use treewright_model::{BuiltIn, Json, Kind, Place, Transition};

use crate::lint::branch::Branch;
use crate::lint::definition::{Check, Lint, Report};
use crate::lint::fixer::Fixer;

pub const LINT: Lint = Lint {
    name: "empty-if",
    explanation: "The If branch of an If, then, else has no nodes, so it always gives the same answer; or a transition \
                  has no condition, result or event, so it halts its state after one tick, or is never taken if that \
                  state finishes at once.",
    check: Check::Branch(check),
    fixes,
};

fn check(report: &mut Report, branch: &Branch, _: &[&Branch]) {
    if branch.is(BuiltIn::IfThenElse)
        && let Some(first) = branch.written_child(0)
        && first.kind == Some(Kind::Composite)
        && first.children.is_empty()
    {
        let message =
            format!("the If of '{}' is empty, so the same branch runs every time", report.caption(branch.node));
        report.warn_node(first.node, None, message);
    }
    if !branch.is(BuiltIn::StateMachine) {
        return;
    }
    let first_empty = |list: &[Json]| list.iter().position(|written| leads_on_at_once(written, branch));
    if let Some(at) = first_empty(branch.node.transitions_from_any_state()).filter(|_| branch.children.len() > 1) {
        let message = format!("transition {} has an empty If, so no other state lasts more than a tick", at + 1);
        report.warn_about(branch.node, Place::Param(branch.node.id.clone(), Transition::LIST.into()), None, message);
    }
    // An `Idle` has nothing to finish.
    for state in branch.children.iter().filter(|state| !state.is(BuiltIn::Idle)) {
        if let Some(at) = first_empty(state.node.transitions_out()) {
            let name = report.state_label(state.node);
            let message = match state.behaviour.may.run {
                true => format!("transition {} has an empty If, so '{name}' is halted after one tick", at + 1),
                false => format!("transition {} is never taken, because '{name}' finishes at once", at + 1),
            };
            report.warn_about(state.node, Place::of_setting(&state.node.id, Transition::LIST), None, message);
        }
    }
}

fn is_empty(transition: &Transition) -> bool {
    transition.condition.is_none() && transition.on.is_none() && transition.event.is_none()
}

fn leads_on_at_once(written: &Json, machine: &Branch) -> bool {
    Transition::read(written)
        .is_ok_and(|way| is_empty(&way) && machine.children.iter().any(|state| state.node.id == way.to))
}

fn fixes(fixer: &mut Fixer) {
    let Some(node) = fixer.node().filter(|_| !matches!(fixer.problem.place, Place::Node(_))) else { return };
    let is_machines = fixer.problem.place.setting().is_none();
    fixer.edit_node("Go on when the state succeeds", &node.id, move |node| {
        let fields = if is_machines { &mut node.params } else { &mut node.as_child };
        let list = fields.get_mut(Transition::LIST).and_then(Json::as_array_mut).into_iter().flatten();
        for written in list.filter(|written| Transition::read(written).is_ok_and(|way| is_empty(&way))) {
            written["on"] = "success".into();
        }
    });
}
