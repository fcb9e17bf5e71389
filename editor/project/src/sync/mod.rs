//! Keeps the document and the disk in step: saving, changes by other programs, and recovery after a crash.
//!
//! All three meet two versions of a project, and all three merge them against the version that both began from.

mod disk_sync;
mod event;
mod known_disk;
mod moves;
mod reconcile;
mod recovery;
mod snapshot;
#[cfg(test)]
mod tests;
mod unsaved;

pub use disk_sync::DiskSync;
pub use event::{DocumentUpdate, SaveReport, SyncEvent};
pub use reconcile::{FileConflict, Keep};
pub use snapshot::Files;
pub use unsaved::Unsaved;
