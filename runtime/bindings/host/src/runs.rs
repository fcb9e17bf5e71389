//! The runs that have a ticket, and the answers that their trees have yet to see.

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use treewright_runtime::{Status, Value};

use crate::error::{Error, Result};
use crate::handles::{AgentId, Table, Ticket};
use crate::node_type::NodeTypeId;

/// A time that no clock reaches.
pub(crate) const NEVER: u64 = u64::MAX;

/// The bytes that the game keeps in a run.
pub(crate) type Words = [u64; 4];

/// What an agent holds for a run. Saved games have these fields.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct RunState {
    #[serde(skip)]
    pub ticket: Ticket,
    pub words: Words,
    /// Filled in just before a save.
    pub saved: Option<Box<SavedRun>>,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct SavedRun {
    pub bytes: Vec<u8>,
    /// Its outputs go by name, since an update of the game may move them.
    pub answer: Option<Answer<String>>,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Answer<Param = usize> {
    /// In the order given.
    pub outputs: Vec<(Param, Option<Value>)>,
    /// `None` while it has only written outputs.
    pub succeeded: Option<bool>,
    pub reason: Option<String>,
}

impl<Param> Answer<Param> {
    /// Drops the outputs that `convert` does not know.
    pub fn with_params<New>(self, convert: impl Fn(Param) -> Option<New>) -> Answer<New> {
        let outputs = self.outputs.into_iter().filter_map(|(param, value)| Some((convert(param)?, value)));
        Answer { outputs: outputs.collect(), succeeded: self.succeeded, reason: self.reason }
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Run {
    pub agent: AgentId,
    pub node_type: NodeTypeId,
    /// When a latent run wants a tick, in its agent's clock units.
    next_tick: u64,
}

#[derive(Clone, Default)]
pub(crate) struct Runs {
    table: Table<Run>,
    pub answers: FxHashMap<Ticket, Answer>,
}

impl Runs {
    pub fn open(&mut self, agent: AgentId, node_type: NodeTypeId) -> Ticket {
        Ticket(self.table.insert(Run { agent, node_type, next_tick: NEVER }))
    }

    pub fn close(&mut self, ticket: Ticket) {
        self.table.remove(ticket.0);
        self.take_answer(ticket);
    }

    pub fn next_tick(&self, ticket: Ticket) -> u64 {
        self.table.get(ticket.0).map_or(NEVER, |run| run.next_tick)
    }

    pub fn set_next_tick(&mut self, ticket: Ticket, time: u64) {
        if let Some(run) = self.table.get_mut(ticket.0) {
            run.next_tick = time;
        }
    }

    pub fn is_empty(&self) -> bool {
        self.table.len() == 0
    }

    /// A run that has neither ended nor been finished.
    pub fn running(&self, ticket: Ticket) -> Result<Run> {
        let is_finished: bool = self.answers.get(&ticket).is_some_and(|answer| answer.succeeded.is_some());
        self.table.get(ticket.0).copied().filter(|_| !is_finished).ok_or(Error::StaleTicket)
    }

    /// The first result counts, and `Running` is none.
    pub fn finish(&mut self, ticket: Ticket, status: Status, reason: Option<&str>) {
        if status != Status::Running && self.running(ticket).is_ok() {
            let answer: &mut Answer = self.answers.entry(ticket).or_default();
            answer.succeeded = Some(status == Status::Success);
            answer.reason = reason.filter(|_| status == Status::Failure).map(str::to_owned);
        }
    }

    #[inline]
    pub fn take_answer(&mut self, ticket: Ticket) -> Option<Answer> {
        if self.answers.is_empty() { None } else { self.answers.remove(&ticket) }
    }
}
