//! The workbench's modal questions.

mod file_dialog;
mod parts;
mod prompt;
mod shortcuts;

use egui::{Id, Key, Modifiers, Ui};
pub use file_dialog::{Choose, FileDialog};
use parts::WIDTH;
pub(super) use parts::{buttons, heading, modal};

use super::panel::Panel;
use crate::command::{Command, FileCommand};
use crate::workbench::{Choice, Dialog, Workbench};

#[derive(Default)]
pub struct Dialogs {
    shown: Option<Dialog>,
    field: prompt::Field,
    shortcut_filter: String,
}

impl Panel for Dialogs {
    fn show(&mut self, ui: &mut Ui, workbench: &Workbench, commands: &mut Vec<Command>) {
        let previous: Option<Dialog> = std::mem::replace(&mut self.shown, workbench.dialog().cloned());
        let Some(dialog) = workbench.dialog() else { return };
        if previous.is_none() {
            ui.memory_mut(|memory| memory.stop_text_input());
        }
        let shown = modal(ui, Id::new(("dialog", std::mem::discriminant(dialog)))).show(ui.ctx(), |ui| match dialog {
            Dialog::Choice(choice) => choose(ui, choice, commands),
            Dialog::Prompt(prompt) => {
                let is_new = !matches!(&previous, Some(Dialog::Prompt(asked)) if asked.question == prompt.question);
                self.field.show(ui, workbench, commands, prompt, is_new);
            }
            Dialog::Shortcuts => {
                if previous != Some(Dialog::Shortcuts) {
                    self.shortcut_filter.clear();
                }
                shortcuts::show(ui, &mut self.shortcut_filter, commands);
            }
        });
        if shown.should_close() {
            commands.push(FileCommand::Dismiss.into());
        }
    }
}

fn choose(ui: &mut Ui, choice: &Choice, commands: &mut Vec<Command>) {
    ui.set_width(WIDTH);
    heading(ui, &choice.title);
    super::widgets::within_window(ui, 160.0, |ui| ui.label(&choice.text));
    let clicked: Option<usize> = buttons(ui, choice.options.iter().map(|(label, _)| *label));
    let is_entered = || ui.input_mut(|input| input.consume_key(Modifiers::NONE, Key::Enter));
    commands.extend(clicked.or_else(|| is_entered().then_some(0)).map(|position| FileCommand::Choose(position).into()));
}
