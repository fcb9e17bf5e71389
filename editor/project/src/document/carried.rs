//! The keys that a branch takes along when it goes to another tree.

use std::sync::Arc;

use treewright_model::{KeyDecl, Name, Node};

use super::Document;
use crate::search::visit_keys;

/// The declarations, in `file`, of the keys that the branch names.
pub fn keys_used(document: &Document, file: &str, branch: &Arc<Node>) -> Vec<(Name, KeyDecl)> {
    let mut names: Vec<&str> = Vec::new();
    branch.descendants().for_each(|node| visit_keys(node, document.catalog(), |name, _| names.push(name)));
    names
        .into_iter()
        .filter_map(|name| Some((name.into(), document.tree(file)?.blackboard.get(name)?.clone())))
        .collect()
}
