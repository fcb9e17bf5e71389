//! Handles, and the table that checks them. A handle is a generation above a small index.

use std::sync::atomic::{AtomicU32, Ordering};

macro_rules! handles {
    ($($(#[$doc:meta])* $name:ident;)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
        pub struct $name(pub u64);

        impl $name {
            /// No handle is ever this.
            pub const NONE: Self = Self(0);

            /// Small and dense, so it can index an array. A later handle may have it again.
            #[inline]
            pub fn index(self) -> usize {
                split(self.0).1
            }
        }
    )*};
}

handles! {
    AgentId;
    GroupId;
    /// A key's name, for any tree.
    KeyId;
    /// An event's name, for any tree.
    EventId;
    /// One run of an action, decorator or composite.
    Ticket;
}

/// A first generation that lies far from those of the process's other tables, so that their handles do not pass.
pub(crate) fn new_salt() -> u32 {
    const GOLDEN_RATIO: u32 = 0x9e37_79b9;
    static TABLES: AtomicU32 = AtomicU32::new(1);
    TABLES.fetch_add(1, Ordering::Relaxed).wrapping_mul(GOLDEN_RATIO).max(1)
}

#[inline]
pub(crate) fn join(generation: u32, index: usize) -> u64 {
    u64::from(generation) << 32 | index as u64
}

#[inline]
pub(crate) fn split(handle: u64) -> (u32, usize) {
    ((handle >> 32) as u32, handle as u32 as usize)
}

/// A slot map whose handles fit no other.
#[derive(Clone, Debug)]
pub struct Table<T> {
    salt: u32,
    entries: Vec<(u32, Option<T>)>,
    free: Vec<usize>,
}

impl<T> Default for Table<T> {
    fn default() -> Self {
        Self { salt: new_salt(), entries: Vec::new(), free: Vec::new() }
    }
}

impl<T> Table<T> {
    pub fn insert(&mut self, value: T) -> u64 {
        let index: usize = self.free.pop().unwrap_or_else(|| {
            self.entries.push((self.salt, None));
            self.entries.len() - 1
        });
        self.entries[index].1 = Some(value);
        join(self.entries[index].0, index)
    }

    #[inline]
    pub fn get(&self, handle: u64) -> Option<&T> {
        let (generation, index) = split(handle);
        self.entries.get(index).filter(|entry| entry.0 == generation)?.1.as_ref()
    }

    pub fn get_mut(&mut self, handle: u64) -> Option<&mut T> {
        let (generation, index) = split(handle);
        self.entries.get_mut(index).filter(|entry| entry.0 == generation)?.1.as_mut()
    }

    pub fn remove(&mut self, handle: u64) -> Option<T> {
        let (generation, index) = split(handle);
        let entry = self.entries.get_mut(index).filter(|entry| entry.0 == generation)?;
        let value: T = entry.1.take()?;
        entry.0 = generation.wrapping_add(1).max(1);
        self.free.push(index);
        Some(value)
    }

    pub(crate) fn len(&self) -> usize {
        self.entries.len() - self.free.len()
    }

    /// Whether one is a copy of the other, however old.
    pub(crate) fn is_related(&self, other: &Self) -> bool {
        self.salt == other.salt
    }
}
