//! The link to a running game: attaching, choosing an agent, and pushing trees.

mod commands;
mod link;
mod pushing;
mod relay;

pub use link::{LiveLink, LiveSettings};
