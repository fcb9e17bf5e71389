//! The host, with its methods by topic.

mod actions;
mod agents;
mod files;
mod inspect;
mod keys;
mod saves;
mod state;
mod turns;

pub use agents::AgentInfo;
pub use keys::PlainKeys;
pub use saves::Snapshot;
pub use state::Host;
