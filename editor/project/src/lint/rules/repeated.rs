//! An effect that a reactive parent repeats on every tick.

use treewright_model::{BuiltIn, Node};

use crate::lint::behaviour::{Behaviour, Opening};
use crate::lint::branch::Branch;
use crate::lint::definition::{Check, Lint, Report};
use crate::lint::fixer::{FixStep, Fixer};

pub const LINT: Lint = Lint {
    name: "repeated",
    explanation: "A Priority or Reactive sequence begins at its first child on every tick, so an action or command \
                  in an earlier branch starts again and again while a later branch runs.",
    check: Check::Branch(check),
    fixes,
};

fn check(report: &mut Report, parent: &Branch, _: &[&Branch]) {
    let Some(continues_on) = parent.built_in.filter(|own| own.watches()).and_then(BuiltIn::continues_on) else {
        return;
    };
    for child in parent.interrupting_children() {
        if let Some(effect) = if continues_on { on_success(child.behaviour) } else { on_failure(child.behaviour) } {
            let (effect, name) = (report.caption(effect), report.caption(parent.node));
            let message = format!(
                "'{effect}' starts again on every tick while a later branch runs, because '{name}' begins at its \
                 first child each time"
            );
            report.warn_node(child.node, Some(parent.node), message);
        }
    }
}

fn on_success(behaviour: Behaviour<'_>) -> Option<&Node> {
    behaviour.effect.filter(|_| behaviour.may.succeed)
}

fn on_failure(Behaviour { may, opening, ends_tree, .. }: Behaviour<'_>) -> Option<&Node> {
    match opening {
        Opening::CommandThenTest(command) => Some(command),
        Opening::Command(command) if !may.succeed && !may.run && !ends_tree => Some(command),
        Opening::Command(_) | Opening::Test | Opening::Wait(_) | Opening::Other => None,
    }
}

fn fixes(fixer: &mut Fixer) {
    let Some((node, parent)) = fixer.node().zip(fixer.related()) else { return };
    let is_priority = fixer.is(parent, BuiltIn::Priority);
    // In a Priority, a Once would keep the first result, and so hold up the later branches or never run again.
    if !is_priority {
        fixer.at_node("Run it only once", Some(&node.id), FixStep::Wrap(BuiltIn::Once.into()));
    }
    let resuming = if is_priority { BuiltIn::Selector } else { BuiltIn::Sequence };
    let label = format!("Make the parent a {}", resuming.name());
    fixer.edit_node(&label, &parent.id, move |parent| parent.type_name = resuming.into());
}
