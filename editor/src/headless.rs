//! The editor with no native window, for a caller that supplies egui's input.

use egui::{Context, Ui};
use treewright_project::document::{Document, Outcome};
use treewright_project::storage::{Home, Waker};

use crate::app::App;
pub use crate::command::{Command, FileCommand, NodeCommand, ViewCommand};
pub use crate::layout::Camera;
use crate::workbench::Workbench;

pub struct HeadlessEditor(App);

impl HeadlessEditor {
    pub fn new(ctx: &Context, home: Home) -> Self {
        Self(App::new(ctx, Workbench::new(home, Waker::default())))
    }

    pub fn frame(&mut self, ui: &mut Ui) {
        self.0.frame(ui);
    }

    pub fn apply(&mut self, command: Command) -> Outcome {
        self.0.workbench.try_apply(command)
    }

    pub fn finish_loading(&mut self) {
        self.0.workbench.finish_loading();
    }

    pub fn is_loading_or_checking(&self) -> bool {
        self.0.workbench.is_loading() || self.0.workbench.is_checking()
    }

    pub fn is_playing(&self) -> bool {
        self.0.workbench.debugger().run().is_some_and(|run| run.is_playing())
    }

    pub fn document(&self) -> &Document {
        self.0.workbench.document()
    }

    pub fn problem_count(&self) -> usize {
        self.0.workbench.all_problems().count()
    }

    /// Of the active tab's outline.
    pub fn row_count(&self) -> usize {
        self.0.workbench.layout().rows.len()
    }

    /// A camera on the card of a row.
    pub fn camera_on(&self, row: usize, zoom: f64) -> Camera {
        let diagram = &self.0.workbench.layout().diagram;
        Camera { center: diagram.cards[row].rect.center(), zoom, style: diagram.style }
    }
}
