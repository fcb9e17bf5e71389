//! What [`DiskSync`](super::DiskSync) tells its owner.

use std::collections::{BTreeMap, BTreeSet};
use std::io;
use std::path::PathBuf;

use super::unsaved::Unsaved;
use crate::storage::SaveError;

pub enum SyncEvent {
    /// Another program's changes are now in the document.
    Reloaded(DocumentUpdate),
    /// The work of an editor that was killed is now in the document.
    Restored(DocumentUpdate),
    /// The journal's text of these files cannot be read. The journal is kept at that path.
    NotRestored(Vec<String>, PathBuf),
    /// The content of these files is the same, but their line numbers or reading problems may not be.
    Reread(Vec<String>),
    /// These files, which are no catalogs, trees or scenarios, came or went.
    AssetsChanged(BTreeSet<String>),
    Saved(SaveReport),
    /// Nothing was written, because there are conflicts to settle first.
    SaveBlocked,
    JournalFailed(io::Error),
}

/// How a merge changed the document.
#[derive(Default)]
pub struct DocumentUpdate {
    /// Every path whose content changed, came or went.
    pub paths: BTreeSet<String>,
    /// Old and new paths.
    pub moves: Vec<(String, String)>,
    /// Files that had no unsaved changes, and were replaced.
    pub replaced: Vec<String>,
    pub deleted: Vec<String>,
    /// Files that now have the changes of both sides.
    pub merged: Vec<String>,
    /// New files that hold the version that was not chosen.
    pub copies: Vec<String>,
    /// Trees that one side deleted, and that stay because the other uses them.
    pub revived: Vec<String>,
}

#[derive(Default)]
pub struct SaveReport {
    /// All that the save set out to do.
    pub planned: Unsaved,
    /// Each file that had been read only in part, and the copy that was made of it.
    pub backups: Vec<(String, String)>,
    pub failures: BTreeMap<String, SaveError>,
}
