//! Clicks, the start of drags, the context menu and keyboard focus, alike in both views.

use egui::{DragAndDrop, EventFilter, Modifiers, PointerButton, Popup, Response, Sense, SetOpenCommand, Ui};
use treewright_model::Name;

use super::{DragPayload, NodeInfo, Scene, menu};
use crate::command::{Command, View, ViewCommand};
use crate::layout::Fold;

/// Rows and cards take no focus of their own: their view holds it, and the arrow keys move within.
pub const NODE_SENSE: Sense = Sense::CLICK.union(Sense::DRAG);

/// One frame of gestures in one view.
pub struct Gestures {
    view: View,
    was_used: bool,
    opens_menu: bool,
    /// The other view scrolls to a clicked node. This one must keep it under the pointer.
    pub clicked_node: bool,
}

impl Gestures {
    pub fn new(view: View) -> Self {
        Self { view, was_used: false, opens_menu: false, clicked_node: false }
    }

    pub fn on_node(&mut self, response: &Response, info: &NodeInfo, commands: &mut Vec<Command>) {
        let modifiers: Modifiers = response.ctx.input(|input| input.modifiers);
        let address = || info.address.clone();
        let starts_drag: bool = response.drag_started_by(PointerButton::Primary);
        // The owner of a selected arrow counts as selected, but the menu and Delete are then the arrow's.
        let needs_selecting = || !info.is_selected || info.scene.workbench.selected_transition().is_some();
        if response.clicked() {
            commands.push(match self.view {
                View::Outline if modifiers.shift => ViewCommand::SelectTo(address()).into(),
                _ if modifiers.shift || modifiers.command => Command::ToggleSelected(address()),
                _ => Command::Reveal { file: info.scene.path.to_owned(), address: Some(address()) },
            });
            self.clicked_node = true;
        } else if (starts_drag || response.secondary_clicked()) && needs_selecting() {
            commands.push(Command::Select(vec![address()]));
        }
        if response.double_clicked() && info.is_selected && modifiers.is_none() {
            let embeds = info.row.node.embedded_path().is_some();
            commands.push(ViewCommand::Focus(self.view).into());
            commands.push(match info.scene.body_of_state(info.index).filter(|_| self.view == View::Graph) {
                _ if embeds => Command::OpenEmbedded(Some(address())),
                Some(body) => {
                    let rows = info.scene.rows();
                    ViewCommand::SetOpen {
                        address: rows.address(body),
                        open: rows[body].fold == Fold::Closed,
                        deep: false,
                    }
                    .into()
                }
                None => ViewCommand::Rename.into(),
            });
        }
        if starts_drag {
            let nodes: Vec<Name> =
                if info.is_selected { info.scene.workbench.selection().to_vec() } else { vec![address()] };
            DragAndDrop::set_payload(&response.ctx, DragPayload::Nodes(nodes));
        }
        self.note(response);
    }

    pub fn on_background(&mut self, response: &Response, commands: &mut Vec<Command>) {
        let adds: bool = response.ctx.input(|input| input.modifiers.shift || input.modifiers.command);
        if (response.clicked() && !adds) || response.secondary_clicked() {
            commands.push(Command::Select(Vec::new()));
        }
        self.note(response);
    }

    /// Counts a click or a drag on something of the view that is not a node.
    pub fn note(&mut self, response: &Response) {
        self.was_used |= response.clicked() || response.secondary_clicked() || response.drag_started();
        self.opens_menu |= response.secondary_clicked();
    }

    /// Shows the menu, and keeps egui's focus and the workbench's focused view in step. `whole` is the view itself.
    pub fn finish(self, ui: &Ui, scene: &Scene, whole: &Response, take_focus: bool, commands: &mut Vec<Command>) {
        let is_focused_view = scene.workbench.view().focused == self.view;
        let is_renaming = scene.workbench.view().renaming.is_some();
        if self.was_used || (take_focus && !is_renaming) {
            whole.request_focus();
        }
        if !is_focused_view && (self.was_used || take_focus || whole.gained_focus()) {
            commands.push(ViewCommand::Focus(self.view).into());
        }
        let arrows = EventFilter { horizontal_arrows: true, vertical_arrows: true, escape: true, tab: false };
        ui.memory_mut(|memory| memory.set_focus_lock_filter(whole.id, arrows));
        // The menu is for the selection, which a right click changes only once this frame is over.
        Popup::context_menu(whole)
            .open_memory(self.opens_menu.then_some(SetOpenCommand::Bool(true)))
            .show(|ui| crate::ui::widgets::within_window(ui, 24.0, |ui| menu::show(ui, scene, commands)));
    }
}
