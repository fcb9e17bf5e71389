//! Makes new project folders. None of these overwrites a file.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use treewright_model::format::{write_catalog, write_tree};
use treewright_model::storage::{Disk, Storage, holds_catalog};
use treewright_model::{BuiltIn, Catalog, Node, Tree};
use walkdir::WalkDir;

use super::atomic::{explain, stream_atomically, write_atomically};
use super::retry::retry_while_in_use;
use super::save::{SaveError, save_copy};
use crate::document::{Content, Refusal};
use crate::vocabulary::PLACEHOLDER_CATALOG;

pub const FIRST_TREE: &str = "main.tree.json";

#[derive(Debug, thiserror::Error)]
pub enum CreateError {
    #[error("{} is a project already. Open it instead.", .0.display())]
    IsProject(PathBuf),
    #[error("{} is not empty. Choose a new folder.", .0.display())]
    NotEmpty(PathBuf),
    #[error("Choose a folder outside this project.")]
    InsideProject,
    #[error("Could not read {}: {}.", .0.display(), .1)]
    Read(PathBuf, io::Error),
    #[error("Could not write to {}: {}.", .0.display(), explain(.1))]
    Write(PathBuf, io::Error),
    #[error("Could not save {}: {}.", .0.display(), .1)]
    Save(PathBuf, SaveError),
}

impl From<CreateError> for Refusal {
    fn from(error: CreateError) -> Self {
        Self(error.to_string())
    }
}

/// Copies the built-in samples into a new or empty folder.
pub fn copy_samples(folder: &Path) -> Result<(), CreateError> {
    fill(folder, || {
        let write = |(path, bytes): &(&str, &[u8])| write_atomically(&folder.join(path), bytes);
        treewright_samples::FILES.iter().try_for_each(write).map_err(|error| CreateError::Write(folder.into(), error))
    })
}

/// Makes a folder a project by giving it a catalog and a first tree. It may hold other files already.
pub fn create_project(folder: &Path) -> Result<(), CreateError> {
    let tree = Tree { root: Some(Node::new("root", BuiltIn::Sequence).into()), ..Tree::default() };
    create_with(folder, [("project.nodes.json", &write_catalog(&Catalog::default())), (FIRST_TREE, &write_tree(&tree))])
}

/// As [`create_project`], with placeholders for a typical mission, and a first tree that uses each.
pub fn create_mission(folder: &Path) -> Result<(), CreateError> {
    let catalog = include_str!("../../mission/placeholders.nodes.json");
    create_with(folder, [(PLACEHOLDER_CATALOG, catalog), (FIRST_TREE, include_str!("../../mission/main.tree.json"))])
}

fn create_with(folder: &Path, files: [(&str, &str); 2]) -> Result<(), CreateError> {
    if Disk::new(folder).list("").is_ok_and(|entries| holds_catalog(&entries)) {
        return Err(CreateError::IsProject(folder.into()));
    }
    files
        .into_iter()
        .filter(|(name, _)| !folder.join(name).exists())
        .try_for_each(|(name, text)| write_atomically(&folder.join(name), text.as_bytes()))
        .map_err(|error| CreateError::Write(folder.into(), error))
}

/// Copies all but the hidden files of a project into a new or empty folder, with its `unsaved` changes, where `None`
/// is a deleted file. Linked files and folders are copied as plain ones.
pub fn copy_project(
    root: &Path,
    folder: &Path,
    unsaved: &BTreeMap<String, Option<Content>>,
) -> Result<(), CreateError> {
    if folder.starts_with(root) {
        return Err(CreateError::InsideProject);
    }
    fill(folder, || {
        for (path, content) in unsaved {
            let file = folder.join(path);
            content
                .iter()
                .try_for_each(|content| save_copy(&file, content))
                .map_err(|error| CreateError::Save(file, error))?;
        }
        let replaced: BTreeSet<&Path> = unsaved.keys().map(Path::new).collect();
        for path in files_to_copy(root, folder)?.into_iter().filter(|path| !replaced.contains(path.as_path())) {
            let source = File::open(root.join(&path)).map_err(|error| CreateError::Read(root.join(&path), error))?;
            // Not `fs::copy`: the copy of a read-only project must be writable. The original stays, so nothing is flushed.
            stream_atomically(&folder.join(&path), source, |_| Ok(()))
                .map_err(|error| CreateError::Write(folder.into(), error))?;
        }
        Ok(())
    })
}

/// Relative to `root`. A link to a folder that holds the project or the `copy` is left out, as is one that leads nowhere.
fn files_to_copy(root: &Path, copy: &Path) -> Result<Vec<PathBuf>, CreateError> {
    let real = |path: &Path| path.canonicalize().unwrap_or_else(|_| path.to_owned());
    let (real_root, real_copy) = (real(root), real(copy));
    let is_copied = |entry: &walkdir::DirEntry| {
        let is_circular = || real_root.starts_with(real(entry.path())) || real(entry.path()) == real_copy;
        entry.depth() == 0
            || !(entry.file_name().as_encoded_bytes().starts_with(b".") || entry.file_type().is_dir() && is_circular())
    };
    let mut files = Vec::new();
    for entry in WalkDir::new(root).follow_links(true).into_iter().filter_entry(is_copied) {
        match entry {
            Ok(entry) if entry.file_type().is_file() => {
                files.extend(entry.path().strip_prefix(root).map(Path::to_owned))
            }
            Err(error) if error.io_error().is_some_and(|cause| cause.kind() != io::ErrorKind::NotFound) => {
                return Err(CreateError::Read(error.path().unwrap_or(root).to_owned(), error.into()));
            }
            _ => {}
        }
    }
    Ok(files)
}

/// After a failure the folder is as it was, so that the user can try again.
fn fill(folder: &Path, write: impl FnOnce() -> Result<(), CreateError>) -> Result<(), CreateError> {
    let existed = match fs::read_dir(folder).map(|mut entries| entries.next()) {
        Ok(None) => true,
        Ok(Some(_)) => return Err(CreateError::NotEmpty(folder.into())),
        Err(error) if error.kind() == io::ErrorKind::NotFound => false,
        Err(error) => return Err(CreateError::Write(folder.into(), error)),
    };
    write().inspect_err(|_| {
        for entry in WalkDir::new(folder).min_depth(usize::from(existed)).contents_first(true).into_iter().flatten() {
            let remove = if entry.file_type().is_dir() { fs::remove_dir } else { fs::remove_file };
            if let Err(error) = retry_while_in_use(|| remove(entry.path())) {
                log::warn!("cannot remove {}: {error}", entry.path().display());
            }
        }
    })
}
