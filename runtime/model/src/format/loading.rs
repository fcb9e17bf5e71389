//! Reads a project's catalogs and trees together.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::sync::Arc;

use super::catalog_file::read_catalog;
use super::merged_catalog::merge_catalogs;
use super::parsed::{Parsed, SourceMap};
use super::tree_reader::read_tree;
use crate::named_types::resolve_tree;
use crate::storage::{Disk, Exclusion, FileKind, Listing, Storage, Walker, list_project, read_stored};
use crate::{Catalog, Code, Diagnostic, Place, ProjectPath, Sources, plain_path};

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
    /// The folders that were looked at.
    listing: Listing,
}

impl Loaded {
    /// Fills in the line of a problem that the checker found, and the cause if only the disk shows it.
    pub fn locate(&self, problem: &mut Diagnostic) {
        if let Some(lines) = self.lines.get(&problem.file) {
            lines.locate(problem);
        }
        self.listing.explain(problem);
    }

    fn keep<T>(&mut self, path: &str, parsed: Parsed<T>) -> Option<(String, Arc<T>)> {
        self.problems.extend(parsed.problems);
        self.lines.insert(path.to_owned(), parsed.lines);
        if parsed.lossy {
            self.lossy.insert(path.to_owned());
        }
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

    fn add_stored(&mut self, storage: &dyn Storage, path: &str) {
        match read_stored(storage, path) {
            Ok(bytes) => self.add(path, &bytes),
            Err(problem) => _ = self.keep::<()>(path, Parsed::refused(vec![problem])),
        }
    }

    /// Reads a file that was asked for by name though it is not one of the project's trees.
    fn add_excluded(&mut self, storage: &dyn Storage, path: &str, exclusion: &Exclusion) {
        match exclusion {
            Exclusion::OtherProject(_) => {}
            Exclusion::Unreadable { .. } => {
                let problem = Diagnostic::error(Code::Syntax, path, Place::File, format!("this tree {exclusion}"));
                self.keep::<()>(path, Parsed::refused(vec![problem]));
            }
            Exclusion::NotATree => self.add_stored(storage, path),
            Exclusion::Hidden(_) | Exclusion::BuildFolder(_) | Exclusion::RepeatedFolder(_) => {
                let message = format!("the game and the editor do not see this tree, which {exclusion}");
                self.problems.push(Diagnostic::warning(Code::Advice("left-out"), path, Place::File, message));
                self.add_stored(storage, path);
            }
        }
    }

    fn merged(mut self) -> Self {
        let (catalog, clashes) = merge_catalogs(self.catalogs.iter().map(|(path, each)| (path.as_str(), &**each)));
        self.sources.catalog = Arc::new(catalog);
        self.sources.resolve_named_types();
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

/// Reads a project's file with `read`, such as [`read_tree`].
pub fn parse_stored<T>(storage: &dyn Storage, path: &str, read: fn(&str, &[u8]) -> Parsed<T>) -> Parsed<T> {
    read_stored(storage, path).map_or_else(|problem| Parsed::refused(vec![problem]), |bytes| read(path, &bytes))
}

/// Reads the catalogs and trees among `files`, each a project path and its bytes.
pub fn load_files(files: impl IntoIterator<Item = (impl AsRef<str>, impl AsRef<[u8]>)>) -> Loaded {
    let mut loaded = Loaded::default();
    for (path, bytes) in files.into_iter().filter(|(path, _)| is_source(path.as_ref())) {
        loaded.add(&ProjectPath::with_slashes(path.as_ref()), bytes.as_ref());
    }
    loaded.merged()
}

/// Reads every catalog and tree of the project at `root`.
pub fn load_folder(root: &Path) -> Loaded {
    let disk = Disk::new(root);
    let listing = list_project(&disk);
    let mut loaded = Loaded::default();
    for path in listing.files.iter().filter(|path| is_source(path)) {
        loaded.add_stored(&disk, path);
    }
    // A folder that does not exist yet is an empty project.
    if root.exists() {
        loaded.problems.extend_from_slice(&listing.problems);
    }
    Loaded { listing, ..loaded }.merged()
}

/// Reads only the catalogs at `root`, the trees at `paths` and all that those embed, however large the folder is.
///
/// A path in the wrong letter case loads the file under its real name, so the checker can suggest that on any system.
pub fn load_trees(root: &Path, paths: impl IntoIterator<Item = impl AsRef<str>>) -> Loaded {
    let disk = Disk::new(root);
    let mut walker = Walker::new(&disk);
    let mut loaded = Loaded::default();
    let is_catalog = |path: &str| FileKind::of(path.to_lowercase()) == Some(FileKind::Catalog);
    for path in walker.listing().files.iter().filter(|path| is_catalog(path)) {
        loaded.add_stored(&disk, path);
    }
    loaded.problems.extend(walker.listing().problems.iter().filter(|problem| is_catalog(&problem.file)).cloned());

    // A named type can list the trees that a key chooses between.
    let mut loaded = loaded.merged();

    let named: BTreeSet<String> = paths.into_iter().map(|path| plain_path(path.as_ref())).collect();
    let mut asked = named.clone();
    let (mut excluded, mut embedded) = (BTreeSet::new(), BTreeSet::new());
    let mut pending: Vec<String> = named.iter().cloned().collect();
    while let Some(wanted) = pending.pop() {
        let found = walker.find_tree(&wanted);
        let path = found.as_ref().unwrap_or(&wanted);
        if loaded.lines.contains_key(path) || ProjectPath::new(path).steps().any(|step| step == "..") {
            continue;
        } else if found.is_some() {
            loaded.add_stored(&disk, path);
        } else if let Some(exclusion) = walker.listing().exclusion(path).filter(|_| named.contains(path)) {
            loaded.add_excluded(&disk, path, exclusion);
            excluded.insert(path.clone());
        }
        let Some(tree) = loaded.sources.trees.get_mut(path) else { continue };
        *tree = resolve_tree(tree, &loaded.sources.catalog);
        for inner in tree.all_embedded_paths() {
            if found.is_some() {
                embedded.insert(inner.clone());
            }
            if asked.insert(inner.clone()) {
                pending.push(inner);
            }
        }
    }
    // The game cannot embed an excluded tree, so naming it must not make the project's trees pass.
    for path in excluded.intersection(&embedded) {
        loaded.sources.trees.remove(path);
    }
    Loaded { listing: walker.into_listing(), ..loaded }
}
