//! Where one user's settings, open tabs and unsaved work are kept. None of it enters a project.

use std::io;
use std::path::{Path, PathBuf};

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::atomic::{remove_leftovers, write_atomically};

#[derive(Clone, Debug)]
pub struct Home {
    config: PathBuf,
    data: PathBuf,
}

impl Home {
    /// The system's folders for this user, or failing that its temporary folder.
    pub fn of_user() -> Self {
        match directories::ProjectDirs::from("", "", "Treewright") {
            Some(folders) => Self { config: folders.config_dir().into(), data: folders.data_local_dir().into() },
            None => Self::within(&std::env::temp_dir().join("treewright")),
        }
    }

    pub fn within(folder: &Path) -> Self {
        Self { config: folder.to_owned(), data: folder.to_owned() }
    }

    pub fn settings_file(&self) -> PathBuf {
        self.config.join("settings.json")
    }

    pub fn session_file(&self, root: &Path) -> PathBuf {
        // FNV-1a, because the name must be the same in every version.
        let mix = |hash: u64, byte: &u8| (hash ^ u64::from(*byte)).wrapping_mul(0x100_0000_01b3);
        let hash: u64 = root.to_string_lossy().as_bytes().iter().fold(0xcbf2_9ce4_8422_2325, mix);
        self.data.join("projects").join(format!("{hash:016x}.json"))
    }

    pub fn recovery_folder(&self) -> PathBuf {
        self.data.join("recovery")
    }

    pub fn log_folder(&self) -> PathBuf {
        self.data.join("logs")
    }

    /// The user's own copy of the built-in samples.
    pub fn samples_folder(&self) -> PathBuf {
        self.data.join("samples")
    }

    pub fn recipes_folder(&self) -> PathBuf {
        self.data.join("recipes")
    }
}

/// `None` if the file is missing or damaged.
pub fn read_json<T: DeserializeOwned>(path: &Path) -> Option<T> {
    match std::fs::read(path).and_then(|bytes| Ok(serde_json::from_slice(&bytes)?)) {
        Ok(value) => Some(value),
        Err(error) if error.kind() == io::ErrorKind::NotFound => None,
        Err(error) => {
            log::warn!("cannot read {}: {error}", path.display());
            None
        }
    }
}

pub fn write_json(path: &Path, value: &impl Serialize) -> io::Result<()> {
    if let Some(folder) = path.parent() {
        remove_leftovers(folder);
    }
    write_atomically(path, &serde_json::to_vec_pretty(value)?)
}
