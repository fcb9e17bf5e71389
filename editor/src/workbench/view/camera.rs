//! Fitting and zooming the graph.

use std::sync::Arc;

use super::controller::ViewController;
use super::marks::selected_rows;
use crate::layout::{Layout, Place, Projection, Region};

impl ViewController<'_> {
    /// The centres of the selected nodes and of the branches below them.
    pub(super) fn selected_region(&self) -> Option<Region> {
        let layout: Arc<Layout> = self.layout();
        let mut covered: usize = 0;
        let mut places = selected_rows(&layout, &self.tab.selection).into_iter().flat_map(|row| {
            let start: usize = row.max(covered);
            covered = covered.max(layout.rows[row].end);
            (start..covered).map(|below| layout.places.of(below))
        });
        let first: Place = places.next()?;
        Some(places.fold(Region::between(first, first), Region::including))
    }

    pub(super) fn fit_graph(&mut self, region: Option<Region>) {
        let Some(region) = region else { return };
        let mut projection: Projection = self.projection();
        projection.fit(region);
        self.tab.view.camera = Some(projection.camera);
    }

    /// Zooms on the selected node if it is in view, and otherwise on the middle.
    pub(super) fn zoom_graph(&mut self, factor: f64) {
        let mut projection: Projection = self.projection();
        let selected: Option<Place> = self.primary_row().map(|row| self.layout().places.of(row));
        let held: Option<Place> = selected.filter(|place| projection.visible().clamp(*place) == *place);
        projection.zoom_about(held.map_or([0.0; 2], |place| projection.screen_from_place(place)), factor);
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
