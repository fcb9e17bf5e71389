//! The editor's end of the live link: reaching a running game, and following one of its agents.

mod client;
mod remote_agent;
#[cfg(test)]
pub mod test_game;
#[cfg(test)]
mod tests;

pub use client::{Client, ClientEvent, LinkState};
pub use remote_agent::RemoteAgent;
