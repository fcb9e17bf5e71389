//! Opening files and selecting nodes.

use std::sync::Arc;

use treewright_model::{Name, Tree};
use treewright_project::document::{Located, Outcome, display_name};

use super::Workbench;
use super::tabs::{Tab, TabId};
use crate::command::{Pane, ViewCommand};

impl Workbench {
    pub fn tabs(&self) -> &[Tab] {
        self.project.tabs.all()
    }

    pub fn tab(&self) -> Option<&Tab> {
        self.project.tabs.active()
    }

    pub fn tab_id(&self) -> Option<TabId> {
        self.tab().map(|tab| tab.id)
    }

    pub fn active_path(&self) -> Option<&str> {
        self.project.tabs.active_path()
    }

    pub fn active_tree(&self) -> Option<&Arc<Tree>> {
        self.project.document.tree(self.active_path()?)
    }

    pub fn selection(&self) -> &[Name] {
        self.project.tabs.selection()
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
        if let Some(tab) = self.project.tabs.active_mut() {
            (tab.selection, tab.transition) = (addresses, None);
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
            self.apply_view(ViewCommand::ScrollTo(primary));
        }
    }

    pub(super) fn activate(&mut self, path: &str) -> Outcome {
        self.project.document.content(path).ok_or_else(|| format!("The project has no '{}'.", display_name(path)))?;
        self.project.tabs.activate(&self.project.document, path);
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
        if let Some(tab) = self.project.tabs.active_mut() {
            tab.opened_from = origin;
        }
        Ok(())
    }

    /// The file that [`Command::Back`](crate::command::Command::Back) returns to.
    pub fn back_target(&self) -> Option<&str> {
        let (file, _): &(String, Name) = self.tab()?.opened_from.as_ref()?;
        self.project.document.tree(file).map(|_| file.as_str())
    }

    pub(super) fn go_back(&mut self) -> Outcome {
        let Some((file, address)) = self.project.tabs.active_mut().and_then(|tab| tab.opened_from.take()) else {
            return Ok(());
        };
        self.reveal(&file, Some(address))
    }
}
