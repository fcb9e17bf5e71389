//! Waits for other programs to let go of a file.
//!
//! Windows will not replace, rename or remove a file that is open elsewhere. Virus scanners, indexers, sync clients
//! and game engines all open a file for a moment after it changes.

use std::fs::{self, Metadata};
use std::path::Path;
use std::time::Duration;
use std::{io, thread};

const PAUSES_MS: [u64; 7] = [5, 10, 20, 40, 80, 160, 320];

/// Windows also gives this when the target of a rename is open, or a file in a renamed folder.
const ERROR_ACCESS_DENIED: i32 = 5;
const ERROR_SHARING_VIOLATION: i32 = 32;
const ERROR_LOCK_VIOLATION: i32 = 33;

/// Runs `change`, and again after each pause while the file is in use.
pub(super) fn retry_while_in_use<T>(mut change: impl FnMut() -> io::Result<T>) -> io::Result<T> {
    let mut pauses = PAUSES_MS.into_iter();
    loop {
        let result = change();
        let cause = match result.as_ref().err().and_then(io::Error::raw_os_error).filter(|_| cfg!(windows)) {
            Some(ERROR_SHARING_VIOLATION | ERROR_LOCK_VIOLATION) => "another program has it open",
            Some(ERROR_ACCESS_DENIED) => "another program has it open, or it is protected",
            _ => return result,
        };
        let pause = pauses.next().ok_or_else(|| io::Error::new(io::ErrorKind::ResourceBusy, cause))?;
        thread::sleep(Duration::from_millis(pause));
    }
}

/// Replaces or removes the file at `path`, unless it is no longer as `seen`: whoever has it open may be writing to it.
pub(super) fn retry_if_unchanged(
    path: &Path,
    seen: Option<&Metadata>,
    mut change: impl FnMut() -> io::Result<()>,
) -> io::Result<()> {
    let version = |file: &Metadata| (file.len(), file.modified().ok());
    retry_while_in_use(|| {
        if fs::metadata(path).is_ok_and(|now| Some(version(&now)) != seen.map(version)) {
            return Err(io::Error::other("another program has just changed it"));
        }
        change()
    })
}

#[cfg(all(test, windows))]
mod tests {
    use std::fs::File;
    use std::io::Write;
    use std::os::windows::fs::OpenOptionsExt;

    use treewright_model::storage::Disk;

    use super::*;
    use crate::storage::disk::ProjectDisk;
    use crate::storage::explain;

    /// As C's `fopen` does: others may read and write, but not delete.
    fn hold(path: &Path) -> File {
        File::options().append(true).share_mode(0b11).open(path).unwrap()
    }

    const CHANGES: [fn(&Disk) -> io::Result<()>; 3] =
        [|disk| disk.write("a", b"new"), |disk| disk.rename("a", "b"), |disk| disk.remove("a")];

    fn folder_with_a_file() -> tempfile::TempDir {
        let folder = tempfile::tempdir().unwrap();
        fs::write(folder.path().join("a"), "old").unwrap();
        folder
    }

    #[test]
    fn a_file_that_is_open_for_a_moment_is_waited_for() {
        for change in CHANGES {
            let folder = folder_with_a_file();
            let held = hold(&folder.path().join("a"));
            thread::spawn(move || {
                thread::sleep(Duration::from_millis(60));
                drop(held);
            });
            change(&Disk::new(folder.path())).unwrap();
            assert_ne!(fs::read_to_string(folder.path().join("a")).unwrap_or_default(), "old");
        }
    }

    #[test]
    fn a_file_that_stays_open_is_left_whole_and_the_cause_is_named() {
        for change in CHANGES {
            let folder = folder_with_a_file();
            let _held = hold(&folder.path().join("a"));
            let cause = explain(&change(&Disk::new(folder.path())).unwrap_err());
            assert!(cause.starts_with("another program has it open"), "{cause}");
            assert_eq!(fs::read_to_string(folder.path().join("a")).unwrap(), "old");
            assert_eq!(folder.path().read_dir().unwrap().count(), 1);
        }
    }

    #[test]
    fn what_another_program_writes_during_the_wait_is_not_replaced() {
        let folder = folder_with_a_file();
        let mut held = hold(&folder.path().join("a"));
        let disk = Disk::new(folder.path());
        let saving = thread::spawn(move || disk.write("a", b"new"));
        while folder.path().read_dir().unwrap().count() == 1 && !saving.is_finished() {
            thread::yield_now();
        }
        held.write_all(b" and theirs").unwrap();
        drop(held);
        assert!(explain(&saving.join().unwrap().unwrap_err()).starts_with("another program has"));
        assert_eq!(fs::read_to_string(folder.path().join("a")).unwrap(), "old and theirs");
    }
}
