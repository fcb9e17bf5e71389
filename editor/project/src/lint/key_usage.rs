//! What the lints need to know of how a tree uses its keys.

use std::collections::BTreeMap;

use rustc_hash::FxHashSet;
use treewright_model::{Catalog, Tree};

use crate::keys::{Access, visit_keys};

/// Each declared key that a node names. For one that starts with no value, also whether a node may write it.
///
/// It stops reading nodes once no answer can change, which in a large tree is usually early.
pub fn key_usage<'a>(tree: &'a Tree, catalog: &Catalog) -> BTreeMap<&'a str, bool> {
    let mut usage = BTreeMap::new();
    let mut open: FxHashSet<&str> = tree.blackboard.keys().map(|name| name.as_str()).collect();
    for node in tree.nodes() {
        if open.is_empty() {
            break;
        }
        visit_keys(node, &tree.blackboard, catalog, |name, access| {
            let Some(key) = open.contains(name).then(|| &tree.blackboard[name]) else { return };
            let is_written = access != Access::Reads;
            usage.insert(name, is_written);
            if is_written || key.default.is_some() || key.external {
                open.remove(name);
            }
        });
    }
    usage
}
