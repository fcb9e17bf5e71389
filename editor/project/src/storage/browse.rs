//! Questions about folders, for dialogs that ask for a path.

use std::path::{Path, PathBuf};

use treewright_model::storage::{Disk, EntryKind, Storage};

/// The names in a folder that are not hidden, each with whether it is a folder. Empty if it cannot be read.
pub fn folder_entries(folder: &Path) -> Vec<(String, bool)> {
    let entries = Disk::new(folder).list("").into_iter().flatten();
    entries
        .filter_map(|entry| Some((entry.name.into_string().ok()?, matches!(entry.kind, EntryKind::Folder))))
        .filter(|(name, _)| !name.starts_with('.'))
        .collect()
}

pub fn is_taken(path: &Path) -> bool {
    path.exists()
}

/// A folder for a new project that nothing in `parent` has the name of.
pub fn free_project_folder(parent: &Path) -> PathBuf {
    let names = std::iter::once("my-project".to_owned()).chain((2_u32..).map(|number| format!("my-project-{number}")));
    names.map(|name| parent.join(name)).find(|folder| !is_taken(folder)).unwrap_or_default()
}

/// Whether two paths lead to one folder, perhaps through links.
pub fn is_same_folder(left: &Path, right: &Path) -> bool {
    left == right || left.canonicalize().is_ok_and(|left| right.canonicalize().is_ok_and(|right| left == right))
}
