//! Read access to a project's folder.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use crate::{Code, Diagnostic, MAX_FILE_BYTES, Place, ProjectPath};

/// A folder of files. Paths are project paths, and `""` is the top folder.
pub trait Storage: Send + Sync {
    /// What a folder directly holds, in any order.
    fn list(&self, folder: &str) -> io::Result<Vec<Entry>>;

    /// Fails with [`io::ErrorKind::FileTooLarge`] past [`MAX_FILE_BYTES`].
    fn read(&self, path: &str) -> io::Result<Vec<u8>>;

    /// A path that is the same for all the links to a folder.
    fn real_path(&self, folder: &str) -> io::Result<PathBuf> {
        Ok(Path::new("/").join(folder))
    }
}

#[derive(Debug)]
pub struct Entry {
    pub name: OsString,
    /// For a link, the kind of its target.
    pub kind: EntryKind,
    pub is_link: bool,
}

#[derive(Debug)]
pub enum EntryKind {
    File,
    Folder,
    /// A pipe, a socket or a device.
    Other,
    /// Such as a link whose target is missing.
    Unreadable(io::Error),
}

/// A folder of the file system.
#[derive(Clone, Debug)]
pub struct Disk {
    root: PathBuf,
}

impl Disk {
    pub fn new(root: impl Into<PathBuf>) -> Self {
        Self { root: root.into() }
    }

    /// Where a project path is in the file system.
    pub fn locate(&self, path: &str) -> PathBuf {
        ProjectPath::new(path).on_disk(&self.root)
    }
}

impl Storage for Disk {
    fn list(&self, folder: &str) -> io::Result<Vec<Entry>> {
        let describe = |entry: fs::DirEntry| {
            let own_type = entry.file_type();
            let is_link = own_type.as_ref().is_ok_and(fs::FileType::is_symlink);
            let kind = match if is_link { fs::metadata(entry.path()).map(|found| found.file_type()) } else { own_type }
            {
                Ok(found) if found.is_file() => EntryKind::File,
                Ok(found) if found.is_dir() => EntryKind::Folder,
                Ok(_) => EntryKind::Other,
                Err(error) => EntryKind::Unreadable(error),
            };
            Entry { name: entry.file_name(), kind, is_link }
        };
        fs::read_dir(self.locate(folder))?.map(|entry| entry.map(describe)).collect()
    }

    fn read(&self, path: &str) -> io::Result<Vec<u8>> {
        let path = self.locate(path);
        // Opening a pipe would wait for a writer.
        if !fs::metadata(&path)?.is_file() {
            return Err(io::Error::other("it is not a regular file"));
        }
        read_limited(&path)
    }

    fn real_path(&self, folder: &str) -> io::Result<PathBuf> {
        self.locate(folder).canonicalize()
    }
}

fn read_limited(path: &Path) -> io::Result<Vec<u8>> {
    let file = File::open(path)?;
    let size = file.metadata()?.len();
    if size > MAX_FILE_BYTES {
        return Err(io::ErrorKind::FileTooLarge.into());
    }
    let mut bytes = Vec::with_capacity(size as usize);
    file.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// The problem of a file that is past [`MAX_FILE_BYTES`].
pub fn too_large(file: &str) -> Diagnostic {
    let message = format!("the file is larger than the limit of {} MiB", MAX_FILE_BYTES >> 20);
    Diagnostic::error(Code::Limit, file, Place::File, message)
}

fn unreadable(file: &str, error: &io::Error) -> Diagnostic {
    match error.kind() {
        io::ErrorKind::FileTooLarge => too_large(file),
        _ => Diagnostic::error(Code::Syntax, file, Place::File, format!("cannot be read: {error}")),
    }
}

/// The bytes of a project's file.
pub fn read_stored(storage: &dyn Storage, path: &str) -> Result<Vec<u8>, Diagnostic> {
    storage.read(path).map_err(|error| unreadable(path, &error))
}

/// The bytes of any file, which problems call `file`. One past the size limit is not read.
pub fn read_file(file: &str, path: &Path) -> Result<Vec<u8>, Diagnostic> {
    read_limited(path).map_err(|error| unreadable(file, &error))
}
