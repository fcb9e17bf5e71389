//! An earlier branch of a Priority that does its work and then fails.

use treewright_model::{BuiltIn, Kind, Node};

use crate::lint::branch::Branch;
use crate::lint::definition::{Check, Lint, Report};
use crate::lint::fixer::Fixer;
use crate::lint::search::{Search, own_children, up_to};

pub const LINT: Lint = Lint {
    name: "failing-interrupt",
    explanation: "An earlier branch of a Priority always ends in failure. That does not end the Priority: it goes on \
                  with the later branch, from the start if that was halted. An End ends the tree, and a Resume over \
                  the later branch goes on where it was.",
    check: Check::Tree(check),
    fixes,
};

fn check(report: &mut Report) {
    let file = report.file;
    let mut failures = Search::new(last_steps, always_fails);
    let mut limits = Search::new(own_children, |branch| {
        matches!(branch.built_in, Some(BuiltIn::Once | BuiltIn::Limit | BuiltIn::Cooldown))
    });
    for priority in file.all(BuiltIn::Priority) {
        let resumed = priority.children.iter().rposition(|child| child.behaviour.resumes).unwrap_or(0);
        for branch in priority.interrupting_children().iter().skip(resumed) {
            let Some(failure) = failures.first(branch) else { continue };
            // What is done only now and then, or at once on the way past, is not meant to end anything.
            let is_instant = !branch.behaviour.may.run && !branch.behaviour.takes_over;
            let is_ungated = branch.behaviour.gate.is_none();
            let passes_by = is_instant && (is_ungated || failure.branch.is(BuiltIn::AlwaysFail) || only_writes(branch));
            if !passes_by && limits.first(branch).is_none() {
                let (name, cause) = (report.caption(branch.node), report.caption(failure.branch.node));
                let message = format!(
                    "'{cause}' does not end the Priority: '{name}' always fails, so the Priority goes on with the \
                     branch that it interrupted"
                );
                report.warn_found(&failure, message);
            }
        }
    }
}

/// The children with which a branch that never succeeds ends, if all before them goes well.
fn last_steps<'a>(branch: &'a Branch<'a>) -> &'a [Branch<'a>] {
    use BuiltIn::*;
    match branch.built_in.filter(|_| !branch.behaviour.may.succeed) {
        Some(Sequence | ReactiveSequence) => {
            let reached = up_to(&branch.children, |child| !child.behaviour.may.succeed);
            &reached[reached.len().saturating_sub(1)..]
        }
        Some(Selector) if branch.children.iter().all(|child| child.behaviour.gate.is_some()) => &branch.children,
        Some(Switch | Guard | Timeout | Delay | Chance | Resume) => &branch.children,
        Some(Finally) => branch.body(),
        _ => &[],
    }
}

fn always_fails(branch: &Branch) -> bool {
    let may = branch.behaviour.may;
    match branch.built_in {
        Some(BuiltIn::Fail | BuiltIn::Check | BuiltIn::Inverter) => may.fail && !may.succeed,
        Some(BuiltIn::AlwaysFail) => branch.children.iter().any(|child| child.behaviour.may.succeed),
        _ => false,
    }
}

/// Whether it has commands, all of which write keys.
fn only_writes<'a>(top: &'a Branch<'a>) -> bool {
    let mut commands = top.walk(own_children).filter(|branch| branch.kind == Some(Kind::Command)).peekable();
    commands.peek().is_some() && commands.all(|command| command.is(BuiltIn::Set) || command.is(BuiltIn::Clear))
}

fn fixes(fixer: &mut Fixer) {
    if fixer.has(BuiltIn::End) {
        fixer.at_found(|fixer, failure| {
            fixer.rebuild("End the tree in failure", failure, |failure, new| {
                let mut end = new.leaf(BuiltIn::End);
                end.params.insert("result", "failure");
                if failure.children.is_empty() {
                    return Node { type_name: end.type_name, params: end.params, ..failure };
                }
                let work = Node { type_name: BuiltIn::AlwaysSucceed.into(), ..failure };
                new.node(BuiltIn::Sequence, [work, end])
            });
        });
    }
    let ancestors = fixer.node().map(|node| fixer.ancestors(node)).unwrap_or_default();
    let priority = ancestors.into_iter().find(|ancestor| fixer.is(ancestor, BuiltIn::Priority));
    let last = priority.and_then(|priority| priority.children.iter().rfind(|child| !child.disabled));
    if let Some(last) = last.filter(|_| fixer.has(BuiltIn::Resume)) {
        fixer.rebuild("Let the last branch resume", last, |last, new| new.node(BuiltIn::Resume, [last]));
    }
}
