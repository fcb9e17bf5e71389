//! Runs Treewright behaviour trees in Bevy.
//!
//! Declare the game's nodes in a [`Registry`](runtime::Registry) of [`Bevy`], put it in the [`Trees`] resource, add the
//! [`TreewrightPlugin`], and give entities an [`Agent`]. A running action is an entity with a [`Task`] and a component
//! of your own, which ordinary systems answer. The manual's page on Bevy has a whole program.

#![warn(missing_docs)]

mod agent;
mod events;
mod game;
#[cfg(feature = "link")]
mod link;
mod plugin;
mod task;
mod trees;

pub use agent::{Agent, AgentError, Trace, discard, restart};
pub use events::{Emitted, Finished, Halted};
pub use game::{AgentContext, Bevy, entity_of, handle_of};
#[cfg(feature = "link")]
pub use link::{LiveLink, not_paused};
pub use plugin::{TickAgents, TreewrightPlugin};
pub use task::{DeclareTask, Task};
pub use trees::Trees;
pub use treewright_runtime as runtime;

/// What most games need, with no name that Bevy's prelude has too.
pub mod prelude {
    pub use treewright_runtime::{Group, Input, KeyHandle, Library, Param, Registry, Status};

    pub use crate::{
        Agent, AgentContext, Bevy, DeclareTask, Emitted, Finished, Halted, Task, TickAgents, Trees, TreewrightPlugin,
    };
}
