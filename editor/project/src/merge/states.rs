//! Keeps transitions and settings with their states while the other side wraps, moves or removes those.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use treewright_model::{Json, Name, Node, Transition, Tree};

use super::indexed::IndexedTree;
use super::order::Parents;
use super::versions::{Side, Versions};
use crate::document::edit_nodes;

/// The node that has the place in `new` that `id` has in `old`: itself, its new wrapper, or what it wrapped.
fn successor<'a>(old: &IndexedTree, new: &'a IndexedTree, id: &str) -> Option<&'a str> {
    let parent = old.parent(id)?;
    old.index.node(id)?.descendants().find_map(|inner| {
        let mut upwards = new.index.node(&inner.id).into_iter().chain(new.index.ancestors(&inner.id));
        let heir = upwards.find(|node| new.parent(&node.id) == Some(parent))?.id.as_str();
        (heir == id || old.parent(heir) != Some(parent)).then_some(heir)
    })
}

/// Each transition, with the id of the node that holds it.
fn transitions(tree: &Tree) -> impl Iterator<Item = (&Name, &Json)> {
    tree.nodes().flat_map(|node| {
        node.transitions_from_any_state().iter().chain(node.transitions_out()).map(move |written| (&node.id, written))
    })
}

/// The states that each side added a transition to, or edited one to.
pub struct Targets([FxHashSet<Name>; 2]);

impl Targets {
    pub fn of(trees: &Versions<IndexedTree>) -> Self {
        let known: FxHashSet<_> = transitions(trees.base.tree).collect();
        Self(Side::BOTH.map(|side| {
            let added = transitions(trees.of(side).tree).filter(|each| !known.contains(each));
            added.filter_map(|(_, written)| Transition::target(written)).collect()
        }))
    }

    /// For each side, those of its targets that it left in place and the other side removed or moved away.
    pub fn lost(&self, trees: &Versions<IndexedTree>) -> [FxHashSet<Name>; 2] {
        Side::BOTH.map(|side| {
            let is_lost = |id: &&Name| {
                trees.base.parent(id).is_some_and(|machine| trees.of(side).parent(id) == Some(machine))
                    && successor(&trees.base, trees.of(side.other()), id).is_none()
            };
            self.0[side as usize].iter().filter(is_lost).cloned().collect()
        })
    }

    /// Leads each side's new transitions to whatever has taken their state's place in `merged`.
    pub fn follow(&self, trees: &Versions<IndexedTree>, merged: &mut Tree) {
        for side in Side::BOTH.into_iter().filter(|side| !self.0[*side as usize].is_empty()) {
            retarget(trees.of(side), merged, |id, heir| {
                Some(heir.filter(|_| self.0[side as usize].contains(id)).unwrap_or(id).into())
            });
        }
    }
}

/// Leads the transitions to what has replaced the states of `old`, and removes those to states that are gone.
pub fn follow_or_remove(old: &Tree, new: &mut Tree) {
    retarget(&IndexedTree::of(old), new, |_, heir| heir.map(Name::from));
}

/// `target` gets a state of `old` that a transition in `new` leads to, and the node that has its place now.
fn retarget(old: &IndexedTree, new: &mut Tree, target: impl Fn(&str, Option<&str>) -> Option<Name>) {
    let before = new.clone();
    let indexed = IndexedTree::of(&before);
    edit_nodes(new, Node::has_transitions, |machine| {
        let own_id = machine.id.clone();
        machine.retarget_states(&|id| {
            let was_state = old.parent(id) == Some(own_id.as_str());
            if was_state { target(id, successor(old, &indexed, id)) } else { Some(id.into()) }
        });
    });
}

/// Versions of nodes to merge in place of the real ones.
pub struct Substitutes<'a> {
    trees: &'a Versions<IndexedTree<'a>>,
    nodes: FxHashMap<Name, Versions<Option<Node>>>,
}

impl<'a> Substitutes<'a> {
    /// `parents` are those of the merged tree.
    pub fn new(trees: &'a Versions<IndexedTree<'a>>, parents: &Parents) -> Self {
        let mut substitutes = Self { trees, nodes: FxHashMap::default() };
        for node in trees.base.tree.nodes() {
            for side in Side::BOTH {
                substitutes.lift_settings(node, side, parents);
            }
        }
        for machine in trees.base.tree.nodes().filter(|node| node.has_transitions()) {
            substitutes.keep_transitions(machine, parents);
        }
        substitutes
    }

    pub fn versions(&self, id: &str) -> Versions<Option<&Node>> {
        match self.nodes.get(id) {
            Some(versions) => versions.map(Option::as_ref),
            None => self.trees.map(|tree| tree.node(id)),
        }
    }

    fn entry(&mut self, id: &str) -> &mut Versions<Option<Node>> {
        let trees = self.trees;
        self.nodes.entry(id.into()).or_insert_with(|| trees.map(|tree| tree.node(id).map(Node::without_children)))
    }

    /// If `side` wrapped the node, the other side's edits to its weight and settings go to the wrapper.
    fn lift_settings(&mut self, base: &Node, side: Side, parents: &Parents) -> Option<()> {
        let (trees, id) = (self.trees, base.id.as_str());
        let (own, other, parent) = (trees.of(side), trees.of(side.other()), trees.base.parent(id));
        let edited = other.node(id).filter(|node| (&node.weight, &node.as_child) != (&base.weight, &base.as_child))?;
        let wrapped = own.node(id).filter(|_| own.parent(id) != parent && other.parent(id) == parent)?;
        let wrapper = own.node(successor(&trees.base, own, id)?)?;
        let between = own.index.ancestors(id).take_while(|above| above.id != wrapper.id).map(Arc::as_ref);
        let is_first_in_it = between.chain([wrapped]).all(|node| own.index.position(&node.id) == Some(0));
        let is_new = trees.base.node(&wrapper.id).is_none() && other.node(&wrapper.id).is_none();
        (is_first_in_it && is_new && parents.get(wrapper.id.as_str()).copied() == parent).then_some(())?;

        let placed_as = |node: &Node, place: &Node| {
            Some(Node { weight: place.weight.clone(), as_child: place.as_child.clone(), ..node.without_children() })
        };
        for (node, [in_base, in_other]) in [
            (wrapper, [placed_as(wrapper, base), placed_as(wrapper, edited)]),
            (wrapped, [placed_as(base, wrapped), placed_as(edited, wrapped)]),
        ] {
            let versions = self.entry(&node.id);
            versions.base = in_base;
            *(if side == Side::Ours { &mut versions.theirs } else { &mut versions.ours }) = in_other;
        }
        Some(())
    }

    /// A side that removes a state removes the transitions to it. While a conflict keeps the state, they stay too.
    fn keep_transitions(&mut self, machine: &Node, parents: &Parents) {
        let trees = self.trees;
        let is_disputed = |id: &&str| {
            parents.get(id).is_some_and(|parent| *parent == machine.id)
                && Side::BOTH.iter().any(|side| successor(&trees.base, trees.of(*side), id).is_none())
        };
        let disputed: FxHashSet<&str> = trees.base.children(&machine.id).filter(is_disputed).collect();
        if disputed.is_empty() {
            return;
        }
        // With a base that lacks them, they count as added by the side that has the state.
        let target = |id: &str| (!disputed.contains(id)).then(|| id.into());
        if let Some(base) = &mut self.entry(&machine.id).base {
            base.retarget_states(&target);
        }
        for state in machine.children.iter().filter(|state| !state.transitions_out().is_empty()) {
            if let Some(base) = &mut self.entry(&state.id).base {
                Transition::retarget(&mut base.as_child, &target);
            }
        }
    }
}
