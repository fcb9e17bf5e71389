//! The selection, problems and merge conflicts by row, so that drawing a node takes one look-up however many there are.

use rustc_hash::{FxHashMap, FxHashSet};
use treewright_model::{Diagnostic, Name, Severity};
use treewright_project::document::Document;
use treewright_project::merge::conflicts_in;

use crate::layout::Layout;

pub struct Marks {
    /// In order.
    pub selected: Vec<usize>,
    /// The worst problem of each row's node, or of the nodes folded away below it.
    pub problems: FxHashMap<usize, Severity>,
    /// The rows that have, or hide, a merge conflict.
    pub conflicts: FxHashSet<usize>,
}

impl Marks {
    pub(super) fn new<'a>(
        document: &Document,
        layout: &Layout,
        selection: &[Name],
        problems: impl Fn(&str) -> &'a [Diagnostic],
    ) -> Self {
        let selected = selected_rows(layout, selection);
        let mut marks = Self { selected, problems: FxHashMap::default(), conflicts: FxHashSet::default() };
        for (file, embedding) in layout.rows.files() {
            let row_of = |id: &Name| row_showing(document, layout, &embedding.join(id));
            for problem in problems(file) {
                if let Some(row) = problem.place.node().and_then(row_of) {
                    let worst = marks.problems.entry(row).or_insert(problem.severity);
                    *worst = problem.severity.min(*worst);
                }
            }
            for conflict in document.tree(file).into_iter().flat_map(|tree| conflicts_in(tree)) {
                marks.conflicts.extend(conflict.node().and_then(row_of));
            }
        }
        marks
    }

    pub fn is_selected(&self, row: usize) -> bool {
        self.selected.binary_search(&row).is_ok()
    }
}

/// In ascending order.
pub(super) fn selected_rows(layout: &Layout, selection: &[Name]) -> Vec<usize> {
    let mut rows: Vec<usize> = selection.iter().filter_map(|address| layout.rows.find(address)).collect();
    rows.sort_unstable();
    rows
}

/// A node's row, or else that of the folded branch that hides it.
pub(super) fn row_showing(document: &Document, layout: &Layout, address: &Name) -> Option<usize> {
    let (top, _) = layout.rows.files().next()?;
    let mut address = address.clone();
    loop {
        match layout.rows.find(&address) {
            Some(row) => return Some(row),
            None => address = document.parent_address(top, &address)?,
        }
    }
}
