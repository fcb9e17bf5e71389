//! `Finally` and `End`: tidying up after a branch, and ending the whole tree.

use super::definition::{Definition, Param};
use crate::flow::{Branch, May};
use crate::{Kind, Node, Role, Type};

pub const FINALLY: Definition = Definition {
    category: "Flow",
    icon: "broom",
    help: "Runs its first child, and then its second however the first ends, even if it is interrupted. The second must \
           finish at once. The result is the first child's.",
    caption: "Do, then always clean up",
    keywords: &["cleanup", "clean up", "on exit", "on abort", "undo", "restore", "defer", "tidy"],
    children: Some((2, 2)),
    child_roles: &["Do", "Clean up"],
    ..Definition::new(Kind::Composite, finally)
};

pub const END: Definition = Definition {
    category: "Results",
    icon: "flag-checkered",
    help: "Ends the whole tree, even from inside an embedded one. All that is running is halted, and the game can read \
           the outcome.",
    caption: "End in {result}",
    keywords: &["game over", "win", "lose", "mission failed", "mission complete", "finish", "quit", "stop", "outcome"],
    params: || {
        vec![
            Param::choice("result", &["success", "failure"], "The tree's result.").default("success"),
            Param::new("outcome", Type::String, "A name for this ending, such as: died").role(Role::Literal).optional(),
        ]
    },
    reword: name_outcome,
    ..Definition::new(Kind::Command, |_| May::default())
};

fn finally(branch: &mut dyn Branch) -> May {
    let body: May = branch.enabled_child(0).map_or(May::SUCCEED, |body| branch.child(body));
    if let Some(clean_up) = branch.enabled_child(1) {
        branch.child_afresh(clean_up);
    }
    body
}

fn name_outcome(node: &Node) -> Option<String> {
    node.param("outcome").filter(|outcome| *outcome != "").map(|_| "End in {result}: {outcome}".to_owned())
}
