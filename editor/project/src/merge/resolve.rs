//! Carries out the choice of one side of a conflict.

use std::collections::BTreeSet;

use indexmap::IndexSet;
use rustc_hash::{FxHashMap, FxHashSet};
use treewright_model::{Json, Name, Node, Tree};

use super::builder::TreeBuilder;
use super::conflict::{About, Conflict, Placement, conflicts_in, store_conflicts};
use super::indexed::IndexedTree;
use super::parts::{
    file_fields, key_from, key_json, node_fields, node_from, set, set_file_field, set_node_field, type_json,
};
use super::states::{follow_or_remove, new_strays, remove_strays};
use super::versions::Side;

const NO_LONGER_FITS: &str =
    "That side no longer fits the tree. Settle the other conflicts first, or keep the side in use.";

/// The tree with `side` of each of `conflicts`, and without them.
pub fn resolve(tree: &Tree, conflicts: &[Conflict], side: Side) -> Result<Tree, &'static str> {
    let mut resolved = tree.clone();
    if conflicts.iter().any(|conflict| conflict.in_use != side) {
        let mut builder = TreeBuilder::of(tree);
        let lists = builder.children.iter();
        let mut parents =
            lists.flat_map(|(parent, children)| children.iter().map(|id| (id.clone(), parent.clone()))).collect();
        for conflict in conflicts.iter().filter(|conflict| conflict.in_use != side) {
            apply(&mut resolved, &mut builder, &mut parents, &conflict.about, conflict.value(side))
                .ok_or(NO_LONGER_FITS)?;
        }
        let count = builder.nodes.len();
        resolved.root = builder.into_root();
        // A node that is no longer connected to the root would vanish.
        if resolved.nodes().count() != count {
            return Err(NO_LONGER_FITS);
        }
        if conflicts.iter().any(|each| each.in_use != side && matches!(each.about, About::Structure { .. })) {
            follow_or_remove(tree, &mut resolved);
        }
    }
    let chosen: FxHashSet<&Conflict> = conflicts.iter().collect();
    let mut remaining = conflicts_in(tree);
    remaining.retain(|conflict| !chosen.contains(conflict));
    let strays = new_strays(tree, &resolved);
    if !strays.is_empty() {
        // A conflict that is still open may yet bring the state back.
        let may_bring_one = |conflict: &Conflict| matches!(&conflict.about, About::Structure { place, .. } if place.iter().any(|each| strays.contains(&each.id)));
        if remaining.iter().any(may_bring_one) {
            return Err(NO_LONGER_FITS);
        }
        remove_strays(&mut resolved, &strays);
    }
    store_conflicts(&mut resolved, &remaining);
    Ok(resolved)
}

/// Whether `tree` is as choosing `side` of the conflict would leave it.
pub fn has_side(tree: &IndexedTree, conflict: &Conflict, side: Side) -> bool {
    let value = conflict.value(side);
    let is_value = |found: Option<&Json>| found.unwrap_or(&Json::Null) == value;
    let has_type = |id: &Name, written: &Json| tree.node(id).is_some_and(|node| type_json(node) == *written);
    match &conflict.about {
        About::File { field } => is_value(file_fields(tree.tree).get(field)),
        About::Key { key } => key_json(tree.tree.blackboard.get(key)) == *value,
        About::Field { node, field } => tree.node(node).is_some_and(|node| is_value(node_fields(node).get(field))),
        About::Param { node, param } => tree.node(node).is_some_and(|node| is_value(node.params.get(param))),
        About::Setting { node, setting } => tree.node(node).is_some_and(|node| is_value(node.as_child.get(setting))),
        About::Type { node } => has_type(node, value),
        About::Order { node } => {
            let ids = value.as_array().into_iter().flatten().filter_map(Json::as_str);
            ids.filter(|id| tree.parent(id) == Some(node)).map(|id| tree.index.position(id)).is_sorted()
        }
        // Only the side that is not in use is stored.
        About::Structure { place, remove, types, .. } => {
            let has_stored = place.iter().all(|each| tree.parent(&each.id) == Some(&each.parent))
                && remove.iter().all(|id| tree.node(id).is_none())
                && types.iter().all(|(id, written)| has_type(id, written));
            has_stored == (side != conflict.in_use)
        }
    }
}

fn apply(
    header: &mut Tree,
    builder: &mut TreeBuilder,
    parents: &mut FxHashMap<Name, Name>,
    about: &About,
    value: &Json,
) -> Option<()> {
    match about {
        About::File { field } => set_file_field(header, field, value),
        About::Key { key } if value.is_null() => drop(header.blackboard.remove(key)),
        About::Key { key } => {
            let comments = header.blackboard.remove(key).map(|old| old.extras.comments).unwrap_or_default();
            header.blackboard.entry(key.clone()).or_insert(key_from(value)?).extras.comments = comments;
        }
        About::Field { node, field } => set_node_field(builder.nodes.get_mut(node)?, field, value),
        About::Param { node, param } => set(&mut builder.nodes.get_mut(node)?.params, param, value),
        About::Setting { node, setting } => set(&mut builder.nodes.get_mut(node)?.as_child, setting, value),
        About::Type { node } => retype(builder, node, value)?,
        About::Order { node } => reorder(builder.children.get_mut(node)?, value.as_array()?),
        About::Structure { place, remove, types, .. } => {
            restructure(builder, parents, place, remove)?;
            for (node, written) in types {
                retype(builder, node, written)?;
            }
        }
    }
    Some(())
}

fn retype(builder: &mut TreeBuilder, id: &Name, written: &Json) -> Option<()> {
    let (node, other) = (builder.nodes.get_mut(id)?, node_from(written)?);
    (node.type_name, node.params) = (other.type_name, other.params);
    Some(())
}

/// Puts the children that `order` names in that order; the others keep their places.
fn reorder(children: &mut [Name], order: &[Json]) {
    let present: BTreeSet<Name> = children.iter().cloned().collect();
    let wanted: IndexSet<&str> = order.iter().filter_map(Json::as_str).filter(|id| present.contains(*id)).collect();
    for (place, id) in children.iter_mut().filter(|child| wanted.contains(child.as_str())).zip(&wanted) {
        *place = (*id).into();
    }
}

fn restructure(
    builder: &mut TreeBuilder,
    parents: &mut FxHashMap<Name, Name>,
    place: &[Placement],
    remove: &[Name],
) -> Option<()> {
    let leaving: FxHashSet<&Name> = place.iter().map(|placement| &placement.id).chain(remove).collect();
    // A node's settings go with its place.
    for Placement { id, node, .. } in place.iter().filter(|each| parents.get(&each.id) != Some(&each.parent)) {
        if let Some(present) = builder.nodes.get_mut(id) {
            present.as_child = node["as_child"].as_object().cloned().into_iter().flatten().collect();
        }
    }
    for parent in leaving.iter().filter_map(|id| parents.remove(*id)).collect::<BTreeSet<Name>>() {
        builder.children.get_mut(&parent)?.retain(|child| !leaving.contains(child));
    }
    for id in remove {
        builder.nodes.remove(id);
    }
    for Placement { id, parent, after, node, comments } in place {
        if !builder.nodes.contains_key(id) {
            let mut node: Node = node_from(node).filter(|node| node.id == *id)?;
            node.extras.comments = comments.clone();
            builder.nodes.insert(id.clone(), node);
        }
        let siblings = builder.children.entry(parent.clone()).or_default();
        let behind =
            |after: &Name| siblings.iter().position(|sibling| sibling == after).map_or(siblings.len(), |at| at + 1);
        siblings.insert(after.as_ref().map_or(0, behind), id.clone());
        parents.insert(id.clone(), parent.clone());
    }
    Some(())
}
