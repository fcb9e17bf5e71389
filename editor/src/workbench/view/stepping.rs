//! Moving the selection with the keyboard.

use std::sync::Arc;

use treewright_model::Name;

use crate::command::{Arrow, Command, View};
use crate::layout::{Fold, Layout, Orientation};
use crate::workbench::{Request, Workbench};

/// An arrow key in the tree's own terms.
#[derive(Clone, Copy, PartialEq)]
enum Way {
    /// So many rows of the outline.
    Rows(isize),
    /// So many cards along a level of the graph.
    Cards(isize),
    Out,
    In,
}

impl Workbench {
    pub fn primary_row(&self) -> Option<usize> {
        self.layout().rows.find(self.primary()?)
    }

    fn way_of(&self, arrow: Arrow) -> Way {
        let is_outline: bool = self.project.view.focused == View::Outline;
        let is_top_down: bool = !is_outline && self.graph_options().orientation == Orientation::TopDown;
        let sideways = if is_outline { Way::Rows } else { Way::Cards };
        match (arrow, is_top_down) {
            (Arrow::Up, true) | (Arrow::Left, false) => Way::Out,
            (Arrow::Down, true) | (Arrow::Right, false) => Way::In,
            (Arrow::Left, true) | (Arrow::Up, false) => sideways(-1),
            (Arrow::Right, true) | (Arrow::Down, false) => sideways(1),
        }
    }

    /// The row that lies that way from the selection; with nothing selected, the root.
    fn row_towards(&self, way: Way) -> Option<usize> {
        let Layout { rows, places } = &*self.layout();
        let last: usize = rows.len().checked_sub(1)?;
        let Some(row) = self.primary_row() else { return Some(if way == Way::Rows(isize::MAX) { last } else { 0 }) };
        match way {
            Way::Rows(count) => Some(row.saturating_add_signed(count).min(last)),
            Way::Cards(count) => places.beside(row, count),
            Way::Out => rows[row].parent,
            Way::In => rows.children(row).next(),
        }
    }

    pub(super) fn step_selection(&mut self, arrow: Arrow) {
        let (way, layout): (Way, Arc<Layout>) = (self.way_of(arrow), self.layout());
        match (way, self.primary_row().map(|row| (row, layout.rows[row].fold))) {
            (Way::In, Some((row, Fold::Closed))) => self.set_open(&[layout.rows.address(row)], true, false),
            (Way::Out, Some((row, Fold::Open))) if self.project.view.focused == View::Outline => {
                self.set_open(&[layout.rows.address(row)], false, false);
            }
            _ => self.go_to_rows(self.row_towards(way).into_iter().collect()),
        }
    }

    pub(super) fn jump_selection(&mut self, count: isize) {
        self.go_to_rows(self.row_towards(Way::Rows(count)).into_iter().collect());
    }

    pub(super) fn extend_selection(&mut self, arrow: Arrow) {
        let Some(next) = self.row_towards(self.way_of(arrow)) else { return };
        let layout: Arc<Layout> = self.layout();
        let mut rows: Vec<usize> = self.selection().iter().filter_map(|address| layout.rows.find(address)).collect();
        // A step back the way it came lets go of the last node.
        if rows.iter().nth_back(1) == Some(&next) {
            rows.pop();
        } else {
            rows.retain(|row| *row != next);
            rows.push(next);
        }
        self.go_to_rows(rows);
    }

    pub(super) fn select_rows_to(&mut self, address: &Name) {
        let layout: Arc<Layout> = self.layout();
        let Some(to) = layout.rows.find(address) else { return };
        let from: usize = self.selection().first().and_then(|first| layout.rows.find(first)).unwrap_or(to);
        if from <= to { self.select_rows(from..=to) } else { self.select_rows((to..=from).rev()) }
    }

    pub(super) fn select_rows(&mut self, rows: impl Iterator<Item = usize>) {
        let layout: Arc<Layout> = self.layout();
        self.apply(Command::Select(rows.map(|row| layout.rows.address(row)).collect()));
    }

    /// Selects the rows, if there are any, and scrolls to the last.
    fn go_to_rows(&mut self, rows: Vec<usize>) {
        let Some(last) = rows.last() else { return };
        self.request(Request::Reveal(self.layout().rows.address(*last)));
        self.select_rows(rows.into_iter());
    }
}
