//! Copies of unsaved work, for when the editor is killed.
//!
//! A running editor holds a lock beside its journal. The system frees the lock however the process ends, so a
//! journal whose lock can be taken is an orphan.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use serde::{Deserialize, Serialize};

use super::atomic::{remove_leftovers, remove_or_log};
use super::browse::is_same_folder;
use super::home::{read_json, write_json};
use super::reading::MadeIds;
use super::retry::retry_while_in_use;

/// What a journal's file holds.
#[derive(Serialize, Deserialize)]
pub struct JournalRecord {
    pub root: PathBuf,
    /// Each unsaved file's text; `None` for a deleted one.
    pub files: BTreeMap<String, Option<String>>,
    /// Version 0.1.0 wrote none.
    #[serde(default)]
    pub base: Option<JournalBase>,
}

/// The project on disk that the unsaved work began from.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct JournalBase {
    pub paths: BTreeSet<String>,
    /// Of the unsaved files, and of the trees that they name.
    pub texts: BTreeMap<String, String>,
    pub made_ids: BTreeMap<String, MadeIds>,
    /// For each file that was moved since: its path on disk.
    pub origins: BTreeMap<String, String>,
}

pub struct Journal {
    path: PathBuf,
    lock: File,
}

impl Journal {
    pub fn create(folder: &Path) -> io::Result<Self> {
        fs::create_dir_all(folder)?;
        let path = folder.join(format!("{}-{:08x}.json", std::process::id(), fastrand::u32(..)));
        let lock = File::create(path.with_extension("lock"))?;
        if let Err(error) = lock.try_lock() {
            log::warn!("cannot lock the journal, so another editor may offer its work: {error}");
        }
        Ok(Self { path, lock })
    }

    /// `None` while another editor has it.
    fn adopt(path: PathBuf) -> Option<Self> {
        let lock = File::options().append(true).create(true).read(true).open(path.with_extension("lock"));
        let lock = lock.inspect_err(|error| log::warn!("cannot open the lock of {}: {error}", path.display())).ok()?;
        (!matches!(lock.try_lock(), Err(TryLockError::WouldBlock))).then_some(Self { path, lock })
    }

    pub fn write(&self, record: &JournalRecord) -> io::Result<()> {
        write_json(&self.path, record)
    }

    pub fn discard(&self) {
        remove_or_log(&self.path);
        self.lock.unlock().ok();
        remove_or_log(&self.path.with_extension("lock"));
    }
}

/// The journal of an editor that is no longer running.
pub struct Orphan {
    journal: Journal,
    pub record: JournalRecord,
    pub written_at: Option<SystemTime>,
}

impl Orphan {
    /// Also removes the locks and temporary files of editors that were killed before they had written anything.
    pub fn all(folder: &Path) -> impl Iterator<Item = Self> + use<> {
        remove_leftovers(folder);
        let files = fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
        let files = files.filter(|path| path.extension().is_some_and(|ending| ending == "json" || ending == "lock"));
        let journals: BTreeSet<PathBuf> = files.map(|path| path.with_extension("json")).collect();
        journals.into_iter().filter_map(Journal::adopt).filter_map(|journal| {
            let Ok(file) = journal.path.metadata() else {
                journal.discard();
                return None;
            };
            Some(Self { record: read_json(&journal.path)?, written_at: file.modified().ok(), journal })
        })
    }

    /// One of the project at `root`, by whatever links either was opened.
    pub fn of_project(folder: &Path, root: &Path) -> Option<Self> {
        Self::all(folder).find(|orphan| is_same_folder(orphan.root(), root))
    }

    pub fn root(&self) -> &Path {
        &self.record.root
    }

    pub fn discard(self) {
        self.journal.discard();
    }

    /// Keeps the file, under a name that is not offered again. Gives its path.
    pub fn set_aside(self) -> PathBuf {
        let kept = self.journal.path.with_added_extension("kept");
        if let Err(error) = retry_while_in_use(|| fs::rename(&self.journal.path, &kept)) {
            log::warn!("cannot rename {}: {error}", self.journal.path.display());
            return self.journal.path;
        }
        self.journal.discard();
        kept
    }
}
