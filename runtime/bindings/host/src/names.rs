//! The names of keys and events, numbered.

use std::sync::Arc;

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;
use treewright_runtime::outline::Outline;
use treewright_runtime::{EventHandle, KeyIndex};

use crate::error::{Error, Result};
use crate::handles::{EventId, KeyId, join, new_salt, split};

#[derive(Default)]
pub(crate) struct Names {
    keys: Interner<()>,
    events: Interner<EventHandle>,
}

struct Interner<T> {
    salt: u32,
    entries: IndexMap<Arc<str>, T, FxBuildHasher>,
}

impl<T> Default for Interner<T> {
    fn default() -> Self {
        Self { salt: new_salt(), entries: IndexMap::default() }
    }
}

impl<T> Interner<T> {
    fn intern(&mut self, name: &str, make: impl FnOnce() -> T) -> u64 {
        let index = self.entries.get_index_of(name).unwrap_or_else(|| self.entries.insert_full(name.into(), make()).0);
        join(self.salt, index)
    }

    fn get(&self, handle: u64) -> Option<(&Arc<str>, &T)> {
        let (salt, index) = split(handle);
        self.entries.get_index(index).filter(|_| salt == self.salt)
    }
}

impl Names {
    pub fn key(&mut self, name: &str) -> KeyId {
        KeyId(self.keys.intern(name, || ()))
    }

    pub fn key_name(&self, key: KeyId) -> Result<&Arc<str>> {
        Ok(self.keys.get(key.0).ok_or(Error::Handle("key"))?.0)
    }

    pub fn event(&mut self, name: &str) -> EventId {
        EventId(self.events.intern(name, || EventHandle::new(name)))
    }

    pub fn event_handle(&self, event: EventId) -> Result<(&Arc<str>, &EventHandle)> {
        self.events.get(event.0).ok_or(Error::Handle("event"))
    }

    pub fn key_table(&mut self, outline: &Outline) -> KeyTable {
        let mut indexes: Vec<Option<KeyIndex>> = Vec::new();
        for index in (0..outline.keys().len() as u32).map(KeyIndex) {
            let id: usize = self.key(&outline.key_address(index)).index();
            indexes.resize(indexes.len().max(id + 1), None);
            indexes[id] = Some(index);
        }
        KeyTable { first: join(self.keys.salt, 0), indexes: indexes.into() }
    }
}

/// Where one program has the keys that are named by their addresses. Other names for them must be looked up.
pub(crate) struct KeyTable {
    first: u64,
    indexes: Box<[Option<KeyIndex>]>,
}

impl KeyTable {
    #[inline(always)]
    pub fn get(&self, key: KeyId) -> Option<KeyIndex> {
        *self.indexes.get(usize::try_from(key.0.wrapping_sub(self.first)).ok()?)?
    }
}
