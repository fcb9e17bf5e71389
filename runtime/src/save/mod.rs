//! The saved-game format.

mod data;
mod format_1;
mod saved_instance;

pub(crate) use data::{Payload, RunningNode, SaveData, SavedEvent, SavedKey, SavedState};
pub use saved_instance::SavedInstance;
