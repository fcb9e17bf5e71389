//! A small space game whose mission and ships run on the trees in `trees/`.
//!
//! `nodes` declares what designers can use, `mission` ticks the trees, `save` stores them and `host` serves the editor.

mod agent;
mod cli;
mod game;
#[cfg(test)]
mod guide_tests;
mod headless;
mod host;
mod mission;
mod nodes;
mod save;
#[cfg(test)]
mod tests;
mod trees;
mod ui;
mod world;

pub use cli::run;
