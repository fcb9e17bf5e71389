//! Carries out the choice of one side of a conflict.

use std::collections::BTreeSet;

use treewright_model::{Json, Name, Node, Tree};

use super::conflict::{About, Conflict, Placement, Side, conflicts_in, store_conflicts};
use super::content::{key_from, node_from, set, set_file_field, set_node_field};
use super::flat::Draft;

const OVERTAKEN: &str = "That side no longer fits the tree. Settle the other conflicts first, or keep the side in use.";

/// The tree with `side` of the conflict, and without the conflict.
pub fn resolve(tree: &Tree, conflict: &Conflict, side: Side) -> Result<Tree, &'static str> {
    let mut resolved: Tree = tree.clone();
    if side != conflict.in_use {
        let value: &Json = if side == Side::Ours { &conflict.ours } else { &conflict.theirs };
        apply(&mut resolved, &conflict.about, value).ok_or(OVERTAKEN)?;
    }
    let mut remaining: Vec<Conflict> = conflicts_in(tree);
    remaining.retain(|other| other != conflict);
    store_conflicts(&mut resolved, &remaining);
    Ok(resolved)
}

fn apply(tree: &mut Tree, about: &About, value: &Json) -> Option<()> {
    let mut draft: Draft = Draft::of(tree);
    match about {
        About::File { field } => set_file_field(tree, field, value),
        About::Key { key } if value.is_null() => drop(tree.blackboard.remove(key)),
        About::Key { key } => {
            let comments: Vec<String> = tree.blackboard.remove(key).map(|old| old.extras.comments).unwrap_or_default();
            tree.blackboard.entry(key.clone()).or_insert(key_from(value)?).extras.comments = comments;
        }
        About::Field { node, field } => set_node_field(draft.nodes.get_mut(node)?, field, value),
        About::Param { node, param } => set(&mut draft.nodes.get_mut(node)?.params, param, value),
        About::Type { node } => retype(&mut draft, node, value)?,
        About::Order { node } => reorder(draft.children.get_mut(node)?, value.as_array()?),
        About::Structure { place, remove, types, .. } => {
            restructure(&mut draft, place, remove)?;
            types.iter().try_for_each(|(node, written)| retype(&mut draft, node, written))?;
        }
    }
    let count: usize = draft.nodes.len();
    tree.root = draft.into_root();
    // A node that has lost its way to the root would vanish.
    (tree.nodes().count() == count).then_some(())
}

fn retype(draft: &mut Draft, id: &Name, written: &Json) -> Option<()> {
    let (node, other): (&mut Node, Node) = (draft.nodes.get_mut(id)?, node_from(written)?);
    (node.type_name, node.params) = (other.type_name, other.params);
    Some(())
}

/// Puts the children that `order` names in that order; the others keep their places.
fn reorder(children: &mut [Name], order: &[Json]) {
    let present: BTreeSet<Name> = children.iter().cloned().collect();
    let wanted: indexmap::IndexSet<&str> =
        order.iter().filter_map(Json::as_str).filter(|id| present.contains(*id)).collect();
    let places = children.iter_mut().filter(|child| wanted.contains(child.as_str()));
    places.zip(&wanted).for_each(|(place, id)| *place = (*id).into());
}

fn restructure(draft: &mut Draft, place: &[Placement], remove: &[Name]) -> Option<()> {
    let leaving: BTreeSet<&Name> = place.iter().map(|placement| &placement.id).chain(remove).collect();
    draft.children.values_mut().for_each(|children| children.retain(|child| !leaving.contains(child)));
    remove.iter().for_each(|id| drop(draft.nodes.remove(id)));
    for Placement { id, parent, after, node, comments } in place {
        if !draft.nodes.contains_key(id) {
            let mut node: Node = Node { id: id.clone(), ..node_from(node).filter(|node| node.id == *id)? };
            node.extras.comments = comments.clone();
            draft.nodes.insert(id.clone(), node);
        }
        let siblings: &mut Vec<Name> = draft.children.entry(parent.clone()).or_default();
        let behind =
            |after: &Name| siblings.iter().position(|sibling| sibling == after).map_or(siblings.len(), |at| at + 1);
        siblings.insert(after.as_ref().map_or(0, behind), id.clone());
    }
    Some(())
}
