//! What agents have to tell the game, kept until it asks.

use std::collections::VecDeque;
use std::sync::Arc;

use treewright_runtime::{Entity, Status, Value};

use crate::handles::{AgentId, EventId};

/// The most that wait. Past it the oldest are dropped, so a game that never asks does not run out of memory.
pub const MAX_NOTICES: usize = 1 << 20;

#[derive(Clone, Debug, PartialEq)]
pub struct Notice {
    /// It may have been destroyed since.
    pub agent: AgentId,
    pub entity: Entity,
    pub kind: NoticeKind,
}

#[derive(Clone, Debug, PartialEq)]
pub enum NoticeKind {
    /// An `Emit` to the game.
    Emitted { event: EventId, name: Arc<str>, payload: Option<Value> },
    /// The tree has finished, with the name that an `End` gave.
    Finished { status: Status, outcome: Option<Arc<str>> },
    /// A call that was queued has failed, or the handler has panicked.
    Error(String),
}

#[derive(Default)]
pub(crate) struct Notices(pub VecDeque<Notice>);

impl Notices {
    pub fn push(&mut self, agent: AgentId, entity: Entity, kind: NoticeKind) {
        if self.0.len() == MAX_NOTICES {
            self.0.pop_front();
        }
        self.0.push_back(Notice { agent, entity, kind });
    }
}
