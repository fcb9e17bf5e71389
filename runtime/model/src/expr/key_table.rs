//! The keys that an expression can mention.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use crate::{KeyDecl, Name};

/// The keys of one tree file, numbered in name order.
pub struct KeyTable<'a>(FxHashMap<&'a str, (u32, &'a KeyDecl)>);

impl<'a> KeyTable<'a> {
    pub fn new(keys: &'a BTreeMap<Name, KeyDecl>) -> Self {
        Self(keys.iter().zip(0..).map(|((name, key), number)| (name.as_str(), (number, key))).collect())
    }

    pub fn get(&self, name: &str) -> Option<(u32, &'a KeyDecl)> {
        self.0.get(name).copied()
    }

    pub fn names(&self) -> impl Iterator<Item = &'a str> {
        self.0.keys().copied()
    }
}
