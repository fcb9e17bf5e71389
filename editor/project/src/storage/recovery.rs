//! Copies of unsaved work, for when the editor is killed.
//!
//! A running editor holds a lock beside its journal. The system frees the lock however the process ends, so a
//! journal whose lock can be taken is an orphan.

use std::collections::BTreeMap;
use std::fs::{
    File, {self},
};
use std::io;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::{parse, read_json, text_of, write_json};
use crate::document::Content;

#[derive(Serialize, Deserialize)]
struct Record {
    root: PathBuf,
    /// Each unsaved file's text; `None` for a deleted one.
    files: BTreeMap<String, Option<String>>,
}

pub struct Journal {
    path: PathBuf,
    lock: File,
}

impl Journal {
    pub fn create(folder: &Path) -> io::Result<Self> {
        fs::create_dir_all(folder)?;
        let path: PathBuf = folder.join(format!("{}-{:08x}.json", std::process::id(), fastrand::u32(..)));
        let lock: File = File::create(path.with_extension("lock"))?;
        // Where locks are not supported, the journal is still worth keeping.
        lock.try_lock().ok();
        Ok(Self { path, lock })
    }

    pub fn write(&self, root: PathBuf, unsaved: &[(String, Option<Content>)]) -> io::Result<()> {
        let files = unsaved.iter().map(|(path, content)| (path.clone(), content.as_ref().and_then(text_of))).collect();
        write_json(&self.path, &Record { root, files })
    }

    pub fn discard(&self) {
        fs::remove_file(&self.path).ok();
        self.lock.unlock().ok();
        fs::remove_file(self.path.with_extension("lock")).ok();
    }
}

/// The journal of an editor that is no longer running.
pub struct Orphan {
    journal: Journal,
    record: Record,
}

impl Orphan {
    pub fn all(folder: &Path) -> impl Iterator<Item = Self> + use<> {
        fs::read_dir(folder).into_iter().flatten().flatten().filter_map(|entry| Self::adopt(entry.path()))
    }

    fn adopt(path: PathBuf) -> Option<Self> {
        path.extension().filter(|ending| *ending == "json")?;
        let lock: File = File::options().append(true).create(true).read(true).open(path.with_extension("lock")).ok()?;
        if matches!(lock.try_lock(), Err(fs::TryLockError::WouldBlock)) {
            return None;
        }
        Some(Self { record: read_json(&path)?, journal: Journal { path, lock } })
    }

    pub fn root(&self) -> &Path {
        &self.record.root
    }

    pub fn paths(&self) -> impl Iterator<Item = &str> {
        self.record.files.keys().map(String::as_str)
    }

    pub fn files(&self) -> impl Iterator<Item = (&str, Option<Content>)> {
        let content = |path: &str, text: &String| parse(path, text.as_bytes()).0;
        self.record.files.iter().map(move |(path, text)| (path.as_str(), text.as_ref().map(|text| content(path, text))))
    }

    pub fn discard(self) {
        self.journal.discard();
    }
}
