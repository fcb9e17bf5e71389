//! Merges the order of one parent's children.

use std::collections::VecDeque;

use indexmap::IndexMap;
use rustc_hash::{FxHashMap, FxHashSet};

use super::indexed::IndexedTree;
use super::lists::unmoved;
use super::versions::Versions;

/// Each node's parent.
pub type Parents<'a> = IndexMap<&'a str, &'a str>;

/// How many pairs stand the other way round in `new`, which holds the same items as `old`.
fn inversions(old: &[&str], new: &[&str]) -> usize {
    let positions: FxHashMap<&str, usize> = old.iter().copied().zip(1..).collect();
    // A Fenwick tree of the positions that have been passed.
    let mut passed: Vec<usize> = vec![0; old.len() + 1];
    let lowest_bit = |at: &usize| at & at.wrapping_neg();
    let mut inversions: usize = 0;
    for (count, position) in new.iter().map(|id| positions[id]).enumerate() {
        let down = std::iter::successors(Some(position), |at| Some(at - lowest_bit(at))).take_while(|at| *at > 0);
        inversions += count - down.map(|at| passed[at]).sum::<usize>();
        let up = std::iter::successors(Some(position), |at| Some(at + lowest_bit(at)));
        for at in up.take_while(|at| *at <= old.len()) {
            passed[at] += 1;
        }
    }
    inversions
}

/// Whether `middle` has every pair in the order that `first` and `last` agree on. Only items of all three count.
pub fn is_between(first: &[&str], middle: &[&str], last: &[&str]) -> bool {
    let sets: [FxHashSet<&str>; 3] = [first, middle, last].map(|list| list.iter().copied().collect());
    let [first, middle, last]: [Vec<&str>; 3] = [first, middle, last]
        .map(|list| list.iter().copied().filter(|id| sets.iter().all(|set| set.contains(id))).collect());
    inversions(&first, &middle) + inversions(&middle, &last) == inversions(&first, &last)
}

/// `members` in order. If no order has the changes of both sides, it is ours, and theirs comes with it.
pub fn arrange<'a>(
    parent: &'a str,
    members: &[&'a str],
    trees: &'a Versions<IndexedTree>,
    parents: &Parents<'a>,
) -> (Vec<&'a str>, Option<Vec<&'a str>>) {
    let lists: Versions<Vec<&str>> = trees.map(|tree| in_merged_terms(parent, tree, parents));
    if let Some(agreed) = lists.agreed().filter(|agreed| agreed.len() == members.len()) {
        return (agreed.clone(), None);
    }
    let kept: Versions<FxHashSet<&str>> = lists.map(|list| unmoved(&lists.base, list));
    let is_anchor = |id: &str| kept.ours.contains(id) && kept.theirs.contains(id);
    // For each node, the last one before it that nobody moved.
    let anchors: Versions<FxHashMap<&str, &str>> = lists.map(|list| {
        let mut anchor: &str = parent;
        let anchored = |id: &&'a str| {
            anchor = if is_anchor(id) { id } else { anchor };
            (*id, anchor)
        };
        list.iter().map(anchored).collect()
    });
    let mut gaps: FxHashMap<&str, [VecDeque<&str>; 2]> = FxHashMap::default();
    let is_ours =
        |id: &str| anchors.ours.contains_key(id) && !(kept.ours.contains(id) && anchors.theirs.contains_key(id));
    let ours = lists.ours.iter().filter(|id| is_ours(id)).map(|id| (anchors.ours[id], *id));
    let theirs = lists.theirs.iter().filter(|id| !is_ours(id) && !is_anchor(id)).map(|id| (anchors.theirs[id], *id));
    for (anchor, id) in ours {
        gaps.entry(anchor).or_default()[0].push_back(id);
    }
    for (anchor, id) in theirs {
        gaps.entry(anchor).or_default()[1].push_back(id);
    }
    let positions: Versions<FxHashMap<&str, usize>> = lists.map(|list| list.iter().copied().zip(0..).collect());
    let mut gap_after = |anchor: &'a str| interleaved(gaps.remove(anchor).unwrap_or_default(), &positions);
    let mut ordered: Vec<&str> = gap_after(parent);
    for anchor in lists.ours.iter().filter(|id| is_anchor(id)) {
        ordered.push(anchor);
        ordered.extend(gap_after(anchor));
    }
    let is_placed_twice = |id: &&str| {
        is_ours(id)
            && !kept.theirs.contains(id)
            && anchors.theirs.get(id).is_some_and(|anchor| *anchor != anchors.ours[id])
    };
    let is_new_to_both = |id: &&&str| {
        positions.ours.contains_key(**id) && positions.theirs.contains_key(**id) && !positions.base.contains_key(**id)
    };
    let keeps_both = [&lists.ours, &lists.theirs].iter().all(|side| is_between(&lists.base, side, &ordered))
        && is_between(&lists.ours, &ordered, &lists.theirs)
        && lists.ours.iter().filter(is_new_to_both).eq(lists.theirs.iter().filter(is_new_to_both));
    if keeps_both && !lists.ours.iter().any(is_placed_twice) {
        return (ordered, None);
    }
    let places = ordered.iter_mut().filter(|id| positions.ours.contains_key(**id));
    for (place, id) in places.zip(&lists.ours) {
        *place = id;
    }
    (ordered, Some(lists.theirs))
}

/// What the sides put in one gap. Ours comes first, unless a side has the two the other way round.
fn interleaved<'a>(
    [mut ours, mut theirs]: [VecDeque<&'a str>; 2],
    positions: &Versions<FxHashMap<&str, usize>>,
) -> Vec<&'a str> {
    let mut merged: Vec<&str> = Vec::new();
    while let Some((own, other)) = ours.front().zip(theirs.front()) {
        let leads: Versions<Option<bool>> = positions.map(|known| Some(known.get(other)? < known.get(own)?));
        let other_leads: bool = leads.agreed().copied().flatten().unwrap_or_default();
        merged.extend(if other_leads { theirs.pop_front() } else { ours.pop_front() });
    }
    merged.into_iter().chain(ours).chain(theirs).collect()
}

/// One version's children of `parent`, each replaced by what stands in its place in the merged tree:
/// the node that now wraps it, or the children that it was unwrapped to.
fn in_merged_terms<'a>(parent: &'a str, tree: &'a IndexedTree, parents: &Parents<'a>) -> Vec<&'a str> {
    let mut seen: FxHashSet<&str> = FxHashSet::default();
    let mut list = Vec::new();
    let mut pending: Vec<&str> = tree.children(parent).rev().collect();
    while let Some(id) = pending.pop() {
        if !parents.contains_key(id) {
            pending.extend(tree.children(id).rev());
            continue;
        }
        let mut upward = std::iter::successors(Some(id), |id| parents.get(id).copied());
        let member: Option<&str> = upward.find(|above| parents.get(above) == Some(&parent));
        list.extend(member.filter(|member| (*member == id || tree.node(member).is_none()) && seen.insert(member)));
    }
    list
}
