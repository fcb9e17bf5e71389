//! The open files, and the selection in each.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use treewright_model::{Name, Tree};
use treewright_project::document::{Document, display_name};

use super::view::TabView;
use super::{Located, Outcome, Request, Workbench};
use crate::command::Pane;

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Tab {
    pub path: String,
    /// Addresses of nodes that exist. The last one is the primary selection.
    pub selection: Vec<Name>,
    pub view: TabView,
    /// The file and address of the embedding that this tree was opened from.
    opened_from: Option<(String, Name)>,
}

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Tabs {
    pub open: Vec<Tab>,
    /// With none, the welcome screen shows.
    pub active: Option<usize>,
}

impl Tabs {
    pub fn position(&self, path: &str) -> Option<usize> {
        self.open.iter().position(|tab| tab.path == path)
    }

    /// If the active tab closes, the one before it takes over.
    pub fn retain(&mut self, keep: impl Fn(&Tab) -> bool) {
        let kept_up_to = |active: usize| self.open.iter().take(active + 1).filter(|tab| keep(tab)).count();
        let active: Option<usize> = self.active.map(|active| kept_up_to(active).saturating_sub(1));
        self.open.retain(keep);
        self.active = active.filter(|_| !self.open.is_empty());
    }

    pub fn follow_rename(&mut self, from: &str, to: &str) {
        self.retain(|tab| tab.path != to);
        for Tab { path, opened_from, .. } in &mut self.open {
            let paths = std::iter::once(path).chain(opened_from.as_mut().map(|(file, _)| file));
            paths.filter(|path| *path == from).for_each(|path| to.clone_into(path));
        }
    }

    /// Closes the tabs of files that have gone, and deselects nodes that have.
    pub fn prune(&mut self, document: &Document) {
        self.retain(|tab| document.content(&tab.path).is_some());
        for Tab { path, selection, .. } in &mut self.open {
            selection.retain(|address| document.resolve(path, address).is_some());
        }
    }
}

impl Workbench {
    pub fn tabs(&self) -> &[Tab] {
        &self.project.tabs.open
    }

    pub fn tab(&self) -> Option<&Tab> {
        self.project.tabs.open.get(self.project.tabs.active?)
    }

    pub fn tab_mut(&mut self) -> Option<&mut Tab> {
        self.project.tabs.open.get_mut(self.project.tabs.active?)
    }

    pub fn active_path(&self) -> Option<&str> {
        self.tab().map(|tab| tab.path.as_str())
    }

    pub fn active_tree(&self) -> Option<&Arc<Tree>> {
        self.project.document.tree(self.active_path()?)
    }

    pub fn selection(&self) -> &[Name] {
        self.tab().map_or(&[], |tab| &tab.selection)
    }

    pub fn primary(&self) -> Option<&Name> {
        self.selection().last()
    }

    /// The node at an address in the open tree.
    pub fn locate(&self, address: &str) -> Option<Located<'_>> {
        self.project.document.resolve(self.active_path()?, address)
    }

    pub(super) fn select(&mut self, mut addresses: Vec<Name>) {
        addresses.retain(|address| self.locate(address).is_some());
        self.project.document.seal();
        if let Some(tab) = self.tab_mut() {
            tab.selection = addresses;
        }
    }

    pub(super) fn toggle_selected(&mut self, address: Name) {
        let mut addresses: Vec<Name> = self.selection().iter().filter(|each| **each != address).cloned().collect();
        if addresses.len() == self.selection().len() {
            addresses.push(address);
        }
        self.select(addresses);
    }

    pub(super) fn select_and_show(&mut self, addresses: Vec<Name>) {
        self.select(addresses);
        if let Some(primary) = self.primary().cloned() {
            self.unfold_to(&primary);
            self.request(Request::Reveal(primary));
        }
    }

    /// Makes a file's tab the active one. A new tab has its root selected.
    pub(super) fn activate(&mut self, path: &str) -> Outcome {
        self.project.document.content(path).ok_or_else(|| format!("The project has no '{}'.", display_name(path)))?;
        self.project.tabs.active = self.project.tabs.position(path).or_else(|| {
            let root: Option<Name> =
                self.project.document.tree(path).and_then(|tree| Some(tree.root.as_ref()?.id.clone()));
            self.project.tabs.open.push(Tab {
                path: path.to_owned(),
                selection: root.into_iter().collect(),
                ..Tab::default()
            });
            Some(self.project.tabs.open.len() - 1)
        });
        Ok(())
    }

    pub(super) fn open_file(&mut self, path: &str) -> Outcome {
        self.activate(path)?;
        if self.active_tree().is_some() {
            self.show_pane(Pane::Outline);
        }
        Ok(())
    }

    pub(super) fn reveal(&mut self, file: &str, address: Option<Name>) -> Outcome {
        self.activate(file)?;
        if let Some(address) = address {
            self.select_and_show(vec![address]);
        }
        Ok(())
    }

    /// The address, by default the selected one, and the path of the tree that the node there embeds.
    pub(super) fn embedded_at(&self, address: Option<&Name>) -> Option<(Name, String)> {
        let address: &Name = address.or(self.primary())?;
        Some((address.clone(), self.locate(address)?.node.embedded_path()?))
    }

    pub(super) fn open_embedded(&mut self, address: Option<Name>) -> Outcome {
        let (address, path) = self.embedded_at(address.as_ref()).ok_or("Choose a tree for this node to run first.")?;
        let origin: Option<(String, Name)> = self.active_path().map(|file| (file.to_owned(), address));
        self.open_file(&path)?;
        if let Some(tab) = self.tab_mut() {
            tab.opened_from = origin;
        }
        Ok(())
    }

    /// The file that [`Command::Back`](crate::command::Command::Back) returns to.
    pub fn way_back(&self) -> Option<&str> {
        let (file, _): &(String, Name) = self.tab()?.opened_from.as_ref()?;
        self.project.document.tree(file).map(|_| file.as_str())
    }

    pub(super) fn go_back(&mut self) -> Outcome {
        let Some((file, address)) = self.tab_mut().and_then(|tab| tab.opened_from.take()) else { return Ok(()) };
        self.reveal(&file, Some(address))
    }
}
