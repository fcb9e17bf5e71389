//! Picks the outputs of a running action, such as a dialogue's answer, which ends it.

use egui::{Button, Id, Popup, PopupCloseBehavior, Response, Ui};
use treewright_model::format::type_title;
use treewright_model::{Fields, Json, Name};
use treewright_runtime::Value;
use treewright_sim::{OutputChoices, words};

use super::values::{ValueEditor, field_row};
use super::widgets::tooltip;
use crate::command::{Command, DebuggerCommand};
use crate::workbench::Workbench;

const POPUP_WIDTH: f32 = 280.0;
/// An output with more values than this has only its field.
const MAX_BUTTONS: usize = 12;

fn outputs<'a>(workbench: &'a Workbench, file: &str, address: &str) -> Vec<OutputChoices<'a>> {
    workbench.debugger().view(file).map(|view| view.outputs(address)).unwrap_or_default()
}

/// Whether the node at `address` in the tab of `file` has outputs to pick now.
pub fn is_offered(workbench: &Workbench, file: &str, address: &str) -> bool {
    workbench.debugger().run().is_some() && !outputs(workbench, file, address).is_empty()
}

/// The picker under a node's `button`, once that is clicked.
pub fn popup(button: &Response, workbench: &Workbench, commands: &mut Vec<Command>, file: &str, address: &Name) {
    Popup::menu(button).close_behavior(PopupCloseBehavior::CloseOnClickOutside).show(|ui| {
        ui.set_width(POPUP_WIDTH);
        ui.reset_style();
        let count = commands.len();
        fields(ui, workbench, commands, file, address);
        if commands.len() > count {
            ui.close();
        }
    });
}

/// A button for each likely value, and a field for any other. It shows nothing for a node with no outputs to pick.
pub fn fields(ui: &mut Ui, workbench: &Workbench, commands: &mut Vec<Command>, file: &str, address: &Name) {
    let outputs = outputs(workbench, file, address);
    if outputs.is_empty() {
        return;
    }
    let id = Id::new(("outputs", file, address));
    let mut picked: Fields = ui.data(|data| data.get_temp(id)).unwrap_or_default();
    let mut is_done = false;
    for OutputChoices { name, spec, values, .. } in &outputs {
        ui.horizontal_wrapped(|ui| {
            for value in values.iter().filter(|_| values.len() <= MAX_BUTTONS) {
                let (face, literal) = (face_of(value), value.to_json());
                let button = ui.add(Button::new(&face).selected(picked.get(name) == Some(&literal)).truncate());
                if tooltip(button, &format!("Gives {face} as its {name}"), "").clicked() {
                    picked.insert(Name::clone(name), literal);
                    is_done = outputs.len() == 1;
                }
            }
        });
        let label = type_title(name);
        let editor = ValueEditor::new(workbench, ui.id().with((id, name)), &label, spec, picked.get(name));
        match field_row(ui, &label, &spec.help, |ui| editor.blank("As its stub says").show(ui)) {
            Some(Json::Null) => _ = picked.remove(name),
            Some(value) => picked.insert(Name::clone(name), value),
            None => {}
        }
    }
    if !picked.is_empty() {
        is_done |= tooltip(ui.button("Succeed with this"), "Ends this action in the next tick", "").clicked();
    }
    if is_done {
        let outputs = std::mem::take(&mut picked);
        commands.push(DebuggerCommand::Answer { file: file.to_owned(), address: address.clone(), outputs }.into());
    }
    ui.data_mut(|data| _ = data.insert_temp(id, picked));
}

fn face_of(value: &Value) -> String {
    match value {
        Value::Text(text) => text.to_string(),
        other => words::value(Some(other)),
    }
}
