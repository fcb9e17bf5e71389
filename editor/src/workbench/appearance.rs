//! The selected nodes' colour, and whether their notes show on the graph.

use treewright_model::{BranchColor, Node};
use treewright_project::document::Transaction;

use super::{Outcome, Workbench};

impl Workbench {
    pub(super) fn set_branch_color(&mut self, color: Option<BranchColor>) -> Outcome {
        self.edit_selected("Set the colour", move |node| node.branch_color = color)
    }

    /// Whether the primary node shows its note.
    pub fn shows_note(&self) -> bool {
        self.primary().and_then(|address| self.locate(address)).is_some_and(|at| at.node.show_note)
    }

    pub(super) fn toggle_note(&mut self) -> Outcome {
        let shows = !self.shows_note();
        self.edit_selected(if shows { "Show the note" } else { "Hide the note" }, move |node| node.show_note = shows)
    }

    fn edit_selected(&mut self, label: &str, edit: impl Fn(&mut Node) + Send + Sync + 'static) -> Outcome {
        let nodes = self.selection().iter().filter_map(|address| self.locate(address));
        self.commit(Transaction::new(label).edit_nodes(nodes, edit))
    }
}
