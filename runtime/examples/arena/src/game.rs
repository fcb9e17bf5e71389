//! What the game hands to its nodes.

use treewright_runtime::{Context, Game};

use crate::trees::TreeCache;
use crate::world::{Controls, Space, Stage};

pub struct Arena;

impl Game for Arena {
    type World<'w> = World<'w>;
}

/// What nodes may touch, borrowed for one step.
pub struct World<'w> {
    pub space: &'w mut Space,
    pub stage: &'w mut Stage,
    pub controls: &'w Controls,
    pub trees: &'w mut Trees,
    /// Agents spawned in this step. Their first tick is in the next.
    pub new_agents: &'w mut Vec<Agent>,
}

pub type Agent = crate::agent::Agent<Arena>;
pub type Trees = TreeCache<Arena>;
pub type Cx<'t, 'w> = Context<'t, 'w, Arena>;
