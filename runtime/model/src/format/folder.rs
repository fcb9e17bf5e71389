//! Finds the project that a path on disk belongs to.

use std::ffi::{OsStr, OsString};
use std::path::{Component, Path, PathBuf, Prefix};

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
    if cfg!(any(windows, target_os = "macos")) { with_true_case(&plain) } else { plain }
}

/// With its names spelt as the disk has them. A link is not followed, and keeps the spelling that it is given.
fn with_true_case(path: &Path) -> PathBuf {
    let real: PathBuf = path.canonicalize().unwrap_or_default();
    let mut real_names = real.iter().rev();
    let lowercase = |name: &OsStr| name.to_string_lossy().to_lowercase();
    let mut steps: Vec<OsString> = path.iter().map(OsStr::to_owned).collect();
    for (step, so_far) in steps.iter_mut().rev().zip(path.ancestors()) {
        if real_names.next() != Some(step.as_os_str())
            && !so_far.is_symlink()
            && let Ok(own) = so_far.canonicalize()
            && let Some(name) = own.file_name().filter(|name| lowercase(name) == lowercase(step))
        {
            *step = name.to_owned();
        }
    }
    if let Some(Component::Prefix(prefix)) = path.components().next()
        && matches!(prefix.kind(), Prefix::Disk(_))
    {
        steps[0].make_ascii_uppercase();
    }
    steps.iter().collect()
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
