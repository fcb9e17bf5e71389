//! A compiled tree's nodes and keys, for the simulator and the editor. It may change in any version.

mod flatten;
mod tree;
mod watch;

pub use tree::{Outline, OutlineKey};
pub use watch::Watch;
