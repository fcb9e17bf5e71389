//! A Once over a branch that starts with a condition.

use treewright_model::{BuiltIn, Kind, Node};

use crate::lint::branch::Branch;
use crate::lint::definition::{Check, Lint, LintedFile, Report};
use crate::lint::fixer::Fixer;

pub const LINT: Lint = Lint {
    name: "once-keeps-failure",
    explanation: "A Once is over a branch that starts with a condition. It keeps a failure as it does a success, so \
                  if the condition is false the first time, the branch never runs. A Limit counts only successes.",
    check: Check::Tree(check),
    fixes,
};

fn check(report: &mut Report) {
    let file = report.file;
    for once in file.all(BuiltIn::Once) {
        if let Some(condition) = kept_condition(file, once) {
            let condition = report.caption(condition);
            let message =
                format!("if '{condition}' fails the first time, the Once keeps that failure and never tries again");
            report.warn_node(once.node, None, message);
        }
    }
}

/// The condition whose failure a Once keeps for ever. One with a tag is there to be reset.
pub fn kept_condition<'a>(file: &LintedFile, once: &Branch<'a>) -> Option<&'a Node> {
    let gate = once.behaviour.gate.filter(|_| once.node.param("tag").is_none())?;
    let known = file.sources.catalog.nodes.get(&gate.type_name)?;
    (known.kind == Kind::Condition || known.built_in == Some(BuiltIn::Guard)).then_some(gate)
}

fn fixes(fixer: &mut Fixer) {
    if let Some(once) = fixer.node().filter(|_| fixer.has(BuiltIn::Limit)) {
        fixer.change_type(&once.id, BuiltIn::Limit.name());
    }
}
