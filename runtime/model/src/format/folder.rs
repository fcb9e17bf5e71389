//! Which files make up a project on disk.

use std::collections::{BTreeSet, VecDeque};
use std::fs::{
    File, {self},
};
use std::io::{
    Read, {self},
};
use std::path::{Component, Path, PathBuf};

use super::text::too_large;
use crate::{Code, Diagnostic, MAX_FILE_BYTES, Place};

/// The three authored formats, told apart by how a file's name ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum FileKind {
    Catalog,
    Tree,
    Scenario,
}

impl FileKind {
    pub fn ending(self) -> &'static str {
        match self {
            Self::Catalog => ".nodes.json",
            Self::Tree => ".tree.json",
            Self::Scenario => ".scenario.json",
        }
    }

    pub fn of(path: impl AsRef<Path>) -> Option<Self> {
        let name: &[u8] = path.as_ref().as_os_str().as_encoded_bytes();
        [Self::Catalog, Self::Tree, Self::Scenario].into_iter().find(|kind| name.ends_with(kind.ending().as_bytes()))
    }
}

/// The bytes of the file at `path`, which problems call `file`. One past the size limit is not read.
pub fn read_file(file: &str, path: &Path) -> Result<Vec<u8>, Diagnostic> {
    let unreadable =
        |error: io::Error| Diagnostic::error(Code::Syntax, file, Place::File, format!("cannot be read: {error}"));
    let opened: File = File::open(path).map_err(unreadable)?;
    let size: u64 = opened.metadata().map_err(unreadable)?.len();
    if size > MAX_FILE_BYTES {
        return Err(too_large(file));
    }
    let mut bytes: Vec<u8> = Vec::with_capacity(size as usize);
    opened.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes).map_err(unreadable)?;
    Ok(bytes)
}

/// The names in a folder, in order, less the hidden ones.
pub(super) fn names_in(folder: &Path) -> Vec<String> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let mut names: Vec<String> = entries.filter_map(|entry| entry.file_name().into_string().ok()).collect();
    names.retain(|name| !name.starts_with('.'));
    names.sort();
    names
}

/// The names of the catalogs directly in a folder.
pub(super) fn catalogs_in(folder: &Path) -> Vec<String> {
    let is_catalog = |name: &String| FileKind::of(name) == Some(FileKind::Catalog) && folder.join(name).is_file();
    names_in(folder).into_iter().filter(is_catalog).collect()
}

/// An absolute path with no `..` in it.
fn plain_absolute(path: &Path) -> PathBuf {
    let mut plain: PathBuf = PathBuf::new();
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
    own.ancestors().find(|folder| !catalogs_in(folder).is_empty()).unwrap_or(own).to_owned()
}

/// The folder of the project inside `root` to which the file at the project path `file` belongs, if there is one.
pub(super) fn inner_project<'a>(root: &Path, file: &'a str) -> Option<&'a str> {
    if file.starts_with('/') || file.split('/').any(|step| step == "..") || !root.join(file).is_file() {
        return None;
    }
    let mut folders = file.rmatch_indices('/').map(|(at, _)| &file[..at]);
    folders.find(|folder| root.join(folder) != root && !catalogs_in(&root.join(folder)).is_empty())
}

/// `path` as the files of the project at `root` write it, or `None` if it lies outside.
pub fn project_path(root: &Path, path: &Path) -> Option<String> {
    let path: PathBuf = plain_absolute(path);
    let steps = path.strip_prefix(plain_absolute(root)).ok()?.iter().map(|step| step.to_str());
    Some(steps.collect::<Option<Vec<&str>>>()?.join("/"))
}

/// The project paths of a project's catalogs, trees and scenarios, in order. Projects inside it are left out.
pub fn list_files(root: &Path) -> Vec<String> {
    walk(root, false)
}

/// Every catalog, tree and scenario in or below a folder, whatever project it belongs to.
pub fn find_files(folder: &Path) -> Vec<PathBuf> {
    walk(folder, true).iter().map(|path| path.split('/').fold(folder.to_owned(), |all, step| all.join(step))).collect()
}

/// Skips hidden folders and `target`. Links come last, and no folder is visited twice.
fn walk(root: &Path, enters_projects: bool) -> Vec<String> {
    let mut files: Vec<String> = Vec::new();
    let mut visited: BTreeSet<PathBuf> = BTreeSet::new();
    let mut pending: VecDeque<String> = VecDeque::from([String::new()]);
    let real_root: PathBuf = root.canonicalize().unwrap_or_default();
    while let Some(prefix) = pending.pop_front() {
        let folder: PathBuf = root.join(&prefix);
        let Ok(real) = folder.canonicalize() else { continue };
        let is_foreign = || real_root.starts_with(&real) || !enters_projects && !catalogs_in(&folder).is_empty();
        if !prefix.is_empty() && is_foreign() || !visited.insert(real) {
            continue;
        }
        for name in names_in(&folder) {
            let path: PathBuf = folder.join(&name);
            match fs::metadata(&path) {
                Ok(found) if found.is_file() && FileKind::of(&name).is_some() => files.push(format!("{prefix}{name}")),
                Ok(found) if !found.is_dir() || name == "target" => {}
                Ok(_) if path.is_symlink() => pending.push_back(format!("{prefix}{name}/")),
                Ok(_) => pending.push_front(format!("{prefix}{name}/")),
                Err(_) => {}
            }
        }
    }
    files.sort();
    files
}
