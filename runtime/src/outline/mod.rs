//! A compiled tree's nodes and keys, for the simulator and the editor. It may change in any version.

mod flatten;
mod line_table;
mod tree;
mod watch;

pub(crate) use line_table::{LineTable, PlacedLine};
pub use tree::{Outline, OutlineKey};
pub use watch::Watch;
