//! Asks which event to send to the run, and what it carries.

use egui::{Button, Id, ScrollArea, Ui, vec2};
use treewright_model::{Json, Name};
use treewright_project::search::{Query, Searchable};
use treewright_sim::{event_names, listened_event};

use super::dialogs::{buttons, heading, modal};
use super::panel::Panel;
use super::result_list::Cursor;
use super::theme::ROW_HEIGHT;
use super::values::{TextField, ValueEditor, field_row, focus_when_shown};
use crate::command::{Command, DebuggerCommand, PanelRequest};
use crate::workbench::debugger::Run;
use crate::workbench::{Request, Workbench};

const WIDTH: f32 = 380.0;
const ROWS_IN_VIEW: usize = 6;

#[derive(Default)]
pub struct SendEventDialog {
    form: Option<Form>,
}

#[derive(Default)]
struct Form {
    /// Those that the run waits for come first.
    events: Vec<(Name, Searchable)>,
    typed: String,
    cursor: Cursor,
    /// What was typed for an event to carry.
    payload: Option<(Name, Json)>,
}

impl Panel for SendEventDialog {
    fn show(&mut self, ui: &mut Ui, workbench: &Workbench, commands: &mut Vec<Command>) {
        let id = Id::new("send event");
        if workbench.requests().contains(&Request::Panel(PanelRequest::SendEvent)) {
            self.form = workbench.debugger().run().map(Form::new);
            focus_when_shown(ui.ctx(), id);
            commands.push(DebuggerCommand::AwaitInput.into());
        }
        let Some(form) = &mut self.form else { return };
        let dialog = modal(ui, id.with("dialog")).show(ui.ctx(), |ui| form.show(ui, workbench, id));
        let cancelled = dialog.should_close().then_some(DebuggerCommand::CancelInput);
        if let Some(command) = dialog.inner.or(cancelled) {
            commands.push(command.into());
            self.form = None;
        }
    }
}

impl Form {
    fn new(run: &Run) -> Self {
        let awaited: Vec<&str> =
            run.moment().running().iter().filter_map(|node| listened_event(run.outline(), *node)).collect();
        let mut events: Vec<Name> = event_names(run.outline()).into_iter().collect();
        events.sort_by_key(|event| !awaited.contains(&event.as_str()));
        Self {
            events: events.into_iter().map(|event| (event.clone(), Searchable::titled(&event))).collect(),
            ..Self::default()
        }
    }

    /// Returns the command that closes the dialog.
    fn show(&mut self, ui: &mut Ui, workbench: &Workbench, id: Id) -> Option<DebuggerCommand> {
        ui.set_width(WIDTH);
        heading(ui, "Send an event");
        // Enter belongs to a button or a list of choices while one of them has the keyboard.
        let is_typing = ui.ctx().text_edit_focused() || ui.memory(|memory| memory.focused().is_none());
        let is_entered =
            is_typing && !egui::Popup::is_any_open(ui.ctx()) && self.cursor.steer(ui, usize::MAX).is_some();
        if let Some(typed) = TextField::new(id, "Event to send", &self.typed).hint("Search the events").show(ui).typed {
            (self.typed, self.cursor) = (typed, Cursor::at(0));
        }
        let matches: Vec<usize> = match self.typed.trim() {
            "" => (0..self.events.len()).collect(),
            typed => Query::new(typed).rank(self.events.iter().map(|(_, text)| text)),
        };
        self.cursor.row = self.cursor.row.min(matches.len().saturating_sub(1));
        let (marked, mut clicked) = (self.cursor.row, None);
        let height = ROW_HEIGHT * self.events.len().min(ROWS_IN_VIEW) as f32;
        let area = ScrollArea::vertical().max_height(height).auto_shrink(false);
        ui.scope(|ui| {
            self.cursor.rows(ui, area, ROW_HEIGHT, matches.len(), |ui, row| {
                let button = Button::selectable(row == marked, self.events[matches[row]].0.as_str());
                // Tab goes from the search field to the payload, since the arrows choose among these.
                let button =
                    button.sense(egui::Sense::CLICK).truncate().min_size(vec2(ui.available_width(), ROW_HEIGHT));
                clicked = clicked.or(ui.add(button).clicked().then_some(row));
            });
        });
        self.cursor.row = clicked.unwrap_or(marked);
        let event = matches.get(self.cursor.row).map(|at| self.events[*at].0.clone());
        match &event {
            Some(event) => self.payload_field(ui, workbench, id, event),
            None => _ = ui.weak("The tree and the catalog have no such event."),
        }
        match buttons(ui, ["Send", "Cancel"].into_iter()).or(is_entered.then_some(0))? {
            0 => event.map(|event| DebuggerCommand::Post { payload: self.payload_of(&event).cloned(), event }),
            _ => Some(DebuggerCommand::CancelInput),
        }
    }

    fn payload_of(&self, event: &Name) -> Option<&Json> {
        self.payload.as_ref().filter(|(of, payload)| of == event && !payload.is_null()).map(|(_, payload)| payload)
    }

    fn payload_field(&mut self, ui: &mut Ui, workbench: &Workbench, id: Id, event: &Name) {
        let Some(spec) = workbench.document().catalog().events.get(event).and_then(|it| it.payload.as_ref()) else {
            return;
        };
        let editor = ValueEditor::new(workbench, id.with(event), "Payload", spec, self.payload_of(event));
        if let Some(typed) = field_row(ui, "Carrying", &spec.help, |ui| editor.blank("A stand-in").show(ui)) {
            self.payload = Some((event.clone(), typed));
        }
    }
}
