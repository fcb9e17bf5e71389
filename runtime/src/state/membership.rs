//! One agent's side of a [`Group`].
//!
//! Each member works on its own copy of the values and writes through to the group. A tick compares one number, and
//! takes the lock only if some member has changed something.

use std::sync::Arc;

use treewright_model::{Scope, Type, Value};

use super::events::Events;
use crate::cloning::clone_in_place;
use crate::error::Error;
use crate::group::{Entry, Group, GroupKey};
use crate::group_events::Subscription;
use crate::outline::OutlineKey;
use crate::plan::Plan;
use crate::trace::KeyIndex;

pub(crate) struct Membership {
    pub group: Group,
    /// The group's version when the agent last copied from it.
    pub(super) seen: Option<u64>,
    pub(super) links: Vec<KeyLink>,
    pub(super) subscription: Subscription,
}

clone_in_place!(Membership { group, seen, links, subscription });

/// One of the agent's keys of `group` scope.
#[derive(Clone)]
pub(super) struct KeyLink {
    pub(super) key: KeyIndex,
    pub(super) declared: OutlineKey,
    /// Its entry in the group.
    pub(super) position: usize,
    /// A copy from the group has changed it, and that is yet to be reported.
    pub(super) has_changed: bool,
    pub(super) _user: Arc<()>,
}

impl KeyLink {
    /// A value of another type reads as unset. A group holds one while only some members have been reloaded.
    pub(super) fn read(&self, entry: &Entry) -> Option<Value> {
        self.declared.declaration.value_type.admit(entry.value()?.clone())
    }

    /// `==` takes the named types inside a list or record by their names, whatever those now stand for.
    pub(super) fn has_type(&self, other: &Type) -> bool {
        let own: &Type = &self.declared.declaration.value_type;
        own == other && own.accepts(other) && other.accepts(own)
    }

    pub(super) fn has_default(&self, key: &GroupKey) -> bool {
        !key.is_written && key.value == self.declared.initial
    }
}

impl Membership {
    pub fn has_unread_events(&self) -> bool {
        self.subscription.read != self.group.events_sent()
    }

    /// Posts what the other members have sent since the agent last looked. Returns its new place in the group's log.
    pub fn post_unread(&self, plan: &Plan, events: &mut Events) -> u64 {
        self.group.with_events(|log| {
            for event in log.unread(self.subscription) {
                // The sender cannot be told of a full queue or of a payload that this tree does not take.
                _ = events.post(plan, &event.name, None, event.payload.clone());
            }
            log.sent()
        })
    }

    pub fn send(&self, event: Arc<str>, payload: Option<Value>) {
        self.group.with_events(|log| log.send(self.subscription, event, payload));
    }

    fn link(&self, key: KeyIndex) -> Option<&KeyLink> {
        self.links.iter().find(|link| link.key == key)
    }

    pub(super) fn link_at(&self, position: usize) -> Option<&KeyLink> {
        self.links.iter().find(|link| link.position == position)
    }

    pub fn is_behind(&self) -> bool {
        self.seen != Some(self.group.version())
    }

    /// The group's value, if `key` is one of the group's.
    pub fn current(&self, key: KeyIndex) -> Option<Option<Value>> {
        self.link(key).map(|link| link.read(&self.group.lock()[link.position]))
    }

    /// Each of the agent's keys of `group` scope, whether it counts as written in the group, and whether it is unset there.
    pub fn key_states(&self) -> Vec<(KeyIndex, bool, bool)> {
        let entries = self.group.lock();
        let state = |link: &KeyLink| {
            let entry = &entries[link.position];
            (link.key, entry.key.as_ref().is_some_and(|key| !link.has_default(key)), entry.value().is_none())
        };
        self.links.iter().map(state).collect()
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
                Some(old) if old.has_type(own_type) || old.has_default(key) => {}
                Some(_) if entry.user_count() == 1 || fits(own_type, key) => {}
                Some(_) => return Err(Error::wrong_type(&declared.name, &key.value_type)),
            }
        }
        Ok(())
    }
}

pub(super) fn group_keys(plan: &Plan) -> impl Iterator<Item = (KeyIndex, &OutlineKey)> {
    (0..).map(KeyIndex).zip(plan.outline.keys()).filter(|(_, key)| key.declaration.scope == Scope::Group)
}

pub(super) fn fits(value_type: &Type, key: &GroupKey) -> bool {
    key.value.clone().is_none_or(|value| value_type.admit(value).is_some())
}

pub(super) fn check_same_type(declared: &OutlineKey, key: &GroupKey) -> Result<(), Error> {
    let own_type = &declared.declaration.value_type;
    if !(own_type.accepts(&key.value_type) && key.value_type.accepts(own_type)) {
        return Err(Error::wrong_type(&declared.name, &key.value_type));
    }
    Error::admit(&declared.name, own_type, key.value.clone()).map(drop)
}
