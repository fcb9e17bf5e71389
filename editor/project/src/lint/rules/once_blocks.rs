//! A Once whose success decides an earlier branch of a Priority.

use treewright_model::BuiltIn;

use super::once_keeps_failure::kept_condition;
use crate::lint::branch::Branch;
use crate::lint::definition::{Check, Lint, Report};
use crate::lint::fixer::Fixer;
use crate::lint::search::{Search, changes_its_condition, own_children};

pub const LINT: Lint = Lint {
    name: "once-blocks",
    explanation: "A Once in an earlier branch of a Priority repeats its success on every tick, so the later branches \
                  never run again. A Limit fails once it is used up, which gives them their turn.",
    check: Check::Tree(check),
    fixes,
};

fn check(report: &mut Report) {
    let file = report.file;
    let mut search = Search::new(deciding_children, |branch| branch.is(BuiltIn::Once) && branch.behaviour.may.succeed);
    for priority in file.all(BuiltIn::Priority) {
        for branch in priority.children.iter().rev().skip(1).rev() {
            let mut found = search.all(branch);
            found.retain(|once| kept_condition(file, once.branch).is_none());
            if found.is_empty() || changes_its_condition(branch) {
                continue;
            }
            for once in found {
                let name = report.caption(once.branch.children.first().unwrap_or(once.branch).node);
                let message = format!(
                    "after '{name}' has succeeded, the Once repeats that success on every tick, so the later branches \
                     of the Priority never run again"
                );
                report.warn_found(&once, message);
            }
        }
    }
}

/// The children that make the branch succeed at once, tick after tick, if they do so themselves.
fn deciding_children<'a>(branch: &'a Branch<'a>) -> &'a [Branch<'a>] {
    use BuiltIn::*;
    let (behaviour, children) = (branch.behaviour, &branch.children[..]);
    match branch.built_in.filter(|_| behaviour.may.succeed && behaviour.fleeting.is_none()) {
        Some(Sequence | ReactiveSequence | RandomSequence | Parallel) if !behaviour.runs_again => children,
        Some(Selector | Priority | RandomSelector | Switch | Utility | Guard | Timeout | Resume | AlwaysSucceed) => {
            own_children(branch)
        }
        Some(IfThenElse) => children.get(1..).unwrap_or_default(),
        Some(Finally) => branch.body(),
        _ => &[],
    }
}

fn fixes(fixer: &mut Fixer) {
    if fixer.has(BuiltIn::Limit) {
        fixer.at_found(|fixer, once| fixer.change_type(&once.id, BuiltIn::Limit.name()));
    }
}
