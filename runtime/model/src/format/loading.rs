//! Reads a project's catalogs and trees together.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::catalog_file::read_catalog;
use super::folder::{FileKind, catalogs_in, inner_project, list_files, names_in, read_file};
use super::merged_catalog::merge_catalogs;
use super::parsed::{Parsed, SourceMap};
use super::tree_reader::read_tree;
use crate::{Catalog, Code, Diagnostic, Sources};

/// A project as read. All maps are by project path.
#[derive(Clone, Debug, Default)]
pub struct Loaded {
    pub sources: Sources,
    /// Each catalog on its own.
    pub catalogs: BTreeMap<String, Arc<Catalog>>,
    /// Has an entry for every file that was tried.
    pub lines: BTreeMap<String, SourceMap>,
    /// What reading the files and merging the catalogs found. The checker finds the rest.
    pub problems: Vec<Diagnostic>,
    /// The files that were not read whole, and so must not be written over.
    pub lossy: BTreeSet<String>,
    /// The project's folder, if it was read from disk.
    root: Option<PathBuf>,
}

impl Loaded {
    fn at(root: &Path) -> Self {
        Self { root: Some(root.to_owned()), ..Self::default() }
    }

    /// Fills in the line of a problem that the checker found, and the cause if only the disk shows it.
    pub fn locate(&self, problem: &mut Diagnostic) {
        if let Some(lines) = self.lines.get(&problem.file) {
            lines.locate(problem);
        }
        if let (Code::MissingTree, Some(tree), Some(root)) = (problem.code, &problem.subject, &self.root)
            && let Some(folder) = inner_project(root, tree)
        {
            problem.message = format!("the tree '{tree}' is in another project: '{folder}' has a catalog of its own");
        }
    }

    fn keep<T>(&mut self, path: &str, parsed: Parsed<T>) -> Option<(String, Arc<T>)> {
        self.problems.extend(parsed.problems);
        self.lines.insert(path.to_owned(), parsed.lines);
        self.lossy.extend(parsed.lossy.then(|| path.to_owned()));
        Some((path.to_owned(), Arc::new(parsed.value?)))
    }

    fn add(&mut self, path: &str, bytes: &[u8]) {
        if FileKind::of(path) == Some(FileKind::Catalog) {
            let catalog = self.keep(path, read_catalog(path, bytes));
            self.catalogs.extend(catalog);
        } else {
            let tree = self.keep(path, read_tree(path, bytes));
            self.sources.trees.extend(tree);
        }
    }

    fn add_from_disk(&mut self, root: &Path, path: &str) {
        match read_file(path, &root.join(path)) {
            Ok(bytes) => self.add(path, &bytes),
            Err(problem) => _ = self.keep::<()>(path, Parsed::refused(vec![problem])),
        }
    }

    fn merged(mut self) -> Self {
        let (catalog, clashes) = merge_catalogs(self.catalogs.iter().map(|(path, each)| (path.as_str(), &**each)));
        self.sources.catalog = Arc::new(catalog);
        for mut clash in clashes {
            self.locate(&mut clash);
            self.problems.push(clash);
        }
        self
    }
}

fn is_source(path: &str) -> bool {
    matches!(FileKind::of(path), Some(FileKind::Catalog | FileKind::Tree))
}

/// Reads the catalogs and trees among `files`, each a project path and its bytes.
pub fn load_files(files: impl IntoIterator<Item = (impl AsRef<str>, impl AsRef<[u8]>)>) -> Loaded {
    let mut loaded: Loaded = Loaded::default();
    for (path, bytes) in files.into_iter().filter(|(path, _)| is_source(path.as_ref())) {
        loaded.add(&path.as_ref().replace('\\', "/"), bytes.as_ref());
    }
    loaded.merged()
}

/// Reads every catalog and tree of the project at `root`.
pub fn load_folder(root: &Path) -> Loaded {
    let mut loaded: Loaded = Loaded::at(root);
    list_files(root).iter().filter(|path| is_source(path)).for_each(|path| loaded.add_from_disk(root, path));
    loaded.merged()
}

/// Reads only the catalogs at `root`, the trees at `paths` and all that those embed, however large the folder is.
///
/// A path in the wrong letter case loads the file under its real name, so the checker can suggest that on any system.
pub fn load_trees(root: &Path, paths: impl IntoIterator<Item = impl AsRef<str>>) -> Loaded {
    let mut loaded: Loaded = Loaded::at(root);
    catalogs_in(root).iter().for_each(|path| loaded.add_from_disk(root, path));
    let mut listings: BTreeMap<String, Vec<String>> = BTreeMap::new();
    let mut pending: Vec<String> = paths.into_iter().map(|path| path.as_ref().replace('\\', "/")).collect();
    let mut asked: BTreeSet<String> = pending.iter().cloned().collect();
    while let Some(wanted) = pending.pop() {
        let found: Option<String> = real_path(root, &wanted, &mut listings);
        let Some(path) = found.filter(|path| !loaded.lines.contains_key(path)) else { continue };
        loaded.add_from_disk(root, &path);
        let nodes = loaded.sources.trees.get(&path).into_iter().flat_map(|tree| tree.nodes());
        pending.extend(nodes.filter_map(|node| node.embedded_path()).filter(|path| asked.insert(path.clone())));
    }
    loaded.merged()
}

/// How the disk spells the file at `wanted`. Nothing outside `root`, or in a project inside it, is ever found.
fn real_path(root: &Path, wanted: &str, listings: &mut BTreeMap<String, Vec<String>>) -> Option<String> {
    let mut real: String = String::new();
    for step in wanted.split('/').filter(|step| !matches!(*step, "" | ".")) {
        let names: &[String] = listings.entry(real.clone()).or_insert_with(|| names_in(&root.join(&real)));
        let is_catalog = |name: &String| FileKind::of(name) == Some(FileKind::Catalog);
        if !real.is_empty() && names.iter().any(|name| is_catalog(name) && root.join(&real).join(name).is_file()) {
            return None;
        }
        let name: &str = match names.binary_search_by(|name| name.as_str().cmp(step)) {
            Ok(_) => step,
            Err(_) if step.starts_with('.') && step != ".." => step,
            Err(_) => names.iter().find(|name| name.to_lowercase() == step.to_lowercase())?,
        };
        real = if real.is_empty() { name.to_owned() } else { format!("{real}/{name}") };
    }
    root.join(&real).is_file().then_some(real)
}
