//! What the outline and the graph share: what there is to show of a node, and what gestures on one do.

mod badges;
mod dropping;
mod gestures;
mod menu;
mod node_info;
mod renaming;
mod run_state;
mod scene;
#[cfg(test)]
pub mod tests;

pub use badges::{breakpoint_dot, fold_button, show_badges, show_card_badges};
pub use dropping::{DragPayload, DropHandler, DropSpot, edge_scroll};
pub use gestures::{Gestures, NODE_SENSE};
pub use node_info::NodeInfo;
pub use renaming::Renamer;
pub use scene::Scene;
