//! Writes that either replace a file whole or leave it as it was.

use std::fs::{
    File, Permissions, {self},
};
use std::io::{
    ErrorKind, Write, {self},
};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

/// Makes missing folders, keeps the file's permissions, writes through a link, and refuses a read-only file.
pub fn write_atomically(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let path: PathBuf = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
    let folder: &Path = path.parent().ok_or(ErrorKind::IsADirectory)?;
    let permissions: Option<Permissions> = fs::metadata(&path).ok().map(|existing| existing.permissions());
    if permissions.as_ref().is_some_and(Permissions::readonly) {
        return Err(ErrorKind::PermissionDenied.into());
    }
    fs::create_dir_all(folder)?;
    // Made like any other file, and not private to the user as temporary files are.
    let mut draft: NamedTempFile = tempfile::Builder::new().make_in(folder, |path| File::create_new(path))?;
    draft.write_all(bytes)?;
    if let Some(permissions) = permissions {
        draft.as_file().set_permissions(permissions)?;
    }
    draft.as_file().sync_all()?;
    draft.persist(&path)?;
    Ok(())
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
