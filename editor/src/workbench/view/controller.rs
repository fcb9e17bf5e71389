//! All that a command of the outline or graph may read and change.

use std::sync::Arc;

use treewright_model::Name;
use treewright_project::document::{Document, Located};

use super::state::ViewState;
use crate::layout::{Layout, Projection};
use crate::workbench::context::Effects;
use crate::workbench::tabs::Tab;

pub(super) struct ViewController<'a> {
    pub state: &'a mut ViewState,
    pub tab: &'a mut Tab,
    pub document: &'a Document,
    pub effects: &'a mut Effects,
}

impl<'a> ViewController<'a> {
    pub fn layout(&self) -> Arc<Layout> {
        self.state.layout(self.document, Some(self.tab))
    }

    pub fn projection(&self) -> Projection {
        self.state.projection(self.document, Some(self.tab))
    }

    pub fn primary(&self) -> Option<&Name> {
        self.tab.selection.last()
    }

    pub fn primary_row(&self) -> Option<usize> {
        self.layout().rows.find(self.primary()?)
    }

    pub fn locate(&self, address: &str) -> Option<Located<'a>> {
        self.document.resolve(&self.tab.path, address)
    }

    pub fn select_rows(&mut self, rows: impl Iterator<Item = usize>) {
        let layout = self.layout();
        self.tab.selection = rows.map(|row| layout.rows.address(row)).collect();
        self.tab.transition = None;
        self.effects.end_undo_step();
    }
}
