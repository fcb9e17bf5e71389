//! "Did you mean": finds the name that a misspelt one stands for, at a bounded cost.

use std::borrow::Borrow;
use std::cell::Cell;
use std::collections::BTreeMap;
use std::ops::Bound;

use crate::compact::{lowercase, sort_by, uppercase};

/// The most suggestions in one file, and the most searches of all of a project's names in one check of it.
const MAX_SEARCHES: usize = 100;
/// A narrow search compares this many names on each side of where the wanted one would be sorted.
const NEIGHBOURS: usize = 16;

/// The candidate that `name` is most likely a slip for, if any is close. It compares every candidate, so use a
/// [`Suggester`] where both the slips and the candidates can be many.
pub fn closest_name<'a>(name: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    closest(name, &mut candidates.into_iter())
}

fn closest<'a>(name: &str, candidates: &mut dyn Iterator<Item = &'a str>) -> Option<&'a str> {
    const MAX_NAME_BYTES: usize = 200;
    if name.len() > MAX_NAME_BYTES {
        return None;
    }
    let wanted = lowercase(name);
    let allowed = (wanted.chars().count() / 3).clamp(1, 3);
    candidates
        .filter(|candidate| candidate.len().abs_diff(name.len()) <= allowed * 4)
        .map(|candidate| (strsim::osa_distance(&wanted, &lowercase(candidate)), candidate))
        .filter(|(distance, _)| *distance <= allowed)
        .min()
        .map(|(_, candidate)| candidate)
}

/// Suggests names for the first slips of one file, so that checking takes time in proportion to the project's size.
#[derive(Debug)]
pub struct Suggester {
    searches: Cell<usize>,
    /// This file's share of the searches of all of the project's names.
    full_searches: usize,
}

impl Suggester {
    /// For one of `files` files that are checked together.
    pub fn new(files: usize) -> Self {
        Self { searches: Cell::new(0), full_searches: MAX_SEARCHES / files.max(1) }
    }

    /// Searches names that belong to the file or to one of its nodes.
    pub fn among<'a>(&self, name: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
        let earlier = self.searches.replace(self.searches.get() + 1);
        if earlier < MAX_SEARCHES { closest_name(name, candidates) } else { None }
    }

    /// Searches names that every file of the project can use. Past the file's share of full searches, only those that
    /// begin like `name` are compared.
    pub fn in_project<'a, K: Borrow<str> + Ord, V>(&self, name: &str, names: &'a BTreeMap<K, V>) -> Option<&'a str> {
        if self.searches.get() < self.full_searches || names.len() <= 4 * NEIGHBOURS {
            return self.among(name, names.keys().map(K::borrow));
        }
        let (first, rest) = name.split_at(name.chars().next().map_or(0, char::len_utf8));
        let mut spellings = vec![name.to_owned(), lowercase(name), uppercase(first) + rest];
        sort_by(&mut spellings, String::cmp);
        spellings.dedup();
        let neighbours = |spelling: &String| {
            let before = names.range::<str, _>((Bound::Unbounded, Bound::Excluded(spelling.as_str())));
            let after = names.range::<str, _>((Bound::Included(spelling.as_str()), Bound::Unbounded));
            before.rev().take(NEIGHBOURS).chain(after.take(NEIGHBOURS)).map(|(known, _)| known.borrow())
        };
        self.among(name, spellings.iter().flat_map(neighbours))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_files_first_slips_are_looked_up() {
        let (suggester, compared) = (Suggester::new(1), Cell::new(0));
        let candidates = || ["speed"].into_iter().inspect(|_| compared.set(compared.get() + 1));
        let found = (0..1000).filter_map(|_| suggester.among("sped", candidates())).count();
        assert_eq!((found, compared.get()), (MAX_SEARCHES, MAX_SEARCHES));
    }

    #[test]
    fn a_large_project_still_gets_suggestions_that_begin_alike() {
        let filler = (0..500).flat_map(|number| ["B", "m", "z"].map(|letter| format!("{letter}{number}")));
        let names: BTreeMap<String, ()> = filler.chain(["Attack".to_owned()]).map(|name| (name, ())).collect();
        for slip in ["Atack", "attack"] {
            assert_eq!(Suggester::new(3000).in_project(slip, &names), Some("Attack"));
        }
        assert_eq!(Suggester::new(1).in_project("ttack", &names), Some("Attack"));
        assert_eq!(Suggester::new(3000).in_project("ttack", &names), None);
    }
}
