//! Opening and closing branches and embedded trees.

use std::sync::Arc;

use treewright_model::{Address, Name, Node};

use super::controller::ViewController;
use super::marks::row_showing;
use crate::layout::{Fold, Folds, Layout};
use crate::workbench::context::Request;

#[derive(Clone, Copy)]
pub(super) struct FoldChange {
    pub open: bool,
    /// It applies to every descendant too.
    pub deep: bool,
}

impl FoldChange {
    pub const OPEN: Self = Self { open: true, deep: false };
    pub const CLOSE: Self = Self { open: false, deep: false };
}

impl ViewController<'_> {
    /// Opens every branch and embedding above a node, and brings it into sight in both views.
    pub(super) fn scroll_to(&mut self, address: Name) {
        let parent = |below: &Name| self.document.parent_address(&self.tab.path, below);
        let closed: Vec<Name> =
            std::iter::successors(parent(&address), parent).filter(|above| !self.is_open(above)).collect();
        if !closed.is_empty() {
            self.set_open(&closed, FoldChange::OPEN);
        }
        self.effects.request(Request::Reveal(address));
    }

    fn is_open(&self, address: &Name) -> bool {
        let rows = &self.layout().rows;
        rows.find(address).is_some_and(|row| rows[row].fold == Fold::Open)
    }

    pub(super) fn set_open(&mut self, addresses: &[Name], FoldChange { open, deep }: FoldChange) {
        let nodes: Vec<(&Name, Arc<Node>)> =
            addresses.iter().filter_map(|address| Some((address, self.locate(address)?.node.clone()))).collect();
        self.change_folds(|folds| {
            for (address, top) in nodes {
                for node in top.descendants().take(if deep { usize::MAX } else { 1 }) {
                    let address = Address::new(address).with_name(&node.id);
                    match (!Folds::is_branch(node), open) {
                        // A state's branch is closed unless it is expanded.
                        (false, true) => folds.closed.remove(&address) | folds.expanded.insert(address),
                        (false, false) => folds.expanded.remove(&address) | folds.closed.insert(address),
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

    pub(super) fn toggle_fold(&mut self) {
        let open = self.primary().is_some_and(|address| !self.is_open(address));
        let selection: Vec<Name> = self.tab.selection.to_vec();
        self.set_open(&selection, FoldChange { open, deep: false });
    }

    /// Leaves the root open, so that the tree's main parts show.
    pub(super) fn fold_all(&mut self) {
        let Some(tree) = self.document.tree(&self.tab.path) else { return };
        let branches = tree.nodes().skip(1).filter(|node| Folds::is_branch(node));
        self.change_folds(|folds| {
            *folds = Folds { closed: branches.map(|node| node.id.clone()).collect(), ..Folds::default() }
        });
        self.reset_camera();
    }

    pub(super) fn unfold_all(&mut self) {
        self.change_folds(|folds| {
            folds.closed.clear();
            folds.states_open = true;
        });
        self.reset_camera();
    }

    /// A selected node that is folded away hands the selection to the branch that hides it.
    fn change_folds(&mut self, change: impl FnOnce(&mut Folds)) {
        change(Arc::make_mut(&mut self.tab.view.folds));
        let layout: Arc<Layout> = self.layout();
        if self.tab.selection.iter().any(|address| layout.rows.find(address).is_none()) {
            let shown: indexmap::IndexSet<usize> = self
                .tab
                .selection
                .iter()
                .rev()
                .filter_map(|address| row_showing(self.document, &layout, address))
                .collect();
            self.select_rows(shown.into_iter().rev());
        }
    }
}
