//! Keeps transitions and settings with their states while the other side wraps, moves or removes those.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use treewright_model::{BuiltIn, Fields, Json, Name, Node, Transition, Tree};

use super::conflict::{About, Conflict};
use super::indexed::IndexedTree;
use super::order::Parents;
use super::placement::{GroupConflict, Placed};
use super::versions::{Side, Versions};
use crate::document::edit_nodes;

/// The node that has the place in `new` that `id` has in `old`: itself, its new wrapper, what it wrapped, or what it was
/// extracted to or inlined as.
fn successor<'a>(old: &IndexedTree, new: &'a IndexedTree, id: &str) -> Option<&'a str> {
    let parent = old.parent(id)?;
    let related = old.index.node(id)?.descendants().find_map(|inner| {
        let mut upwards = new.index.node(&inner.id).into_iter().chain(new.index.ancestors(&inner.id));
        let heir = upwards.find(|node| new.parent(&node.id) == Some(parent))?.id.as_str();
        (heir == id || old.parent(heir) != Some(parent)).then_some(heir)
    });
    related.or_else(|| old.replacement(id, new))
}

fn is_machine(node: &Node) -> bool {
    node.type_name == BuiltIn::StateMachine.name()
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

    /// Leads transitions to whatever has taken their state's place in `merged`, in conflicts too.
    ///
    /// Old ones to a state that is gone are removed. What led nowhere before the merge is left as it is.
    pub fn follow(&self, trees: &Versions<IndexedTree>, merged: &mut Tree, conflicts: &mut Vec<Conflict>) {
        let sides = Side::BOTH.map(|side| trees.of(side));
        if sides.iter().all(|side| transitions(side.tree).next().is_none()) {
            return;
        }
        let before = merged.clone();
        let new = IndexedTree::of(&before);
        let strays: FxHashSet<Name> = sides.iter().flat_map(|side| stray_targets(side.tree)).collect();
        retarget_strays(merged, |machine, id| {
            let homes = || sides.iter().filter(|side| side.parent(id) == Some(machine));
            if strays.contains(id) || homes().next().is_none() {
                return Some(id.into());
            }
            let is_new = self.0.iter().any(|added| added.contains(id));
            homes().find_map(|side| successor(side, &new, id)).or(is_new.then_some(id)).map(Name::from)
        });
        conflicts.retain_mut(|Conflict { about, ours, theirs, .. }| {
            let (machine, name) = match about {
                About::Setting { node, setting } => (new.parent(node), setting),
                About::Param { node, param } => (Some(node.as_str()), param),
                _ => return true,
            };
            let target = |id: &str| {
                let in_machine = |state: &&str| new.parent(state) == machine;
                let heirs = sides.iter().filter_map(|side| successor(side, &new, id));
                Some([id].into_iter().chain(heirs).find(in_machine).unwrap_or(id).into())
            };
            for value in [&mut *ours, &mut *theirs] {
                let mut fields = Fields::from_iter([(name.clone(), value.take())]);
                Transition::retarget(&mut fields, &target);
                *value = fields.remove(name).unwrap_or_default();
            }
            ours != theirs
        });
        set_aside_strays(trees, merged, &strays, conflicts);
    }
}

/// Takes out the transitions whose state only the side that is not in use has. Each list that loses some becomes a
/// conflict, so that choosing that side brings them back. `known` led nowhere before the merge.
fn set_aside_strays(
    trees: &Versions<IndexedTree>,
    merged: &mut Tree,
    known: &FxHashSet<Name>,
    conflicts: &mut Vec<Conflict>,
) {
    let before = merged.clone();
    let has_home =
        |machine: &str, id: &str| Side::BOTH.into_iter().find(|side| trees.of(*side).parent(id) == Some(machine));
    retarget_strays(merged, |_, id| known.contains(id).then(|| id.into()));
    let open: FxHashSet<About> = conflicts.iter().map(|conflict| conflict.about.clone()).collect();
    let after = IndexedTree::of(merged);
    for old in before.nodes() {
        let Some(new) = after.node(&old.id) else { continue };
        let (node, list) = (old.id.clone(), Name::from(Transition::LIST));
        for (about, machine, all, kept) in [
            (
                About::Setting { node: node.clone(), setting: list.clone() },
                after.parent(&node),
                old.transitions_out(),
                new.transitions_out(),
            ),
            (
                About::Param { node: node.clone(), param: list },
                Some(&*node),
                old.transitions_from_any_state(),
                new.transitions_from_any_state(),
            ),
        ] {
            let mut lost = all.iter().filter(|written| all.len() > kept.len() && !kept.contains(written));
            let home = lost.find_map(|written| has_home(machine?, &Transition::target(written)?));
            if let Some(side) = home.filter(|_| !open.contains(&about)) {
                let in_use: Json = if kept.is_empty() { Json::Null } else { kept.into() };
                let [ours, theirs] = if side == Side::Ours { [all.into(), in_use] } else { [in_use, all.into()] };
                conflicts.push(Conflict { about, in_use: side.other(), ours, theirs });
            }
        }
    }
}

/// What the transitions of `new` lead to that is no state, and did not already lead nowhere in `old`.
pub fn new_strays(old: &Tree, new: &Tree) -> FxHashSet<Name> {
    let known: FxHashSet<Name> = stray_targets(old).into_iter().collect();
    stray_targets(new).into_iter().filter(|id| !known.contains(id)).collect()
}

/// Removes the transitions to these ids from the machines that have no such state.
pub fn remove_strays(tree: &mut Tree, strays: &FxHashSet<Name>) {
    retarget_strays(tree, |_, id| (!strays.contains(id)).then(|| id.into()));
}

/// What the transitions of machines lead to that is none of their states.
fn stray_targets(tree: &Tree) -> Vec<Name> {
    let mut strays = Vec::new();
    for machine in tree.nodes().filter(|node| is_machine(node)) {
        let states: FxHashSet<&Name> = machine.children.iter().map(|state| &state.id).collect();
        let of_states = machine.children.iter().flat_map(|state| state.transitions_out());
        let targets = machine.transitions_from_any_state().iter().chain(of_states).filter_map(Transition::target);
        strays.extend(targets.filter(|id| !states.contains(id)));
    }
    strays
}

/// Leads the transitions to what has replaced the states of `old`, and removes those to states that are gone.
pub fn follow_or_remove(old: &Tree, new: &mut Tree) {
    let before = new.clone();
    let (old, indexed) = (IndexedTree::of(old), IndexedTree::of(&before));
    retarget_strays(new, |machine, id| {
        if old.parent(id) == Some(machine) {
            return successor(&old, &indexed, id).map(Name::from);
        }
        // A state that the choice brought back may lead to one that has been wrapped since.
        let wrapper = indexed.index.ancestors(id).find(|above| indexed.parent(&above.id) == Some(machine));
        Some(wrapper.map_or_else(|| id.into(), |wrapper| wrapper.id.clone()))
    });
}

/// `target` gets the id of a machine, and one that a transition there leads to but that is none of its states.
fn retarget_strays(tree: &mut Tree, target: impl Fn(&str, &str) -> Option<Name>) {
    edit_nodes(tree, is_machine, |machine| {
        let states: FxHashSet<Name> = machine.children.iter().map(|state| state.id.clone()).collect();
        let own_id = machine.id.clone();
        machine.retarget_states(&|id| states.get(id).cloned().or_else(|| target(&own_id, id)));
    });
}

/// Versions of nodes to merge in place of the real ones.
pub struct Substitutes<'a> {
    trees: &'a Versions<IndexedTree<'a>>,
    nodes: FxHashMap<Name, Versions<Option<Node>>>,
}

impl<'a> Substitutes<'a> {
    pub fn new(trees: &'a Versions<IndexedTree<'a>>, placed: &Placed) -> Self {
        let in_conflict: FxHashMap<&str, Side> = placed.conflicts.iter().flat_map(GroupConflict::members).collect();
        let mut substitutes = Self { trees, nodes: FxHashMap::default() };
        for node in trees.base.tree.nodes().filter(|node| !in_conflict.contains_key(node.id.as_str())) {
            for side in Side::BOTH {
                substitutes.lift_settings(node, side, &placed.parents);
            }
        }
        for machine in trees.base.tree.nodes().filter(|node| node.has_transitions()) {
            substitutes.keep_transitions(machine, &placed.parents);
        }
        for (id, in_use) in in_conflict {
            substitutes.keep_settings_of(id, in_use);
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

    /// If the sides have different places for a node, its settings are those of the place in use.
    fn keep_settings_of(&mut self, id: &str, in_use: Side) {
        let Some(used) = self.trees.of(in_use).node(id) else { return };
        if self.trees.ours.parent(id) != self.trees.theirs.parent(id) {
            let Versions { base, ours, theirs } = self.entry(id);
            [base, ours, theirs].into_iter().flatten().for_each(|node| node.as_child = used.as_child.clone());
        }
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
