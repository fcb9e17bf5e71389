//! `EmbeddedTree`: another file's tree, in this node's place.

use super::definition::{Definition, Param};
use crate::flow::{Branch, May};
use crate::{Kind, Role, Type};

pub const EMBEDDED_TREE: Definition = Definition {
    category: "Flow",
    icon: "tree-structure",
    help: "Runs another tree in its place, and gives that tree's result. Use it to share a behaviour, or to split up \
           a large mission. A key can choose the tree as the node starts.",
    caption: "Run {tree}",
    keywords: &["subtree", "include", "reuse", "call", "behaviour"],
    params: || {
        vec![
            Param::new("tree", Type::any_tree(), "The tree to run, or a key that lists the trees it can hold."),
            Param::new(
                "keys",
                Type::Record(Default::default()),
                "A value, or one of this tree's keys, for each parameter of that tree.",
            )
            .role(Role::Keys)
            .optional(),
        ]
    },
    reword: |node| match node.param("tree") {
        None => Some("Embedded tree".to_owned()),
        Some(_) => node.choosing_key().map(|_| "Run the tree in {tree}".to_owned()),
    },
    outlasts_tick: false,
    ..Definition::new(Kind::Action, flow)
};

/// With a key, the children are its candidates. One with nothing enabled is missing among them, and succeeds.
fn flow(branch: &mut dyn Branch) -> May {
    if branch.node().choosing_key().is_none() {
        return branch.child(0);
    }
    if let Some(running) = (0..branch.child_count()).find(|child| branch.is_running(*child)) {
        return branch.child(running);
    }
    May::any_child(branch) | May { succeed: branch.has_absent_candidate(), fail: branch.may_fault(), run: false }
}
