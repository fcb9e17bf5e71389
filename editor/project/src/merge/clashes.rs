//! Finds changes that touch different things and still cannot both be kept.

use std::collections::BTreeSet;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use treewright_model::check::check_tree;
use treewright_model::{Catalog, Code, Diagnostic, Kind, Node, Place, Sources, Tree};

use super::Versions;
use super::conflict::Side;
use super::flat::Flat;
use super::order::{is_between, unmoved};

/// What has to be taken whole from one side.
#[derive(Default)]
pub struct Clashes<'a> {
    /// One side gave these a type that the other side's children were not meant for.
    pub retyped: Vec<&'a str>,
    /// One side reordered these among their siblings, and the other put them somewhere else.
    pub reordered: BTreeSet<&'a str>,
}

pub fn retyped<'a>(flats: &Versions<Flat<'a>>, catalog: &Catalog) -> Vec<&'a str> {
    let clashes = |id: &&str| {
        let Versions { base: Some(base), ours: Some(ours), theirs: Some(theirs) } = flats.map(|flat| flat.node(id))
        else {
            return false;
        };
        ours.type_name != theirs.type_name
            && (spoils_type(base, ours, theirs, catalog) || spoils_type(base, theirs, ours, catalog))
    };
    flats.base.ids().filter(clashes).collect()
}

/// Whether `retyped` has a new type for which `other`'s changes to the children matter.
fn spoils_type(base: &Node, retyped: &Node, other: &Node, catalog: &Catalog) -> bool {
    if retyped.type_name == base.type_name {
        return false;
    }
    let has_roles: bool = [retyped, other].iter().any(|node| node.type_name == "IfThenElse");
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

/// The nodes that lost the place to which one side moved them among their siblings, by leaving those in `merged`.
pub fn reordered<'a>(flats: &Versions<Flat<'a>>, merged: &Tree, in_dispute: &BTreeSet<&str>) -> Vec<&'a str> {
    let result: Flat = Flat::of(merged);
    let ranks: FxHashMap<&str, usize> = result.ids().zip(0..).collect();
    let mut found: Vec<&str> = Vec::new();
    for parent in flats.base.ids().filter(|parent| !in_dispute.contains(parent)) {
        for side in [Side::Ours, Side::Theirs].map(|side| flats.of(side)) {
            let is_shared = |id: &&str| ranks.contains_key(id) && flats.base.parent(id) == side.parent(id);
            let [old, new] =
                [&flats.base, side].map(|flat| flat.children(parent).filter(is_shared).collect::<Vec<_>>());
            if old == new {
                continue;
            }
            let (stayed, left): (Vec<&str>, Vec<&str>) = new.iter().partition(|id| result.parent(id) == Some(parent));
            let moves = |list: &[&str]| list.len() - unmoved(&old, list).len();
            let mut outcome: Vec<&str> = new.clone();
            outcome.sort_by_key(|id| ranks[id]);
            if moves(&stayed) < moves(&new) && !is_between(&old, &new, &outcome) {
                found.extend(left);
            }
        }
    }
    found
}

/// The errors of `merged` that neither side has.
pub fn new_errors(merged: &Tree, sides: [&Tree; 2], catalog: &Arc<Catalog>) -> Vec<Diagnostic> {
    let problems = |tree: &Tree| {
        let trees = [(String::new(), tree.clone().into())].into();
        check_tree(&Sources { catalog: catalog.clone(), trees }, "")
    };
    let mut errors: Vec<Diagnostic> = problems(merged);
    errors.retain(Diagnostic::is_error);
    if !errors.is_empty() {
        let known: FxHashSet<(Code, Place)> =
            sides.into_iter().flat_map(problems).map(|problem| (problem.code, problem.place)).collect();
        errors.retain(|error| !known.contains(&(error.code, error.place.clone())));
    }
    errors
}
