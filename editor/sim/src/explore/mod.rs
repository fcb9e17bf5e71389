//! Runs a tree many times against a random game, to find what its scenarios miss. It samples; it does not prove.

mod explorer;
mod report;
mod settings;
mod shrink;
#[cfg(test)]
mod tests;
mod trial;

pub use explorer::Explorer;
pub use report::{CAVEAT, Exploration};
pub use settings::ExploreSettings;
