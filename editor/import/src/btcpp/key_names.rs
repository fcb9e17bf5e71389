//! Gives keys the names that expressions can write, and never one name to two keys.

use std::collections::{BTreeMap, BTreeSet};

use treewright_model::Name;

use crate::ir::{ImportedNode, ImportedTree};
use crate::script::key_name;

/// The first of `wanted`, `wanted_2` and so on that is free.
pub fn free_name(wanted: &str, is_taken: impl Fn(&str) -> bool) -> Name {
    let numbered = (2..).map(|number| format!("{wanted}_{number}"));
    [wanted.to_owned()].into_iter().chain(numbered).find(|name| !is_taken(name)).unwrap_or_default().into()
}

/// The keys that a tree names, its own and those of the trees that it calls, without `@`.
fn named_keys(root: &ImportedNode) -> BTreeSet<Name> {
    let mut names = BTreeSet::new();
    for node in root.descendants() {
        for (param, given) in &node.params {
            let keys = given.keys().into_iter().chain(node.is_subtree().then_some(param));
            names.extend(keys.map(|key| Name::from(key.trim_start_matches('@'))));
        }
    }
    names
}

/// A key gets the same name in every tree, so those that trees share by name stay shared.
pub fn make_valid(trees: &mut [ImportedTree]) {
    let named: Vec<BTreeSet<Name>> = trees.iter().map(|tree| named_keys(&tree.root)).collect();
    let (mut taken, invalid): (BTreeSet<Name>, BTreeSet<Name>) =
        named.iter().flatten().cloned().partition(|name| key_name(name) == *name);
    let mut renamed: BTreeMap<Name, Name> = BTreeMap::new();
    for old in invalid {
        let new: Name = free_name(&key_name(&old), |name| taken.contains(name));
        taken.insert(new.clone());
        renamed.insert(old, new);
    }
    let rename = |key: &mut Name| {
        if let Some(new) = renamed.get(key.trim_start_matches('@')) {
            *key = if key.starts_with('@') { format!("@{new}").into() } else { new.clone() };
        }
    };
    for (tree, names) in trees.iter_mut().zip(named) {
        tree.root.visit_mut(|node| {
            let is_subtree: bool = node.is_subtree();
            for (param, given) in &mut node.params {
                given.rename_keys(&rename);
                if is_subtree {
                    rename(param);
                }
            }
        });
        let changes = names.iter().filter_map(|old| renamed.get_key_value(old));
        tree.root.remarks.extend(changes.map(|(old, new)| format!("The key '{old}' is called '{new}' here.")));
    }
}
