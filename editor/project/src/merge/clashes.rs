//! Finds changes that touch different things and still cannot both be kept.

use std::collections::BTreeSet;
use std::sync::Arc;

use rustc_hash::FxHashSet;
use treewright_model::check::check_tree;
use treewright_model::{Catalog, Diagnostic, Kind, Name, Node, Sources, Tree, built_ins};

use super::indexed::IndexedTree;
use super::lists::unmoved;
use super::order::is_between;
use super::versions::{Side, Versions};

/// What has to be taken whole from one side.
#[derive(Default)]
pub struct Clashes<'a> {
    /// One side gave these a type that the other side's children were not meant for.
    pub retyped: Vec<&'a str>,
    /// One side reordered these among their siblings, and the other put them somewhere else.
    pub reordered: BTreeSet<&'a str>,
    /// For each side, the states that it added a transition to, and that the other side removed or moved away.
    pub lost_targets: [FxHashSet<Name>; 2],
}

pub fn retyped<'a>(trees: &'a Versions<IndexedTree>, catalog: &Catalog) -> Vec<&'a str> {
    let clashes = |id: &&str| {
        let Versions { base: Some(base), ours: Some(ours), theirs: Some(theirs) } = trees.map(|tree| tree.node(id))
        else {
            return false;
        };
        ours.type_name != theirs.type_name
            && (conflicts_with_type(base, ours, theirs, catalog) || conflicts_with_type(base, theirs, ours, catalog))
    };
    trees.base.ids().filter(clashes).collect()
}

/// Whether the node is a composite in which each child's position gives it a role, such as condition or branch.
pub fn has_child_roles(node: &Node) -> bool {
    built_ins().built_in(node).is_some_and(|built_in| !built_in.child_roles().is_empty())
}

/// Whether `retyped` has a new type for which `other`'s changes to the children matter.
fn conflicts_with_type(base: &Node, retyped: &Node, other: &Node, catalog: &Catalog) -> bool {
    if retyped.type_name == base.type_name {
        return false;
    }
    let has_roles = [retyped, other].iter().any(|node| has_child_roles(node));
    let takes_any_number: bool =
        catalog.nodes.get(&retyped.type_name).map_or(retyped.children.len() > 1, |known| known.kind == Kind::Composite);
    let [before, own, others] =
        [base, retyped, other].map(|node| node.children.iter().map(|child| &*child.id).collect::<Vec<&str>>());
    let only_replaces = || {
        let known: FxHashSet<&str> = before.iter().copied().collect();
        before.len() == others.len() && before.iter().zip(&others).all(|(old, new)| old == new || !known.contains(new))
    };
    (has_roles || !takes_any_number) && others != before && others != own && !(own == before && only_replaces())
}

/// The nodes that one side reordered among their siblings, where `merged` loses that order by giving them another parent.
pub fn reordered<'a>(trees: &'a Versions<IndexedTree>, merged: &Tree, in_conflict: &BTreeSet<&str>) -> Vec<&'a str> {
    let result = IndexedTree::of(merged);
    let mut found = Vec::new();
    for parent in trees.base.ids().filter(|parent| !in_conflict.contains(parent)) {
        for side in Side::BOTH.map(|side| trees.of(side)) {
            let is_shared = |id: &&str| result.node(id).is_some() && trees.base.parent(id) == side.parent(id);
            let [old, new] =
                [&trees.base, side].map(|tree| tree.children(parent).filter(is_shared).collect::<Vec<_>>());
            if old == new {
                continue;
            }
            let (stayed, left): (Vec<&str>, Vec<&str>) = new.iter().partition(|id| result.parent(id) == Some(parent));
            let moves = |list: &[&str]| list.len() - unmoved(&old, list).len();
            let mut outcome: Vec<&str> = new.clone();
            outcome.sort_by_key(|id| result.index.order(id));
            if moves(&stayed) < moves(&new) && !is_between(&old, &new, &outcome) {
                found.extend(left);
            }
        }
    }
    found
}

/// The errors that `merged` has, and neither side has, as the tree at `path` in `project`.
pub fn new_errors(merged: &Tree, sides: [&Tree; 2], project: &Sources, path: &str) -> Vec<Diagnostic> {
    let errors_of = |tree: &Tree| {
        let mut sources = project.clone();
        sources.trees.insert(path.to_owned(), Arc::new(tree.clone()));
        check_tree(&sources, path).into_iter().filter(Diagnostic::is_error)
    };
    let identity = |error: Diagnostic| (error.code, error.place, error.subject);
    let mut errors: Vec<Diagnostic> = errors_of(merged).collect();
    if !errors.is_empty() {
        let known: FxHashSet<_> = sides.into_iter().flat_map(errors_of).map(identity).collect();
        errors.retain(|error| !known.contains(&identity(error.clone())));
    }
    errors
}
