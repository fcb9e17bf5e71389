//! What the editor needs from a disk beyond reading it.

use std::fs::{self, Metadata};
use std::io::{self, ErrorKind};
use std::time::SystemTime;

use treewright_model::ProjectPath;
use treewright_model::storage::{Disk, Storage};

use super::atomic::{remove_empty_folders, write_atomically};
use super::retry::{retry_if_unchanged, retry_while_in_use};

/// Tells one version of a file from another without reading it. Equal stamps are good evidence, but no proof.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Stamp {
    modified: Option<SystemTime>,
    /// Unix's `ctime`, which moves even when a program puts the old modification time back.
    status_changed: Option<SystemTime>,
    length: u64,
    pub is_read_only: bool,
}

impl Stamp {
    fn of(file: &Metadata) -> Self {
        Self {
            modified: file.modified().ok(),
            status_changed: status_changed(file),
            length: file.len(),
            is_read_only: file.permissions().readonly(),
        }
    }

    /// The last time at which the file may have changed.
    pub fn last_change(&self) -> Option<SystemTime> {
        self.modified.max(self.status_changed)
    }
}

#[cfg(unix)]
fn status_changed(file: &Metadata) -> Option<SystemTime> {
    use std::os::unix::fs::MetadataExt;
    let since_epoch = std::time::Duration::new(file.ctime().try_into().ok()?, file.ctime_nsec().try_into().ok()?);
    SystemTime::UNIX_EPOCH.checked_add(since_epoch)
}

#[cfg(not(unix))]
fn status_changed(_file: &Metadata) -> Option<SystemTime> {
    None
}

/// A project's folder, for writing. All paths are project paths.
///
/// A disk may ignore letter case, so a path that has a stamp need not be the file's name. Only a listing shows that.
pub trait ProjectDisk: Storage {
    /// `None` if there is no such file.
    fn stamp(&self, path: &str) -> Option<Stamp>;

    /// Creates or replaces a file, whole or not at all.
    fn write(&self, path: &str, bytes: &[u8]) -> io::Result<()>;

    /// Renames a file or a folder.
    fn rename(&self, from: &str, to: &str) -> io::Result<()>;

    /// Removes a file unless it is read-only, and the folders that this leaves empty. A missing file is no error.
    fn remove(&self, path: &str) -> io::Result<()>;
}

impl ProjectDisk for Disk {
    fn stamp(&self, path: &str) -> Option<Stamp> {
        self.locate(path).metadata().ok().filter(Metadata::is_file).as_ref().map(Stamp::of)
    }

    fn write(&self, path: &str, bytes: &[u8]) -> io::Result<()> {
        write_atomically(&self.locate(path), bytes)
    }

    fn rename(&self, from: &str, to: &str) -> io::Result<()> {
        let rename = |from: &str, to: &str| retry_while_in_use(|| fs::rename(self.locate(from), self.locate(to)));
        if from.to_lowercase() != to.to_lowercase() {
            return rename(from, to);
        }
        // Some disks that ignore letter case take the two names for one, and do nothing.
        let between = format!("{to}.renaming");
        if self.locate(&between).exists() {
            return Err(io::Error::other(format!("'{between}' is in the way")));
        }
        rename(from, &between)?;
        rename(&between, to).inspect_err(|_| _ = rename(&between, from))
    }

    fn remove(&self, path: &str) -> io::Result<()> {
        if self.stamp(path).is_some_and(|stamp| stamp.is_read_only) {
            return Err(ErrorKind::PermissionDenied.into());
        }
        let file = self.locate(path);
        retry_if_unchanged(&file, file.metadata().ok().as_ref(), || fs::remove_file(&file))
            .or_else(|error| if error.kind() == ErrorKind::NotFound { Ok(()) } else { Err(error) })?;
        remove_empty_folders(file.ancestors().skip(1).take(ProjectPath::new(path).folders().count()));
        Ok(())
    }
}
