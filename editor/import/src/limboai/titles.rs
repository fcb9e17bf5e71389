//! Names the trees, so that those of different files stay apart, in one import and from one import to the next.
//!
//! The last line of a tree's description gives its origin, which is how a later import knows it again.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use treewright_model::Tree;

use super::locator::godot_project;
use crate::input::real_path;
use crate::paths::file_name;

const ORIGIN_PREFIX: &str = "Imported from ";
/// Leaves room for a number in the longest file name.
const MAX_STEM_BYTES: usize = 100;

pub fn name_of(path: &Path) -> String {
    path.file_stem().unwrap_or_default().to_string_lossy().into_owned()
}

/// A file's `res://` path or, outside a Godot project, its folder's name and its own.
pub fn origin_of(file: &Path) -> String {
    let file: PathBuf = real_path(file);
    let project: Option<&Path> = godot_project(&file);
    let inner = project.or(file.ancestors().nth(2)).and_then(|base| file.strip_prefix(base).ok());
    let parts: Vec<_> = inner.unwrap_or(&file).iter().map(|part| part.to_string_lossy()).collect();
    format!("{}{}", if project.is_some() { "res://" } else { "" }, parts.join("/"))
}

pub fn with_origin(description: &str, origin: &str) -> String {
    format!("{description}\n{ORIGIN_PREFIX}{origin}").trim_start().to_owned()
}

#[derive(Default)]
pub struct Titles {
    /// The origin of each of the project's trees that has one, by `file_key`.
    origins: BTreeMap<String, String>,
    /// The `file_key` of each title that this import has given.
    taken: BTreeSet<String>,
    /// The titles of the trees that were not found, by the path in the link.
    missing: BTreeMap<String, String>,
}

fn file_key(title: &str) -> String {
    file_name(title).to_lowercase()
}

/// A stem, then the stem with its folder's name, then with each number.
fn candidates(stem: &str, folder: Option<&Path>) -> impl Iterator<Item = String> + use<> {
    let stem: String = stem[..stem.floor_char_boundary(MAX_STEM_BYTES)].to_owned();
    let folder: Option<String> = folder.map(name_of).filter(|folder| !folder.is_empty() && folder != "res:");
    let first = [Some(stem.clone()), folder.map(|folder| format!("{folder}_{stem}"))];
    first.into_iter().flatten().chain((2..).map(move |number: usize| format!("{stem}_{number}")))
}

impl Titles {
    pub fn new(existing: &BTreeMap<String, Arc<Tree>>) -> Self {
        let origin = |(path, tree): (&String, &Arc<Tree>)| {
            let origin: &str = tree.description.lines().rev().find_map(|line| line.strip_prefix(ORIGIN_PREFIX))?;
            Some((path.to_lowercase(), origin.to_owned()))
        };
        Self { origins: existing.iter().filter_map(origin).collect(), ..Self::default() }
    }

    /// For a tree that is built into another.
    pub fn of_part(&mut self, stem: &str) -> String {
        self.first_free(candidates(stem, None), |_| false)
    }

    /// For the tree of a file.
    pub fn of_file(&mut self, origin: &str) -> String {
        self.of_origin(origin, |_| false)
    }

    /// For a tree that was not found. One of its name in the project will do, unless that is known to be another.
    pub fn of_missing(&mut self, path: &str) -> String {
        if !self.missing.contains_key(path) {
            let title: String = self.of_origin(path, |other| !other.starts_with("res://"));
            self.missing.insert(path.to_owned(), title);
        }
        self.missing[path].clone()
    }

    fn of_origin(&mut self, origin: &str, may_be_same: fn(&str) -> bool) -> String {
        let titles = || candidates(&name_of(Path::new(origin)), Path::new(origin).parent());
        let reach: usize = if self.origins.values().any(|known| known == origin) { self.origins.len() + 2 } else { 0 };
        let is_own = |title: &String| self.origins.get(&file_key(title)).is_some_and(|known| known == origin);
        match titles().take(reach).filter(is_own).find(|title| self.taken.insert(file_key(title))) {
            Some(earlier) => earlier,
            None => self.first_free(titles(), may_be_same),
        }
    }

    /// `may_be_same` takes the origin of the project's tree of that title.
    fn first_free(&mut self, mut titles: impl Iterator<Item = String>, may_be_same: fn(&str) -> bool) -> String {
        let is_free = |title: &String| {
            let key: String = file_key(title);
            self.origins.get(&key).is_none_or(|other| may_be_same(other)) && self.taken.insert(key)
        };
        titles.find(is_free).unwrap_or_default()
    }
}
