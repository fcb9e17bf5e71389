//! Makes new project folders. None of these overwrites a file.

use std::path::{Path, PathBuf};
use std::{fs, io};

use treewright_model::format::{write_catalog, write_tree};
use treewright_model::{Catalog, Node, Tree};

use super::{explain, write_atomically};
use crate::document::FileKind;

pub const FIRST_TREE: &str = "main.tree.json";

/// Copies the built-in samples into a new or empty folder.
pub fn copy_samples(folder: &Path) -> Result<(), String> {
    fill(folder, || {
        treewright_samples::FILES.iter().try_for_each(|(path, bytes)| write_atomically(&folder.join(path), bytes))
    })
}

/// Makes a folder a project by giving it a catalog and a first tree. It may hold other files already.
pub fn create_project(folder: &Path) -> Result<(), String> {
    let is_catalog = |entry: fs::DirEntry| FileKind::of(entry.file_name()) == Some(FileKind::Catalog);
    if fs::read_dir(folder).into_iter().flatten().flatten().any(is_catalog) {
        return Err(format!("{} is a project already. Open it instead.", folder.display()));
    }
    let tree: Tree = Tree { root: Some(Node::new("root", "Sequence").into()), ..Tree::default() };
    [("project.nodes.json", write_catalog(&Catalog::default())), (FIRST_TREE, write_tree(&tree))]
        .into_iter()
        .filter(|(name, _)| !folder.join(name).exists())
        .try_for_each(|(name, text)| write_atomically(&folder.join(name), text.as_bytes()))
        .map_err(|error| failure(folder, &error))
}

/// Copies a project, with its assets but not its hidden files, into a new or empty folder.
pub fn copy_project(root: &Path, folder: &Path) -> Result<(), String> {
    if folder.starts_with(root) {
        return Err("Choose a folder outside this project.".to_owned());
    }
    fill(folder, || copy_folder(root, folder))
}

fn fill(folder: &Path, write: impl FnOnce() -> io::Result<()>) -> Result<(), String> {
    if fs::read_dir(folder).is_ok_and(|mut entries| entries.next().is_some()) {
        return Err(format!("{} is not empty. Choose a new folder.", folder.display()));
    }
    write().map_err(|error| failure(folder, &error))
}

fn copy_folder(from: &Path, to: &Path) -> io::Result<()> {
    fs::create_dir_all(to)?;
    for entry in fs::read_dir(from)? {
        let entry: fs::DirEntry = entry?;
        let copy: PathBuf = to.join(entry.file_name());
        if entry.file_name().as_encoded_bytes().starts_with(b".") {
            continue;
        } else if entry.file_type()?.is_dir() {
            copy_folder(&entry.path(), &copy)?;
        } else if entry.path().is_file() {
            // Not `fs::copy`: the copy of a read-only project must be writable.
            io::copy(&mut fs::File::open(entry.path())?, &mut fs::File::create_new(copy)?)?;
        }
    }
    Ok(())
}

fn failure(folder: &Path, error: &io::Error) -> String {
    format!("Could not write to {}: {}.", folder.display(), explain(error))
}
