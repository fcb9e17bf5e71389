//! Changes to a document's files that have not been committed.

use std::collections::BTreeMap;
use std::sync::Arc;

use rustc_hash::FxHashSet;
use treewright_model::named_types::resolve_tree;
use treewright_model::{Catalog, Name, Node, Sources, Tree, inherit_allowed};

use super::branches::{edit_nodes, replace_nodes_below};
use super::{Content, Document, Outcome, Refusal, display_name};
use crate::scenario::ScenarioFile;

/// A document with some files changed. After a refusal it may hold half an edit, and is to be dropped.
#[derive(Clone)]
pub struct WorkingCopy<'a> {
    document: &'a Document,
    /// `None` is a deleted file.
    changes: BTreeMap<String, Option<Content>>,
}

impl<'a> WorkingCopy<'a> {
    pub fn new(document: &'a Document) -> Self {
        Self { document, changes: BTreeMap::new() }
    }

    /// The document's merged catalog. Changes to catalog files show in it only after a commit.
    pub fn catalog(&self) -> &'a Catalog {
        self.document.catalog()
    }

    /// The document as it was before these changes.
    pub fn document(&self) -> &'a Document {
        self.document
    }

    /// A document of the files as they are now, with their catalogs merged afresh.
    pub fn snapshot(&self) -> Document {
        let paths = self.document.paths().chain(self.changes.keys().map(String::as_str));
        Document::new(paths.filter_map(|path| Some((path.to_owned(), self.content(path)?.clone()))), 0)
    }

    pub fn content(&self, path: &str) -> Option<&Content> {
        self.changes.get(path).map_or_else(|| self.document.content(path), Option::as_ref)
    }

    /// Its keys have the types that their names stand for now.
    pub fn tree(&self, path: &str) -> Result<Arc<Tree>, Refusal> {
        let tree = self.content(path).and_then(Content::as_tree);
        tree.map(|tree| resolve_tree(tree, self.catalog()))
            .ok_or_else(|| format!("There is no tree '{}'.", display_name(path)).into())
    }

    pub fn node(&self, path: &str, id: &str) -> Result<Arc<Node>, Refusal> {
        self.tree(path)?.nodes().find(|node| node.id == id).cloned().ok_or_else(|| "That node is gone.".into())
    }

    /// A snapshot of the trees as they are now.
    pub fn sources(&self) -> Sources {
        let mut sources = self.document.sources().clone();
        for (path, content) in &self.changes {
            match content {
                Some(Content::Tree(tree)) => sources.trees.insert(path.clone(), resolve_tree(tree, self.catalog())),
                _ => sources.trees.remove(path),
            };
        }
        sources
    }

    /// Creates or replaces a file.
    pub fn put(&mut self, path: &str, content: impl Into<Content>) {
        let content = content.into();
        if self.content(path) != Some(&content) {
            self.changes.insert(path.to_owned(), Some(content));
        }
    }

    pub fn remove(&mut self, path: &str) {
        self.changes.insert(path.to_owned(), None);
    }

    pub fn edit_tree<T>(&mut self, path: &str, edit: impl FnOnce(&mut Tree) -> T) -> Result<T, Refusal> {
        let mut tree = Arc::unwrap_or_clone(self.tree(path)?);
        let old_root = tree.root.clone().filter(|root| !root.allow.is_empty());
        let result = edit(&mut tree);
        if let Some(old_root) = old_root {
            inherit_allowed(&mut tree, &old_root);
        }
        self.put(path, tree);
        Ok(result)
    }

    /// Puts what `replacement` gives in the place of each of these nodes. The first change to a file goes straight to
    /// them, by the document's index.
    pub(super) fn replace_by_id(
        &mut self,
        path: &str,
        ids: &FxHashSet<Name>,
        replacement: impl FnMut(Arc<Node>) -> Vec<Arc<Node>>,
    ) -> Outcome {
        let index = if self.changes.contains_key(path) { None } else { self.document.index(path) };
        let mut above = FxHashSet::default();
        for id in ids {
            for ancestor in index.into_iter().flat_map(|index| index.ancestors(id)) {
                if !above.insert(&ancestor.id) {
                    break;
                }
            }
        }
        let entered = |node: &Node| index.is_none() || above.contains(&node.id);
        self.edit_tree(path, |tree| replace_nodes_below(tree, entered, |node| ids.contains(&node.id), replacement))
    }

    pub(super) fn edit_by_id(&mut self, path: &str, ids: &FxHashSet<Name>, edit: impl Fn(&mut Node)) -> Outcome {
        self.replace_by_id(path, ids, |mut node| {
            edit(Arc::make_mut(&mut node));
            vec![node]
        })
    }

    pub fn edit_all_trees(&mut self, mut edit: impl FnMut(&mut Tree)) {
        for (path, tree) in self.sources().trees {
            let mut tree = Arc::unwrap_or_clone(tree);
            edit(&mut tree);
            self.put(&path, tree);
        }
    }

    /// Edits the `chosen` nodes of every tree.
    pub fn edit_all_nodes(&mut self, chosen: impl Fn(&Node) -> bool, edit: impl Fn(&mut Node)) {
        self.edit_all_trees(|tree| edit_nodes(tree, &chosen, &edit));
    }

    /// Edits each of the document's catalog files.
    pub fn edit_all_catalogs(&mut self, mut edit: impl FnMut(&mut Catalog)) {
        for (path, _) in self.document.catalogs() {
            if let Some(catalog) = self.content(path).and_then(Content::as_catalog) {
                let mut catalog = Catalog::clone(catalog);
                edit(&mut catalog);
                self.put(path, catalog);
            }
        }
    }

    pub fn edit_all_scenarios(&mut self, mut edit: impl FnMut(&mut ScenarioFile)) {
        let created = self.changes.keys().filter(|path| self.document.content(path).is_none()).cloned();
        let paths: Vec<String> = self.document.scenarios().map(|(path, _)| path.to_owned()).chain(created).collect();
        for path in paths {
            if let Some(scenario) = self.content(&path).and_then(Content::as_scenario) {
                let mut scenario = ScenarioFile::clone(scenario);
                edit(&mut scenario);
                self.put(&path, scenario);
            }
        }
    }

    pub(super) fn changed_paths(&self) -> impl Iterator<Item = &String> {
        self.changes.keys()
    }

    /// The files that differ from the document's, each with its new content.
    pub(super) fn into_changes(self) -> impl Iterator<Item = (String, Option<Content>)> {
        self.changes.into_iter().filter(|(path, content)| content.as_ref() != self.document.content(path))
    }
}
