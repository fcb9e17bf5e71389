//! Merges trees: places the nodes, merges what each holds, and orders each parent's children.

use std::collections::{BTreeMap, BTreeSet};

use treewright_model::{Catalog, Name, Tree};

use super::builder::TreeBuilder;
use super::clashes::{self, Clashes};
use super::conflict::{About, Conflict, conflicts_in, store_conflicts};
use super::indexed::{IndexedTree, TOP};
use super::lists::merge_sets;
use super::placement::{self, GroupConflict};
use super::resolve::{has_side, resolve};
use super::states::{Substitutes, Targets};
use super::versions::{Side, Versions};
use super::{content, order};

/// A tree with the changes of both sides. What cannot be combined is listed in it, for [`conflicts_in`].
/// The catalog supplies wording, the types of parameters, and which nodes take any number of children.
pub fn merge(base: &Tree, ours: &Tree, theirs: &Tree, catalog: &Catalog) -> Tree {
    merge_trees(&Versions { base, ours, theirs }, catalog).0
}

/// The merged tree, and those of its conflicts that this merge added.
pub fn merge_trees(trees: &Versions<&Tree>, catalog: &Catalog) -> (Tree, Vec<Conflict>) {
    let stored = trees.map(|tree| conflicts_in(tree));
    let (base, reopened) = reopen_conflicts(trees, &stored);
    let versions = Versions { base: &base, ..*trees };
    let trees = versions.map(|tree| IndexedTree::of(tree));
    let targets = Targets::of(&trees);
    let mut clashes = Clashes {
        retyped: clashes::retyped(&trees, catalog),
        lost_targets: targets.lost(&trees),
        ..Clashes::default()
    };
    loop {
        let mut added = reopened.clone();
        let (mut merged, disordered) = combine(&trees, &clashes, catalog, &mut added);
        let known = clashes.reordered.len();
        clashes.reordered.extend(clashes::reordered(&trees, &merged, &disordered));
        if clashes.reordered.len() == known {
            targets.follow(&trees, &mut merged, &mut added);
            let mut conflicts = merge_sets(&stored.map(Vec::as_slice));
            conflicts.extend_from_slice(&added);
            store_conflicts(&mut merged, &conflicts);
            return (merged, added);
        }
    }
}

/// The base's conflicts that the two sides resolved differently, and a base that goes with them.
///
/// Choosing the side in use changes no node, so the other choice would look like the only edit and win unasked.
/// The base that is returned has that other choice already, which leaves the side in use in the merged tree.
fn reopen_conflicts(trees: &Versions<&Tree>, stored: &Versions<Vec<Conflict>>) -> (Tree, Vec<Conflict>) {
    let still_open: rustc_hash::FxHashSet<&Conflict> = stored.ours.iter().chain(&stored.theirs).collect();
    let resolved: Vec<&Conflict> = stored.base.iter().filter(|conflict| !still_open.contains(conflict)).collect();
    if resolved.is_empty() {
        return (trees.base.clone(), Vec::new());
    }
    let sides = Side::BOTH.map(|side| IndexedTree::of(trees.of(side)));
    let (mut reopened, mut switched) = (Vec::new(), Vec::new());
    for conflict in resolved {
        let chose = |choice: Side| sides.each_ref().map(|tree| has_side(tree, conflict, choice));
        let keeper = match (chose(conflict.in_use), chose(conflict.in_use.other())) {
            ([true, false], [false, true]) => Side::Ours,
            ([false, true], [true, false]) => Side::Theirs,
            _ => continue,
        };
        reopened.push(conflict.with_in_use_called(keeper));
        switched.push(conflict.with_in_use_called(Side::Ours));
    }
    match resolve(trees.base, &switched, Side::Theirs) {
        Ok(base) => (base, reopened),
        Err(_) => (trees.base.clone(), Vec::new()),
    }
}

/// The merged tree, and the parents whose order is in conflict.
fn combine<'a>(
    trees: &'a Versions<IndexedTree>,
    clashes: &Clashes<'a>,
    catalog: &Catalog,
    conflicts: &mut Vec<Conflict>,
) -> (Tree, BTreeSet<&'a str>) {
    let placed = placement::place(trees, clashes);
    conflicts.extend(placed.conflicts.iter().map(|group| group.conflict(trees, clashes, catalog)));
    let mut merged = content::merge_header(&trees.map(|indexed| indexed.tree), conflicts);
    let retyped: BTreeMap<&str, Side> = placed.conflicts.iter().flat_map(GroupConflict::retyped).collect();
    let substitutes = Substitutes::new(trees, &placed);
    let mut builder = TreeBuilder::default();
    let mut members: BTreeMap<&str, Vec<&str>> = BTreeMap::new();
    for (id, parent) in &placed.parents {
        members.entry(parent).or_default().push(id);
        let node = content::merge_node(&substitutes.versions(id), retyped.get(id), catalog, conflicts);
        builder.nodes.insert(node.id.clone(), node);
    }
    let mut disordered = BTreeSet::new();
    for (parent, children) in members {
        let (ordered, theirs) = match retyped.get(parent) {
            Some(side) => (trees.of(*side).children(parent).collect(), None),
            None => order::arrange(parent, &children, trees, &placed.parents),
        };
        if let Some(theirs) = theirs.filter(|_| parent != TOP) {
            conflicts.push(Conflict::new(About::Order { node: parent.into() }, ordered.clone().into(), theirs.into()));
            disordered.insert(parent);
        }
        builder.children.insert(parent.into(), ordered.into_iter().map(Name::from).collect());
    }
    merged.root = builder.into_root();
    (merged, disordered)
}
