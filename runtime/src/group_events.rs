//! The events that the members of a group send to each other.

use std::collections::VecDeque;
use std::sync::Arc;

use treewright_model::Value;

use crate::cloning::clone_in_place;

/// A member that has no tick while its group sends more than this many events misses the oldest.
const MAX_KEPT: usize = 4096;

/// The latest events. Each member keeps its own place in the log, so a copy of both is a snapshot.
#[derive(Debug, Default)]
pub(crate) struct GroupEvents {
    log: VecDeque<GroupEvent>,
    /// How many have ever been sent.
    sent: u64,
    /// How many agents have ever joined.
    joined: u64,
}

clone_in_place!(GroupEvents { log, sent, joined });

#[derive(Clone, Debug)]
pub(crate) struct GroupEvent {
    sender: u64,
    pub name: Arc<str>,
    pub payload: Option<Value>,
}

/// One member's place in the log.
#[derive(Clone, Copy)]
pub(crate) struct Subscription {
    member: u64,
    pub read: u64,
}

impl GroupEvents {
    pub fn sent(&self) -> u64 {
        self.sent
    }

    /// A new member hears only what is sent from now on.
    pub fn subscribe(&mut self) -> Subscription {
        self.joined += 1;
        Subscription { member: self.joined, read: self.sent }
    }

    pub fn send(&mut self, sender: Subscription, name: Arc<str>, payload: Option<Value>) {
        if self.log.len() == MAX_KEPT {
            self.log.pop_front();
        }
        self.log.push_back(GroupEvent { sender: sender.member, name, payload });
        self.sent += 1;
    }

    /// What the others have sent that the member has not read.
    pub fn unread(&self, reader: Subscription) -> impl Iterator<Item = &GroupEvent> {
        let count = self.sent.saturating_sub(reader.read).min(self.log.len() as u64) as usize;
        self.log.range(self.log.len() - count..).filter(move |event| event.sender != reader.member)
    }
}
