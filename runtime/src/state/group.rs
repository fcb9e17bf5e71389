//! Keys that several agents share.
//!
//! Each member works on its own copy of the values and writes through to the group. A tick compares one counter,
//! and takes the lock only if some member has changed something.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use indexmap::IndexMap;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use treewright_model::{Name, Scope, Type, Value};

use super::State;
use crate::error::Error;
use crate::program::Plan;
use crate::registry::Typed;
use crate::trace::KeyIndex;

/// The keys of `group` scope of a squad, or of a mission and its ships. Clones are handles to the same group.
///
/// A member sees the others' writes from its next tick on. Members that tick on different threads at once are safe,
/// but the order of their writes is then not repeatable. With serde it is a map from key names to values.
#[derive(Clone, Debug, Default)]
pub struct Group(Arc<Shared>);

#[derive(Debug, Default)]
struct Shared {
    version: AtomicU64,
    /// Entries are never removed, so members keep positions in it.
    keys: Mutex<IndexMap<Name, Entry>>,
}

#[derive(Debug, Default)]
struct Entry {
    /// `Any` until a member declares it.
    value_type: Type,
    value: Option<Value>,
}

impl Group {
    /// A group with no keys. Each key appears when the first member that declares it joins.
    pub fn new() -> Self {
        Self::default()
    }

    /// A key's value; `None` if it is unset, unknown or of another type.
    pub fn get<T: Typed>(&self, name: &str) -> Option<T> {
        let value: Value = self.lock().get(name)?.value.clone()?;
        T::from_value(&value)
    }

    /// Sets a key, even before any member declares it. Fails if the value does not fit the key's type.
    pub fn set(&self, name: &str, value: impl Typed) -> Result<(), Error> {
        let value: Value = value.into_value();
        let mut keys = self.lock();
        let entry: &mut Entry = keys.entry(name.into()).or_default();
        let admitted: Value = Error::admit(name, &entry.value_type, value)?;
        self.store(entry, Some(admitted));
        Ok(())
    }

    /// Unsets a key.
    pub fn clear(&self, name: &str) {
        self.store(self.lock().entry(name.into()).or_default(), None);
    }

    /// No code that can panic runs under the lock, so a poisoned one still guards whole data.
    fn lock(&self) -> MutexGuard<'_, IndexMap<Name, Entry>> {
        self.0.keys.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn store(&self, entry: &mut Entry, value: Option<Value>) {
        if entry.value != value {
            entry.value = value;
            self.0.version.fetch_add(1, Ordering::Release);
        }
    }
}

impl Serialize for Group {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let values: BTreeMap<Name, Option<Value>> =
            self.lock().iter().map(|(name, entry)| (name.clone(), entry.value.clone())).collect();
        values.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Group {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let values: BTreeMap<Name, Option<Value>> = BTreeMap::deserialize(deserializer)?;
        let group: Self = Self::new();
        group.lock().extend(values.into_iter().map(|(name, value)| (name, Entry { value_type: Type::Any, value })));
        Ok(group)
    }
}

/// One agent's place in a group.
#[derive(Clone)]
pub(crate) struct Membership {
    pub group: Group,
    /// The group's version when the agent last copied from it.
    seen: Option<u64>,
    /// The agent's group keys, each with its position in the group.
    links: Vec<(KeyIndex, usize)>,
}

impl Membership {
    fn position(&self, key: KeyIndex) -> Option<usize> {
        self.links.iter().find(|(linked, _)| *linked == key).map(|(_, position)| *position)
    }

    pub fn is_behind(&self) -> bool {
        self.seen != Some(self.group.0.version.load(Ordering::Acquire))
    }

    /// The group's value, if `key` is one of the group's.
    pub fn current(&self, key: KeyIndex) -> Option<Option<Value>> {
        self.position(key).map(|position| self.group.lock()[position].value.clone())
    }

    pub(super) fn publish(&self, key: KeyIndex, value: &Option<Value>) {
        if let Some(position) = self.position(key) {
            self.group.store(&mut self.group.lock()[position], value.clone());
        }
    }
}

impl State {
    pub fn membership(&self) -> Option<&Membership> {
        self.annex.as_ref()?.membership.as_ref()
    }

    /// The group's values win; a key that it lacks takes the agent's. On an error nothing changes.
    pub fn join(&mut self, plan: &Plan, group: &Group) -> Result<(), Error> {
        let slots = plan.outline.keys.iter().zip((0..).map(KeyIndex));
        let declared = slots.filter(|(key, _)| key.declaration.scope == Scope::Group);
        let mut keys = group.lock();
        for (key, _) in declared.clone() {
            let own: &Type = &key.declaration.value_type;
            let Some(Entry { value_type, value }) = keys.get(&key.name) else { continue };
            if !(own.accepts(value_type) && value_type.accepts(own)) {
                return Err(Error::WrongType { name: key.name.to_string(), expected: value_type.in_words() });
            }
            value.clone().map(|value| Error::admit(&key.name, own, value)).transpose()?;
        }
        let mut links: Vec<(KeyIndex, usize)> = Vec::new();
        for (key, slot) in declared {
            let place = keys.entry(key.name.clone());
            links.push((slot, place.index()));
            let entry: &mut Entry =
                place.or_insert_with(|| Entry { value_type: Type::Any, value: self.value(slot).cloned() });
            if entry.value_type == Type::Any {
                entry.value_type = key.declaration.value_type.clone();
                entry.value = entry.value.take().and_then(|value| entry.value_type.admit(value));
            }
        }
        self.annex().membership = Some(Membership { group: group.clone(), seen: None, links });
        Ok(())
    }

    /// Copies what other members have written, and reports each key that changed.
    pub fn catch_up(&mut self, mut changed: impl FnMut(KeyIndex, Option<&Value>)) {
        let Some(mut membership) = self.annex().membership.take_if(|membership| membership.is_behind()) else { return };
        let before: u64 = self.revision;
        let keys = membership.group.lock();
        let version: u64 = membership.group.0.version.load(Ordering::Acquire);
        for (key, position) in &membership.links {
            self.write_own(*key, keys[*position].value.clone());
        }
        drop(keys);
        for (key, _) in membership.links.iter().filter(|(key, _)| self.slots[key.0 as usize].changed > before) {
            changed(*key, self.value(*key));
        }
        membership.seen = Some(version);
        self.annex().membership = Some(membership);
    }
}
