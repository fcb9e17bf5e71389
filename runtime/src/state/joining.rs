//! Joining a group, staying in it across a reload, following its values and leaving it.

use treewright_model::Type;

use super::State;
use super::membership::{KeyLink, Membership, check_same_type, fits, group_keys};
use crate::error::Error;
use crate::group::{Entries, Group, GroupKey};
use crate::group_events::GroupEvents;
use crate::outline::OutlineKey;
use crate::plan::Plan;
use crate::trace::KeyIndex;

type Report<'a> = &'a mut dyn FnMut(KeyIndex, &State);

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
        let links: Vec<KeyLink> =
            group_keys(plan).map(|(key, declared)| self.link_key(plan, &mut entries, key, declared)).collect();
        for link in &links {
            let shared = entries[link.position].key.get_or_insert_default();
            shared.is_written |= shared.is_loaded && self.is_written(plan, link.key);
        }
        self.collect_group_events(plan);
        let subscription = group.with_events(GroupEvents::subscribe);
        self.cold().membership = Some(Membership { group: group.clone(), seen: None, links, subscription });
        Ok(())
    }

    pub fn collect_group_events(&mut self, plan: &Plan) {
        if let Some(cold) = &mut self.cold
            && let Some(membership) = cold.membership.as_mut().filter(|membership| membership.has_unread_events())
        {
            membership.subscription.read = membership.post_unread(plan, cold.events.get_or_insert_default());
        }
    }

    fn link_key(&self, plan: &Plan, entries: &mut Entries, key: KeyIndex, declared: &OutlineKey) -> KeyLink {
        let place = entries.entry(declared.name.clone());
        let (position, entry) = (place.index(), place.or_default());
        let value = self.owned_value(plan, key).filter(|_| !self.is_cleared_in_group(key));
        let own = || GroupKey { value, is_written: self.is_written(plan, key), ..GroupKey::default() };
        let shared = entry.key.get_or_insert_with(own);
        if shared.value_type == Type::Any {
            shared.value_type = declared.declaration.value_type.clone();
            shared.value = shared.value.take().and_then(|value| shared.value_type.admit(value));
        }
        KeyLink { key, declared: declared.clone(), position, has_changed: false, _user: entry.users.clone() }
    }

    /// Takes the place of `old`, which passed [`Membership::check_reload`], and gives the group any changed type or
    /// default. Returns the keys that have just become the group's and lost a written value to it.
    pub fn rejoin(&mut self, plan: &Plan, old: Membership) -> Vec<KeyIndex> {
        let mut entries = old.group.lock();
        let (mut links, mut lost) = (Vec::new(), Vec::new());
        for (key, declared) in group_keys(plan) {
            let link = self.link_key(plan, &mut entries, key, declared);
            let (shared, own) = (entries[link.position].key.get_or_insert_default(), self.owned_value(plan, key));
            if let Some(before) = old.link_at(link.position) {
                let own_type = &declared.declaration.value_type;
                let is_retyped = !before.has_type(own_type);
                if is_retyped {
                    shared.value_type = own_type.clone();
                }
                if before.has_default(shared) || (is_retyped && !fits(own_type, shared)) {
                    (shared.value, shared.is_written, shared.is_loaded) = (declared.initial.clone(), false, false);
                    old.group.mark_changed();
                }
            } else if self.is_written(plan, key) && own.is_some() && own != shared.value {
                lost.push(key);
            }
            links.push(link);
        }
        self.cold().membership =
            Some(Membership { group: old.group.clone(), seen: None, links, subscription: old.subscription });
        lost
    }

    /// The agent keeps the group's current values as its own.
    pub fn leave(&mut self, plan: &Plan) {
        self.collect_group_events(plan);
        self.sync_group(plan, None);
        if let Some(cold) = &mut self.cold {
            cold.membership = None;
        }
    }

    /// Copies what other members have written, and reports each key that changed. With no `report`, the next call does.
    pub fn sync_group(&mut self, plan: &Plan, report: Option<Report<'_>>) {
        let Some(cold) = &mut self.cold else { return };
        let Some(mut membership) = cold.membership.take_if(|membership| membership.is_behind()) else { return };
        let entries = membership.group.lock();
        let version = membership.group.version();
        for link in &mut membership.links {
            let entry = &entries[link.position];
            link.has_changed |= self.write_own(plan, link.key, link.read(entry));
            self.mark_written(plan, link.key, entry.key.as_ref().is_some_and(|key| !link.has_default(key)));
        }
        drop(entries);
        if let Some(report) = report {
            for link in &mut membership.links {
                if std::mem::take(&mut link.has_changed) {
                    report(link.key, self);
                }
            }
            membership.seen = Some(version);
        }
        self.cold().membership = Some(membership);
    }
}
