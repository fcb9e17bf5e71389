//! The workbench's modal questions.

mod prompt;
mod shortcuts;

use egui::{Align, Frame, Id, Key, Layout, Modal, Modifiers, Response, RichText, Ui};

use super::theme::{self, ROW_HEIGHT, space, text};
use super::widgets;
use crate::command::{Command, FileCommand};
use crate::workbench::{Choice, Dialog, Workbench};

const WIDTH: f32 = 460.0;

#[derive(Default)]
pub struct Panel {
    shown: Option<Dialog>,
    field: prompt::Field,
    shortcut_filter: String,
}

impl Panel {
    pub fn show(&mut self, ui: &mut Ui, workbench: &Workbench, commands: &mut Vec<Command>) {
        let previous: Option<Dialog> = std::mem::replace(&mut self.shown, workbench.dialog().cloned());
        let Some(dialog) = workbench.dialog() else { return };
        if previous.is_none() {
            ui.memory_mut(|memory| memory.stop_text_input());
        }
        let shown = modal(ui, Id::new(("dialog", std::mem::discriminant(dialog)))).show(ui.ctx(), |ui| match dialog {
            Dialog::Choice(choice) => choose(ui, choice, commands),
            Dialog::Prompt(prompt) => {
                let is_new: bool =
                    !matches!(&previous, Some(Dialog::Prompt(asked)) if asked.question == prompt.question);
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

pub(super) fn modal(ui: &Ui, id: Id) -> Modal {
    Modal::new(id).frame(Frame::popup(ui.style()).fill(theme::colors(ui).panel).inner_margin(space::XL + space::S))
}

pub(super) fn heading(ui: &mut Ui, title: &str) {
    ui.label(RichText::new(title).font(theme::semibold(text::HEADING)).strong());
    ui.add_space(space::S);
}

/// A row of buttons at the right; the first is the main one. Gives the position of the one that was clicked.
pub(super) fn buttons<'a>(
    ui: &mut Ui,
    labels: impl DoubleEndedIterator<Item = &'a str> + ExactSizeIterator,
) -> Option<usize> {
    ui.add_space(space::L);
    let mut clicked: Option<usize> = None;
    let size: egui::Vec2 = egui::vec2(ui.available_width(), ROW_HEIGHT + space::XS);
    ui.allocate_ui_with_layout(size, Layout::right_to_left(Align::Center), |ui| {
        for (position, label) in labels.enumerate() {
            let response: Response = match position {
                0 => widgets::primary_button(ui, "", label),
                _ => ui.add(egui::Button::new(label).min_size(egui::vec2(0.0, size.y))),
            };
            clicked = clicked.or(response.clicked().then_some(position));
        }
    });
    clicked
}

fn choose(ui: &mut Ui, choice: &Choice, commands: &mut Vec<Command>) {
    ui.set_width(WIDTH);
    heading(ui, &choice.title);
    ui.label(&choice.text);
    let clicked: Option<usize> = buttons(ui, choice.options.iter().map(|(label, _)| *label));
    let is_entered = || ui.input_mut(|input| input.consume_key(Modifiers::NONE, Key::Enter));
    commands.extend(clicked.or_else(|| is_entered().then_some(0)).map(|position| FileCommand::Choose(position).into()));
}
