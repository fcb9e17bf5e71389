//! `IfThenElse`: the first child chooses between the other two.

use super::definition::Definition;
use crate::Kind;
use crate::flow::May;

pub const IF_THEN_ELSE: Definition = Definition {
    category: "Flow",
    icon: "git-branch",
    help: "Runs its first child to the end, then the second if that succeeded, or the third if it failed. With no \
           third child it fails instead.",
    caption: "If, then, else",
    keywords: &["branch", "choose", "conditional", "either"],
    children: Some((2, 3)),
    child_roles: &["If", "Then", "Else"],
    ..Definition::new(Kind::Composite, |branch| May::any_child(branch) | May::END)
};
