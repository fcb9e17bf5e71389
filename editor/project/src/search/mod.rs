//! Finding things: node types, nodes, and the places where something is used.

mod audit;
mod fuzzy;
mod nodes;
mod references;
mod types;
mod uses;

pub use audit::{TypeUsage, audit};
pub use fuzzy::{Query, Searchable};
pub use nodes::NodeFinder;
pub use references::find_references;
pub use types::{PaletteHistory, PaletteItem, TypeEntry, TypeIndex};
pub use uses::{Symbol, Use, find_uses};
