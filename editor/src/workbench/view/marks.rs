//! The selection, problems and merge conflicts by row, so that drawing a node takes one look-up however many there are.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use treewright_model::{Name, Severity};
use treewright_project::merge::conflicts_in;

use crate::layout::Layout;
use crate::workbench::Workbench;

pub struct Marks {
    /// In order.
    pub selected: Vec<usize>,
    /// The worst problem of each row's node, or of the nodes folded away below it.
    pub problems: FxHashMap<usize, Severity>,
    /// The rows that have, or hide, a merge conflict.
    pub conflicts: FxHashSet<usize>,
    layout: Arc<Layout>,
    selection: Vec<Name>,
    problems_revision: u64,
}

impl Marks {
    pub fn is_selected(&self, row: usize) -> bool {
        self.selected.binary_search(&row).is_ok()
    }
}

impl Workbench {
    pub fn marks(&self) -> Arc<Marks> {
        let (layout, problems_revision): (Arc<Layout>, u64) = (self.layout(), self.problems_revision());
        let mut cache = self.project.view.marks.borrow_mut();
        cache.take_if(|old| {
            !Arc::ptr_eq(&old.layout, &layout)
                || old.problems_revision != problems_revision
                || old.selection != self.selection()
        });
        let marks: &Arc<Marks> = cache.get_or_insert_with(|| {
            let selection: Vec<Name> = self.selection().to_vec();
            let mut selected: Vec<usize> = selection.iter().filter_map(|address| layout.rows.find(address)).collect();
            selected.sort_unstable();
            let (problems, conflicts) = (self.problems_by_row(&layout), self.rows_in_conflict(&layout));
            Arc::new(Marks { selected, problems, conflicts, layout, selection, problems_revision })
        });
        marks.clone()
    }

    fn rows_in_conflict(&self, layout: &Layout) -> FxHashSet<usize> {
        let mut rows: FxHashSet<usize> = FxHashSet::default();
        for (file, prefix) in layout.rows.files() {
            for conflict in self.document().tree(file).into_iter().flat_map(|tree| conflicts_in(tree)) {
                rows.extend(conflict.node().and_then(|id| self.row_showing(layout, &format!("{prefix}{id}").into())));
            }
        }
        rows
    }

    fn problems_by_row(&self, layout: &Layout) -> FxHashMap<usize, Severity> {
        let mut worst: FxHashMap<usize, Severity> = FxHashMap::default();
        for (file, prefix) in layout.rows.files() {
            for problem in self.problems(file) {
                let address: Option<Name> = problem.place.node().map(|id| format!("{prefix}{id}").into());
                if let Some(row) = address.and_then(|address| self.row_showing(layout, &address)) {
                    worst
                        .entry(row)
                        .and_modify(|known| *known = problem.severity.min(*known))
                        .or_insert(problem.severity);
                }
            }
        }
        worst
    }
}
