//! The state of the outline and graph: folds, camera, and the layout that both draw.

mod camera;
mod commands;
mod controller;
mod folding;
mod marks;
mod state;
mod stepping;

pub use marks::Marks;
pub use state::{GraphOptions, ViewState};
