//! The form in which a designer declares or edits a placeholder type, an event or a named type.

mod form;
mod guess;
mod node_type;
#[cfg(test)]
mod tests;

use egui::{Id, Key, Modifiers, Popup, Ui};
use form::Form;
use treewright_project::vocabulary::EntryKind;

use super::dialogs::modal;
use super::panel::Panel;
use super::values::focus_when_shown;
use super::widgets::within_window;
use crate::command::{Command, PanelRequest};
use crate::workbench::{Request, Workbench};

const WIDTH: f32 = 520.0;
/// The room that the heading, a line of error and the buttons take.
const FRAME_HEIGHT: f32 = 210.0;

#[derive(Default)]
pub struct DeclareDialog {
    form: Option<Form>,
    /// Each opening has ids of its own, so that no field or list is as the last form left it.
    openings: u32,
    /// A field other than the name had the keyboard in the previous frame.
    was_in_field: bool,
}

impl Panel for DeclareDialog {
    fn show(&mut self, ui: &mut Ui, workbench: &Workbench, commands: &mut Vec<Command>) {
        for request in workbench.requests() {
            self.form = Some(match request {
                Request::Panel(PanelRequest::Declare { name, then }) => {
                    Form::new(workbench, EntryKind::NodeType, name, then.clone())
                }
                Request::Panel(PanelRequest::EditEntry(kind, name)) => Form::new(workbench, *kind, name, None),
                _ => continue,
            });
            self.openings += 1;
            focus_when_shown(ui.ctx(), Id::new(("declare", self.openings)).with("name"));
        }
        let Some(form) = &mut self.form else { return };
        let id = Id::new(("declare", self.openings));
        form.follow_catalog(workbench.document().catalog());
        let has_popup = Popup::is_any_open(ui.ctx());
        let is_unfocused = |ui: &Ui| ui.memory(|memory| memory.focused().is_none());
        let is_on_control = !ui.ctx().text_edit_focused() && !is_unfocused(ui);
        let dialog = modal(ui, Id::new("declare")).show(ui.ctx(), |ui| {
            ui.set_width(WIDTH);
            form.heading(ui, workbench);
            let is_forced = ui.input_mut(|input| input.consume_key(Modifiers::COMMAND, Key::Enter));
            if is_forced {
                ui.memory_mut(|memory| memory.stop_text_input());
            }
            ui.push_id(id, |ui| within_window(ui, FRAME_HEIGHT, |ui| form.fields(ui, id, workbench)));
            // A field of one line gives the keyboard up on Enter. Lists, buttons and longer texts use the key themselves.
            let is_entered =
                ui.input(|input| input.key_pressed(Key::Enter)) && !has_popup && !is_on_control && is_unfocused(ui);
            form.buttons(ui, workbench, is_entered || is_forced, commands)
        });
        // Escape first leaves a list or a field. A stray click outside does not throw the form away.
        let is_escaped = !has_popup && !self.was_in_field && ui.input(|input| input.key_pressed(Key::Escape));
        self.was_in_field = ui.memory(|memory| memory.focused().is_some_and(|focused| focused != id.with("name")));
        if dialog.inner || is_escaped {
            self.form = None;
        }
    }
}
