//! The open files, and the selection in each.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use serde::{Deserialize, Serialize};
use treewright_model::Name;
use treewright_project::document::Document;

use crate::layout::{Camera, Folds, TransitionId};

/// One tab's folds and camera.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct TabView {
    /// Shared with the cached layout, so that any change gives it a new address.
    pub(super) folds: Arc<Folds>,
    /// Until the designer moves it, the camera follows the tree as it grows.
    pub camera: Option<Camera>,
}

/// Stays the same when the tab's file is renamed, so a field whose id comes from it keeps the keyboard.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct TabId(u64);

impl Default for TabId {
    /// An id that no other tab has.
    fn default() -> Self {
        static NEXT: AtomicU64 = AtomicU64::new(0);
        Self(NEXT.fetch_add(1, Ordering::Relaxed))
    }
}

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Tab {
    #[serde(skip)]
    pub id: TabId,
    pub path: String,
    /// Addresses of nodes that exist. The last one is the primary selection.
    pub selection: Vec<Name>,
    /// The arrow that was selected last. It counts while its owner is the whole selection.
    #[serde(skip)]
    pub(super) transition: Option<TransitionId>,
    pub view: TabView,
    /// The file and address of the embedding that this tree was opened from.
    pub(super) opened_from: Option<(String, Name)>,
}

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Tabs {
    open: Vec<Tab>,
    /// `None` shows the welcome screen.
    active: Option<usize>,
}

impl Tabs {
    pub fn all(&self) -> &[Tab] {
        &self.open
    }

    pub fn active(&self) -> Option<&Tab> {
        self.open.get(self.active?)
    }

    pub fn active_mut(&mut self) -> Option<&mut Tab> {
        self.open.get_mut(self.active?)
    }

    pub fn active_path(&self) -> Option<&str> {
        self.active().map(|tab| tab.path.as_str())
    }

    pub fn selection(&self) -> &[Name] {
        self.active().map_or(&[], |tab| &tab.selection)
    }

    /// Makes a file's tab the active one. A new tab has its root selected.
    pub fn activate(&mut self, document: &Document, path: &str) {
        self.active = self.open.iter().position(|tab| tab.path == path).or_else(|| {
            let root = document.tree(path).and_then(|tree| Some(tree.root.as_ref()?.id.clone()));
            self.open.push(Tab { path: path.to_owned(), selection: root.into_iter().collect(), ..Tab::default() });
            Some(self.open.len() - 1)
        });
    }

    pub fn activate_next(&mut self) {
        self.active = self.active.map_or(0, |at| at + 1).checked_rem(self.open.len());
    }

    pub fn activate_previous(&mut self) {
        let count = self.open.len();
        self.active = (self.active.unwrap_or(0) + count).saturating_sub(1).checked_rem(count);
    }

    pub fn deactivate(&mut self) {
        self.active = None;
    }

    /// The tab that is moved becomes the active one.
    pub fn reorder(&mut self, from: usize, to: usize) {
        if from.max(to) < self.open.len() {
            let tab = self.open.remove(from);
            self.open.insert(to, tab);
            self.active = Some(to);
        }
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
