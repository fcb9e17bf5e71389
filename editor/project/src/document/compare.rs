//! Compares trees and nodes. Shared branches are not entered, so comparing two versions costs what was edited.

use std::sync::Arc;

use treewright_model::{Name, Node, Tree};

pub fn same_tree(left: &Tree, right: &Tree) -> bool {
    let Tree { description, blackboard, root, extras } = left;
    (description, blackboard, extras) == (&right.description, &right.blackboard, &right.extras)
        && same_branches(root.as_slice(), right.root.as_slice())
}

pub fn same_branches(left: &[Arc<Node>], right: &[Arc<Node>]) -> bool {
    left.len() == right.len()
        && left.iter().zip(right).all(|(left, right)| {
            Arc::ptr_eq(left, right) || (left.same_fields(right) && same_branches(&left.children, &right.children))
        })
}

/// The id of the node in `after` that best shows how it differs from `before`.
pub fn first_difference(before: &Arc<Node>, after: &Arc<Node>) -> Option<Name> {
    if Arc::ptr_eq(before, after) {
        return None;
    }
    let pairs = || before.children.iter().zip(&after.children);
    let unmatched: Option<&Arc<Node>> = pairs().find(|(old, new)| old.id != new.id).map(|(_, new)| new);
    let changed: Option<&Arc<Node>> = match unmatched.or(after.children.get(before.children.len())) {
        _ if !before.same_fields(after) => Some(after),
        None if before.children.len() > after.children.len() => after.children.last().or(Some(after)),
        child => child,
    };
    changed.map(|node| node.id.clone()).or_else(|| pairs().find_map(|(old, new)| first_difference(old, new)))
}
