//! `Switch`: one child, chosen by a value.

use super::definition::{Definition, Param};
use crate::flow::{Branch, May};
use crate::{Kind, Role, Type};

pub const SWITCH: Definition = Definition {
    category: "Flow",
    icon: "signpost",
    help: "Runs the first child whose case equals a value, or else the first child with no case. With neither it fails.",
    caption: "Depending on {value}",
    keywords: &["case", "match", "choice", "branch", "answer", "by value"],
    params: || {
        vec![Param::new("value", Type::Any, "What to compare with each case, as it starts.").role(Role::Expression)]
    },
    child_settings: || {
        vec![
            Param::new("case", Type::Any, "The value that picks this child. Leave it out for any other value.")
                .role(Role::Literal)
                .optional(),
        ]
    },
    evaluates_once: true,
    ..Definition::new(Kind::Composite, flow)
};

fn flow(branch: &mut dyn Branch) -> May {
    if let Some(running) = (0..branch.child_count()).find(|child| branch.is_running(*child)) {
        return branch.child(running);
    }
    let has_default = branch.node().children.iter().any(|child| !child.disabled && child.setting("case").is_none());
    let children: May = May::any_child(branch);
    if has_default && branch.child_count() > 0 { children } else { children | May::FAIL }
}
