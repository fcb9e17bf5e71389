//! What observers hear from agents and tasks.

use bevy_ecs::prelude::*;
use treewright_runtime::{Status, Value};

/// An `Emit` node sent an event to the game. It is triggered once the agent's turn is over.
#[derive(EntityEvent, Clone, Debug)]
#[non_exhaustive]
pub struct Emitted {
    /// The agent.
    pub entity: Entity,
    /// The event's name.
    pub name: String,
    /// What it carries.
    pub payload: Option<Value>,
}

/// An agent's tree finished. It is not ticked again until a [`restart`](crate::restart).
#[derive(EntityEvent, Clone, Debug)]
#[non_exhaustive]
pub struct Finished {
    /// The agent.
    pub entity: Entity,
    /// Success or failure.
    pub status: Status,
    /// The name that an `End` gave to this ending.
    pub outcome: Option<String>,
}

/// An action was stopped before its tree saw an answer. Its task is despawned next, and only then does another begin.
#[derive(EntityEvent, Clone, Debug)]
#[non_exhaustive]
pub struct Halted {
    /// The task, which still has its components.
    pub entity: Entity,
}
