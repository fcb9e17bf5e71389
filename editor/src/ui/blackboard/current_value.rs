//! A key during a rehearsal or in a running game: its value now, its history and its breakpoint.

use egui::{Id, Key, Popup, PopupCloseBehavior, Response, Ui};
use treewright_model::{Json, ParamSpec};
use treewright_runtime::Value;

use super::row::{KeyRow, clearable};
use crate::command::{Command, DebuggerCommand};
use crate::ui::explanation::key_history;
use crate::ui::theme::{self, icon};
use crate::ui::values::ValueEditor;
use crate::ui::widgets::IconButton;

/// A value that is still being typed, and the field that it is typed in.
#[derive(Clone, Default)]
struct PendingValue {
    field: Option<Id>,
    value: Json,
}

impl KeyRow<'_> {
    /// `None` unless a run has this key; then its value, unless it is unset.
    pub fn present_value(&self) -> Option<Option<Json>> {
        let run = self.workbench.debugger().view(self.file).filter(|run| run.has_key(self.name))?;
        Some(run.value(self.name).as_ref().map(Value::to_json))
    }

    /// Changes the run, and not the file. Typing takes effect when the field is left, or a running tree would act on
    /// the 1 of a 100.
    pub fn present(&self, ui: &mut Ui, value: Option<Json>, commands: &mut Vec<Command>) {
        let (label, spec, id): (String, ParamSpec, Id) =
            (format!("Value of {}", self.name), self.spec(), self.id.with("present"));
        let held: Option<PendingValue> = ui.data_mut(|data| data.remove_temp(id));
        let shown: Option<&Json> = held.as_ref().map(|held| &held.value).or(value.as_ref());
        let editor = ValueEditor::new(self.workbench, id, &label, &spec, shown);
        let edited: Option<Json> = clearable(ui, editor, value.is_some(), &format!("Unset {}", self.name));
        let field: Option<Id> = ui.memory(|memory| memory.focused()).filter(|_| ui.ctx().text_edit_focused());
        let Some(typed) = edited.map(|value| PendingValue { field, value }).or(held) else { return };
        if field.is_some() && field == typed.field {
            return ui.data_mut(|data| _ = data.insert_temp(id, typed));
        }
        let value: Option<Value> = match Some(typed.value).filter(|_| !ui.input(|input| input.key_pressed(Key::Escape)))
        {
            Some(Json::Null) => None,
            Some(literal) if let Ok(value) = spec.read(&literal) => Some(value),
            _ => return,
        };
        commands.push(DebuggerCommand::SetKey { file: self.file.to_owned(), key: self.name.clone(), value }.into());
    }

    pub fn history_button(&self, ui: &mut Ui, commands: &mut Vec<Command>) {
        if self.workbench.debugger().view(self.file).is_none() {
            return;
        }
        let label = format!("History of {}", self.name);
        let button = IconButton::new(icon::CLOCK_COUNTER_CLOCKWISE, &label);
        let button: Response =
            ui.add(if self.has_breakpoint() { button.color(theme::colors(ui).failure) } else { button });
        Popup::from_toggle_button_response(&button).close_behavior(PopupCloseBehavior::CloseOnClickOutside).show(
            |ui| {
                ui.set_width(360.0);
                key_history(ui, self.workbench, commands, self.file, self.name);
                self.breakpoint_switch(ui, commands);
            },
        );
    }

    fn has_breakpoint(&self) -> bool {
        self.workbench.debugger().has_key_breakpoint(self.file, self.name)
    }

    pub fn breakpoint_switch(&self, ui: &mut Ui, commands: &mut Vec<Command>) {
        if ui.checkbox(&mut self.has_breakpoint(), format!("Pause when {} changes", self.name)).clicked() {
            commands.push(
                DebuggerCommand::ToggleKeyBreakpoint { file: self.file.to_owned(), key: self.name.clone() }.into(),
            );
        }
    }
}
