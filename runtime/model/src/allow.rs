//! Silences the warnings that nodes list in `"allow"`.

use rustc_hash::FxHashSet;

use crate::{Diagnostic, Tree};

/// Takes out the warnings of `tree` that their nodes allow. The root speaks for the keys and the file. Errors stay.
pub fn remove_allowed(tree: &Tree, problems: &mut Vec<Diagnostic>) {
    let Some(root) = tree.root.as_ref().filter(|_| !problems.iter().all(Diagnostic::is_error)) else { return };
    let allowed: FxHashSet<(&str, &str)> =
        tree.nodes().flat_map(|node| node.allow.iter().map(|name| (node.id.as_str(), name.as_str()))).collect();
    problems.retain(|problem| {
        problem.is_error() || !allowed.contains(&(problem.place.node().unwrap_or(&root.id), problem.code.name()))
    });
}
