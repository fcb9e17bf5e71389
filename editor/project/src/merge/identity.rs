//! Finds where nodes that have no written id cannot be told apart between versions.
//!
//! Reading numbers such nodes by parent, type and position, so adding, removing or swapping one hands its siblings'
//! ids to other nodes.

use std::collections::{BTreeMap, BTreeSet};

use treewright_model::{Catalog, Name, Tree};

use super::indexed::{IndexedTree, TOP};

/// A tree as it was read.
#[derive(Default)]
pub struct Version {
    pub tree: Tree,
    /// The ids that its file does not hold.
    pub made_ids: BTreeSet<Name>,
}

/// Siblings of one type whose ids may mean different nodes in two versions.
struct Ambiguity<'a> {
    parent: &'a str,
    ids: BTreeSet<&'a str>,
}

fn ambiguities<'a>(old: &'a IndexedTree, new: &'a IndexedTree, made: [&BTreeSet<Name>; 2]) -> Vec<Ambiguity<'a>> {
    let mut siblings: BTreeMap<(&str, &str), [Vec<&str>; 2]> = BTreeMap::new();
    for (at, tree) in [old, new].into_iter().enumerate() {
        // An id that only one version holds may have been written down after it had shifted.
        for node in tree.tree.nodes().filter(|node| made.iter().any(|made| made.contains(&node.id))) {
            siblings.entry((tree.parent(&node.id).unwrap_or(TOP), &node.type_name)).or_default()[at].push(&node.id);
        }
    }
    let ambiguity = |((parent, _), [before, after]): ((&'a str, &str), [Vec<&'a str>; 2])| {
        let is_sure = before == after
            && match before.iter().filter(|id| old.node(id) != new.node(id)).count() {
                0 => true,
                1 => before.len() == 1 || old.children(parent).eq(new.children(parent)),
                _ => false,
            };
        (!is_sure).then(|| Ambiguity { parent, ids: before.into_iter().chain(after).collect() })
    };
    siblings.into_iter().filter_map(ambiguity).collect()
}

/// Whether a diff of these may take one node for another.
pub fn may_mistake_nodes(old: &Version, new: &Version) -> bool {
    let (before, after): (IndexedTree, IndexedTree) = (IndexedTree::of(&old.tree), IndexedTree::of(&new.tree));
    let is_shared = |id: &&str| before.node(id).is_some() && after.node(id).is_some();
    ambiguities(&before, &after, [&old.made_ids, &new.made_ids])
        .iter()
        .any(|ambiguity| ambiguity.ids.iter().any(is_shared))
}

/// A place ("under 'Ambush'") where a merge might apply one side's change to the wrong node.
pub fn unsafe_place(base: &Version, ours: &Version, theirs: &Version, catalog: &Catalog) -> Option<String> {
    if ours.tree.root == theirs.tree.root || [base, ours, theirs].iter().all(|each| each.made_ids.is_empty()) {
        return None;
    }
    let old = IndexedTree::of(&base.tree);
    [(ours, theirs), (theirs, ours)].into_iter().find_map(|(side, other)| {
        let (new, other): (IndexedTree, IndexedTree) = (IndexedTree::of(&side.tree), IndexedTree::of(&other.tree));
        let is_touched = |ambiguity: &Ambiguity| {
            ambiguity.ids.iter().any(|id| old.node(id) != other.node(id))
                || ambiguity.ids.len() > 1 && !old.children(ambiguity.parent).eq(other.children(ambiguity.parent))
        };
        let ambiguity: Ambiguity =
            ambiguities(&old, &new, [&base.made_ids, &side.made_ids]).into_iter().find(is_touched)?;
        let id: &str = ambiguity.ids.first()?;
        Some(if old.node(id).is_some() { &old } else { &new }.position(id, catalog))
    })
}
