//! The menu bar, made from the commands' entries.

use std::path::Path;

use egui::{Popup, Response, Ui};
use treewright_model::shortened;

use super::actions::labelled_menu_item;
use super::widgets::within_window;
use crate::command::{Command, Entry, FileCommand, Menu, Question, entries};
use crate::workbench::Workbench;

pub fn show(ui: &mut Ui, workbench: &Workbench, commands: &mut Vec<Command>) {
    ui.spacing_mut().button_padding.x = super::theme::space::M + 2.0;
    let titles: [Response; Menu::ALL.len()] = Menu::ALL.map(|menu| {
        let contents = |ui: &mut Ui| {
            ui.set_min_width(260.0);
            within_window(ui, 64.0, |ui| items(ui, workbench, commands, menu));
        };
        ui.menu_button(menu.title(), contents).response
    });
    // Once a menu is open, pointing at another title opens that one.
    let is_open = |title: &Response| Popup::is_id_open(ui.ctx(), Popup::default_response_id(title));
    if let Some(pointed) = titles.iter().find(|title| title.hovered() && !is_open(title))
        && titles.iter().any(is_open)
        && ui.input(|input| input.pointer.delta() != egui::Vec2::ZERO)
    {
        Popup::open_id(ui.ctx(), Popup::default_response_id(pointed));
        ui.ctx().request_repaint();
    }
}

fn items(ui: &mut Ui, workbench: &Workbench, commands: &mut Vec<Command>, menu: Menu) {
    let mut group: Option<u8> = None;
    for entry in entries().iter().filter(|entry| entry.menu == Some(menu)) {
        if group.replace(entry.group).is_some_and(|previous| previous != entry.group) {
            ui.separator();
        }
        labelled_menu_item(ui, workbench, commands, &label(workbench, entry), entry.command.clone());
        if entry.command == FileCommand::Ask(Question::Open).into() {
            ui.menu_button("Open recent", |ui| recent_projects(ui, workbench, commands));
        }
    }
}

/// Undo and Redo name their step.
fn label(workbench: &Workbench, entry: &Entry) -> String {
    const MAX_STEP: usize = 40;
    let step: Option<&str> = match entry.command {
        Command::Undo => workbench.document().undo_label(),
        Command::Redo => workbench.document().redo_label(),
        _ => None,
    };
    match step {
        Some(step) => format!("{}: {}", entry.label, shortened(step, MAX_STEP)),
        None => entry.label.to_owned(),
    }
}

fn recent_projects(ui: &mut Ui, workbench: &Workbench, commands: &mut Vec<Command>) {
    ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
    for root in workbench.settings.recent_projects.iter().map(|root| -> &Path { root }) {
        labelled_menu_item(ui, workbench, commands, &root.to_string_lossy(), Command::OpenPath(root.to_owned()));
    }
    if workbench.settings.recent_projects.is_empty() {
        ui.weak("No projects yet");
    }
}
