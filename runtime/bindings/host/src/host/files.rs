//! Declarations, files and languages. New agents have a change at once, and the others after a reload.

use std::path::Path;
use std::sync::Arc;

use treewright_model::format::write_catalog;
use treewright_model::{EventSpec, Name, NodeType};
use treewright_runtime::outline::Outline;
use treewright_runtime::{Library, Line, Problem};

use super::state::Host;
use crate::declarations::read_entry;
use crate::error::{Error, Result};
use crate::handles::EventId;
use crate::node_type::{Hooks, NodeTypeId};

impl Host {
    /// A condition or command needs no `hooks`, and a decorator or composite always has `TICK`.
    pub fn declare(&self, name: &str, node_type: NodeType, hooks: Hooks) -> Result<NodeTypeId> {
        self.project.borrow_mut().declarations_mut().add_node(name, node_type, hooks)
    }

    /// `entry` is what a catalog's `nodes` would have for it.
    pub fn declare_json(&self, name: &str, entry: &str, hooks: Hooks) -> Result<NodeTypeId> {
        let node_type: Arc<NodeType> = read_entry("nodes", name, entry)?.nodes.remove(name).unwrap_or_default();
        self.declare(name, Arc::unwrap_or_clone(node_type), hooks)
    }

    /// Replaces an earlier event of that name.
    pub fn declare_event(&self, name: &str, spec: EventSpec) -> Result<EventId> {
        self.project.borrow_mut().declarations_mut().add_event(name, spec)?;
        Ok(self.event(name))
    }

    /// `entry` is what a catalog's `events` would have for it.
    pub fn declare_event_json(&self, name: &str, entry: &str) -> Result<EventId> {
        self.declare_event(name, read_entry("events", name, entry)?.events.remove(name).unwrap_or_default())
    }

    /// Declares the named types, node types and events of a `*.nodes.json`, the node types in order of name.
    pub fn declare_catalog(&self, json: &str, hooks: Hooks) -> Result<()> {
        self.project.borrow_mut().declarations_mut().add_catalog(json, hooks)
    }

    /// Lets the game declare everything afresh. Ids go on counting, and agents use the old ones until a reload.
    pub fn forget_declarations(&self) {
        self.project.borrow_mut().declarations_mut().forget();
    }

    pub fn find_node_type(&self, name: &str) -> Result<NodeTypeId> {
        let found = self.project.borrow().declarations().current.get(name).map(|declared| declared.id);
        found.ok_or_else(|| Error::UnknownNodeType(name.to_owned()))
    }

    pub fn node_type(&self, id: NodeTypeId) -> Result<(Name, Arc<NodeType>)> {
        let project = self.project.borrow();
        let declared = project.declarations().all.get(id.0 as usize).ok_or(Error::Handle("node type"))?;
        Ok((declared.name.clone(), declared.spec.clone()))
    }

    /// The contents of the game's `*.nodes.json`.
    pub fn catalog_json(&self) -> String {
        write_catalog(&self.project.borrow().declarations().catalog)
    }

    /// Replaces all files with those of a project's folder. The language stays.
    pub fn load_folder(&self, folder: &Path) -> Result<()> {
        let (mut library, mut project) = (Library::from_folder(folder)?, self.project.borrow_mut());
        library.set_language(project.library().language());
        *project.library_mut() = library;
        Ok(())
    }

    /// Adds or replaces a tree, a translation file or a catalog's named types.
    pub fn load_file(&self, path: &str, bytes: &[u8]) {
        self.project.borrow_mut().library_mut().insert(path, bytes);
    }

    pub fn tree_paths(&self) -> Vec<String> {
        self.project.borrow().library().paths().map(str::to_owned).collect()
    }

    /// Compiles a tree, and gives its warnings.
    pub fn check(&self, path: &str) -> Result<Vec<Problem>> {
        self.tree(path)?;
        let project = self.project.borrow();
        Ok(project.library().warnings(&project.declarations().registry, path))
    }

    pub fn outline(&self, path: &str) -> Result<Arc<Outline>> {
        Ok(self.tree(path)?.program.outline().clone())
    }

    pub fn languages(&self) -> Vec<String> {
        self.project.borrow().library().languages()
    }

    /// `None` is the language that the trees are written in. Says whether there are translations for it.
    pub fn set_language(&self, tag: Option<&str>) -> bool {
        self.project.borrow_mut().library_mut().set_language(tag)
    }

    /// A line in the language that is chosen now.
    pub fn text_of(&self, line: &Line) -> Arc<str> {
        self.project.borrow().library().text_of(line)
    }
}
