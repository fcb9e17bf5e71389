//! What a host holds.

use std::cell::{Cell, RefCell};
use std::collections::VecDeque;
use std::fmt;

use treewright_runtime::{Group, Link, Value};

use crate::call::Shared;
use crate::error::{Error, Result};
use crate::handles::{AgentId, EventId, KeyId, Table};
use crate::project::Project;
use crate::seats::Seats;
use crate::watch::Observe;

/// A game's node types, trees and agents. It is `Send`, but not `Sync`.
///
/// A [`Handler`](crate::Handler) may call it. What runs no hook then works at once, with one exception: changes to the
/// agent that is being called for are queued until its turn ends, and reading it is refused. Halting, restarting and
/// removing any agent are queued too. Ticks, reloads, saves, snapshots and the live link are refused.
#[derive(Default)]
pub struct Host {
    pub(super) shared: Shared,
    pub(super) project: RefCell<Project>,
    pub(super) seats: RefCell<Seats>,
    pub(super) groups: RefCell<Table<Group>>,
    /// A call that may run hooks is under way.
    pub(super) is_busy: Cell<bool>,
    pub(super) queue: RefCell<VecDeque<(AgentId, Request)>>,
    pub(super) link: RefCell<Option<Link>>,
    /// As of the last `sync_link`.
    pub(super) is_attached: Cell<bool>,
    pub(super) watched: Cell<AgentId>,
}

pub(super) enum Request {
    Change(Change),
    Halt,
    Restart,
    Destroy,
    Discard,
}

/// A request that runs no hook.
pub(super) enum Change {
    Set(KeyId, Option<Value>),
    Post(EventId, Option<Value>),
    PostNamed(String, Option<Value>),
    Join(Group),
    Leave,
    Observe(Observe),
}

impl Host {
    pub fn new() -> Self {
        Self::default()
    }

    /// Whether the game's code is being called.
    pub fn is_in_callback(&self) -> bool {
        self.is_busy.get()
    }

    pub(super) fn refuse_in_callback(&self) -> Result<()> {
        if self.is_busy.get() { Err(Error::InCallback) } else { Ok(()) }
    }
}

impl fmt::Debug for Host {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Host").finish_non_exhaustive()
    }
}
