//! Runs Treewright behaviour trees in a game.
//!
//! Declare the game's node types in a [`Registry`], load trees into a [`Library`], compile one to a [`Program`],
//! and give each agent an [`Instance`] of it. The runtime reads no clock and has no randomness but the seed's.
//!
//! ```
//! use treewright_runtime::{Action, Entity, Game, Input, Instance, Library, Param, Registry, Status};
//!
//! struct Racing;
//!
//! impl Game for Racing {
//!     type World<'w> = &'w mut [f64];
//! }
//!
//! let mut registry: Registry<Racing> = Registry::new();
//! let mut node = registry.node("DriveTo").help("Drives down the track.");
//! let mark: Input<f64> = node.input(Param::new("mark").unit("m"));
//! node.action(Action::<Racing>::new(move |cx| {
//!     let car: usize = cx.agent.0 as usize;
//!     cx.world[car] += 10.0 * cx.dt();
//!     Ok(if cx.world[car] >= cx.get(mark)? { Status::Success } else { Status::Running })
//! }));
//!
//! let tree: &str = r#"{ "format": 1, "root": { "type": "DriveTo", "params": { "mark": 20 } } }"#;
//! let program = Library::from_files([("lap.tree.json", tree)]).compile(&registry, "lap.tree.json")?;
//!
//! let mut positions: Vec<f64> = vec![0.0];
//! let mut driver: Instance<Racing> = Instance::new(&program, 1);
//! while driver.tick(&mut positions.as_mut_slice(), Entity(0), 0.5) == Status::Running {}
//! assert_eq!(positions, [20.0]);
//! # Ok::<(), treewright_runtime::LoadError>(())
//! ```

#![warn(missing_docs)]

mod action_state;
mod cloning;
mod compile;
mod crowd;
mod error;
mod game;
mod group;
mod group_events;
mod handle;
mod ids;
mod inspect;
mod instance;
mod kernel;
mod library;
mod lines;
mod nodes;
#[doc(hidden)]
pub mod outline;
mod panics;
mod param;
mod plan;
mod program;
mod random;
mod registry;
mod save;
mod slot;
mod snapshot;
mod state;
mod status;
mod trace;
#[doc(hidden)]
pub mod trace_line;
mod typed;
mod vm;
mod wake;
#[doc(hidden)]
pub mod words;

/// What a prover needs to steer a tick.
#[doc(hidden)]
pub mod steering {
    pub use crate::nodes::raw_state::{EventState, draws, state_that_draws};
    pub use crate::vm::steering::{RawState, Steering, Turn};
}

pub use crowd::{Crowd, CrowdSnapshot};
pub use error::Error;
pub use game::Game;
pub use group::Group;
pub use handle::{EventHandle, Key, KeyHandle};
pub use inspect::*;
pub use instance::{Instance, RestoreReport};
pub use library::{Library, LoadError, Problem};
pub use lines::Line;
pub use param::{Input, Output, Param};
pub use program::Program;
pub use registry::{Action, Declaration, Registry};
pub use save::SavedInstance;
pub use snapshot::Snapshot;
pub use state::MAX_WAITING_EVENTS;
pub use status::{Failure, OrFail, Status};
pub use trace::{KeyIndex, NodeIndex, Observer, Reason, TraceEvent};
pub use treewright_model::{Color, Entity, Value};
pub use typed::{FromValue, IntoValue, Typed, ValueType};
pub use vm::Context;
pub use wake::Wake;
