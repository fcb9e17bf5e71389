//! Writes that either replace a file whole or leave it as it was.

use std::fs::{self, File, Metadata, Permissions};
use std::io::{self, ErrorKind, Read};
use std::path::Path;

use super::retry::{retry_if_unchanged, retry_while_in_use};

const TEMPORARY_PREFIX: &str = ".treewright-";
const TEMPORARY_SUFFIX: &str = ".tmp";

/// Makes missing folders, keeps the file's permissions, writes through a link, and refuses a read-only file.
/// A failure leaves no temporary file and no new folder.
pub fn write_atomically(path: &Path, bytes: &[u8]) -> io::Result<()> {
    stream_atomically(path, bytes, File::sync_all)
}

/// Like [`write_atomically`], from any source. `flush` runs before the file gets its name.
pub(super) fn stream_atomically(
    path: &Path,
    mut source: impl Read,
    flush: fn(&File) -> io::Result<()>,
) -> io::Result<()> {
    let path = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
    let folder = path.parent().ok_or(ErrorKind::IsADirectory)?;
    let existing = fs::metadata(&path).ok();
    if existing.as_ref().is_some_and(Metadata::is_dir) {
        return Err(ErrorKind::IsADirectory.into());
    }
    let permissions = existing.as_ref().map(Metadata::permissions);
    if permissions.as_ref().is_some_and(Permissions::readonly) {
        return Err(ErrorKind::PermissionDenied.into());
    }
    let new_folders: Vec<&Path> = folder.ancestors().take_while(|folder| !folder.exists()).collect();
    let written = fs::create_dir_all(folder).and_then(|()| {
        // Made like any other file, and not private to the user as temporary files are.
        let mut temporary = tempfile::Builder::new()
            .prefix(TEMPORARY_PREFIX)
            .suffix(TEMPORARY_SUFFIX)
            .make_in(folder, |path| File::create_new(path))?;
        // The lock keeps `remove_leftovers` away. A disk without locks can still be written to.
        temporary.as_file().try_lock().ok();
        io::copy(&mut source, temporary.as_file_mut())?;
        if let Some(permissions) = permissions {
            temporary.as_file().set_permissions(permissions)?;
        }
        flush(temporary.as_file())?;
        // Not `persist`: on Windows that fails even if those who have the file open allow it to be replaced.
        retry_if_unchanged(&path, existing.as_ref(), || fs::rename(temporary.path(), &path))?;
        temporary.disable_cleanup(true);
        Ok(())
    });
    if written.is_err() {
        remove_empty_folders(new_folders);
    }
    written
}

/// Removes folders in turn, until one is not empty.
pub(super) fn remove_empty_folders<'a>(folders: impl IntoIterator<Item = &'a Path>) {
    for folder in folders {
        if fs::remove_dir(folder).is_err_and(|error| error.kind() != ErrorKind::NotFound) {
            break;
        }
    }
}

/// Removes the temporary files that a killed process left in a folder. Those being written are locked, and stay.
pub fn remove_leftovers(folder: &Path) {
    let is_temporary = |name: &str| name.starts_with(TEMPORARY_PREFIX) && name.ends_with(TEMPORARY_SUFFIX);
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        if entry.file_name().to_str().is_some_and(is_temporary)
            && File::open(entry.path()).is_ok_and(|file| file.try_lock().is_ok())
        {
            remove_or_log(&entry.path());
        }
    }
}

/// Removes a file that does no harm if it stays.
pub(super) fn remove_or_log(path: &Path) {
    match retry_while_in_use(|| fs::remove_file(path)) {
        Err(error) if error.kind() != ErrorKind::NotFound => log::warn!("cannot remove {}: {error}", path.display()),
        _ => {}
    }
}

/// The cause of a failed read or write, in a designer's words.
pub fn explain(error: &io::Error) -> String {
    match error.kind() {
        ErrorKind::StorageFull | ErrorKind::QuotaExceeded => "the disk is full".to_owned(),
        ErrorKind::PermissionDenied | ErrorKind::ReadOnlyFilesystem => "it is read-only".to_owned(),
        ErrorKind::NotADirectory | ErrorKind::AlreadyExists => "a file is where its folder should be".to_owned(),
        ErrorKind::IsADirectory => "a folder has that name".to_owned(),
        ErrorKind::FileTooLarge => "it is larger than the disk allows".to_owned(),
        _ => error.to_string(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_write_that_fails_leaves_the_old_file_and_nothing_else() {
        let folder = tempfile::tempdir().unwrap();
        fs::write(folder.path().join("old"), "whole").unwrap();
        for path in ["old", "new", "a/b/new"] {
            let written =
                stream_atomically(&folder.path().join(path), &b"half"[..], |_| Err(ErrorKind::StorageFull.into()));
            assert_eq!(explain(&written.unwrap_err()), "the disk is full");
        }
        assert_eq!(folder.path().read_dir().unwrap().count(), 1);
        assert_eq!(fs::read_to_string(folder.path().join("old")).unwrap(), "whole");
    }

    #[test]
    fn a_file_that_changes_before_it_is_replaced_or_removed_is_left() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("a");
        fs::write(&path, "old").unwrap();
        let seen = fs::metadata(&path).ok();
        fs::write(&path, "theirs").unwrap();
        let removed = retry_if_unchanged(&path, seen.as_ref(), || fs::remove_file(&path));
        assert_eq!(explain(&removed.unwrap_err()), "another program has just changed it");
        assert_eq!(fs::read_to_string(&path).unwrap(), "theirs");
    }

    #[test]
    fn only_our_own_abandoned_temporary_files_are_removed() {
        let folder = tempfile::tempdir().unwrap();
        let files = [".treewright-dead.tmp", ".treewright-busy.tmp", ".tmpOther"].map(|name| folder.path().join(name));
        let [dead, busy, _other] = files.each_ref().map(|file| File::create(file).unwrap());
        drop(dead);
        busy.lock().unwrap();
        remove_leftovers(folder.path());
        assert_eq!(files.map(|file| file.exists()), [false, true, true]);
    }
}
