//! Merges the order of one parent's children.

use std::collections::VecDeque;

use rustc_hash::{FxHashMap, FxHashSet};

use super::Versions;
use super::flat::Flat;
use super::placement::Parents;

/// The largest set of `new`'s items that are still in their `old` order. The rest were moved or added.
pub fn unmoved<'a>(old: &[&'a str], new: &[&'a str]) -> FxHashSet<&'a str> {
    let positions: FxHashMap<&str, usize> = old.iter().copied().zip(0..).collect();
    // The longest increasing subsequence: the best last position for each length, and what comes before each.
    let mut tails: Vec<usize> = Vec::new();
    let mut before: Vec<Option<usize>> = vec![None; old.len()];
    for &position in new.iter().filter_map(|id| positions.get(id)) {
        let length: usize = tails.partition_point(|tail| *tail < position);
        before[position] = length.checked_sub(1).map(|shorter| tails[shorter]);
        if length == tails.len() { tails.push(position) } else { tails[length] = position }
    }
    std::iter::successors(tails.last().copied(), |position| before[*position]).map(|position| old[position]).collect()
}

/// How many pairs stand the other way round in `new`, which holds the same items as `old`.
fn flips(old: &[&str], new: &[&str]) -> usize {
    let positions: FxHashMap<&str, usize> = old.iter().copied().zip(1..).collect();
    // A Fenwick tree of the positions that have been passed.
    let mut passed: Vec<usize> = vec![0; old.len() + 1];
    let lowest_bit = |at: &usize| at & at.wrapping_neg();
    let mut flips: usize = 0;
    for (count, position) in new.iter().map(|id| positions[id]).enumerate() {
        let down = std::iter::successors(Some(position), |at| Some(at - lowest_bit(at))).take_while(|at| *at > 0);
        flips += count - down.map(|at| passed[at]).sum::<usize>();
        let up = std::iter::successors(Some(position), |at| Some(at + lowest_bit(at)));
        up.take_while(|at| *at <= old.len()).for_each(|at| passed[at] += 1);
    }
    flips
}

/// Whether `middle` has every pair in the order that `first` and `last` agree on. Only items of all three count.
pub fn is_between(first: &[&str], middle: &[&str], last: &[&str]) -> bool {
    let sets: [FxHashSet<&str>; 3] = [first, middle, last].map(|list| list.iter().copied().collect());
    let [first, middle, last]: [Vec<&str>; 3] = [first, middle, last]
        .map(|list| list.iter().copied().filter(|id| sets.iter().all(|set| set.contains(id))).collect());
    flips(&first, &middle) + flips(&middle, &last) == flips(&first, &last)
}

/// `members` in order. If no order has the changes of both sides, it is ours, and theirs comes with it.
pub fn arrange<'a>(
    parent: &'a str,
    members: &[&'a str],
    flats: &Versions<Flat<'a>>,
    parents: &Parents<'a>,
) -> (Vec<&'a str>, Option<Vec<&'a str>>) {
    let lists: Versions<Vec<&str>> = flats.map(|flat| in_merged_terms(parent, flat, parents));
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
    ours.for_each(|(anchor, id)| gaps.entry(anchor).or_default()[0].push_back(id));
    theirs.for_each(|(anchor, id)| gaps.entry(anchor).or_default()[1].push_back(id));
    let positions: Versions<FxHashMap<&str, usize>> = lists.map(|list| list.iter().copied().zip(0..).collect());
    let mut filling = |anchor: &'a str| interleaved(gaps.remove(anchor).unwrap_or_default(), &positions);
    let mut ordered: Vec<&str> = filling(parent);
    for anchor in lists.ours.iter().filter(|id| is_anchor(id)) {
        ordered.push(anchor);
        ordered.extend(filling(anchor));
    }
    let is_torn = |id: &&str| {
        is_ours(id)
            && !kept.theirs.contains(id)
            && anchors.theirs.get(id).is_some_and(|anchor| *anchor != anchors.ours[id])
    };
    let is_new_to_both = |id: &&&str| {
        positions.ours.contains_key(**id) && positions.theirs.contains_key(**id) && !positions.base.contains_key(**id)
    };
    let keeps_both: bool = [&lists.ours, &lists.theirs].iter().all(|side| is_between(&lists.base, side, &ordered))
        && is_between(&lists.ours, &ordered, &lists.theirs)
        && lists.ours.iter().filter(is_new_to_both).eq(lists.theirs.iter().filter(is_new_to_both));
    if keeps_both && !lists.ours.iter().any(is_torn) {
        return (ordered, None);
    }
    let places = ordered.iter_mut().filter(|id| positions.ours.contains_key(**id));
    places.zip(&lists.ours).for_each(|(place, id)| *place = id);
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
fn in_merged_terms<'a>(parent: &'a str, flat: &Flat<'a>, parents: &Parents<'a>) -> Vec<&'a str> {
    let mut seen: FxHashSet<&str> = FxHashSet::default();
    let mut list: Vec<&str> = Vec::new();
    let mut pending: Vec<&str> = flat.children(parent).rev().collect();
    while let Some(id) = pending.pop() {
        if !parents.contains_key(id) {
            pending.extend(flat.children(id).rev());
            continue;
        }
        let mut upward = std::iter::successors(Some(id), |id| parents.get(id).copied());
        let member: Option<&str> = upward.find(|above| parents.get(above) == Some(&parent));
        list.extend(member.filter(|member| (*member == id || flat.node(member).is_none()) && seen.insert(member)));
    }
    list
}
