//! Decides which nodes the merged tree has, and under which parents.
//!
//! One edit often places several nodes: wrapping adds one and moves another. Such nodes form a group, and each group
//! is taken whole from one side, so that the result is a proper tree whichever side is chosen.

use std::collections::{BTreeMap, BTreeSet};

use indexmap::IndexMap;
use rustc_hash::{FxHashMap, FxHashSet};
use treewright_model::format::built_ins;
use treewright_model::{Catalog, Json, Kind, Name};

use super::Versions;
use super::clashes::Clashes;
use super::conflict::{About, Conflict, Placement, Side};
use super::content::{is_same, node_json, type_json};
use super::flat::{Flat, TOP};

const SIDES: [Side; 2] = [Side::Ours, Side::Theirs];

/// Each node's parent.
pub type Parents<'a> = IndexMap<&'a str, &'a str>;

pub struct Placed<'a> {
    pub parents: Parents<'a>,
    pub disputes: Vec<Dispute<'a>>,
}

/// A group that both sides changed.
pub struct Dispute<'a> {
    ids: Vec<&'a str>,
    /// The parents whose type goes with the side that is chosen.
    retyped: Vec<&'a str>,
    in_use: Side,
}

/// Sets of nodes that only ever grow, each known by one of its members.
#[derive(Default)]
struct Groups<'a>(FxHashMap<&'a str, &'a str>);

impl<'a> Groups<'a> {
    fn leader(&mut self, id: &'a str) -> &'a str {
        let mut leader: &str = id;
        while let Some(next) = self.0.get(leader) {
            leader = next;
        }
        let mut member: &str = id;
        while member != leader {
            member = self.0.insert(member, leader).unwrap_or(leader);
        }
        leader
    }

    /// Says whether that changed anything.
    fn join(&mut self, ids: &[&'a str]) -> bool {
        let mut has_changed: bool = false;
        for pair in ids.windows(2) {
            let (left, right): (&str, &str) = (self.leader(pair[0]), self.leader(pair[1]));
            has_changed |= left != right && self.0.insert(right, left).is_none();
        }
        has_changed
    }
}

pub fn place<'a>(flats: &Versions<Flat<'a>>, clashes: &Clashes<'a>) -> Placed<'a> {
    let mut seen: FxHashSet<&str> = FxHashSet::default();
    let all = flats.base.ids().chain(flats.ours.ids()).chain(flats.theirs.ids());
    let ids: Vec<&str> = all.filter(|id| seen.insert(id)).collect();
    let broods: Vec<Vec<&str>> = clashes.retyped.iter().map(|parent| brood(flats, parent).collect()).collect();
    let clashing: FxHashSet<&str> = broods.iter().flatten().chain(&clashes.reordered).copied().collect();
    let is_changed = |id: &&str| clashing.contains(id) || SIDES.iter().any(|side| is_moved(flats, *side, id));
    let changed: Vec<&str> = ids.iter().copied().filter(is_changed).collect();
    let mut groups: Groups = group(flats, &ids, &changed);
    broods.iter().for_each(|brood| _ = groups.join(brood));
    loop {
        let placed: Placed = decide(flats, &ids, &changed, clashes, &mut groups);
        // Two moves that are each fine can put two branches inside each other.
        let mut ring: Vec<&str> = find_ring(&placed.parents);
        ring.retain(|id| SIDES.iter().any(|side| is_moved(flats, *side, id)));
        if !groups.join(&ring) {
            return placed;
        }
    }
}

/// A node's children in every version.
fn brood<'a>(flats: &Versions<Flat<'a>>, parent: &str) -> impl Iterator<Item = &'a str> + use<'a> {
    flats.base.children(parent).chain(flats.ours.children(parent)).chain(flats.theirs.children(parent))
}

/// Whether a side added, removed or reparented the node.
fn is_moved(flats: &Versions<Flat>, side: Side, id: &str) -> bool {
    flats.of(side).parent(id) != flats.base.parent(id)
}

/// Whether a side changed what the other side removed.
fn edits_removed(flats: &Versions<Flat>, side: Side, id: &str) -> bool {
    let is_edited: bool = flats.base.node(id).zip(flats.of(side).node(id)).is_some_and(|(old, new)| !is_same(old, new));
    is_edited && flats.of(side.other()).node(id).is_none()
}

/// Whether a parent has a fixed number of places. The game's decorators are known by always having one child.
fn has_fixed_places(flats: &Versions<Flat>, parent: &str) -> bool {
    let nodes = || [&flats.base, &flats.ours, &flats.theirs].into_iter().filter_map(|flat| flat.node(parent));
    parent == TOP
        || nodes().any(|node| match built_ins().nodes.get(&node.type_name) {
            Some(known) => known.kind != Kind::Composite || node.type_name == "IfThenElse",
            None => nodes().all(|version| version.children.len() == 1),
        })
}

fn group<'a>(flats: &Versions<Flat<'a>>, ids: &[&'a str], changed: &[&'a str]) -> Groups<'a> {
    let mut groups: Groups = Groups::default();
    let is_everywhere =
        |id: &str| id == TOP || [&flats.base, &flats.ours, &flats.theirs].iter().all(|flat| flat.node(id).is_some());
    // Who comes to or leaves each parent with fixed places, for each side.
    let mut traffic: BTreeMap<&str, [Vec<&str>; 2]> = BTreeMap::new();
    for (id, side) in
        changed.iter().flat_map(|id| SIDES.map(|side| (*id, side))).filter(|(id, side)| is_moved(flats, *side, id))
    {
        for parent in flats.base.parent(id).into_iter().chain(flats.of(side).parent(id)) {
            if !is_everywhere(parent) {
                groups.join(&[parent, id]);
            } else if has_fixed_places(flats, parent) {
                traffic.entry(parent).or_default()[side as usize].push(id);
            }
        }
    }
    let mut counts: FxHashMap<&str, usize> = FxHashMap::default();
    for parent in ids.iter().filter_map(|id| *flats.map(|flat| flat.parent(id)).preferring(Side::Ours)) {
        *counts.entry(parent).or_default() += 1;
    }
    for (parent, [ours, theirs]) in traffic {
        let count: usize = counts.get(parent).copied().unwrap_or_default();
        if SIDES.iter().any(|side| flats.of(*side).children(parent).count() == count) {
            groups.join(&ours);
            groups.join(&theirs);
        } else {
            groups.join(&[ours, theirs].concat());
        }
    }
    groups
}

fn decide<'a>(
    flats: &Versions<Flat<'a>>,
    ids: &[&'a str],
    changed: &[&'a str],
    clashes: &Clashes<'a>,
    groups: &mut Groups<'a>,
) -> Placed<'a> {
    let mut members: IndexMap<&str, Vec<&str>> = IndexMap::new();
    changed.iter().for_each(|id| members.entry(groups.leader(id)).or_default().push(id));
    let mut sides: FxHashMap<&str, Side> = FxHashMap::default();
    let mut disputes: Vec<Dispute> = Vec::new();
    let mut retyped: FxHashMap<&str, Vec<&str>> = FxHashMap::default();
    for (parent, child) in clashes.retyped.iter().filter_map(|id| Some((*id, brood(flats, id).next()?))) {
        retyped.entry(groups.leader(child)).or_default().push(parent);
    }
    for (leader, group) in members {
        let retyped: Vec<&str> = retyped.remove(leader).unwrap_or_default();
        let is_clash: bool = !retyped.is_empty() || group.iter().any(|id| clashes.reordered.contains(id));
        let [ours, theirs] = SIDES.map(|side| {
            let differs = |id: &str| flats.ours.parent(id) != flats.theirs.parent(id);
            is_clash
                || group.iter().any(|id| is_moved(flats, side, id) && differs(id) || edits_removed(flats, side, id))
        });
        // Work that the other side removed stays in sight.
        let ours_has_any: bool = group.iter().any(|id| flats.ours.node(id).is_some());
        let in_use: Side = if theirs && !(ours && ours_has_any) { Side::Theirs } else { Side::Ours };
        sides.extend(group.iter().map(|id| (*id, in_use)));
        disputes.extend((ours && theirs).then_some(Dispute { ids: group, retyped, in_use }));
    }
    let parent = |id: &&'a str| Some((*id, flats.of(sides.get(id).copied().unwrap_or_default()).parent(id)?));
    Placed { parents: ids.iter().filter_map(parent).collect(), disputes }
}

/// Nodes that are their own ancestors, if there are any.
fn find_ring<'a>(parents: &Parents<'a>) -> Vec<&'a str> {
    let mut reached_from: FxHashMap<&str, &str> = FxHashMap::default();
    for &start in parents.keys() {
        let mut path: Vec<&str> = Vec::new();
        let mut next: Option<&str> = Some(start);
        while let Some(id) = next {
            match reached_from.get(id) {
                Some(from) if *from == start && !path.is_empty() => {
                    return path.into_iter().skip_while(|step| *step != id).collect();
                }
                Some(_) => break,
                None => reached_from.insert(id, start),
            };
            path.push(id);
            next = parents.get(id).copied();
        }
    }
    Vec::new()
}

impl<'a> Dispute<'a> {
    /// Each parent that takes its type and children from one side, and that side.
    pub fn retyped(&self) -> impl Iterator<Item = (&'a str, Side)> {
        self.retyped.iter().map(|id| (*id, self.in_use))
    }

    pub fn conflict(&self, flats: &Versions<Flat>, clashes: &Clashes, catalog: &Catalog) -> Conflict {
        let (used, other): (&Flat, &Flat) = (flats.of(self.in_use), flats.of(self.in_use.other()));
        let members: BTreeSet<&str> = self.ids.iter().copied().collect();
        let mut place: Vec<Placement> = Vec::new();
        let parents: BTreeSet<&str> = self.ids.iter().filter_map(|id| other.parent(id)).collect();
        for parent in parents {
            let mut after: Option<Name> = None;
            for node in other.children(parent).filter_map(|id| other.node(id)) {
                let (id, after) = (node.id.clone(), after.replace(node.id.clone()));
                if members.contains(id.as_str()) {
                    let comments: Vec<String> = node.extras.comments.clone();
                    place.push(Placement { id, parent: parent.into(), after, node: node_json(node), comments });
                }
            }
        }
        let present = || self.ids.iter().copied().filter(|id| used.node(id).is_some());
        let remove: Vec<Name> = present().filter(|id| other.node(id).is_none()).map(Name::from).collect();
        let types: BTreeMap<Name, Json> = self
            .retyped
            .iter()
            .filter_map(|id| other.node(id))
            .map(|node| (node.id.clone(), type_json(node)))
            .collect();
        let node: Name = self.retyped.iter().copied().chain(present()).next().unwrap_or(TOP).into();
        let about: About = About::Structure { node, place, remove, types };
        let [ours, theirs] = SIDES.map(|side| self.words(flats, side, clashes, catalog).into());
        Conflict { about, in_use: self.in_use, ours, theirs }
    }

    /// What one side did.
    fn words(&self, flats: &Versions<Flat>, side: Side, clashes: &Clashes, catalog: &Catalog) -> String {
        const MOST_NAMED: usize = 4;
        let (old, new): (&Flat, &Flat) = (&flats.base, flats.of(side));
        let whereabouts = |id: &str| match new.parent(id) {
            None | Some(TOP) => format!("{} at the top", new.tagged(id, catalog)),
            Some(parent) => format!("{} under {}", new.tagged(id, catalog), new.tagged(parent, catalog)),
        };
        let deed = |id: &&str| match (old.parent(id), new.parent(id)) {
            (None, Some(_)) => Some(format!("added {}", whereabouts(id))),
            (Some(parent), None) if parent != TOP && new.node(parent).is_none() => None,
            (Some(_), None) => Some(format!("removed {}", old.tagged(id, catalog))),
            (from, to) if from != to => Some(format!("moved {}", whereabouts(id))),
            _ if clashes.reordered.contains(id) => Some(format!("reordered {}", whereabouts(id))),
            _ => edits_removed(flats, side, id).then(|| format!("edited {}", new.tagged(id, catalog))),
        };
        let retyping = |id: &&str| {
            let (before, after): (&Name, &Name) = (&old.node(id)?.type_name, &new.node(id)?.type_name);
            (before != after).then(|| format!("changed the type of {} to {after}", old.tagged(id, catalog)))
        };
        let all = self.retyped.iter().filter_map(retyping).chain(self.ids.iter().filter_map(deed));
        let mut deeds: Vec<String> = all.take(MOST_NAMED + 1).collect();
        if deeds.is_empty() {
            deeds.extend(
                self.retyped.first().map(|id| format!("reordered the children of {}", new.tagged(id, catalog))),
            );
        }
        deeds.iter_mut().skip(MOST_NAMED).for_each(|last| "and more".clone_into(last));
        deeds.join(", ")
    }
}
