//! Ids for nodes that have none in their file.
//!
//! They are made from the parent's id and the type, so that edits elsewhere in the file leave them alone. Saved games
//! refer to them, so the recipe must never change.

use crate::Name;

/// The ids that the children of one type get, in order. The root's parent is `""`.
pub fn derived_ids(parent: &str, type_name: &str) -> impl Iterator<Item = Name> {
    let seed = seed(parent, type_name);
    (1..).map(move |number| nth(seed, number))
}

pub(super) fn seed(parent: &str, type_name: &str) -> u64 {
    parent.bytes().take(64).chain([0]).chain(type_name.bytes()).fold(0xcbf2_9ce4_8422_2325, fnv)
}

pub(super) fn nth(seed: u64, number: u64) -> Name {
    const LETTERS: &[u8; 32] = b"abcdefghijkmnpqrstuvwxyz23456789";
    let hash = number.to_le_bytes().into_iter().fold(seed, fnv);
    (0..6).map(|at| char::from(LETTERS[(hash >> (59 - 5 * at)) as usize % 32])).collect()
}

fn fnv(hash: u64, byte: u8) -> u64 {
    (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3)
}
