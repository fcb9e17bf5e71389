//! Where nodes go: a tree's visible rows, their tidy places on the graph, and the camera that looks at them.

mod camera;
mod rows;
#[cfg(test)]
mod tests;
mod tidy;

pub use camera::{Camera, Orientation, Projection};
pub use rows::{Fold, Folds, Row, Rows};
pub use tidy::{Place, Places, Region};
use treewright_model::Sources;

/// One version of one tree with one set of folds. Nodes are named by their row in both views.
#[derive(Default)]
pub struct Layout {
    pub rows: Rows,
    pub places: Places,
}

impl Layout {
    /// Takes time in proportion to the number of rows.
    pub fn new(sources: &Sources, path: &str, folds: &Folds) -> Self {
        let rows = Rows::new(sources, path, folds);
        Self { places: Places::new(&rows), rows }
    }
}
