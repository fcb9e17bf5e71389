//! Every file of a project in memory, with its saved version and its undo history.

use std::cell::OnceCell;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use treewright_model::format::{FileKind, merge_catalogs};
use treewright_model::lines::Translations;
use treewright_model::named_types::resolve_tree;
use treewright_model::{Address, Catalog, Diagnostic, MAX_LEVELS, Name, Node, Sources, Tree, built_ins};

use super::content::Content;
use super::history::{History, Step};
use super::index::TreeIndex;
use crate::scenario::ScenarioFile;

/// A node, and the file that holds it.
#[derive(Clone, Copy, Debug)]
pub struct Located<'a> {
    pub file: &'a str,
    pub node: &'a Arc<Node>,
}

struct File {
    content: Content,
    revision: u64,
    index: OnceCell<TreeIndex>,
}

/// Every tree, catalog, scenario and translation of a project, by path, with one undo history for all.
pub struct Document {
    files: BTreeMap<String, File>,
    /// What the disk holds, as last read or written.
    saved: BTreeMap<String, Content>,
    unsaved: BTreeSet<String>,
    sources: Sources,
    /// Clashes between the catalogs.
    catalog_problems: Vec<Diagnostic>,
    revision: u64,
    catalog_revision: u64,
    history: History,
}

impl Default for Document {
    fn default() -> Self {
        Self::new([], 0)
    }
}

impl Document {
    /// A document of files just read. Its revisions come after `after_revision`, so that no cache confuses two.
    pub fn new(files: impl IntoIterator<Item = (String, Content)>, after_revision: u64) -> Self {
        let mut document = Self {
            files: BTreeMap::new(),
            saved: files.into_iter().collect(),
            unsaved: BTreeSet::new(),
            sources: Sources { catalog: Arc::new(built_ins().clone()), ..Sources::default() },
            catalog_problems: Vec::new(),
            revision: after_revision,
            catalog_revision: after_revision + 1,
            history: History::default(),
        };
        document.store(document.saved.clone().into_iter().map(|(path, content)| (path, Some(content))));
        document
    }

    pub fn sources(&self) -> &Sources {
        &self.sources
    }

    /// The built-ins merged with the project's catalogs.
    pub fn catalog(&self) -> &Catalog {
        &self.sources.catalog
    }

    pub fn catalog_problems(&self) -> &[Diagnostic] {
        &self.catalog_problems
    }

    /// Grows with every change to any file, an undo included.
    pub fn revision(&self) -> u64 {
        self.revision
    }

    /// The revision at which a file last changed; 0 if there is no such file.
    pub fn file_revision(&self, path: &str) -> u64 {
        self.files.get(path).map_or(0, |file| file.revision)
    }

    pub fn catalog_revision(&self) -> u64 {
        self.catalog_revision
    }

    pub fn paths(&self) -> impl Iterator<Item = &str> + Clone {
        self.files.keys().map(String::as_str)
    }

    pub fn content(&self, path: &str) -> Option<&Content> {
        self.files.get(path).map(|file| &file.content)
    }

    pub fn tree(&self, path: &str) -> Option<&Arc<Tree>> {
        self.sources.trees.get(path)
    }

    pub fn scenario(&self, path: &str) -> Option<&Arc<ScenarioFile>> {
        self.content(path)?.as_scenario()
    }

    pub fn scenarios(&self) -> impl Iterator<Item = (&str, &Arc<ScenarioFile>)> {
        self.files.iter().filter_map(|(path, file)| Some((path.as_str(), file.content.as_scenario()?)))
    }

    pub fn translations(&self) -> impl Iterator<Item = (&str, &Arc<Translations>)> {
        self.files.iter().filter_map(|(path, file)| Some((path.as_str(), file.content.as_translation()?)))
    }

    /// The project's own catalog files.
    pub fn catalogs(&self) -> impl Iterator<Item = (&str, &Arc<Catalog>)> {
        self.files.iter().filter_map(|(path, file)| Some((path.as_str(), file.content.as_catalog()?)))
    }

    /// Built on first use after each change to the tree.
    pub fn index(&self, path: &str) -> Option<&TreeIndex> {
        let (file, tree): (&File, &Arc<Tree>) = (self.files.get(path)?, self.tree(path)?);
        Some(file.index.get_or_init(|| TreeIndex::new(tree)))
    }

    /// The node at an address such as `outer/inner`, starting from the tree at `top`.
    pub fn resolve(&self, top: &str, address: &str) -> Option<Located<'_>> {
        let mut file: &str = self.files.get_key_value(top)?.0;
        let mut ids = Address::new(address).steps().take(MAX_LEVELS);
        let mut node: &Arc<Node> = self.index(file)?.node(ids.next()?)?;
        for id in ids {
            file = self.files.get_key_value(&node.embedded_path()?)?.0;
            node = self.index(file)?.node(id)?;
        }
        Some(Located { file, node })
    }

    /// The address of a node's parent. That of an embedded tree's root is the embedding.
    pub fn parent_address(&self, top: &str, address: &str) -> Option<Name> {
        let located: Located = self.resolve(top, address)?;
        let address = Address::new(address);
        match self.index(located.file)?.parent(&located.node.id) {
            Some(parent) => Some(address.with_name(&parent.id)),
            None => address.embedding().map(Name::from),
        }
    }

    /// Whether the file differs from the disk, by content. A file that is new or deleted does.
    pub fn is_unsaved(&self, path: &str) -> bool {
        self.unsaved.contains(path)
    }

    pub fn unsaved_paths(&self) -> &BTreeSet<String> {
        &self.unsaved
    }

    pub fn saved_content(&self, path: &str) -> Option<&Content> {
        self.saved.get(path)
    }

    /// Records what the disk now holds for a file.
    pub fn mark_saved(&mut self, path: &str, on_disk: Option<Content>) {
        match on_disk {
            Some(content) => self.saved.insert(path.to_owned(), content),
            None => self.saved.remove(path),
        };
        self.compare_with_saved(path);
    }

    /// Takes in what another program did: `on_disk` is what the disk now holds, and `changes` what becomes of the
    /// document. Undo steps that would destroy or break any of it are dropped, each whole.
    pub fn reload(&mut self, on_disk: Vec<(String, Option<Content>)>, changes: Vec<(String, Option<Content>)>) {
        let mut affected: BTreeSet<String> = changes.iter().map(|(path, _)| path.clone()).collect();
        for (path, content) in on_disk {
            if content.as_ref() != self.saved.get(&path) {
                self.mark_saved(&path, content);
                affected.insert(path);
            }
        }
        if !changes.is_empty() {
            self.store(changes);
        }
        let affected = affected.iter().map(|path| (path.as_str(), self.files.get(path).map(|file| &file.content)));
        self.history.drop_steps_affected_by(&affected.collect::<Vec<_>>());
    }

    /// Applies a step, and makes it the next to undo.
    pub(super) fn apply(&mut self, step: Step) {
        self.store(step.results());
        self.history.record(step);
    }

    /// Gives the reversed step that it applied.
    pub fn undo(&mut self) -> Option<Step> {
        self.history.undo().inspect(|step| self.store(step.results()))
    }

    pub fn redo(&mut self) -> Option<Step> {
        self.history.redo().inspect(|step| self.store(step.results()))
    }

    pub fn undo_label(&self) -> Option<&str> {
        self.history.undo_label()
    }

    pub fn redo_label(&self) -> Option<&str> {
        self.history.redo_label()
    }

    /// Ends a drag or a typed value: the next transaction is a new step whatever its merge key.
    pub fn seal(&mut self) {
        self.history.seal();
    }

    fn store(&mut self, files: impl IntoIterator<Item = (String, Option<Content>)>) {
        self.revision += 1;
        let mut catalogs_changed = false;
        for (path, content) in files {
            catalogs_changed |= FileKind::of(&path) == Some(FileKind::Catalog);
            match &content {
                Some(Content::Tree(tree)) => {
                    self.sources.trees.insert(path.clone(), resolve_tree(tree, &self.sources.catalog))
                }
                _ => self.sources.trees.remove(&path),
            };
            match content.map(|content| File { content, revision: self.revision, index: OnceCell::new() }) {
                Some(file) => self.files.insert(path.clone(), file),
                None => self.files.remove(&path),
            };
            self.compare_with_saved(&path);
        }
        if catalogs_changed {
            let (catalog, problems) = merge_catalogs(self.catalogs().map(|(path, catalog)| (path, &**catalog)));
            self.sources.catalog = Arc::new(catalog);
            self.sources.resolve_named_types();
            self.catalog_problems = problems;
            self.catalog_revision = self.revision;
        }
    }

    fn compare_with_saved(&mut self, path: &str) {
        if self.content(path) == self.saved.get(path) {
            self.unsaved.remove(path);
        } else {
            self.unsaved.insert(path.to_owned());
        }
    }
}
