//! Moving the selection with the keyboard.

use std::sync::Arc;

use treewright_diagram::Style;
use treewright_model::Name;

use super::controller::ViewController;
use super::folding::FoldChange;
use crate::command::{Arrow, View};
use crate::layout::{Fold, Layout};
use crate::workbench::context::Request;

/// An arrow key in the tree's own terms.
#[derive(Clone, Copy, PartialEq)]
enum Movement {
    /// So many rows of the outline.
    Rows(isize),
    /// To the next card along a level of the graph, or with -1 to the one before.
    Cards(isize),
    Out,
    In,
}

impl ViewController<'_> {
    fn movement_of(&self, arrow: Arrow) -> Movement {
        // The compact layout reads in the order of the outline.
        let style = if self.state.focused == View::Outline { Style::Compact } else { self.state.graph_options.style };
        let is_top_down = style == Style::TopDown;
        let sideways = if style == Style::Compact { Movement::Rows } else { Movement::Cards };
        match (arrow, is_top_down) {
            (Arrow::Up, true) | (Arrow::Left, false) => Movement::Out,
            (Arrow::Down, true) | (Arrow::Right, false) => Movement::In,
            (Arrow::Left, true) | (Arrow::Up, false) => sideways(-1),
            (Arrow::Right, true) | (Arrow::Down, false) => sideways(1),
        }
    }

    /// The row that lies that way from the selection; with nothing selected, the root.
    fn row_towards(&self, movement: Movement) -> Option<usize> {
        let rows = &self.layout().rows;
        let last: usize = rows.len().checked_sub(1)?;
        let Some(row) = self.primary_row() else {
            return Some(if movement == Movement::Rows(isize::MAX) { last } else { 0 });
        };
        match movement {
            Movement::Rows(count) => Some(row.saturating_add_signed(count).min(last)),
            Movement::Cards(count) => {
                let further =
                    std::iter::successors(Some(row), |at| at.checked_add_signed(count).filter(|at| *at <= last));
                further.skip(1).find(|other| rows[*other].depth == rows[row].depth)
            }
            Movement::Out => rows[row].parent,
            Movement::In => rows.children(row).next(),
        }
    }

    pub(super) fn step_selection(&mut self, arrow: Arrow) {
        let (movement, layout): (Movement, Arc<Layout>) = (self.movement_of(arrow), self.layout());
        match (movement, self.primary_row().map(|row| (row, layout.rows[row].fold))) {
            (Movement::In, Some((row, Fold::Closed))) => self.set_open(&[layout.rows.address(row)], FoldChange::OPEN),
            (Movement::Out, Some((row, Fold::Open))) if self.state.focused == View::Outline => {
                self.set_open(&[layout.rows.address(row)], FoldChange::CLOSE);
            }
            _ => self.go_to_rows(self.row_towards(movement).into_iter().collect()),
        }
    }

    pub(super) fn jump_selection(&mut self, count: isize) {
        self.go_to_rows(self.row_towards(Movement::Rows(count)).into_iter().collect());
    }

    pub(super) fn extend_selection(&mut self, arrow: Arrow) {
        let Some(next) = self.row_towards(self.movement_of(arrow)) else { return };
        let layout: Arc<Layout> = self.layout();
        let mut rows: Vec<usize> = self.tab.selection.iter().filter_map(|address| layout.rows.find(address)).collect();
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
        let from: usize = self.tab.selection.first().and_then(|first| layout.rows.find(first)).unwrap_or(to);
        if from <= to { self.select_rows(from..=to) } else { self.select_rows((to..=from).rev()) }
    }

    /// Selects the rows, if there are any, and scrolls to the last.
    fn go_to_rows(&mut self, rows: Vec<usize>) {
        let Some(last) = rows.last() else { return };
        let address = self.layout().rows.address(*last);
        self.effects.request(Request::Reveal(address));
        self.select_rows(rows.into_iter());
    }
}
