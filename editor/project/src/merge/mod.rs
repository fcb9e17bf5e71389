//! Compares and merges versions of a tree by node id.

mod clashes;
mod conflict;
mod content;
mod diff;
mod flat;
mod identity;
mod order;
mod placement;
mod resolve;
#[cfg(test)]
mod tests;

use std::collections::{BTreeMap, BTreeSet};

use clashes::Clashes;
pub use clashes::new_errors;
use conflict::{About, store_conflicts};
pub use conflict::{Conflict, Side, Wording, conflicts_in};
pub use diff::diff;
use flat::{Draft, Flat, TOP};
pub use identity::{Version, may_mistake_nodes, unsafe_place};
pub use resolve::resolve;
use treewright_model::{Catalog, Name, Node, Tree};

/// The three versions of anything that is merged.
#[derive(Clone, Copy)]
struct Versions<T> {
    base: T,
    ours: T,
    theirs: T,
}

impl<T> Versions<T> {
    fn map<'a, U>(&'a self, mut part: impl FnMut(&'a T) -> U) -> Versions<U> {
        Versions { base: part(&self.base), ours: part(&self.ours), theirs: part(&self.theirs) }
    }

    fn of(&self, side: Side) -> &T {
        match side {
            Side::Ours => &self.ours,
            Side::Theirs => &self.theirs,
        }
    }
}

impl<T: PartialEq> Versions<T> {
    /// The value that has every change, or `None` if the two sides changed it differently.
    fn agreed(&self) -> Option<&T> {
        match () {
            () if self.ours == self.theirs || self.theirs == self.base => Some(&self.ours),
            () if self.ours == self.base => Some(&self.theirs),
            () => None,
        }
    }

    fn preferring(&self, side: Side) -> &T {
        self.agreed().unwrap_or(self.of(side))
    }
}

/// A tree with the changes of both sides. What cannot be combined is listed in it, for [`conflicts_in`].
/// The catalog supplies wording, and which types take any number of children.
pub fn merge(base: &Tree, ours: &Tree, theirs: &Tree, catalog: &Catalog) -> Tree {
    let trees: Versions<&Tree> = Versions { base, ours, theirs };
    let flats: Versions<Flat> = trees.map(|tree| Flat::of(tree));
    let mut clashes: Clashes = Clashes { retyped: clashes::retyped(&flats, catalog), ..Clashes::default() };
    loop {
        let (merged, disordered) = combine(&flats, &clashes, catalog);
        let known: usize = clashes.reordered.len();
        clashes.reordered.extend(clashes::reordered(&flats, &merged, &disordered));
        if clashes.reordered.len() == known {
            return merged;
        }
    }
}

/// The merged tree, and the parents whose order is in dispute.
fn combine<'a>(flats: &Versions<Flat<'a>>, clashes: &Clashes<'a>, catalog: &Catalog) -> (Tree, BTreeSet<&'a str>) {
    let trees: Versions<&Tree> = flats.map(|flat| flat.tree);
    let placed: placement::Placed = placement::place(flats, clashes);
    let mut conflicts: Vec<Conflict> = content::merge_lists(&trees.map(|tree| conflicts_in(tree)));
    conflicts.extend(placed.disputes.iter().map(|dispute| dispute.conflict(flats, clashes, catalog)));
    let mut merged: Tree = content::merge_header(&trees, &mut conflicts);
    let retyped: BTreeMap<&str, Side> = placed.disputes.iter().flat_map(placement::Dispute::retyped).collect();
    let mut draft: Draft = Draft::default();
    let mut members: BTreeMap<&str, Vec<&str>> = BTreeMap::new();
    for (id, parent) in &placed.parents {
        members.entry(parent).or_default().push(id);
        let node: Node = content::merge_node(&flats.map(|flat| flat.node(id)), retyped.get(id), &mut conflicts);
        draft.nodes.insert(node.id.clone(), node);
    }
    let mut disordered: BTreeSet<&str> = BTreeSet::new();
    for (parent, children) in members {
        let (ordered, theirs): (Vec<&str>, Option<Vec<&str>>) = match retyped.get(parent) {
            Some(side) => (flats.of(*side).children(parent).collect(), None),
            None => order::arrange(parent, &children, flats, &placed.parents),
        };
        if let Some(theirs) = theirs.filter(|_| parent != TOP) {
            conflicts.push(Conflict::new(About::Order { node: parent.into() }, ordered.clone().into(), theirs.into()));
            disordered.insert(parent);
        }
        draft.children.insert(parent.into(), ordered.into_iter().map(Name::from).collect());
    }
    merged.root = draft.into_root();
    store_conflicts(&mut merged, &conflicts);
    (merged, disordered)
}
