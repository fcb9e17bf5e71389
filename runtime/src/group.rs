//! Keys that several agents share.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use indexmap::IndexMap;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use treewright_model::{Name, Type, Value};

use crate::error::Error;
use crate::group_events::GroupEvents;
use crate::typed::{FromValue, IntoValue};

/// The keys of `group` scope of a squad, or of a mission and its ships. Clones are handles to the same group.
///
/// A member sees the others' writes from its next tick on. With serde it is a map from key names to values.
///
/// Members may tick on different threads, and every single write arrives whole. But the order of the writes is then
/// not repeatable, and two members that both run `n = n + 1` can lose a count. Tick those on one thread.
///
/// ```
/// # use treewright_runtime::*;
/// # struct Quiet;
/// # impl Game for Quiet { type World<'w> = (); }
/// let tree = r#"{ "format": 1,
///     "blackboard": { "kills": { "type": "int", "default": 0, "scope": "group" } },
///     "root": { "type": "Set", "params": { "key": "kills", "value": "kills + 1" } } }"#;
/// let program = Library::from_files([("t.tree.json", tree)]).compile(&Registry::<Quiet>::new(), "t.tree.json")?;
///
/// let wing = Group::new();
/// for ship in 0..3 {
///     let mut pilot = Instance::new(&program, ship);
///     pilot.join(&wing)?;
///     pilot.tick(&mut (), Entity(ship), 0.1);
/// }
/// assert_eq!(wing.get("kills"), Some(3));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Group(Arc<Shared>);

#[derive(Debug, Default)]
struct Shared {
    /// Identifies the current values, so that a tick can tell without the lock whether any has changed.
    version: AtomicU64,
    /// Goes up with every change, event and rollback, and gives versions their numbers. A rollback returns to an
    /// earlier version, but no number is given out twice.
    change_count: AtomicU64,
    entries: Mutex<Entries>,
    events: Mutex<GroupEvents>,
    /// How many events have been sent, for members to read without the lock.
    events_sent: AtomicU64,
}

/// Entries are never removed, so members keep positions in it.
pub(crate) type Entries = IndexMap<Name, Entry>;

#[derive(Debug, Default)]
pub(crate) struct Entry {
    /// `None` once the key has been removed or rolled back.
    pub key: Option<GroupKey>,
    /// Each instance that shares the key holds a clone.
    pub users: Arc<()>,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct GroupKey {
    /// `Any` until a member declares it.
    pub value_type: Type,
    pub value: Option<Value>,
    /// Whether anything has set or cleared it.
    pub is_written: bool,
    /// A saved group holds only values, so a key from one learns `is_written` from the restored members that join.
    pub is_loaded: bool,
}

impl Entry {
    pub fn value(&self) -> Option<&Value> {
        self.key.as_ref()?.value.as_ref()
    }

    pub fn user_count(&self) -> usize {
        Arc::strong_count(&self.users) - 1
    }
}

impl Group {
    /// A group with no keys. Each key appears when the first member that declares it joins.
    pub fn new() -> Self {
        Self::default()
    }

    /// A key's value; `None` if it is unset, unknown or of another type.
    pub fn get<T: FromValue>(&self, name: &str) -> Option<T> {
        let value = self.lock().get(name)?.key.as_ref()?.value.clone();
        T::from_optional(value.as_ref())
    }

    /// Sets a key, even before any member declares it. Fails if the value does not fit the key's type.
    pub fn set(&self, name: &str, value: impl IntoValue) -> Result<(), Error> {
        let value = value.into_optional();
        let mut entries = self.lock();
        let entry = entries.entry(name.into()).or_default();
        let value_type = entry.key.as_ref().map_or(&Type::Any, |key| &key.value_type);
        let admitted = Error::admit(name, value_type, value)?;
        self.write(entry, admitted);
        Ok(())
    }

    /// Unsets a key.
    pub fn clear(&self, name: &str) {
        self.write(self.lock().entry(name.into()).or_default(), None);
    }

    /// Forgets a key and its type, so that members can [`join`](crate::Instance::join) with another type for it.
    ///
    /// Fails while any instance shares the key.
    pub fn remove(&self, name: &str) -> Result<(), Error> {
        match self.lock().get_mut(name) {
            Some(entry) if entry.user_count() > 0 => return Err(Error::KeyInUse(name.to_owned())),
            Some(entry) => entry.key = None,
            None => {}
        }
        Ok(())
    }

    /// No code that can panic runs under the lock, so a poisoned one still guards whole data.
    pub(crate) fn lock(&self) -> MutexGuard<'_, Entries> {
        self.0.entries.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(crate) fn with_events<T>(&self, work: impl FnOnce(&mut GroupEvents) -> T) -> T {
        let mut events = self.0.events.lock().unwrap_or_else(PoisonError::into_inner);
        let result: T = work(&mut events);
        if self.0.events_sent.swap(events.sent(), Ordering::Release) != events.sent() {
            self.count_change();
        }
        result
    }

    pub(crate) fn events_sent(&self) -> u64 {
        self.0.events_sent.load(Ordering::Acquire)
    }

    pub(crate) fn version(&self) -> u64 {
        self.0.version.load(Ordering::Acquire)
    }

    #[doc(hidden)]
    #[inline]
    pub fn change_count(&self) -> u64 {
        self.0.change_count.load(Ordering::Acquire)
    }

    fn count_change(&self) -> u64 {
        self.0.change_count.fetch_add(1, Ordering::AcqRel) + 1
    }

    /// Has the members read the values again. Call it under the lock.
    pub(crate) fn mark_changed(&self) {
        self.0.version.store(self.count_change(), Ordering::Release);
    }

    pub(crate) fn write(&self, entry: &mut Entry, value: Option<Value>) {
        let key = entry.key.get_or_insert_default();
        key.is_written = true;
        if key.value != value {
            key.value = value;
            self.mark_changed();
        }
    }

    /// The same for all handles to one group.
    #[inline]
    pub(crate) fn identity(&self) -> usize {
        Arc::as_ptr(&self.0).addr()
    }
}

/// A group's keys at one moment.
#[derive(Clone, Debug)]
pub(crate) struct GroupSnapshot {
    group: Group,
    version: u64,
    keys: Vec<Option<GroupKey>>,
    events: GroupEvents,
}

impl GroupSnapshot {
    pub fn of(group: &Group) -> Self {
        let mut snapshot = Self { group: group.clone(), version: 0, keys: Vec::new(), events: GroupEvents::default() };
        snapshot.retake(group);
        snapshot
    }

    pub fn retake(&mut self, group: &Group) {
        let entries = group.lock();
        (self.group, self.version) = (group.clone(), group.version());
        self.keys.clear();
        self.keys.extend(entries.values().map(|entry| entry.key.clone()));
        group.with_events(|events| self.events.clone_from(events));
    }

    pub fn roll_back(&self) {
        let mut entries = self.group.lock();
        for (position, entry) in entries.values_mut().enumerate() {
            entry.key = self.keys.get(position).cloned().flatten();
        }
        self.group.with_events(|events| events.clone_from(&self.events));
        self.group.0.version.store(self.version, Ordering::Release);
        self.group.count_change();
    }
}

impl Serialize for Group {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let value_of = |(name, entry): (&Name, &Entry)| Some((name.clone(), entry.key.as_ref()?.value.clone()));
        let values: BTreeMap<Name, Option<Value>> = self.lock().iter().filter_map(value_of).collect();
        values.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Group {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let group = Self::new();
        for (name, value) in BTreeMap::<Name, Option<Value>>::deserialize(deserializer)? {
            group.lock().entry(name).or_default().key =
                Some(GroupKey { value, is_loaded: true, ..GroupKey::default() });
        }
        Ok(group)
    }
}
