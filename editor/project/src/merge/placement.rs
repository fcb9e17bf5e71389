//! Decides which nodes the merged tree has, and under which parents.
//!
//! One edit often places several nodes: wrapping adds one and moves another. Such nodes form a group, and each group
//! is taken whole from one side, so that the result is a proper tree whichever side is chosen.

use std::collections::BTreeMap;

use indexmap::IndexMap;
use rustc_hash::{FxHashMap, FxHashSet};
use treewright_model::{Catalog, Json, Kind, Name, Node, built_ins};

use super::clashes::{Clashes, has_child_roles};
use super::conflict::{About, Conflict, Placement};
use super::indexed::{IndexedTree, TOP};
use super::order::Parents;
use super::parts::{node_json, type_json};
use super::versions::{Side, Versions};

pub struct Placed<'a> {
    pub parents: Parents<'a>,
    pub conflicts: Vec<GroupConflict<'a>>,
}

/// A group that both sides changed.
pub struct GroupConflict<'a> {
    ids: Vec<&'a str>,
    /// The parents whose type goes with the side that is chosen.
    retyped: Vec<&'a str>,
    in_use: Side,
}

/// A union-find structure over node ids.
#[derive(Default)]
struct DisjointSets<'a>(FxHashMap<&'a str, &'a str>);

impl<'a> DisjointSets<'a> {
    fn root(&mut self, id: &'a str) -> &'a str {
        let mut root: &str = id;
        while let Some(next) = self.0.get(root) {
            root = next;
        }
        let mut member: &str = id;
        while member != root {
            member = self.0.insert(member, root).unwrap_or(root);
        }
        root
    }

    /// Puts `ids` in one set. Returns whether they were in several.
    fn join(&mut self, ids: &[&'a str]) -> bool {
        let mut has_changed = false;
        for pair in ids.windows(2) {
            let (left, right): (&str, &str) = (self.root(pair[0]), self.root(pair[1]));
            if left != right {
                self.0.insert(right, left);
                has_changed = true;
            }
        }
        has_changed
    }
}

pub fn place<'a>(trees: &'a Versions<IndexedTree>, clashes: &Clashes<'a>) -> Placed<'a> {
    let mut seen: FxHashSet<&str> = FxHashSet::default();
    let all = trees.base.ids().chain(trees.ours.ids()).chain(trees.theirs.ids());
    let ids: Vec<&str> = all.filter(|id| seen.insert(id)).collect();
    let retyped_children: Vec<Vec<&str>> =
        clashes.retyped.iter().map(|parent| all_children(trees, parent).collect()).collect();
    let clashing: FxHashSet<&str> = retyped_children.iter().flatten().chain(&clashes.reordered).copied().collect();
    let is_changed = |id: &&str| clashing.contains(id) || Side::BOTH.iter().any(|side| is_moved(trees, *side, id));
    let changed: Vec<&str> = ids.iter().copied().filter(is_changed).collect();
    let mut groups: DisjointSets = group(trees, &ids, &changed);
    for siblings in &retyped_children {
        groups.join(siblings);
    }
    loop {
        let placed: Placed = decide(trees, &ids, &changed, clashes, &mut groups);
        // Two moves that are each fine can put two branches inside each other.
        let mut has_joined = false;
        for mut cycle in find_cycles(&placed.parents) {
            cycle.retain(|id| Side::BOTH.iter().any(|side| is_moved(trees, *side, id)));
            has_joined |= groups.join(&cycle);
        }
        if !has_joined {
            return placed;
        }
    }
}

/// A node's children in every version.
fn all_children<'a>(trees: &'a Versions<IndexedTree>, parent: &str) -> impl Iterator<Item = &'a str> + use<'a> {
    trees.base.children(parent).chain(trees.ours.children(parent)).chain(trees.theirs.children(parent))
}

/// Whether a side added, removed or reparented the node.
fn is_moved(trees: &Versions<IndexedTree>, side: Side, id: &str) -> bool {
    trees.of(side).parent(id) != trees.base.parent(id)
}

/// Whether a side changed what the other side removed.
fn edits_removed(trees: &Versions<IndexedTree>, side: Side, id: &str) -> bool {
    let is_edited = trees.base.node(id).zip(trees.of(side).node(id)).is_some_and(|(old, new)| !old.same_fields(new));
    is_edited && trees.of(side.other()).node(id).is_none()
}

/// Whether a parent has a fixed number of places. The game's decorators are known by always having one child.
fn has_fixed_places(trees: &Versions<IndexedTree>, parent: &str) -> bool {
    let nodes = || trees.all().into_iter().filter_map(|tree| tree.node(parent));
    parent == TOP
        || nodes().any(|node| match built_ins().nodes.get(&node.type_name) {
            Some(known) => known.kind != Kind::Composite || has_child_roles(node),
            None => nodes().all(|version| version.children.len() == 1),
        })
}

fn group<'a>(trees: &'a Versions<IndexedTree>, ids: &[&'a str], changed: &[&'a str]) -> DisjointSets<'a> {
    let mut groups = DisjointSets::default();
    let is_everywhere = |id: &str| id == TOP || trees.all().iter().all(|tree| tree.node(id).is_some());
    // For each parent with fixed places, the children that each side added or removed.
    let mut child_changes: BTreeMap<&str, [Vec<&str>; 2]> = BTreeMap::new();
    for (id, side) in
        changed.iter().flat_map(|id| Side::BOTH.map(|side| (*id, side))).filter(|(id, side)| is_moved(trees, *side, id))
    {
        // Taking the embedding and keeping the branch that it replaced would run that branch twice.
        if let Some(replacement) = trees.base.replacement(id, trees.of(side)) {
            groups.join(&[id, replacement]);
        }
        for parent in trees.base.parent(id).into_iter().chain(trees.of(side).parent(id)) {
            if !is_everywhere(parent) {
                groups.join(&[parent, id]);
            } else if has_fixed_places(trees, parent) {
                child_changes.entry(parent).or_default()[side as usize].push(id);
            }
        }
    }
    let mut counts: FxHashMap<&str, usize> = FxHashMap::default();
    for parent in ids.iter().filter_map(|id| *trees.map(|tree| tree.parent(id)).preferring(Side::Ours)) {
        *counts.entry(parent).or_default() += 1;
    }
    for (parent, [ours, theirs]) in child_changes {
        let count: usize = counts.get(parent).copied().unwrap_or_default();
        if Side::BOTH.iter().any(|side| trees.of(*side).children(parent).count() == count) {
            groups.join(&ours);
            groups.join(&theirs);
        } else {
            groups.join(&[ours, theirs].concat());
        }
    }
    groups
}

fn decide<'a>(
    trees: &'a Versions<IndexedTree>,
    ids: &[&'a str],
    changed: &[&'a str],
    clashes: &Clashes<'a>,
    groups: &mut DisjointSets<'a>,
) -> Placed<'a> {
    let mut members: IndexMap<&str, Vec<&str>> = IndexMap::new();
    for id in changed {
        members.entry(groups.root(id)).or_default().push(id);
    }
    let mut sides: FxHashMap<&str, Side> = FxHashMap::default();
    let mut conflicts: Vec<GroupConflict> = Vec::new();
    let mut retyped: FxHashMap<&str, Vec<&str>> = FxHashMap::default();
    for (parent, child) in clashes.retyped.iter().filter_map(|id| Some((*id, all_children(trees, id).next()?))) {
        retyped.entry(groups.root(child)).or_default().push(parent);
    }
    for (root, group) in members {
        let retyped: Vec<&str> = retyped.remove(root).unwrap_or_default();
        let is_clash = !retyped.is_empty() || group.iter().any(|id| clashes.reordered.contains(id));
        let needs_state = |side: Side| group.iter().any(|id| clashes.lost_targets[side as usize].contains(*id));
        let [ours, theirs] = Side::BOTH.map(|side| {
            let differs = |id: &str| trees.ours.parent(id) != trees.theirs.parent(id);
            is_clash
                || needs_state(side)
                || group.iter().any(|id| is_moved(trees, side, id) && differs(id) || edits_removed(trees, side, id))
        });
        // If ours removed all that theirs changed, theirs is used until someone chooses, so that the work stays visible.
        let ours_has_any = group.iter().any(|id| trees.ours.node(id).is_some());
        let keeps_ours = ours && ours_has_any && (needs_state(Side::Ours) || !needs_state(Side::Theirs));
        let in_use: Side = if theirs && !keeps_ours { Side::Theirs } else { Side::Ours };
        sides.extend(group.iter().map(|id| (*id, in_use)));
        if ours && theirs {
            conflicts.push(GroupConflict { ids: group, retyped, in_use });
        }
    }
    let parent = |id: &&'a str| Some((*id, trees.of(sides.get(id).copied().unwrap_or_default()).parent(id)?));
    Placed { parents: ids.iter().filter_map(parent).collect(), conflicts }
}

/// Each set of nodes that are their own ancestors.
fn find_cycles<'a>(parents: &Parents<'a>) -> Vec<Vec<&'a str>> {
    let mut cycles = Vec::new();
    let mut reached_from: FxHashMap<&str, &str> = FxHashMap::default();
    for &start in parents.keys() {
        let mut path: Vec<&str> = Vec::new();
        let mut next: Option<&str> = Some(start);
        while let Some(id) = next {
            match reached_from.get(id) {
                Some(from) if *from == start && !path.is_empty() => {
                    cycles.push(path.into_iter().skip_while(|step| *step != id).collect());
                    break;
                }
                Some(_) => break,
                None => reached_from.insert(id, start),
            };
            path.push(id);
            next = parents.get(id).copied();
        }
    }
    cycles
}

impl<'a> GroupConflict<'a> {
    /// Each parent that takes its type and children from one side, and that side.
    pub fn retyped(&self) -> impl Iterator<Item = (&'a str, Side)> {
        self.retyped.iter().map(|id| (*id, self.in_use))
    }

    /// Its nodes, each with the side whose place for it is in use.
    pub fn members(&self) -> impl Iterator<Item = (&'a str, Side)> {
        self.ids.iter().map(|id| (*id, self.in_use))
    }

    pub fn conflict(&self, trees: &Versions<IndexedTree>, clashes: &Clashes, catalog: &Catalog) -> Conflict {
        let (used, other): (&IndexedTree, &IndexedTree) = (trees.of(self.in_use), trees.of(self.in_use.other()));
        let mut placed: Vec<(&str, &Node)> =
            self.ids.iter().filter_map(|id| other.parent(id).zip(other.node(id))).collect();
        placed.sort_by_key(|(parent, node)| (*parent, other.index.position(&node.id)));
        let placement = |(parent, node): (&str, &Node)| Placement {
            id: node.id.clone(),
            parent: parent.into(),
            after: other.previous_sibling(&node.id).map(Name::from),
            node: node_json(node),
            comments: node.extras.comments.clone(),
        };
        let place = placed.into_iter().map(placement).collect();
        let present = || self.ids.iter().copied().filter(|id| used.node(id).is_some());
        let remove: Vec<Name> = present().filter(|id| other.node(id).is_none()).map(Name::from).collect();
        let types: BTreeMap<Name, Json> = self
            .retyped
            .iter()
            .filter_map(|id| other.node(id))
            .map(|node| (node.id.clone(), type_json(node)))
            .collect();
        let node: Name = self.retyped.iter().copied().chain(present()).next().unwrap_or(TOP).into();
        let about = About::Structure { node, place, remove, types };
        let [ours, theirs] = Side::BOTH.map(|side| self.words(trees, side, clashes, catalog).into());
        Conflict { about, in_use: self.in_use, ours, theirs }
    }

    /// What one side did.
    fn words(&self, trees: &Versions<IndexedTree>, side: Side, clashes: &Clashes, catalog: &Catalog) -> String {
        const MAX_NAMED: usize = 4;
        let (old, new): (&IndexedTree, &IndexedTree) = (&trees.base, trees.of(side));
        let location = |id: &str| match new.parent(id) {
            None | Some(TOP) => format!("{} at the top", new.tagged(id, catalog)),
            Some(parent) => format!("{} under {}", new.tagged(id, catalog), new.tagged(parent, catalog)),
        };
        let action = |id: &&str| match (old.parent(id), new.parent(id)) {
            (None, Some(_)) => Some(format!("added {}", location(id))),
            (Some(parent), None) if parent != TOP && new.node(parent).is_none() => None,
            (Some(_), None) => Some(format!("removed {}", old.tagged(id, catalog))),
            (from, to) if from != to => Some(format!("moved {}", location(id))),
            _ if clashes.reordered.contains(id) => Some(format!("reordered {}", location(id))),
            _ if clashes.lost_targets[side as usize].contains(*id) => {
                Some(format!("added a transition to {}", new.tagged(id, catalog)))
            }
            _ => edits_removed(trees, side, id).then(|| format!("edited {}", new.tagged(id, catalog))),
        };
        let retyping = |id: &&str| {
            let (before, after): (&Name, &Name) = (&old.node(id)?.type_name, &new.node(id)?.type_name);
            (before != after).then(|| format!("changed the type of {} to {after}", old.tagged(id, catalog)))
        };
        let all = self.retyped.iter().filter_map(retyping).chain(self.ids.iter().filter_map(action));
        let mut actions: Vec<String> = all.take(MAX_NAMED + 1).collect();
        if actions.is_empty() {
            actions.extend(
                self.retyped.first().map(|id| format!("reordered the children of {}", new.tagged(id, catalog))),
            );
        }
        if let Some(last) = actions.get_mut(MAX_NAMED) {
            "and more".clone_into(last);
        }
        actions.join(", ")
    }
}
