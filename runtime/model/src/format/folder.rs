//! Finds the project that a path on disk belongs to.

use std::path::{Component, Path, PathBuf};

use crate::ProjectPath;
use crate::storage::{Disk, Storage, holds_catalog, list_all_projects, list_project};

/// An absolute path with no `..` in it.
fn plain_absolute(path: &Path) -> PathBuf {
    let mut plain = PathBuf::new();
    for step in std::path::absolute(path).as_deref().unwrap_or(path).components() {
        if step == Component::ParentDir {
            if plain.is_symlink() {
                plain = plain.canonicalize().unwrap_or(plain);
            }
            plain.pop();
        } else {
            plain.push(step);
        }
    }
    plain
}

/// The nearest folder at or above `path` that holds a catalog, or else its own folder. The result is absolute.
pub fn project_root(path: &Path) -> PathBuf {
    let path: PathBuf = plain_absolute(path);
    let own: &Path = if path.is_dir() { &path } else { path.parent().unwrap_or(&path) };
    let is_project = |folder: &&Path| Disk::new(folder).list("").is_ok_and(|entries| holds_catalog(&entries));
    own.ancestors().find(is_project).unwrap_or(own).to_owned()
}

/// `path` as the files of the project at `root` write it, or `None` if it lies outside.
pub fn project_path(root: &Path, path: &Path) -> Option<String> {
    let path: PathBuf = plain_absolute(path);
    let steps = path.strip_prefix(plain_absolute(root)).ok()?.iter().map(|step| step.to_str());
    Some(steps.collect::<Option<Vec<&str>>>()?.join("/"))
}

/// The project paths of a project's catalogs, trees and scenarios, in order. Projects inside it are left out.
pub fn list_files(root: &Path) -> Vec<String> {
    list_project(&Disk::new(root)).files.into_iter().collect()
}

/// Every catalog, tree and scenario in or below a folder, whatever project it belongs to.
pub fn find_files(folder: &Path) -> Vec<PathBuf> {
    list_all_projects(&Disk::new(folder)).files.iter().map(|path| ProjectPath::new(path).on_disk(folder)).collect()
}
