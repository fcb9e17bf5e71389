//! Silences the warnings that nodes list in `"allow"`.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use crate::{Diagnostic, Node, Tree};

/// The warnings that can be about a key.
const ABOUT_KEYS: [&str; 5] = ["unused-key", "never-set", "missing-asset", "asset-outside-project", "unknown-field"];

/// Lets a new root of `tree` allow the warnings about keys that `old_root` did.
pub fn inherit_allowed(tree: &mut Tree, old_root: &Node) {
    let Some(root) = tree.root.as_mut().filter(|root| root.id != old_root.id) else { return };
    for name in old_root.allow.iter().filter(|name| ABOUT_KEYS.contains(&name.as_str())) {
        if !root.allow.contains(name) {
            Arc::make_mut(root).allow.push(name.clone());
        }
    }
}

/// Takes out the warnings of `tree` that their nodes allow. The root speaks for the keys and the file. Errors stay.
pub fn remove_allowed(tree: &Tree, problems: &mut Vec<Diagnostic>) {
    let Some(root) = tree.root.as_ref().filter(|_| !problems.iter().all(Diagnostic::is_error)) else { return };
    let allowed: FxHashSet<(&str, &str)> =
        tree.nodes().flat_map(|node| node.allow.iter().map(|name| (node.id.as_str(), name.as_str()))).collect();
    problems.retain(|problem| {
        problem.is_error() || !allowed.contains(&(problem.place.node().unwrap_or(&root.id), problem.code.name()))
    });
}
