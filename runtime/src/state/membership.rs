//! One agent's side of a [`Group`].
//!
//! Each member works on its own copy of the values and writes through to the group. A tick compares one number, and
//! takes the lock only if some member has changed something.

use std::sync::Arc;

use treewright_model::{Scope, Type, Value};

use super::State;
use crate::error::Error;
use crate::group::{Entries, Entry, Group, GroupKey};
use crate::outline::OutlineKey;
use crate::plan::Plan;
use crate::trace::KeyIndex;

#[derive(Clone)]
pub(crate) struct Membership {
    pub group: Group,
    /// The group's version when the agent last copied from it.
    seen: Option<u64>,
    links: Vec<KeyLink>,
}

/// One of the agent's keys of `group` scope.
#[derive(Clone)]
struct KeyLink {
    key: KeyIndex,
    declared: OutlineKey,
    /// Its entry in the group.
    position: usize,
    _user: Arc<()>,
}

impl KeyLink {
    /// A value of another type reads as unset. A group holds one while only some members have been reloaded.
    fn read(&self, entry: &Entry) -> Option<Value> {
        self.declared.declaration.value_type.admit(entry.value()?.clone())
    }

    fn has_default(&self, key: &GroupKey) -> bool {
        !key.is_written && key.value == self.declared.initial
    }
}

impl Membership {
    fn link(&self, key: KeyIndex) -> Option<&KeyLink> {
        self.links.iter().find(|link| link.key == key)
    }

    fn link_at(&self, position: usize) -> Option<&KeyLink> {
        self.links.iter().find(|link| link.position == position)
    }

    pub fn is_behind(&self) -> bool {
        self.seen != Some(self.group.version())
    }

    /// The group's value, if `key` is one of the group's.
    pub fn current(&self, key: KeyIndex) -> Option<Option<Value>> {
        self.link(key).map(|link| link.read(&self.group.lock()[link.position]))
    }

    pub(super) fn publish(&self, key: KeyIndex, value: &Option<Value>) {
        if let Some(link) = self.link(key) {
            self.group.write(&mut self.group.lock()[link.position], value.clone());
        }
    }

    /// Whether the member can be reloaded into `plan` without taking a value from the other members.
    pub fn check_reload(&self, plan: &Plan) -> Result<(), Error> {
        let entries = self.group.lock();
        for (_, declared) in group_keys(plan) {
            let Some((position, _, entry @ Entry { key: Some(key), .. })) = entries.get_full(&declared.name) else {
                continue;
            };
            let own_type = &declared.declaration.value_type;
            match self.link_at(position) {
                None => check_same_type(declared, key)?,
                Some(old) if old.declared.declaration.value_type == *own_type || old.has_default(key) => {}
                Some(_) if entry.user_count() == 1 || fits(own_type, key) => {}
                Some(_) => return Err(Error::wrong_type(&declared.name, &key.value_type)),
            }
        }
        Ok(())
    }
}

fn group_keys(plan: &Plan) -> impl Iterator<Item = (KeyIndex, &OutlineKey)> {
    (0..).map(KeyIndex).zip(plan.outline.keys()).filter(|(_, key)| key.declaration.scope == Scope::Group)
}

fn fits(value_type: &Type, key: &GroupKey) -> bool {
    key.value.clone().is_none_or(|value| value_type.admit(value).is_some())
}

fn check_same_type(declared: &OutlineKey, key: &GroupKey) -> Result<(), Error> {
    let own_type = &declared.declaration.value_type;
    if !(own_type.accepts(&key.value_type) && key.value_type.accepts(own_type)) {
        return Err(Error::wrong_type(&declared.name, &key.value_type));
    }
    Error::admit(&declared.name, own_type, key.value.clone()).map(drop)
}

impl State {
    pub fn membership(&self) -> Option<&Membership> {
        self.cold.as_ref()?.membership.as_ref()
    }

    /// The group's values win; a key that it lacks takes the agent's. On an error nothing changes.
    pub fn join(&mut self, plan: &Plan, group: &Group) -> Result<(), Error> {
        let mut entries = group.lock();
        for (_, declared) in group_keys(plan) {
            if let Some(key) = entries.get(&declared.name).and_then(|entry| entry.key.as_ref()) {
                check_same_type(declared, key)?;
            }
        }
        let links = group_keys(plan).map(|(key, declared)| self.link_key(&mut entries, key, declared)).collect();
        self.cold().membership = Some(Membership { group: group.clone(), seen: None, links });
        Ok(())
    }

    fn link_key(&self, entries: &mut Entries, key: KeyIndex, declared: &OutlineKey) -> KeyLink {
        let place = entries.entry(declared.name.clone());
        let (position, entry) = (place.index(), place.or_default());
        let slot = &self.slots[key.0 as usize];
        let own = || GroupKey { value_type: Type::Any, value: slot.value.clone(), is_written: slot.is_written };
        let shared = entry.key.get_or_insert_with(own);
        if shared.value_type == Type::Any {
            shared.value_type = declared.declaration.value_type.clone();
            shared.value = shared.value.take().and_then(|value| shared.value_type.admit(value));
        }
        KeyLink { key, declared: declared.clone(), position, _user: entry.users.clone() }
    }

    /// Takes the place of `old`, which passed [`Membership::check_reload`], and gives the group any changed type or
    /// default. Returns the keys that have just become the group's and lost a written value to it.
    pub fn rejoin(&mut self, plan: &Plan, old: Membership) -> Vec<KeyIndex> {
        let mut entries = old.group.lock();
        let (mut links, mut lost) = (Vec::new(), Vec::new());
        for (key, declared) in group_keys(plan) {
            let link = self.link_key(&mut entries, key, declared);
            let (shared, slot) = (entries[link.position].key.get_or_insert_default(), &self.slots[key.0 as usize]);
            if let Some(before) = old.link_at(link.position) {
                let own_type = &declared.declaration.value_type;
                let is_retyped = before.declared.declaration.value_type != *own_type;
                if is_retyped {
                    shared.value_type = own_type.clone();
                }
                if before.has_default(shared) || (is_retyped && !fits(own_type, shared)) {
                    (shared.value, shared.is_written) = (declared.initial.clone(), false);
                    old.group.mark_changed();
                }
            } else if slot.is_written && slot.value.is_some() && slot.value != shared.value {
                lost.push(key);
            }
            links.push(link);
        }
        self.cold().membership = Some(Membership { group: old.group.clone(), seen: None, links });
        lost
    }

    /// The agent keeps the group's current values as its own.
    pub fn leave(&mut self) {
        self.sync_group(|_, _| {});
        if let Some(cold) = &mut self.cold {
            cold.membership = None;
        }
    }

    /// Copies what other members have written, and reports each key that changed.
    pub fn sync_group(&mut self, mut changed: impl FnMut(KeyIndex, Option<&Value>)) {
        let Some(cold) = &mut self.cold else { return };
        let Some(mut membership) = cold.membership.take_if(|membership| membership.is_behind()) else { return };
        let before = self.revision;
        let entries = membership.group.lock();
        let version = membership.group.version();
        for link in &membership.links {
            let entry = &entries[link.position];
            self.write_own(link.key, link.read(entry));
            self.slots[link.key.0 as usize].is_written = entry.key.as_ref().is_some_and(|key| !link.has_default(key));
        }
        drop(entries);
        for link in membership.links.iter().filter(|link| self.slots[link.key.0 as usize].changed > before) {
            changed(link.key, self.value(link.key));
        }
        membership.seen = Some(version);
        self.cold().membership = Some(membership);
    }
}
