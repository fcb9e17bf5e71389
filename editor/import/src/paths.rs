//! Where each imported tree goes, and the placeholders for trees that are called but not supplied.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use indexmap::IndexSet;
use treewright_model::format::FileKind;
use treewright_model::{Node, Tree};
use treewright_project::document::is_device_name;

use super::ir::{ImportedProject, TypeRef};

const PLACEHOLDER: &str = "Placeholder for the tree ";
/// In bytes, well inside what file systems allow.
const MAX_NAME_BYTES: usize = 120;

pub fn placeholder(id: &str, title: &str) -> Tree {
    let root = Node {
        name: format!("Placeholder: {title} is missing"),
        note: "This tree is called but was not supplied. Import it into this folder, or build it here.".to_owned(),
        ..Node::new("missing", "Fail")
    };
    Tree { description: format!("{PLACEHOLDER}{id}"), root: Some(Arc::new(root)), ..Tree::default() }
}

/// The id of the missing tree, if this one is its placeholder and has not been edited.
pub fn placeholder_id(tree: &Tree) -> Option<&str> {
    let is_untouched = tree.root.as_ref().is_some_and(|root| root.id == "missing" && root.type_name == "Fail");
    tree.description.strip_prefix(PLACEHOLDER).filter(|_| is_untouched)
}

pub struct Paths {
    /// For each imported tree.
    pub of_trees: IndexSet<String>,
    /// For each id that is called.
    pub by_id: BTreeMap<String, String>,
    /// The placeholders that are new, by path.
    pub missing: BTreeMap<String, Tree>,
}

pub fn assign(imported: &ImportedProject, existing: &BTreeMap<String, Arc<Tree>>) -> Paths {
    let placeholders: BTreeMap<&str, &String> =
        existing.iter().filter_map(|(path, tree)| Some((placeholder_id(tree)?, path))).collect();
    let mut names = FileNames::default();
    let mut paths = Paths { of_trees: IndexSet::new(), by_id: BTreeMap::new(), missing: BTreeMap::new() };
    for tree in &imported.trees {
        let awaited = placeholders.get(tree.id.as_str()).filter(|path| names.taken.insert(path.to_lowercase()));
        let path: String = awaited.map_or_else(|| names.next(&tree.title), |path| (*path).clone());
        paths.by_id.entry(tree.id.clone()).or_insert_with(|| path.clone());
        paths.of_trees.insert(path);
    }
    for node in imported.trees.iter().flat_map(|tree| tree.root.descendants()) {
        if let TypeRef::Subtree { id, title, .. } = &node.type_ref
            && !paths.by_id.contains_key(id)
        {
            let path: String = placeholders.get(id.as_str()).map_or_else(|| names.next(title), |path| (*path).clone());
            if !existing.contains_key(&path) {
                paths.missing.insert(path.clone(), placeholder(id, title));
            }
            paths.by_id.insert(id.clone(), path);
        }
    }
    paths
}

/// Moves a helper tree to its other title if an earlier import did so, or if it would replace a tree that only other
/// files' trees use. `is_different` takes a tree's index. Says whether any moved.
pub fn use_other_titles(
    imported: &mut ImportedProject,
    existing: &BTreeMap<String, Arc<Tree>>,
    is_different: impl Fn(usize) -> bool,
) -> bool {
    let paths: IndexSet<String> = assign(imported, existing).of_trees;
    let embedded_by = |is_imported: bool| -> BTreeSet<String> {
        let callers = existing.iter().filter(|(path, _)| paths.contains(*path) == is_imported);
        callers.flat_map(|(_, tree)| tree.all_embedded_paths()).collect()
    };
    let (ours, theirs) = (embedded_by(true), embedded_by(false));
    let before: usize = imported.other_titles.len();
    for (at, tree) in imported.trees.iter_mut().enumerate() {
        let Some(other) = imported.other_titles.get(&tree.id) else { continue };
        let is_theirs = theirs.contains(&paths[at]) && !ours.contains(&paths[at]);
        if existing.contains_key(&file_name(other)) || is_theirs && is_different(at) {
            tree.title = imported.other_titles.remove(&tree.id).unwrap_or_default();
        }
    }
    imported.other_titles.len() < before
}

/// The file of a tree with this title, if no other tree wants it.
pub fn file_name(title: &str) -> String {
    FileNames::default().next(title)
}

/// Makes names that every system accepts, and that differ by more than letter case.
#[derive(Default)]
struct FileNames {
    taken: BTreeSet<String>,
    tries: BTreeMap<String, usize>,
}

impl FileNames {
    fn next(&mut self, title: &str) -> String {
        let is_plain = |letter: char| letter.is_alphanumeric() || letter == '-' || letter == '_';
        let words = title.split(|letter: char| !is_plain(letter)).filter(|word| !word.is_empty());
        let mut stem: String = words.collect::<Vec<&str>>().join("_");
        stem.truncate(stem.floor_char_boundary(MAX_NAME_BYTES));
        let device = stem.to_lowercase().trim_end_matches(|digit: char| digit.is_ascii_digit()).to_owned();
        if matches!(device.as_str(), "con" | "prn" | "aux" | "nul" | "com" | "lpt")
            || is_device_name(&stem)
            || stem.is_empty()
        {
            stem += "_tree";
        }
        let tries: &mut usize = self.tries.entry(stem.to_lowercase()).or_default();
        loop {
            *tries += 1;
            let suffix: String = if *tries == 1 { String::new() } else { format!("_{tries}") };
            let path = format!("{stem}{suffix}{}", FileKind::Tree.ending());
            if self.taken.insert(path.to_lowercase()) {
                return path;
            }
        }
    }
}
