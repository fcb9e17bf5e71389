//! `EmbeddedTree`: another file's tree, in this node's place.

use super::definition::{Definition, Param};
use crate::{Kind, Role, Type};

pub const EMBEDDED_TREE: Definition = Definition {
    category: "Flow",
    icon: "tree-structure",
    help: "Runs another tree in its place, and gives that tree's result. Use it to share a behaviour, or to split up \
           a large mission.",
    caption: "Run {tree}",
    keywords: &["subtree", "include", "reuse", "call", "behaviour"],
    params: || {
        vec![
            Param::new("tree", Type::Tree, "The tree to run."),
            Param::new(
                "keys",
                Type::Record(Default::default()),
                "A value, or one of this tree's keys, for each parameter of that tree.",
            )
            .role(Role::Keys)
            .optional(),
        ]
    },
    reword: |node| node.param("tree").is_none().then(|| "Embedded tree".to_owned()),
    outlasts_tick: false,
    ..Definition::new(Kind::Action, |branch| branch.child(0))
};
