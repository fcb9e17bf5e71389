//! A Finally that a Priority starts, and that ends, on every tick.

use std::sync::Arc;

use treewright_model::{BuiltIn, Kind, Node};

use crate::lint::behaviour::Opening;
use crate::lint::branch::Branch;
use crate::lint::definition::{Check, Lint, Report};
use crate::lint::fixer::Fixer;
use crate::lint::search::{Search, changes_its_condition, polled_children};

pub const LINT: Lint = Lint {
    name: "finally-restarts",
    explanation: "A Finally takes over as it starts. If it can end at once in an earlier branch of a Priority, as when \
                  it starts with a condition, the later branch is halted and restarted on every tick. Put the \
                  condition outside the Finally.",
    check: Check::Tree(check),
    fixes,
};

fn check(report: &mut Report) {
    let file = report.file;
    let mut search = Search::new(children_before_failure, |branch| branch.is(BuiltIn::Finally) && ends_at_once(branch));
    for branch in file.interrupting_branches() {
        // A condition inside the Finally is asked too late, whatever is written after it.
        let found = search.first(branch);
        if let Some(finally) = found.filter(|found| found.branch.behaviour.may.run || !changes_its_condition(branch)) {
            let message = "the Finally takes over as it starts and can end at once, so the later branch of the \
                           Priority restarts on every tick";
            report.warn_found(&finally, message.to_owned());
        }
    }
}

fn fails_at_once(branch: &Branch) -> bool {
    branch.behaviour.gate.is_some() || matches!(branch.behaviour.opening, Opening::CommandThenTest(_))
}

fn ends_at_once(branch: &Branch) -> bool {
    let behaviour = branch.behaviour;
    fails_at_once(branch) || !behaviour.may.run && behaviour.may.ends() && !behaviour.ends_tree
}

/// The polled children after which the branch can still end in the same tick.
fn children_before_failure<'a>(branch: &'a Branch<'a>) -> &'a [Branch<'a>] {
    let children = polled_children(branch);
    match branch.built_in {
        Some(BuiltIn::Sequence | BuiltIn::ReactiveSequence | BuiltIn::StateMachine)
            if branch.behaviour.may.run || branch.behaviour.ends_tree =>
        {
            &children[..children.iter().rposition(fails_at_once).map_or(0, |last| last + 1)]
        }
        // These hide a failure, but not that the Finally has taken over.
        Some(BuiltIn::Selector | BuiltIn::Inverter) if branch.behaviour.gate.is_some() => &branch.children,
        _ => children,
    }
}

fn fixes(fixer: &mut Fixer) {
    const LABEL: &str = "Move the condition out of the Finally";
    fixer.at_found(|fixer, finally| {
        let Some(body) = finally.children.first().cloned() else { return };
        let nodes = &fixer.document.catalog().nodes;
        let is_condition = |node: &Node| nodes.get(&node.type_name).is_some_and(|known| known.kind == Kind::Condition);
        let gates = [BuiltIn::Guard, BuiltIn::Cooldown, BuiltIn::Limit, BuiltIn::Chance];
        let conditions = body.children.iter().take_while(|step| is_condition(step)).count();
        if gates.into_iter().any(|gate| fixer.is(&body, gate)) && body.children.len() == 1 {
            fixer.rebuild(LABEL, finally, move |mut finally, _| {
                finally.children.splice(..1, body.children.clone());
                Node { children: vec![finally.into()], ..Node::clone(&body) }
            });
        } else if conditions > 0 && (fixer.is(&body, BuiltIn::Sequence) || fixer.is(&body, BuiltIn::ReactiveSequence)) {
            fixer.rebuild(LABEL, finally, move |mut finally, new| {
                let (conditions, steps) = body.children.split_at(conditions);
                let inner = Node { children: steps.to_vec(), ..Node::clone(&body) };
                finally.children.splice(..1, [Arc::new(inner)]);
                let outer = new.node(BuiltIn::Sequence, conditions.iter().cloned().chain([finally.into()]));
                Node { type_name: body.type_name.clone(), ..outer }
            });
        }
    });
}
