//! The ways for a game to name a key or an event.

use std::fmt::Display;
use std::sync::atomic::{AtomicU64, Ordering};

use treewright_model::{MAX_NODES, Name};

use crate::error::Error;
use crate::ids::ProgramId;
use crate::outline::Outline;
use crate::trace::KeyIndex;

/// Names a key: a `&`[`KeyHandle`], a `&str` as [`Program::key`](crate::Program::key) takes it, or a [`KeyIndex`].
pub trait Key: sealed::Key {}

impl<K: sealed::Key> Key for K {}

mod sealed {
    pub trait Key {
        fn find(&self, outline: &super::Outline) -> Result<super::KeyIndex, super::Error>;
    }
}

impl sealed::Key for &str {
    fn find(&self, outline: &Outline) -> Result<KeyIndex, Error> {
        outline.find_key(self).ok_or_else(|| unknown_key(self))
    }
}

impl sealed::Key for KeyIndex {
    #[inline]
    fn find(&self, outline: &Outline) -> Result<KeyIndex, Error> {
        if (self.0 as usize) < outline.keys.len() {
            Ok(*self)
        } else {
            Err(unknown_key(format_args!("number {}", self.0)))
        }
    }
}

#[cold]
fn unknown_key(name: impl Display) -> Error {
    Error::UnknownKey(name.to_string())
}

impl sealed::Key for &KeyHandle {
    #[inline(always)]
    fn find(&self, outline: &Outline) -> Result<KeyIndex, Error> {
        let found = self.0.resolve(outline.id, |name| outline.find_key(name).map(|key| key.0));
        found.map(KeyIndex).ok_or_else(|| unknown_key(self.name()))
    }
}

/// A key's name that is looked up once for each program, so it is quick and stays right across reloads.
///
/// It remembers the last program that it was used with. Agents that run different trees are best given one each.
///
/// ```
/// # use treewright_runtime::*;
/// # struct Quiet;
/// # impl Game for Quiet { type World<'w> = (); }
/// # let compile = |keys: &str| {
/// #     let tree = format!(r#"{{ "format": 1, "blackboard": {{ {keys} }}, "root": {{ "type": "Idle" }} }}"#);
/// #     Library::from_files([("t.tree.json", tree)]).compile(&Registry::<Quiet>::new(), "t.tree.json")
/// # };
/// let health = KeyHandle::new("health");
/// let mut guard = Instance::new(&compile(r#""health": "float""#)?, 1);
/// guard.set(&health, 100.0)?;
///
/// guard.reload(&compile(r#""armour": "float", "health": "float""#)?, &mut (), Entity(0))?;
/// guard.set(&health, 7.0)?;
/// assert_eq!(guard.get("health"), Some(7.0));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct KeyHandle(CachedName);

impl KeyHandle {
    /// The handle of the key that [`Program::key`](crate::Program::key) finds by this name.
    pub fn new(name: &str) -> Self {
        Self(CachedName::new(name))
    }

    /// The key's name.
    pub fn name(&self) -> &str {
        &self.0.name
    }
}

/// An event's name that is looked up once for each program, like a [`KeyHandle`].
///
/// ```
/// # use treewright_runtime::*;
/// # struct Quiet;
/// # impl Game for Quiet { type World<'w> = (); }
/// let mut registry = Registry::<Quiet>::new();
/// registry.event("alarm", "The siren sounds.", None);
/// let tree = r#"{ "format": 1, "root": { "type": "OnEvent", "params": { "event": "alarm" } } }"#;
/// let mut guard = Instance::new(&Library::from_files([("t.tree.json", tree)]).compile(&registry, "t.tree.json")?, 1);
///
/// guard.post_by_handle(&EventHandle::new("alarm"), None)?;
/// assert_eq!(guard.tick(&mut (), Entity(0), 0.1), Status::Success);
/// assert!(guard.post_by_handle(&EventHandle::new("alram"), None).is_err());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct EventHandle(CachedName);

impl EventHandle {
    /// The handle of the event of this name.
    pub fn new(name: &str) -> Self {
        Self(CachedName::new(name))
    }

    /// The event's name.
    pub fn name(&self) -> &str {
        &self.0.name
    }

    /// The number that `listened` gives the event, or `None` if it is declared and no node listens for it.
    pub(crate) fn find(
        &self,
        outline: &Outline,
        listened: impl FnOnce(&str) -> Option<u32>,
    ) -> Result<Option<u32>, Error> {
        const NO_LISTENER: u32 = MAX_NODES as u32;
        let declared = |name: &str| outline.sources().catalog.events.contains_key(name).then_some(NO_LISTENER);
        let number = self.0.resolve(outline.id, |name| listened(name).or_else(|| declared(name)));
        let number = number.ok_or_else(|| Error::UnknownEvent(self.name().to_owned()))?;
        Ok((number != NO_LISTENER).then_some(number))
    }
}

const INDEX_BITS: u32 = 20;
const _: () = assert!(MAX_NODES < 1 << INDEX_BITS);

#[derive(Debug)]
struct CachedName {
    name: Name,
    /// A program's id, above the name's index in that program. One word, so that threads can share the handle.
    cache: AtomicU64,
}

impl CachedName {
    fn new(name: &str) -> Self {
        Self { name: name.into(), cache: AtomicU64::new(0) }
    }

    #[inline(always)]
    fn resolve(&self, program: ProgramId, look_up: impl FnOnce(&str) -> Option<u32>) -> Option<u32> {
        let cached = self.cache.load(Ordering::Relaxed);
        if cached >> INDEX_BITS == program.0 {
            return Some((cached % (1 << INDEX_BITS)) as u32);
        }
        self.look_up(program, look_up)
    }

    #[cold]
    #[inline(never)]
    fn look_up(&self, program: ProgramId, look_up: impl FnOnce(&str) -> Option<u32>) -> Option<u32> {
        let index = look_up(&self.name)?;
        self.cache.store(program.0 << INDEX_BITS | u64::from(index), Ordering::Relaxed);
        Some(index)
    }
}

impl Clone for CachedName {
    fn clone(&self) -> Self {
        Self::new(&self.name)
    }
}
