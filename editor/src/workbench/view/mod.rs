//! The state of the outline and graph: folds, camera, and the layout that both draw.

mod folding;
mod marks;
mod stepping;

use std::cell::RefCell;
use std::sync::Arc;
use std::time::Duration;

pub use marks::Marks;
use serde::{Deserialize, Serialize};
use treewright_model::Name;
use treewright_project::document::Outcome;

use super::{Request, Workbench};
use crate::command::{Command, Pane, View, ViewCommand};
use crate::layout::{Camera, Folds, Layout, Orientation, Place, Projection, Region};

const ZOOM_STEP: f64 = 1.25;
const GRAPH_OPTIONS: &str = "graph";

/// One tab's folds and camera.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct TabView {
    /// Shared with the cached layout, so that any change gives it a new address.
    folds: Arc<Folds>,
    /// Until the designer moves it, the camera follows the tree as it grows.
    pub camera: Option<Camera>,
}

/// How the designer likes the graph, in every tab.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct GraphOptions {
    pub orientation: Orientation,
    pub hide_minimap: bool,
}

#[derive(Default)]
pub struct ViewState {
    /// The view that the arrow keys and renaming act in.
    pub focused: View,
    /// The node whose name is being typed.
    pub renaming: Option<Name>,
    pub graph_size: [f64; 2],
    layout: RefCell<Option<CachedLayout>>,
    marks: RefCell<Option<Arc<Marks>>>,
}

struct CachedLayout {
    path: String,
    revision: u64,
    folds: Arc<Folds>,
    layout: Arc<Layout>,
}

impl Workbench {
    /// The active tab's rows and places, worked out again only after an edit or a fold.
    pub fn layout(&self) -> Arc<Layout> {
        let Some(tab) = self.tab() else { return Arc::default() };
        let revision: u64 = self.document().revision();
        let mut cache = self.project.view.layout.borrow_mut();
        cache.take_if(|old| {
            old.revision != revision || old.path != tab.path || !Arc::ptr_eq(&old.folds, &tab.view.folds)
        });
        let cached: &CachedLayout = cache.get_or_insert_with(|| CachedLayout {
            path: tab.path.clone(),
            revision,
            folds: tab.view.folds.clone(),
            layout: Arc::new(Layout::new(self.document().sources(), &tab.path, &tab.view.folds)),
        });
        cached.layout.clone()
    }

    pub fn graph_options(&self) -> GraphOptions {
        self.recall(GRAPH_OPTIONS)
    }

    /// The active tab's camera, in the graph's present size.
    pub fn projection(&self) -> Projection {
        let camera: Option<Camera> = self.tab().and_then(|tab| tab.view.camera);
        Projection::new(
            camera,
            self.graph_options().orientation,
            self.project.view.graph_size,
            self.layout().places.bounds(),
        )
    }

    /// Brings a node into sight in both views, without selecting it.
    pub(super) fn scroll_to(&mut self, address: &Name) {
        self.unfold_to(address);
        self.request(Request::Reveal(address.clone()));
    }

    pub(super) fn apply_view(&mut self, command: ViewCommand) -> Outcome {
        match command {
            ViewCommand::Focus(view) => self.project.view.focused = view,
            ViewCommand::Step(arrow) => self.step_selection(arrow),
            ViewCommand::Extend(arrow) => self.extend_selection(arrow),
            ViewCommand::Jump(rows) => self.jump_selection(rows),
            ViewCommand::SelectTo(address) => self.select_rows_to(&address),
            ViewCommand::SetOpen { address, open, deep } => self.set_open(&[address], open, deep),
            ViewCommand::ToggleFold => self.toggle_fold(),
            ViewCommand::FoldAll => self.fold_all(),
            ViewCommand::UnfoldAll => self.unfold_all(),
            ViewCommand::Rename => self.start_renaming(),
            ViewCommand::EndRename => self.project.view.renaming = None,
            ViewCommand::Fit => self.fit_graph(Some(self.layout().places.bounds())),
            ViewCommand::FitSelection => self.fit_graph(self.selected_region()),
            ViewCommand::ZoomIn => self.zoom_graph(ZOOM_STEP),
            ViewCommand::ZoomOut => self.zoom_graph(1.0 / ZOOM_STEP),
            ViewCommand::ActualSize => self.zoom_graph(1.0 / self.projection().camera.zoom),
            ViewCommand::ToggleOrientation => self.turn_graph(),
            ViewCommand::ToggleMinimap => {
                let options: GraphOptions = self.graph_options();
                self.remember(GRAPH_OPTIONS, &GraphOptions { hide_minimap: !options.hide_minimap, ..options });
            }
            ViewCommand::MoveCamera(camera) => self.set_camera(Some(camera)),
            ViewCommand::Resize(size) => self.project.view.graph_size = size,
        }
        Ok(())
    }

    pub(super) fn can_view(&self, command: &ViewCommand) -> bool {
        match command {
            ViewCommand::EndRename | ViewCommand::Resize(_) => true,
            ViewCommand::Rename | ViewCommand::FitSelection => self.primary().is_some(),
            ViewCommand::ToggleFold => self.can_toggle_fold(),
            _ => self.active_tree().is_some(),
        }
    }

    pub(super) fn update_view(&mut self, _dt: f64) -> Option<Duration> {
        // Undo, or a change of tab, can take away the node that is being renamed.
        if self.project.view.renaming.as_ref().is_some_and(|address| self.locate(address).is_none()) {
            self.project.view.renaming = None;
        }
        None
    }

    fn start_renaming(&mut self) {
        let Some(address) = self.primary().cloned() else { return };
        match self.project.view.focused {
            View::Outline => self.apply(Command::Show(Pane::Outline)),
            View::Graph if self.projection().camera.zoom < 0.5 => self.zoom_graph(1.0 / self.projection().camera.zoom),
            View::Graph => {}
        }
        self.scroll_to(&address);
        self.project.view.renaming = Some(address);
    }

    fn set_camera(&mut self, camera: Option<Camera>) {
        if let Some(tab) = self.tab_mut() {
            tab.view.camera = camera;
        }
    }

    /// The centres of the selected nodes and of the branches below them.
    fn selected_region(&self) -> Option<Region> {
        let layout: Arc<Layout> = self.layout();
        let mut covered: usize = 0;
        let mut places = self.marks().selected.clone().into_iter().flat_map(|row| {
            let start: usize = row.max(covered);
            covered = covered.max(layout.rows[row].end);
            (start..covered).map(|below| layout.places.of(below))
        });
        let first: Place = places.next()?;
        Some(places.fold(Region::between(first, first), Region::including))
    }

    fn fit_graph(&mut self, region: Option<Region>) {
        let Some(region) = region else { return };
        let mut projection: Projection = self.projection();
        projection.fit(region);
        self.set_camera(Some(projection.camera));
    }

    /// Zooms on the selected node if it is in view, and otherwise on the middle.
    fn zoom_graph(&mut self, factor: f64) {
        let mut projection: Projection = self.projection();
        let selected: Option<Place> = self.primary_row().map(|row| self.layout().places.of(row));
        let held: Option<Place> = selected.filter(|place| projection.visible().clamp(*place) == *place);
        projection.zoom_about(held.map_or([0.0; 2], |place| projection.screen_from_place(place)), factor);
        self.set_camera(Some(projection.camera));
    }

    fn turn_graph(&mut self) {
        let options: GraphOptions = self.graph_options();
        let orientation: Orientation = match options.orientation {
            Orientation::TopDown => Orientation::LeftToRight,
            Orientation::LeftToRight => Orientation::TopDown,
        };
        self.remember(GRAPH_OPTIONS, &GraphOptions { orientation, ..options });
        self.reset_camera();
    }

    /// After a change to the whole picture: shows as much of it as can be read, and the selected node for sure.
    fn reset_camera(&mut self) {
        self.set_camera(None);
        if let Some(address) = self.primary().cloned() {
            self.scroll_to(&address);
        }
    }
}
