//! The keys that an expression can mention.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use crate::{KeyDecl, Name, Suggester};

/// The keys of one tree file, numbered in name order.
pub struct KeyTable<'a> {
    keys: FxHashMap<&'a str, (u32, &'a KeyDecl)>,
    pub(super) suggester: Suggester,
}

impl<'a> KeyTable<'a> {
    pub fn new(keys: &'a BTreeMap<Name, KeyDecl>) -> Self {
        let keys = keys.iter().zip(0..).map(|((name, key), number)| (name.as_str(), (number, key))).collect();
        Self { keys, suggester: Suggester::new(1) }
    }

    pub fn get(&self, name: &str) -> Option<(u32, &'a KeyDecl)> {
        self.keys.get(name).copied()
    }

    pub fn names(&self) -> impl Iterator<Item = &'a str> {
        self.keys.keys().copied()
    }
}
