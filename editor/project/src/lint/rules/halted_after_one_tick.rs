//! An OnEvent before an action in a Reactive sequence.

use treewright_model::BuiltIn;

use crate::lint::definition::{Check, Lint, Report};
use crate::lint::fixer::Fixer;
use crate::lint::search::up_to;

pub const LINT: Lint = Lint {
    name: "halted-after-one-tick",
    explanation: "A Reactive sequence asks its earlier children again on every tick. An On event succeeds for one \
                  tick only, as does a Cooldown or a Limit of one, so the action after it is halted on the next. A \
                  Sequence asks only once.",
    check: Check::Tree(check),
    fixes,
};

fn check(report: &mut Report) {
    let file = report.file;
    for parent in file.all(BuiltIn::ReactiveSequence) {
        let mut children = up_to(&parent.children, |child| !child.behaviour.may.succeed).iter();
        let Some((child, cause)) = children.find_map(|child| Some((child, child.behaviour.fleeting?))) else {
            continue;
        };
        if let Some(action) = children.find(|later| later.behaviour.may.run) {
            let [action, cause] = [action.node, cause].map(|node| report.caption(node));
            let message = format!(
                "'{action}' is halted after one tick, because the Reactive sequence asks '{cause}' again, which then \
                 fails"
            );
            report.warn_node(child.node, Some(parent.node), message);
        }
    }
}

fn fixes(fixer: &mut Fixer) {
    if let Some(parent) = fixer.related() {
        fixer.edit_node("Make the parent a Sequence", &parent.id, |parent| parent.type_name = BuiltIn::Sequence.into());
    }
}
