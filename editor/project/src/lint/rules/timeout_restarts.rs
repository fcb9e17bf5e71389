//! A Timeout that a Priority starts again as soon as it has given up.

use treewright_model::{BuiltIn, Node};

use crate::lint::branch::Branch;
use crate::lint::definition::{Check, Lint, Report};
use crate::lint::fixer::Fixer;
use crate::lint::search::{Search, changes_its_condition, counts_failures, retried_children};

pub const LINT: Lint = Lint {
    name: "timeout-restarts",
    explanation: "When a Timeout in an earlier branch of a Priority gives up, nothing keeps that branch from starting \
                  again on the next tick. Put it in a Cooldown that counts from the end, or clear its condition.",
    check: Check::Tree(check),
    fixes,
};

/// The length of the Cooldown that the fix adds.
const REST_SECONDS: u32 = 5;

fn check(report: &mut Report) {
    let file = report.file;
    let mut search = Search::new(
        |branch| if counts_failures(branch) { &[] } else { retried_children(branch) },
        |branch: &Branch| branch.is(BuiltIn::Timeout) && branch.behaviour.runs_again,
    );
    for branch in file.interrupting_branches() {
        let found = search.all(branch);
        if found.is_empty() || changes_its_condition(branch) {
            continue;
        }
        for timeout in found {
            let name = report.caption(timeout.branch.node);
            let message = format!(
                "one tick after '{name}' gives up, the Priority starts its branch again, so the later branches get \
                 only that tick"
            );
            report.warn_found(&timeout, message);
        }
    }
}

fn fixes(fixer: &mut Fixer) {
    let Some(node) = fixer.node() else { return };
    let mut branch: &Node = node;
    for parent in fixer.ancestors(node) {
        let last = parent.children.iter().rfind(|child| !child.disabled);
        if fixer.is(parent, BuiltIn::Priority) && last.is_some_and(|last| last.id != branch.id) {
            break;
        }
        if fixer.is(parent, BuiltIn::Cooldown) {
            return fixer.edit_node("Cool down however it ends", &parent.id, |node| node.params.insert("from", "end"));
        }
        branch = parent;
    }
    fixer.rebuild(&format!("Cool down for {REST_SECONDS} s after it ends"), branch, |branch, new| {
        let mut cooldown = new.node(BuiltIn::Cooldown, [branch]);
        cooldown.params.insert("seconds", REST_SECONDS);
        cooldown.params.insert("from", "end");
        cooldown
    });
}
