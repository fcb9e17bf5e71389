//! The events that the game has posted to one agent.

use std::collections::VecDeque;
use std::sync::Arc;

use treewright_model::Value;

use super::State;
use crate::program::Plan;

/// Everything about one event name.
#[derive(Clone)]
pub(crate) struct Mailbox {
    pub name: Arc<str>,
    /// The plan's number for it. It has none if no node listens, but a reloaded tree may ask whether it happened.
    pub number: Option<u32>,
    /// The payloads of the events that are yet to be delivered.
    pub waiting: VecDeque<Option<Value>>,
    /// The tick of the last delivery since the tree started, or 0.
    pub delivered_in: u64,
    pub payload: Option<Value>,
}

impl Mailbox {
    /// If no node listens, only the latest is kept, so a game can post every event to every agent.
    pub fn post(&mut self, payload: Option<Value>) {
        if self.number.is_none() {
            self.waiting.clear();
        }
        self.waiting.push_back(payload);
    }
}

impl State {
    /// The mailbox of `name`, opened if need be.
    pub fn open_mailbox(&mut self, plan: &Plan, name: &str) -> &mut Mailbox {
        let mailboxes: &mut Vec<Mailbox> = &mut self.annex().mailboxes;
        let position: usize = mailboxes.iter().position(|mailbox| *mailbox.name == *name).unwrap_or_else(|| {
            let number: Option<u32> = plan.events.get(name).copied();
            mailboxes.push(Mailbox {
                name: name.into(),
                number,
                waiting: VecDeque::new(),
                delivered_in: 0,
                payload: None,
            });
            mailboxes.len() - 1
        });
        &mut mailboxes[position]
    }

    /// The mailbox of an event that has been delivered since the tree started.
    pub fn happened(&self, event: u32) -> Option<&Mailbox> {
        self.annex.as_ref()?.mailboxes.iter().find(|mailbox| mailbox.number == Some(event) && mailbox.delivered_in > 0)
    }

    /// Delivers one waiting event of each name.
    pub fn deliver_events(&mut self, mut delivered: impl FnMut(&Mailbox)) {
        let tick: u64 = self.tick;
        for mailbox in &mut self.annex().mailboxes {
            if let Some(payload) = mailbox.waiting.pop_front() {
                (mailbox.payload, mailbox.delivered_in) = (payload, tick);
                delivered(mailbox);
            }
        }
    }
}
