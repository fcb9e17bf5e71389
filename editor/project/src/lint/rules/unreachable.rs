//! A branch that can never run.

use rustc_hash::FxHashMap;
use treewright_model::flow::May;
use treewright_model::{BuiltIn, Json, Kind};

use crate::lint::behaviour::Behaviour;
use crate::lint::branch::Branch;
use crate::lint::definition::{Check, Lint, Report};
use crate::lint::fixer::{FixStep, Fixer};

pub const LINT: Lint = Lint {
    name: "unreachable",
    explanation: "A branch can never run: an earlier sibling never lets their parent go on, ends the tree or has the \
                  same case; its parent never starts it; or the condition that chooses it never gives that \
                  answer.",
    check: Check::Branch(check),
    fixes,
};

fn check(report: &mut Report, parent: &Branch, _: &[&Branch]) {
    let (Some(built_in), [first, ..]) = (parent.built_in, &parent.children[..]) else { return };
    let mut warn = |branch: &Branch, blocker: &Branch, cause: &str| {
        let (unreachable, blocker) = (report.caption(branch.node), report.caption(blocker.node));
        report.warn_node(branch.node, None, format!("'{unreachable}' can never run, because '{blocker}' {cause}"));
    };
    let is_ordered = parent.kind == Some(Kind::Composite) && !built_in.uses_weights();
    if built_in.never_starts_child(parent.node) {
        warn(first, parent, "never starts it");
    } else if built_in == BuiltIn::IfThenElse && parent.children.len() == parent.node.children.len() {
        for (branch, result) in parent.children[1..].iter().zip([true, false]) {
            if let Some(cause) = why_never(first.behaviour.may, result) {
                warn(branch, first, cause);
            }
        }
    } else if let Some(result) = built_in.continues_on().filter(|_| is_ordered)
        // A wait that holds up a Priority has a warning of its own.
        && parent.blocking_waits().next().is_none()
        && let Some((pair, cause)) =
            parent.children.windows(2).find_map(|pair| Some((pair, why_never(pair[0].behaviour.may, result)?)))
    {
        let Behaviour { may, ends_tree, .. } = pair[0].behaviour;
        let cause = match (ends_tree && !may.succeed && (result || !may.fail), may.ends()) {
            (true, _) => "ends the tree",
            (false, true) => cause,
            (false, false) => "never ends",
        };
        warn(&pair[1], &pair[0], cause);
    } else if built_in == BuiltIn::Switch {
        let mut cases = FxHashMap::default();
        for child in &parent.children {
            let case = child.node.setting("case");
            let earlier = *cases.entry(case.map(Json::to_string)).or_insert(child);
            if !std::ptr::eq(earlier, child) {
                warn(child, earlier, if case.is_some() { "has the same case" } else { "takes all other values" });
            }
        }
    }
}

/// `None` if a branch may give `result`, which is true for success.
fn why_never(may: May, result: bool) -> Option<&'static str> {
    if result { (!may.succeed).then_some("never succeeds") } else { (!may.fail).then_some("never fails") }
}

fn fixes(fixer: &mut Fixer) {
    let Some(node) = fixer.node() else { return };
    fixer.at_node("Delete it", Some(&node.id), FixStep::Delete);
    fixer.edit_node("Disable it", &node.id, |node| node.disabled = true);
}
