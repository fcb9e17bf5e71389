//! An imitation, for tests, of the usual disks of Windows and macOS.

use std::io;
use std::path::PathBuf;

use treewright_model::ProjectPath;
use treewright_model::storage::{Disk, Entry, Storage};

use super::disk::{ProjectDisk, Stamp};

/// A real folder that keeps the letter case of names, and ignores it when looking one up.
pub struct CaseBlindDisk(pub Disk);

impl CaseBlindDisk {
    fn resolve(&self, path: &str) -> String {
        ProjectPath::new(path).steps().fold(String::new(), |folder, step| {
            let mut names =
                self.0.list(&folder).into_iter().flatten().filter_map(|entry| entry.name.into_string().ok());
            let known = names.find(|name| name.to_lowercase() == step.to_lowercase());
            ProjectPath::new(&folder).join(known.as_deref().unwrap_or(step))
        })
    }
}

impl Storage for CaseBlindDisk {
    fn list(&self, folder: &str) -> io::Result<Vec<Entry>> {
        self.0.list(&self.resolve(folder))
    }

    fn read(&self, path: &str) -> io::Result<Vec<u8>> {
        self.0.read(&self.resolve(path))
    }

    fn real_path(&self, folder: &str) -> io::Result<PathBuf> {
        self.0.real_path(&self.resolve(folder))
    }
}

impl ProjectDisk for CaseBlindDisk {
    fn stamp(&self, path: &str) -> Option<Stamp> {
        self.0.stamp(&self.resolve(path))
    }

    fn write(&self, path: &str, bytes: &[u8]) -> io::Result<()> {
        self.0.write(&self.resolve(path), bytes)
    }

    fn rename(&self, from: &str, to: &str) -> io::Result<()> {
        let to = ProjectPath::new(to);
        self.0.rename(&self.resolve(from), &ProjectPath::new(&self.resolve(to.folder().as_str())).join(to.file_name()))
    }

    fn remove(&self, path: &str) -> io::Result<()> {
        self.0.remove(&self.resolve(path))
    }
}
