//! A wait at the start of an earlier branch of a Priority.

use treewright_model::BuiltIn;

use crate::lint::branch::Branch;
use crate::lint::definition::{Check, Lint, Report};
use crate::lint::fixer::Fixer;

pub const LINT: Lint = Lint {
    name: "blocking-wait",
    explanation: "An earlier branch of a Priority begins with a wait. A waiting branch is running, so the later ones \
                  get no turn. Begin it with a condition, which fails until it is time.",
    check: Check::Branch(check),
    fixes,
};

fn check(report: &mut Report, parent: &Branch, _: &[&Branch]) {
    for (child, wait) in parent.blocking_waits() {
        let name = report.caption(wait);
        let message = format!("'{name}' holds up the Priority: while it waits, none of the later branches can run");
        report.warn_node(child.node, Some(wait), message);
    }
}

fn fixes(fixer: &mut Fixer) {
    let Some(wait) = fixer.related() else { return };
    for (waiting, instant) in [(BuiltIn::WaitUntil, BuiltIn::Check), (BuiltIn::WaitForEvent, BuiltIn::OnEvent)] {
        if fixer.document.catalog().built_in(wait) == Some(waiting) {
            fixer.change_type(&wait.id, instant.name());
        }
    }
}
