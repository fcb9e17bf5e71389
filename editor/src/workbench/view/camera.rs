//! Fitting and zooming the graph.

use treewright_diagram::Rect;

use super::controller::ViewController;
use super::marks::selected_rows;
use crate::layout::Projection;

impl ViewController<'_> {
    /// Around the selected nodes and the branches below them.
    pub(super) fn selected_region(&self) -> Option<Rect> {
        let layout = self.layout();
        let rows = selected_rows(&layout, &self.tab.selection);
        rows.into_iter().map(|row| layout.diagram.cards[row].extent).reduce(Rect::union)
    }

    pub(super) fn fit_graph(&mut self, region: Option<Rect>) {
        let Some(region) = region else { return };
        let mut projection: Projection = self.projection();
        projection.fit(region);
        self.tab.view.camera = Some(projection.camera);
    }

    /// Zooms on the selected node if it is in view, and otherwise on the middle.
    pub(super) fn zoom_graph(&mut self, factor: f64) {
        let mut projection: Projection = self.projection();
        let selected = self.primary_row().map(|row| self.layout().diagram.cards[row].rect.center());
        let held = selected.filter(|point| projection.visible().clamp(*point) == *point);
        projection.zoom_about(held.map_or([0.0; 2], |point| projection.screen_from_point(point)), factor);
        self.tab.view.camera = Some(projection.camera);
    }

    /// Returns to the automatic camera, and scrolls to the selected node.
    pub(super) fn reset_camera(&mut self) {
        self.tab.view.camera = None;
        if let Some(address) = self.primary().cloned() {
            self.scroll_to(address);
        }
    }
}
