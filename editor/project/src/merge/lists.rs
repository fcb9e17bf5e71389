//! Compares and merges lists whose items have no ids.

use std::hash::Hash;
use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};

use super::versions::{Side, Versions};

/// The positions in `old` and `new` of the most items that are still in their old order. Items must be unique.
fn common_subsequence<T: Eq + Hash>(old: &[T], new: &[T]) -> Vec<(usize, usize)> {
    let positions: FxHashMap<&T, usize> = old.iter().zip(0..).collect();
    // The longest increasing subsequence: the best last pair for each length, and the pair before each.
    let mut tails: Vec<(usize, usize)> = Vec::new();
    let mut before = vec![None; old.len()];
    for pair in new.iter().zip(0..).filter_map(|(item, at)| Some((*positions.get(item)?, at))) {
        let length = tails.partition_point(|tail| tail.0 < pair.0);
        before[pair.0] = length.checked_sub(1).map(|shorter| tails[shorter]);
        if length == tails.len() { tails.push(pair) } else { tails[length] = pair }
    }
    let mut pairs: Vec<_> = std::iter::successors(tails.last().copied(), |pair| before[pair.0]).collect();
    pairs.reverse();
    pairs
}

/// The largest set of `new`'s ids that are still in their `old` order. The rest were moved or added.
pub fn unmoved<'a>(old: &[&'a str], new: &[&'a str]) -> FxHashSet<&'a str> {
    common_subsequence(old, new).into_iter().map(|(at, _)| old[at]).collect()
}

/// Each item with the number of equal ones before it, which makes it unique.
fn numbered<T: Eq + Hash>(items: &[T]) -> Vec<(&T, usize)> {
    let mut counts = FxHashMap::default();
    items.iter().map(|item| (item, *counts.entry(item).and_modify(|count| *count += 1).or_insert(0))).collect()
}

/// A run of old items, and the run of new items that replaces it.
#[derive(Clone, Debug)]
pub struct Hunk {
    pub old: Range<usize>,
    pub new: Range<usize>,
}

/// What turns `old` into `new`, in order. Each item that is edited or removed in place has a hunk of its own.
pub fn hunks<T: Eq + Hash>(old: &[T], new: &[T]) -> Vec<Hunk> {
    let is_same = |(left, right): &(&T, &T)| left == right;
    let start = old.iter().zip(new).take_while(is_same).count();
    let end = old[start..].iter().rev().zip(new[start..].iter().rev()).take_while(is_same).count();
    let (old, new) = (&old[start..old.len() - end], &new[start..new.len() - end]);
    let mut matches = common_subsequence(&numbered(old), &numbered(new));
    // With repeated items several alignments are equally good, and edits in place are the likeliest.
    if old.len() == new.len() && old.iter().zip(new).filter(is_same).count() >= matches.len() {
        matches.clear();
    }
    let mut hunks = Vec::new();
    let mut push = |old: Range<usize>, new: Range<usize>| {
        hunks.push(Hunk { old: start + old.start..start + old.end, new: start + new.start..start + new.end });
    };
    let (mut old_from, mut new_from) = (0, 0);
    for (old_to, new_to) in matches.into_iter().chain([(old.len(), new.len())]) {
        if old_to - old_from == new_to - new_from {
            for (at, to) in (old_from..old_to).zip(new_from..).filter(|(at, to)| old[*at] != new[*to]) {
                push(at..at + 1, to..to + 1);
            }
        } else if new_from == new_to {
            for at in old_from..old_to {
                push(at..at + 1, new_to..new_to);
            }
        } else {
            push(old_from..old_to, new_from..new_to);
        }
        (old_from, new_from) = (old_to + 1, new_to + 1);
    }
    hunks
}

/// A run of the base that at least one side changed, and what each side that changed it has instead.
struct Region<'a, T> {
    old: Range<usize>,
    new: [Option<&'a [T]>; 2],
}

/// Joins the two sides' hunks where they overlap, or insert at the same place.
fn regions<'a, T: Eq + Hash>(lists: &Versions<&'a [T]>) -> Vec<Region<'a, T>> {
    let of_side = |side: Side| hunks(lists.base, lists.of(side)).into_iter().map(move |hunk| (side, hunk));
    let mut all: Vec<(Side, Hunk)> = Side::BOTH.into_iter().flat_map(of_side).collect();
    all.sort_by_key(|(_, hunk)| (hunk.old.start, hunk.old.end));
    let mut groups: Vec<(Range<usize>, [Option<Hunk>; 2])> = Vec::new();
    for (side, hunk) in all {
        match groups.last_mut() {
            Some((old, sides)) if hunk.old.start < old.end || hunk.old == *old => {
                old.end = old.end.max(hunk.old.end);
                let joined = sides[side as usize].get_or_insert(hunk.clone());
                (joined.old.end, joined.new.end) = (hunk.old.end, hunk.new.end);
            }
            _ => groups.push((hunk.old.clone(), Side::BOTH.map(|each| (each == side).then(|| hunk.clone())))),
        }
    }
    let region = |(old, sides): (Range<usize>, [Option<Hunk>; 2])| {
        let new = Side::BOTH.map(|side| {
            let hunk = sides[side as usize].as_ref()?;
            Some(
                &lists.of(side)[hunk.new.start - (hunk.old.start - old.start)..hunk.new.end + (old.end - hunk.old.end)],
            )
        });
        Region { old, new }
    };
    groups.into_iter().map(region).collect()
}

/// Whether merging region by region would repeat an item or bring one back: one side moved an item that the other
/// changed, or both added the same item in different places.
fn regions_interfere<T: Eq + Hash>(base: &[T], regions: &[Region<T>]) -> bool {
    let mut contested = FxHashSet::default();
    let mut arrived: [FxHashSet<&T>; 2] = Default::default();
    let mut inserted: [FxHashMap<&T, usize>; 2] = Default::default();
    for (at, Region { old, new }) in regions.iter().enumerate() {
        if new.iter().all(Option::is_some) {
            contested.extend(base[old.clone()].iter().map(|item| (item, at)));
        }
        for (side, items) in new.iter().enumerate().filter(|_| new[0] != new[1]) {
            let items = items.unwrap_or_default();
            arrived[side].extend(items);
            if items.len() > old.len() {
                inserted[side].extend(items.iter().map(|item| (item, at)));
            }
        }
    }
    let is_moved = |(item, at): &(&T, usize)| {
        (0..2).any(|side| arrived[side].contains(item) && !regions[*at].new[side].unwrap_or_default().contains(item))
    };
    contested.iter().any(is_moved)
        || inserted[0].iter().any(|(item, at)| inserted[1].get(item).is_some_and(|other| other != at))
}

/// A list with both sides' changes, and `side`'s where they conflict.
///
/// `merge_item` merges two edits of one item. If it gives `None`, the lists conflict as a whole.
pub fn merge_list<T: Clone + Eq + Hash>(
    lists: &Versions<&[T]>,
    side: Side,
    merge_item: impl Fn(Versions<&T>) -> Option<T>,
) -> Vec<T> {
    let regions = regions(lists);
    if regions_interfere(lists.base, &regions) {
        return lists.preferring(side).to_vec();
    }
    let mut merged = Vec::new();
    let mut done = 0;
    for Region { old, new: [ours, theirs] } in regions {
        merged.extend_from_slice(&lists.base[done..old.start]);
        done = old.end;
        let base = &lists.base[old];
        let runs = Versions { base, ours: ours.unwrap_or(base), theirs: theirs.unwrap_or(base) };
        match (runs.agreed(), runs) {
            (None, Versions { base: [base], ours: [ours], theirs: [theirs] }) => {
                let Some(item) = merge_item(Versions { base, ours, theirs }) else {
                    return lists.preferring(side).to_vec();
                };
                merged.push(item);
            }
            (None, Versions { base: [], .. }) => merged.extend(merge_sets(&runs)),
            _ => merged.extend_from_slice(runs.preferring(side)),
        }
    }
    merged.extend_from_slice(&lists.base[done..]);
    merged
}

/// All that either side added, ours first, less what either removed.
pub fn merge_sets<T: Clone + Eq + Hash>(lists: &Versions<&[T]>) -> Vec<T> {
    if let Some(agreed) = lists.agreed() {
        return agreed.to_vec();
    }
    let items = lists.map(|list| numbered(list));
    let sets = items.map(|items| items.iter().collect::<FxHashSet<_>>());
    let kept = items.ours.iter().filter(|item| sets.theirs.contains(item) || !sets.base.contains(item));
    let added = items.theirs.iter().filter(|item| !sets.ours.contains(item) && !sets.base.contains(item));
    kept.chain(added).map(|(item, _)| T::clone(item)).collect()
}
