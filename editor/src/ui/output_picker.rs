//! Picks the outputs of a running action, such as a dialogue's answer, which ends it.

use std::sync::Arc;

use egui::{Align, Button, Id, Layout, Popup, PopupCloseBehavior, Response, Ui, vec2};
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
    let inputs = workbench.debugger().view(file).and_then(|view| view.inputs(address)).unwrap_or_default();
    for output @ OutputChoices { name, spec, values, .. } in &outputs {
        // Lines are long, so each has a row.
        let layout = match output.numbers {
            Some(_) => Layout::top_down(Align::Min),
            None => Layout::left_to_right(Align::Center).with_main_wrap(true),
        };
        ui.allocate_ui_with_layout(vec2(ui.available_width(), ui.spacing().interact_size.y), layout, |ui| {
            for value in values.iter().filter(|_| values.len() <= MAX_BUTTONS) {
                let (face, literal) = (face_of(value, output, &inputs), value.to_json());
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

/// The line that `number` stands for, as the node was given it.
fn numbered_line<'a>(number: i64, output: &OutputChoices, inputs: &'a [(Arc<str>, Value)]) -> Option<&'a str> {
    let (list, first) = output.numbers?;
    let (_, Value::List(lines)) = inputs.iter().find(|(name, _)| **name == *list.as_str())? else { return None };
    let Value::Text(line) = lines.get(usize::try_from(number.checked_sub(first)?).ok()?)? else { return None };
    Some(line)
}

fn face_of(value: &Value, output: &OutputChoices, inputs: &[(Arc<str>, Value)]) -> String {
    match value {
        Value::Int(number) if let Some(line) = numbered_line(*number, output, inputs) => format!("{number}. {line}"),
        Value::Text(text) => text.to_string(),
        other => words::value(Some(other)),
    }
}
