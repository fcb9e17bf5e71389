//! Making agents, and what the game can learn of them.

use std::sync::Arc;

use treewright_runtime::{Entity, Instance, NodeIndex, Status};

use super::state::Host;
use crate::error::{Error, Result};
use crate::handles::AgentId;
use crate::notices::Notice;
use crate::project::Tree;
use crate::seats::{Agent, Identity};

#[derive(Clone, Debug, PartialEq)]
pub struct AgentInfo {
    pub entity: Entity,
    /// What its last tick returned; `Running` before the first.
    pub status: Status,
    /// The name that the `End` which finished it gave.
    pub outcome: Option<String>,
    pub seconds: f64,
    pub ticks: u64,
    /// The path of its tree.
    pub tree: String,
}

impl Host {
    /// A new agent of the tree at `path`. `entity` is the game's own number for it, and need not be unique.
    pub fn create(&self, path: &str, entity: Entity, seed: u64) -> Result<AgentId> {
        let tree: Arc<Tree> = self.tree(path)?;
        Ok(self.seats.borrow_mut().add(Instance::new(&tree.program, seed), tree, entity))
    }

    pub fn contains(&self, agent: AgentId) -> bool {
        self.seats.borrow().place(agent).is_ok()
    }

    /// In order of creation. Saved and restored in this order, they go on alike.
    pub fn agents(&self) -> Vec<AgentId> {
        self.seats.borrow().seats.iter().map(|seat| seat.identity.id).filter(|id| *id != AgentId::NONE).collect()
    }

    /// While it is paused, [`tick`](Self::tick) passes it over and its clock stands still.
    pub fn set_paused(&self, agent: AgentId, is_paused: bool) -> Result<()> {
        let mut seats = self.seats.borrow_mut();
        let place: usize = seats.place(agent)?;
        seats.set_paused(place, is_paused);
        Ok(())
    }

    /// What the editor lists it as.
    pub fn set_name(&self, agent: AgentId, name: &str) -> Result<()> {
        self.seats.borrow_mut().seat(agent)?.identity.name = Some(name.into());
        Ok(())
    }

    pub fn info(&self, agent: AgentId) -> Result<AgentInfo> {
        let entity: Entity = self.identity(agent)?.entity;
        self.read(agent, |Agent { instance, .. }| AgentInfo {
            entity,
            status: instance.status(),
            outcome: instance.outcome().map(str::to_owned),
            seconds: instance.seconds(),
            ticks: instance.ticks(),
            tree: instance.program().path().to_owned(),
        })
    }

    /// The address of a node of a call or a row: `m2d8/inner`.
    pub fn node_id(&self, agent: AgentId, node: u32) -> Result<String> {
        let id: Option<String> = self.identity(agent)?.tree.program.node_id(NodeIndex(node));
        id.ok_or_else(|| Error::Argument(format!("the tree has no node number {node}")))
    }

    /// Appends what has happened since the last call, in order.
    pub fn take_notices(&self, into: &mut Vec<Notice>) {
        into.extend(self.shared.notices.borrow_mut().0.drain(..));
    }

    pub(super) fn identity(&self, agent: AgentId) -> Result<Identity> {
        Ok(self.seats.borrow_mut().seat(agent)?.identity.clone())
    }

    /// Shows `read` an agent, which goes on sleeping.
    pub(super) fn read<T>(&self, agent: AgentId, read: impl FnOnce(&mut Agent) -> T) -> Result<T> {
        let mut seats = self.seats.borrow_mut();
        let place: usize = seats.place(agent)?;
        seats.current(place).map(read)
    }

    pub(super) fn tree(&self, path: &str) -> Result<Arc<Tree>> {
        self.project.borrow_mut().tree(path, &mut self.shared.names.borrow_mut())
    }
}
