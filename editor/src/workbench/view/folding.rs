//! Opening and closing branches and embedded trees.

use std::sync::Arc;

use treewright_model::{Name, Node};
use treewright_project::document::address_prefix;

use crate::layout::{Fold, Folds, Layout};
use crate::workbench::Workbench;

impl Workbench {
    /// Opens every branch and embedding above a node.
    pub(in crate::workbench) fn unfold_to(&mut self, address: &Name) {
        let Some(tab) = self.tab() else { return };
        let parent = |below: &Name| self.document().parent_address(&tab.path, below);
        let closed: Vec<Name> =
            std::iter::successors(parent(address), parent).filter(|above| !self.is_open(above)).collect();
        if !closed.is_empty() {
            self.set_open(&closed, true, false);
        }
    }

    fn is_open(&self, address: &Name) -> bool {
        let (Some(tab), Some(located)) = (self.tab(), self.locate(address)) else { return false };
        let folds: &Folds = &tab.view.folds;
        if located.node.children.is_empty() {
            folds.expanded.contains(address)
        } else {
            !folds.closed.contains(address)
        }
    }

    pub(super) fn set_open(&mut self, addresses: &[Name], open: bool, deep: bool) {
        let nodes: Vec<(&Name, Arc<Node>)> =
            addresses.iter().filter_map(|address| Some((address, self.locate(address)?.node.clone()))).collect();
        self.change_folds(|folds| {
            for (address, top) in nodes {
                for node in top.descendants().take(if deep { usize::MAX } else { 1 }) {
                    let address: Name = format!("{}{}", address_prefix(address), node.id).into();
                    match (node.children.is_empty(), open) {
                        (false, true) => folds.closed.remove(&address),
                        (false, false) => folds.closed.insert(address),
                        // Only the embedding that was asked for expands: together they can multiply without end.
                        (true, true) => {
                            node.id == top.id && node.embedded_path().is_some() && folds.expanded.insert(address)
                        }
                        (true, false) => folds.expanded.remove(&address),
                    };
                }
            }
        });
    }

    pub(super) fn can_toggle_fold(&self) -> bool {
        self.primary_row().is_some_and(|row| self.layout().rows[row].fold != Fold::Leaf)
    }

    pub(super) fn toggle_fold(&mut self) {
        let open: bool = self.primary().is_some_and(|address| !self.is_open(address));
        let selection: Vec<Name> = self.selection().to_vec();
        self.set_open(&selection, open, false);
    }

    /// Leaves the root open, so that the tree's main parts show.
    pub(super) fn fold_all(&mut self) {
        let Some(tree) = self.active_tree().cloned() else { return };
        let branches = tree.nodes().skip(1).filter(|node| !node.children.is_empty());
        self.change_folds(|folds| {
            *folds = Folds { closed: branches.map(|node| node.id.clone()).collect(), ..Folds::default() }
        });
        self.reset_camera();
    }

    pub(super) fn unfold_all(&mut self) {
        self.change_folds(|folds| folds.closed.clear());
        self.reset_camera();
    }

    /// A selected node that is folded away hands the selection to the branch that hides it.
    fn change_folds(&mut self, change: impl FnOnce(&mut Folds)) {
        let Some(tab) = self.tab_mut() else { return };
        change(Arc::make_mut(&mut tab.view.folds));
        let layout: Arc<Layout> = self.layout();
        if self.selection().iter().any(|address| layout.rows.find(address).is_none()) {
            let shown: indexmap::IndexSet<usize> =
                self.selection().iter().rev().filter_map(|address| self.row_showing(&layout, address)).collect();
            self.select_rows(shown.into_iter().rev());
        }
    }

    /// A node's row, or else that of the folded branch that hides it.
    pub(super) fn row_showing(&self, layout: &Layout, address: &Name) -> Option<usize> {
        let path: &str = self.active_path()?;
        let mut address: Name = address.clone();
        loop {
            match layout.rows.find(&address) {
                Some(row) => return Some(row),
                None => address = self.document().parent_address(path, &address)?,
            }
        }
    }
}
