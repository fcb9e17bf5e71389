//! Everything that happened in a run, packed small and indexed by node and key, so that any moment can be shown.
//!
//! A recording knows nothing of where its ticks come from: a rehearsal and a live game feed it alike.

mod ending;
mod events;
mod key_history;
mod log;
mod moment;
mod packing;
mod position;
mod remap;
mod resuming;
mod spans;
mod store;
#[cfg(test)]
mod tests;

pub use ending::Ending;
pub use events::{lifecycle, renumbered};
pub use key_history::KeyChange;
pub use log::LogLine;
pub use moment::{Activation, Moment};
pub use position::Position;
pub use spans::{NodeStatus, Span};
pub use store::{Baseline, Recording};
