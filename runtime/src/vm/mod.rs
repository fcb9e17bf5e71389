//! The virtual machine: runs a program's code on one agent's state.
//!
//! A tick begins at the outermost watcher above the running tip, or at the tip itself. Until the tick reaches that
//! tip, the tip is *pending*; whatever takes over first halts it. At most one tip is ever pending: a fork that is
//! resumed has been reached, and a fork that is started has no running children.

mod arguments;
pub(crate) mod code;
mod context;
mod fork;
mod halt;
mod link;
mod machine;
mod probe;
mod run;
mod site;
mod steady_path;
pub(crate) mod steering;
mod tick;
mod tracer;
mod watch_list;

pub use context::Context;
pub(crate) use context::{Executable, Hook, Leaf, erase};
pub(crate) use machine::Machine;
pub(crate) use tracer::{Trace, Tracer};
