//! The events that the game has posted to one agent.

use std::collections::VecDeque;
use std::sync::Arc;

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};
use treewright_model::{Type, Value};

use crate::cloning::clone_in_place;
use crate::error::Error;
use crate::plan::Plan;

/// The most events of one name that can wait for an agent. Past it, [`post`](crate::Instance::post) fails.
pub const MAX_WAITING_EVENTS: usize = 1024;

/// Everything about one event name.
pub(crate) struct EventQueue {
    pub name: Arc<str>,
    /// The plan's number for it. It has none if no node listens, but a reloaded tree may ask whether it happened.
    pub number: Option<u32>,
    pub payload_type: Type,
    /// As declared, and also if no node listens, so that a game can post every event to every agent.
    pub keeps_latest: bool,
    /// The payloads of the events that are yet to be delivered.
    pub waiting: VecDeque<Option<Value>>,
    /// The tick of the last delivery since the tree started, or 0.
    pub delivered_in: u64,
    pub payload: Option<Value>,
    /// The delivered events that no wait has taken, oldest first. `None` unless some wait is `queued`.
    pub backlog: Option<VecDeque<Option<Value>>>,
    /// The last of the backlog is the event that was delivered last.
    pub is_latest_in_backlog: bool,
}

clone_in_place!(EventQueue {
    name,
    number,
    payload_type,
    keeps_latest,
    waiting,
    delivered_in,
    payload,
    backlog,
    is_latest_in_backlog
});

impl EventQueue {
    pub fn new(plan: &Plan, name: &str) -> Self {
        let (declared, number) = (plan.outline.sources().catalog.events.get(name), plan.events.get(name).copied());
        let payload = declared.and_then(|event| event.payload.as_ref());
        Self {
            name: name.into(),
            number,
            payload_type: payload.map_or(Type::Any, |payload| payload.value_type.clone()),
            keeps_latest: number.is_none() || declared.is_some_and(|event| event.keep_latest),
            waiting: VecDeque::new(),
            delivered_in: 0,
            payload: None,
            backlog: number.filter(|number| plan.queued_events.contains(number)).map(|_| VecDeque::new()),
            is_latest_in_backlog: false,
        }
    }

    /// Takes an event out of the backlog.
    pub fn take(&mut self, position: usize) -> Option<Value> {
        let backlog = self.backlog.as_mut()?;
        self.is_latest_in_backlog &= position + 1 != backlog.len();
        backlog.remove(position)?
    }

    /// A wait that is not `queued` has taken the event that was delivered last.
    pub fn take_latest(&mut self) {
        if let Some(backlog) = &mut self.backlog
            && std::mem::take(&mut self.is_latest_in_backlog)
        {
            backlog.pop_back();
        }
    }

    pub fn deliver(&mut self, payload: Option<Value>, tick: u64) {
        if let Some(backlog) = &mut self.backlog {
            let room: usize = if self.keeps_latest { 1 } else { MAX_WAITING_EVENTS };
            backlog.drain(..(backlog.len() + 1).saturating_sub(room));
            backlog.push_back(payload.clone());
            self.is_latest_in_backlog = true;
        }
        (self.payload, self.delivered_in) = (payload, tick);
    }

    /// On an error nothing changes.
    fn post(&mut self, payload: Option<Value>) -> Result<(), Error> {
        let payload = Error::admit(&self.name, &self.payload_type, payload)?;
        if self.keeps_latest {
            self.waiting.clear();
        } else if self.waiting.len() >= MAX_WAITING_EVENTS {
            return Err(Error::QueueFull(self.name.to_string()));
        }
        self.waiting.push_back(payload);
        Ok(())
    }
}

/// One agent's queues.
#[derive(Default)]
pub(crate) struct Events {
    /// In the order of each name's first post, which is the order of delivery.
    queues: IndexMap<Arc<str>, EventQueue, FxBuildHasher>,
    /// The position in `queues` of each of the plan's event numbers.
    positions: FxHashMap<u32, usize>,
    /// The positions of the queues that have something waiting.
    pending: Vec<usize>,
}

clone_in_place!(Events { queues, positions, pending });

impl Events {
    pub fn queues(&self) -> impl Iterator<Item = &EventQueue> {
        self.queues.values()
    }

    pub fn has_waiting(&self) -> bool {
        !self.pending.is_empty()
    }

    pub fn add(&mut self, queue: EventQueue) {
        let (number, has_waiting) = (queue.number, !queue.waiting.is_empty());
        let position = self.queues.insert_full(queue.name.clone(), queue).0;
        self.positions.extend(number.map(|number| (number, position)));
        self.pending.extend(has_waiting.then_some(position));
    }

    /// `number` is the plan's number for the event, if the caller knows it. On an error nothing changes.
    pub fn post(&mut self, plan: &Plan, name: &str, number: Option<u32>, payload: Option<Value>) -> Result<(), Error> {
        let position = match number {
            Some(number) => self.positions.get(&number).copied(),
            None => self.queues.get_index_of(name),
        };
        if let Some(position) = position {
            let was_empty = self.queues[position].waiting.is_empty();
            self.queues[position].post(payload)?;
            self.pending.extend(was_empty.then_some(position));
        } else {
            let mut queue = EventQueue::new(plan, name);
            queue.post(payload)?;
            self.add(queue);
        }
        Ok(())
    }

    /// The queue of an event that has been delivered since the tree started.
    pub fn happened(&self, event: u32) -> Option<&EventQueue> {
        Some(&self.queues[*self.positions.get(&event)?]).filter(|queue| queue.delivered_in > 0)
    }

    pub fn queue_mut(&mut self, event: u32) -> Option<&mut EventQueue> {
        Some(&mut self.queues[*self.positions.get(&event)?])
    }

    /// Adds the queue if there is none.
    pub fn queue_named(&mut self, plan: &Plan, name: &str) -> &mut EventQueue {
        if !self.queues.contains_key(name) {
            self.add(EventQueue::new(plan, name));
        }
        &mut self.queues[name]
    }

    pub fn retain(&mut self, keep: impl Fn(&EventQueue) -> bool) {
        if !self.queues.values().all(&keep) {
            for queue in std::mem::take(self).queues.into_values().filter(keep) {
                self.add(queue);
            }
        }
    }

    /// Delivers one waiting event of each name.
    pub fn deliver(&mut self, tick: u64, mut delivered: impl FnMut(&EventQueue)) {
        self.pending.sort_unstable();
        self.pending.retain(|position| {
            let queue = &mut self.queues[*position];
            if let Some(payload) = queue.waiting.pop_front() {
                queue.deliver(payload, tick);
                delivered(queue);
            }
            !queue.waiting.is_empty()
        });
    }

    /// Forgets what is waiting and what has happened, and keeps the room.
    pub fn clear(&mut self) {
        self.pending.clear();
        for queue in self.queues.values_mut() {
            queue.waiting.clear();
            queue.backlog.iter_mut().for_each(VecDeque::clear);
            (queue.payload, queue.delivered_in, queue.is_latest_in_backlog) = (None, 0, false);
        }
    }
}
