//! What keeps a game's download small.
//!
//! The standard library compiles 4 KB of sorting for each closure that it sorts by, and for each iterator that is
//! collected into a B-tree. So code that runs while loading or saving uses the functions here instead.

use std::cmp::Ordering;

/// A build for the web leaves out the help, icons and search words of built-ins, which only the editor shows,
/// Unicode's tables of letter case, and some special cases of compiled formulas.
pub const IS_WEB: bool = cfg!(all(target_family = "wasm", target_os = "unknown"));

/// For messages and captions only: on the web it changes no letter beyond ASCII.
pub(crate) fn lowercase(text: &str) -> String {
    if IS_WEB { text.to_ascii_lowercase() } else { text.to_lowercase() }
}

/// As [`lowercase`].
pub(crate) fn uppercase(text: &str) -> String {
    if IS_WEB { text.to_ascii_uppercase() } else { text.to_uppercase() }
}

/// As `collect`, but it inserts one item at a time.
pub fn inserted<C: Default + Extend<T>, T>(items: impl IntoIterator<Item = T>) -> C {
    let mut collection = C::default();
    collection.extend(items);
    collection
}

/// A stable sort.
pub fn sort_by<T>(items: &mut [T], compare: impl Fn(&T, &T) -> Ordering) {
    for (first, second) in swaps_that_sort(items.len(), &|left, right| compare(&items[left], &items[right])) {
        items.swap(first, second);
    }
}

/// A stable sort.
pub fn sort_by_key<T, K: Ord>(items: &mut [T], key: impl Fn(&T) -> K) {
    sort_by(items, |left, right| key(left).cmp(&key(right)));
}

fn swaps_that_sort(count: usize, compare: &dyn Fn(usize, usize) -> Ordering) -> Vec<(usize, usize)> {
    let mut swaps: Vec<(usize, usize)> = Vec::new();
    if (1..count).all(|at| compare(at - 1, at).is_le()) {
        return swaps;
    }
    let mut sources: Vec<usize> = (0..count).collect();
    sources.sort_by(|left, right| compare(*left, *right));
    for start in 0..count {
        // Follows one cycle of the permutation.
        let mut at: usize = start;
        loop {
            let source: usize = std::mem::replace(&mut sources[at], at);
            if source == start {
                break;
            }
            swaps.push((at, source));
            at = source;
        }
    }
    swaps
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_short_list_sorts_as_the_standard_library_sorts_it() {
        for length in 0..=6 {
            for digits in 0..5_u32.pow(length) {
                let mut items: Vec<_> = (0..length).map(|at| (digits / 5_u32.pow(at) % 5, at)).collect();
                let mut expected = items.clone();
                expected.sort_by_key(|(key, _)| *key);
                sort_by_key(&mut items, |(key, _)| *key);
                assert_eq!(items, expected);
            }
        }
    }
}
