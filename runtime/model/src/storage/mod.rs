//! Where a project's files come from, and which files belong to it.
//!
//! The game, the command line and the editor all list a project with the one walker here, so they agree on its files.

mod backend;
mod kind;
mod listing;
#[cfg(test)]
mod tests;
mod walker;

pub use backend::{Disk, Entry, EntryKind, Storage, read_file, read_stored, too_large};
pub use kind::FileKind;
pub use listing::{Exclusion, Listing};
pub use walker::{Walker, holds_catalog, list_all_projects, list_project};
