//! The layer that the bindings share: node types that are declared at run time, agents behind checked handles, and
//! latent actions that the game finishes by ticket. It may change in any version.
//!
//! ```
//! use std::cell::Cell;
//! use treewright_host::{Call, Entity, Hooks, Host, Status, Ticket};
//!
//! let host = Host::new();
//! host.declare_json("Knock", r#"{ "kind": "action" }"#, Hooks::BEGIN)?;
//! host.load_file("visit.tree.json", br#"{ "format": 1, "root": { "type": "Knock" } }"#);
//! let visitor = host.create("visit.tree.json", Entity(1), 0)?;
//!
//! let knocking = Cell::new(Ticket::NONE);
//! let game = |call: &mut Call| {
//!     knocking.set(call.ticket());
//!     Status::Running
//! };
//! host.tick(0.1, &game)?;
//! host.finish(knocking.get(), Status::Success, None)?;
//! host.tick(0.1, &game)?;
//! assert_eq!(host.info(visitor)?.status, Status::Success);
//! # Ok::<(), treewright_host::Error>(())
//! ```

mod call;
mod declarations;
mod error;
mod handles;
mod host;
mod names;
mod node_type;
mod nodes;
mod notices;
mod project;
mod runs;
mod seats;
mod watch;

pub use call::{Call, Handler};
pub use error::{Error, Result};
pub use handles::{AgentId, EventId, GroupId, KeyId, Table, Ticket};
pub use host::{AgentInfo, Host, PlainKeys, Snapshot};
pub use node_type::{Hook, Hooks, NodeTypeId};
pub use notices::{MAX_NOTICES, Notice, NoticeKind};
pub use treewright_model as model;
pub use treewright_runtime as runtime;
pub use treewright_runtime::outline::Outline;
pub use treewright_runtime::{
    Color, Entity, Group, Line, LoadError, Problem, RestoreReport, Row, RowStatus, SavedInstance, Status, Value,
};
pub use watch::Observe;
