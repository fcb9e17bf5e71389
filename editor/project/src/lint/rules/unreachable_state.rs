//! A state that no transition leads to.

use rustc_hash::FxHashMap;
use treewright_model::{BuiltIn, Json, Name, Transition};

use crate::lint::branch::Branch;
use crate::lint::definition::{Check, Lint, Report};
use crate::lint::fixer::{FixStep, Fixer};

pub const LINT: Lint = Lint {
    name: "unreachable-state",
    explanation: "No transition that can be taken leads to a state of a State machine, so it never runs.",
    check: Check::Tree(check),
    fixes,
};

fn check(report: &mut Report) {
    let file = report.file;
    for machine in file.all(BuiltIn::StateMachine) {
        let Some((first, others)) = machine.children.split_first() else { continue };
        let mut unreached: FxHashMap<&str, &Branch> = others.iter().map(|state| (&*state.node.id, state)).collect();
        let from_any = Transition::all(machine.node.param(Transition::LIST)).filter(can_hold);
        let mut pending: Vec<&Branch> = from_any.filter_map(|way| unreached.remove(&*way.to)).chain([first]).collect();
        // By its target, the state of a transition that is looked at only while that state is running.
        let mut too_quick: FxHashMap<Name, &Branch> = FxHashMap::default();
        while let Some(state) = pending.pop() {
            let may = state.behaviour.may;
            let ways = Transition::all(state.node.setting(Transition::LIST)).filter(can_hold);
            for way in ways {
                if way.on.map_or(may.run, |succeeded| may.inverted_if(!succeeded).succeed) {
                    pending.extend(unreached.remove(&*way.to));
                } else if way.on.is_none() {
                    too_quick.insert(way.to, state);
                }
            }
        }
        let mut previous = first;
        for state in others {
            if unreached.contains_key(&*state.node.id) {
                let name = report.state_label(state.node);
                let cause = match too_quick.get(&state.node.id).map(|from| report.state_label(from.node)) {
                    Some(from) => {
                        format!("'{from}' finishes at once, and then only a transition for its result counts")
                    }
                    None => "no transition can lead to it".to_owned(),
                };
                let message = format!("the state '{name}' can never run, because {cause}");
                report.warn_node(state.node, previous.behaviour.may.succeed.then_some(previous.node), message);
            }
            previous = state;
        }
    }
}

fn can_hold(transition: &Transition) -> bool {
    transition.condition.as_ref().is_none_or(|condition| condition != false && condition != "false")
}

fn fixes(fixer: &mut Fixer) {
    let Some(state) = fixer.node() else { return };
    let is_answered = |written: Option<&Json>| Transition::all(written).any(|way| way.on == Some(true));
    if let Some(previous) = fixer.related().filter(|previous| !is_answered(previous.setting(Transition::LIST))) {
        let mut ways = previous.transitions_out().to_vec();
        ways.push(Transition { to: state.id.clone(), on: Some(true), ..Transition::default() }.to_json());
        fixer.edit_node("Go to it when the state before it succeeds", &previous.id, move |previous| {
            previous.as_child.insert(Transition::LIST, ways.clone());
        });
    }
    fixer.at_node("Delete it", Some(&state.id), FixStep::Delete);
    fixer.edit_node("Disable it", &state.id, |state| state.disabled = true);
}
