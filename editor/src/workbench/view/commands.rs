//! Applies the commands of the outline and graph.

use treewright_diagram::Style;
use treewright_project::document::Document;

use super::controller::ViewController;
use super::folding::FoldChange;
use super::state::ViewState;
use crate::command::{Command, Pane, View, ViewCommand};
use crate::layout::Fold;
use crate::workbench::context::Effects;
use crate::workbench::tabs::Tab;

const ZOOM_STEP: f64 = 1.25;
/// Further out than this, a card is too small to type a name in.
const MIN_RENAMING_ZOOM: f64 = 0.5;

impl ViewState {
    pub fn apply(&mut self, document: &Document, tab: Option<&mut Tab>, effects: &mut Effects, command: ViewCommand) {
        // With no tab open, the commands about one act on a tab that shows nothing.
        let mut blank = Tab::default();
        ViewController { state: self, tab: tab.unwrap_or(&mut blank), document, effects }.apply(command);
    }

    pub fn can(&self, document: &Document, tab: Option<&Tab>, command: &ViewCommand) -> bool {
        let primary = tab.and_then(|tab| tab.selection.last());
        match command {
            ViewCommand::EndRename | ViewCommand::Resize(_) => true,
            ViewCommand::Rename | ViewCommand::FitSelection => primary.is_some(),
            ViewCommand::ToggleFold => {
                let rows = &self.layout(document, tab).rows;
                primary.and_then(|address| rows.find(address)).is_some_and(|row| rows[row].fold != Fold::Leaf)
            }
            _ => tab.is_some_and(|tab| document.tree(&tab.path).is_some()),
        }
    }
}

impl ViewController<'_> {
    fn apply(&mut self, command: ViewCommand) {
        match command {
            ViewCommand::Focus(view) => self.state.focused = view,
            ViewCommand::Step(arrow) => self.step_selection(arrow),
            ViewCommand::Extend(arrow) => self.extend_selection(arrow),
            ViewCommand::Jump(rows) => self.jump_selection(rows),
            ViewCommand::SelectTo(address) => self.select_rows_to(&address),
            ViewCommand::ScrollTo(address) => self.scroll_to(address),
            ViewCommand::SetOpen { address, open, deep } => self.set_open(&[address], FoldChange { open, deep }),
            ViewCommand::ToggleFold => self.toggle_fold(),
            ViewCommand::FoldAll => self.fold_all(),
            ViewCommand::UnfoldAll => self.unfold_all(),
            ViewCommand::Rename => self.start_renaming(),
            ViewCommand::EndRename => self.state.renaming = None,
            ViewCommand::Fit => self.fit_graph(Some(self.layout().diagram.bounds())),
            ViewCommand::FitSelection => self.fit_graph(self.selected_region()),
            ViewCommand::ZoomIn => self.zoom_graph(ZOOM_STEP),
            ViewCommand::ZoomOut => self.zoom_graph(1.0 / ZOOM_STEP),
            ViewCommand::ActualSize => self.zoom_graph(1.0 / self.projection().camera.zoom),
            ViewCommand::SetStyle(style) => self.set_style(style),
            ViewCommand::NextStyle => self.set_style(match self.state.graph_options.style {
                Style::Compact => Style::TopDown,
                Style::TopDown => Style::LeftToRight,
                Style::LeftToRight => Style::Compact,
            }),
            ViewCommand::ToggleMinimap => self.state.graph_options.hide_minimap ^= true,
            ViewCommand::MoveCamera(camera) => self.tab.view.camera = Some(camera),
            ViewCommand::Resize(size) => self.state.graph_size = size,
        }
    }

    fn start_renaming(&mut self) {
        let Some(address) = self.primary().cloned() else { return };
        let zoom = self.projection().camera.zoom;
        match self.state.focused {
            View::Outline => self.effects.apply(Command::Show(Pane::Outline)),
            View::Graph if zoom < MIN_RENAMING_ZOOM => self.zoom_graph(1.0 / zoom),
            View::Graph => {}
        }
        self.scroll_to(address.clone());
        self.state.renaming = Some(address);
    }

    fn set_style(&mut self, style: Style) {
        self.state.graph_options.style = style;
        self.reset_camera();
    }
}
