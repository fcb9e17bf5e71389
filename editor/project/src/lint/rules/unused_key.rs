//! A key that no node names.

use crate::keys::trees_sharing;
use crate::lint::definition::{Check, Lint, Report};
use crate::lint::fixer::Fixer;

pub const LINT: Lint = Lint {
    name: "unused-key",
    explanation: "No node of the tree uses a key, and no other tree shares it.",
    check: Check::Tree(check),
    fixes,
};

fn check(report: &mut Report) {
    let file = report.file;
    for name in file.tree.blackboard.keys() {
        if !file.key_usage.contains_key(name.as_str()) && trees_sharing(file.sources, file.path, name).len() <= 1 {
            report.warn_key(name, format!("the key '{name}' is never used"));
        }
    }
}

fn fixes(fixer: &mut Fixer) {
    if let Some(key) = fixer.key().cloned() {
        fixer.edit_tree("Delete the key", move |tree| _ = tree.blackboard.remove(&key));
    }
}
