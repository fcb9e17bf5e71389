//! Identities that tie a handle to the program or node type that it was resolved for.

use std::hash::BuildHasher;
use std::sync::atomic::{AtomicU64, Ordering};

use rustc_hash::FxBuildHasher;

/// Tells the programs of one process apart. Each `default()` is a new one, and none is 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct ProgramId(pub u64);

impl Default for ProgramId {
    fn default() -> Self {
        static NEXT: AtomicU64 = AtomicU64::new(1);
        Self(NEXT.fetch_add(1, Ordering::Relaxed))
    }
}

/// A hash of a node type's name, so it is the same in every registry.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct NodeTypeId(pub u64);

impl NodeTypeId {
    pub const NONE: Self = Self(0);

    pub fn of(type_name: &str) -> Self {
        Self(FxBuildHasher.hash_one(type_name))
    }
}
