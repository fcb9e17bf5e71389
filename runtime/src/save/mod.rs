//! The saved-game format.

mod binary;
mod data;
mod format_1;
mod labels;
mod progress;
mod saved_instance;
#[cfg(test)]
mod tests;
mod wire;
mod wire_names;

pub(crate) use data::{Memory, Payload, RunningNode, SaveData, SavedEvent, SavedKey, SavedState};
pub(crate) use labels::{Label, Labels};
pub(crate) use progress::{Found, Persist, Restorer, Rules, Running};
pub use saved_instance::SavedInstance;
