//! The active tree as one frame of the outline or graph sees it.

use std::sync::Arc;

use super::run_state::RunState;
use crate::layout::{Fold, Layout, Rows};
use crate::ui::theme::{self, Colors};
use crate::workbench::view::Marks;
use crate::workbench::{Request, Workbench};

pub struct Scene<'a> {
    pub workbench: &'a Workbench,
    pub path: &'a str,
    pub layout: Arc<Layout>,
    pub marks: Arc<Marks>,
    pub run: RunState<'a>,
    pub colors: &'static Colors,
}

impl<'a> Scene<'a> {
    /// `None` unless the active tab holds a tree.
    pub fn new(ui: &egui::Ui, workbench: &'a Workbench) -> Option<Self> {
        let path: &str = workbench.active_path().filter(|_| workbench.active_tree().is_some())?;
        let (layout, marks): (Arc<Layout>, Arc<Marks>) = (workbench.layout(), workbench.marks());
        Some(Self { workbench, path, layout, marks, run: RunState::new(workbench, path), colors: theme::colors(ui) })
    }

    pub fn rows(&self) -> &Rows {
        &self.layout.rows
    }

    /// The row that this frame is asked to bring into sight.
    pub fn row_to_reveal(&self) -> Option<usize> {
        self.workbench.requests().iter().rev().find_map(|request| match request {
            Request::Reveal(address) => self.rows().find(address),
            _ => None,
        })
    }

    /// The row of the selected node that the property panel shows.
    pub fn primary_row(&self) -> Option<usize> {
        self.rows().find(self.workbench.primary()?)
    }

    /// The rows of the nodes that are running.
    pub fn running_rows(&self) -> Vec<usize> {
        self.run.running().iter().filter_map(|address| self.rows().find(address)).collect()
    }

    /// If the row is on the card of a state that has a branch, the row that opens into that branch.
    pub fn body_of_state(&self, row: usize) -> Option<usize> {
        let (diagram, rows) = (&self.layout.diagram, self.rows());
        let (machine, body) = (rows[diagram.top_of_card(row)].parent?, diagram.body_of_card(row));
        (diagram.cards[machine].is_machine && rows[body].fold != Fold::Leaf).then_some(body)
    }

    /// Whether the row's type takes children at all.
    pub fn takes_children(&self, row: usize) -> bool {
        let node = &self.rows()[row].node;
        let known = self.workbench.document().catalog().nodes.get(&node.type_name);
        !node.children.is_empty() || known.is_some_and(|known| *known.child_count().end() > 0)
    }
}
