//! A key that is read but can never have a value.

use treewright_model::Scope;

use crate::lint::definition::{Check, Lint, Report};
use crate::lint::fixer::Fixer;

pub const LINT: Lint = Lint {
    name: "never-set",
    explanation: "A local key is read, but it has no default, no node writes it, and it is not marked as set by the \
                  game. A node that needs its value fails.",
    check: Check::Tree(check),
    fixes,
};

fn check(report: &mut Report) {
    let file = report.file;
    for (name, key) in &file.tree.blackboard {
        let is_only_read = file.key_usage.get(name.as_str()) == Some(&false);
        if is_only_read && key.scope == Scope::Local && !key.external && key.default.is_none() {
            report.warn_key(name, format!("the key '{name}' is read, but it has no default and nothing sets it"));
        }
    }
}

fn fixes(fixer: &mut Fixer) {
    if let Some(key) = fixer.key() {
        fixer.edit_key("The game sets it", key, |key| key.external = true);
        fixer.give_default(key);
    }
}
