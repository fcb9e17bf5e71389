//! Finds the files that a resource or a script names.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use treewright_model::format::{decode_text, read_file};

use super::sections::read_header;

/// How many files and folders of a Godot project are searched for a class or a uid.
const MAX_ENTRIES: usize = 50_000;
/// With no `project.godot`, how many folders above a file may stand for a part of `res://`.
const MAX_FOLDERS_UP: usize = 4;

pub fn read_text(path: &Path) -> Option<String> {
    Some(decode_text("", &read_file("", path).ok()?).ok()?.into_owned())
}

#[derive(Default)]
pub struct Locator {
    /// By project folder, the file of each `uid://` and each `class_name`. Made when first needed.
    indexes: BTreeMap<PathBuf, BTreeMap<String, PathBuf>>,
}

pub fn godot_project(file: &Path) -> Option<&Path> {
    file.ancestors().skip(1).find(|folder| folder.join("project.godot").is_file())
}

impl Locator {
    /// The file that `from` means by `path`, or else the one with this uid, as in Godot after a file has moved.
    pub fn find(&mut self, from: &Path, path: &str, uid: &str) -> Option<PathBuf> {
        let from: PathBuf = std::path::absolute(from).ok()?;
        let candidates: Vec<PathBuf> = match (path.strip_prefix("res://"), godot_project(&from)) {
            (None, _) => vec![from.with_file_name("").join(path)],
            (Some(inner), Some(project)) => vec![project.join(inner)],
            // A part of a project was copied: the path's ending is tried near the file, longest first.
            (Some(inner), None) => std::iter::successors(Some(inner), |rest| Some(rest.split_once('/')?.1))
                .flat_map(|ending| {
                    let reach: usize = if ending.contains('/') { MAX_FOLDERS_UP } else { 1 };
                    from.ancestors().skip(1).take(reach).map(move |folder| folder.join(ending))
                })
                .collect(),
        };
        candidates.into_iter().find(|file| file.is_file()).or_else(|| self.find_named(&from, uid))
    }

    /// The file of a `class_name` or a `uid://` in the project of `from`.
    pub fn find_named(&mut self, from: &Path, name: &str) -> Option<PathBuf> {
        let from: PathBuf = std::path::absolute(from).ok().filter(|_| !name.is_empty())?;
        let (folder, is_project) = godot_project(&from).map_or((from.parent()?, false), |project| (project, true));
        self.indexes.entry(folder.to_owned()).or_insert_with(|| index(folder, is_project)).get(name).cloned()
    }
}

fn index(folder: &Path, with_subfolders: bool) -> BTreeMap<String, PathBuf> {
    let mut named = BTreeMap::new();
    let mut pending: Vec<PathBuf> = vec![folder.to_owned()];
    let mut entries_left: usize = MAX_ENTRIES;
    while let Some(folder) = pending.pop() {
        for entry in fs::read_dir(folder).into_iter().flatten().flatten().take(entries_left) {
            entries_left -= 1;
            let Ok(kind) = entry.file_type() else { continue };
            if kind.is_file() {
                named.extend(name_of(entry.path()));
            } else if with_subfolders && kind.is_dir() && !entry.file_name().to_string_lossy().starts_with('.') {
                pending.push(entry.path());
            }
        }
    }
    named
}

/// The name by which other files may know this one, and the file that it stands for.
fn name_of(file: PathBuf) -> Option<(String, PathBuf)> {
    match file.extension()?.to_str()? {
        "uid" => Some((read_text(&file)?.trim().to_owned(), file.with_extension(""))),
        "tres" => Some((read_header(&read_text(&file)?)?.field("uid"), file)),
        "cs" => Some((file.file_stem()?.to_str()?.to_owned(), file)),
        "gd" => {
            let source: String = read_text(&file)?;
            let declaration: &str = source.lines().find_map(|line| line.strip_prefix("class_name "))?;
            Some((declaration.split([' ', ',', '#']).find(|word| !word.is_empty())?.to_owned(), file))
        }
        _ => None,
    }
}
