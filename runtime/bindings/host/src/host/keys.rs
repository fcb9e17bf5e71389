//! Keys, events and groups.

use std::sync::Arc;

use treewright_model::{Type, closest_name};
use treewright_runtime::{Group, Instance, IntoValue, KeyIndex, Value};

use super::state::{Change, Host, Request};
use crate::call::HostGame;
use crate::error::{Error, Result};
use crate::handles::{AgentId, EventId, GroupId, KeyId};
use crate::names::KeyTable;
use crate::project::Tree;
use crate::seats::{Agent, Seat};
use crate::watch::Watch;

/// One agent's keys, for writes that are a few stores.
pub struct PlainKeys<'a> {
    table: &'a KeyTable,
    instance: &'a mut Instance<HostGame>,
}

impl PlainKeys<'_> {
    /// If it gives false, nothing is written, and the write needs [`Host::set`].
    #[inline(always)]
    pub fn set(&mut self, key: KeyId, value: &impl IntoValue) -> bool {
        if let Some(index) = self.table.get(key) { self.instance.set_plain(index, value) } else { false }
    }
}

impl Host {
    /// Any name has an id. Whether a tree has that key is found when it is used.
    pub fn key(&self, name: &str) -> KeyId {
        self.shared.names.borrow_mut().key(name)
    }

    pub fn key_name(&self, key: KeyId) -> Result<Arc<str>> {
        self.shared.names.borrow().key_name(key).cloned()
    }

    pub fn event(&self, name: &str) -> EventId {
        self.shared.names.borrow_mut().event(name)
    }

    /// `None` unsets the key.
    pub fn set(&self, agent: AgentId, key: KeyId, value: Option<Value>) -> Result<()> {
        let mut seats = self.seats.borrow_mut();
        let place: usize = seats.place(agent)?;
        let seat = seats.wake(place);
        let index: KeyIndex = self.find_key(&seat.identity.tree, key)?;
        match &mut seat.agent {
            Some(seated) if !self.awaits_restart(agent) => seated.instance.set(index, value)?,
            _ => self.enqueue(agent, Change::Set(key, value)),
        }
        Ok(())
    }

    /// For the usual cases of [`set`](Self::set), with no [`Value`]. It gives the default, without `work`, if the agent
    /// is missing or a change might have to be queued.
    #[inline(always)]
    pub fn with_plain_keys<T: Default>(&self, agent: AgentId, work: impl FnOnce(&mut PlainKeys<'_>) -> T) -> T {
        let mut seats = self.seats.borrow_mut();
        let Some(&place) = seats.places.get(agent.0) else { return T::default() };
        match seats.wake(place as usize) {
            Seat { identity, agent: Some(seated), .. } if !self.is_busy.get() || self.queue.borrow().is_empty() => {
                work(&mut PlainKeys { table: &identity.tree.keys, instance: &mut seated.instance })
            }
            _ => T::default(),
        }
    }

    pub fn get(&self, agent: AgentId, key: KeyId) -> Result<Option<Value>> {
        let mut seats = self.seats.borrow_mut();
        let seat = seats.seat(agent)?;
        let index: KeyIndex = self.find_key(&seat.identity.tree, key)?;
        Ok(seat.agent.as_ref().ok_or(Error::InCallback)?.instance.get(index))
    }

    /// Every key, by the name that finds it.
    pub fn keys(&self, agent: AgentId) -> Result<Vec<(String, Option<Value>)>> {
        self.read(agent, |agent| agent.instance.keys().collect())
    }

    pub fn key_type(&self, agent: AgentId, key: KeyId) -> Result<Type> {
        let tree: Arc<Tree> = self.identity(agent)?.tree;
        Ok(tree.program.outline().key(self.find_key(&tree, key)?).declaration.value_type.clone())
    }

    /// Refuses an event that the game does not declare and no node listens for.
    pub fn post(&self, agent: AgentId, event: EventId, payload: Option<Value>) -> Result<()> {
        self.shared.names.borrow().event_handle(event)?;
        self.change(agent, Change::Post(event, payload))
    }

    /// Takes an event of any name.
    pub fn post_named(&self, agent: AgentId, event: &str, payload: Option<Value>) -> Result<()> {
        self.change(agent, Change::PostNamed(event.to_owned(), payload))
    }

    /// The event that `name` looks like a slip for, if it is neither declared nor listened for.
    pub fn meant_event(&self, agent: AgentId, name: &str) -> Result<Option<String>> {
        let program = &self.identity(agent)?.tree.program;
        let declared = program.outline().sources().catalog.events.keys().map(|known| known.as_str());
        let known: Vec<&str> = declared.chain(program.listened_events()).collect();
        Ok(closest_name(name, known.iter().copied()).filter(|_| !known.contains(&name)).map(str::to_owned))
    }

    pub fn create_group(&self) -> GroupId {
        self.add_group(Group::new())
    }

    /// Takes in a group that was read from a save.
    pub fn add_group(&self, group: Group) -> GroupId {
        GroupId(self.groups.borrow_mut().insert(group))
    }

    /// To read, write or save its keys.
    pub fn group(&self, group: GroupId) -> Result<Group> {
        self.groups.borrow().get(group.0).cloned().ok_or(Error::Handle("group"))
    }

    /// Ends the handle. The members go on sharing their keys until they leave.
    pub fn destroy_group(&self, group: GroupId) -> Result<()> {
        self.groups.borrow_mut().remove(group.0).map(drop).ok_or(Error::Handle("group"))
    }

    pub fn join(&self, agent: AgentId, group: GroupId) -> Result<()> {
        self.change(agent, Change::Join(self.group(group)?))
    }

    pub fn leave(&self, agent: AgentId) -> Result<()> {
        self.change(agent, Change::Leave)
    }

    /// A change that is made at once would be undone by that restart.
    #[inline(always)]
    fn awaits_restart(&self, agent: AgentId) -> bool {
        self.is_busy.get()
            && self.queue.borrow().iter().any(|(id, request)| *id == agent && matches!(request, Request::Restart))
    }

    pub(super) fn change(&self, id: AgentId, change: Change) -> Result<()> {
        if self.awaits_restart(id) {
            self.enqueue(id, change);
            return Ok(());
        }
        self.apply(id, change)
    }

    /// Queued if the game is being called for that agent.
    pub(super) fn apply(&self, id: AgentId, change: Change) -> Result<()> {
        let mut seats = self.seats.borrow_mut();
        let place: usize = seats.place(id)?;
        let seat = seats.wake(place);
        let Some(Agent { instance, watch }) = seat.agent.as_deref_mut() else {
            self.enqueue(id, change);
            return Ok(());
        };
        match change {
            Change::Set(key, value) => instance.set(self.find_key(&seat.identity.tree, key)?, value)?,
            Change::Post(event, payload) => {
                instance.post_by_handle(self.shared.names.borrow().event_handle(event)?.1, payload)?;
            }
            Change::PostNamed(event, payload) => instance.post(&event, payload)?,
            Change::Join(group) => instance.join(&group)?,
            Change::Leave => instance.leave(),
            Change::Observe(observe) => *watch = Watch::change(watch.take(), observe),
        }
        Ok(())
    }

    #[cold]
    fn enqueue(&self, agent: AgentId, change: Change) {
        self.queue.borrow_mut().push_back((agent, Request::Change(change)));
    }

    #[inline(always)]
    fn find_key(&self, tree: &Tree, key: KeyId) -> Result<KeyIndex> {
        match tree.keys.get(key) {
            Some(index) => Ok(index),
            None => self.find_key_by_name(tree, key),
        }
    }

    #[cold]
    fn find_key_by_name(&self, tree: &Tree, key: KeyId) -> Result<KeyIndex> {
        let name: Arc<str> = self.key_name(key)?;
        Ok(tree.program.key(&name).ok_or_else(|| treewright_runtime::Error::UnknownKey(name.to_string()))?)
    }
}
