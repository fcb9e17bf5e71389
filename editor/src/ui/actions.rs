//! Buttons and menu items for commands. The label, the shortcut and whether it is enabled come from the command.

use egui::{Button, Context, Response, Ui};

use super::theme::icon;
use super::widgets::{self, IconButton};
use crate::command::{Command, DebuggerCommand, Entry, NodeCommand, ViewCommand, entry_of};
use crate::workbench::Workbench;

fn describe(command: &Command) -> (&'static str, String) {
    entry_of(command).map(|entry: &Entry| (entry.label.as_str(), entry.shortcut_text())).unwrap_or_default()
}

pub fn shortcut_of(command: impl Into<Command>) -> String {
    describe(&command.into()).1
}

/// The command's label, and its shortcut if it has one.
pub fn tooltip(_ctx: &Context, command: &Command) -> String {
    match describe(command) {
        (label, shortcut) if shortcut.is_empty() => label.to_owned(),
        (label, shortcut) => format!("{label} ({shortcut})"),
    }
}

/// `face` is one icon, or words.
pub fn button(
    ui: &mut Ui,
    workbench: &Workbench,
    commands: &mut Vec<Command>,
    face: &str,
    command: impl Into<Command>,
) -> Response {
    let command: Command = command.into();
    let (label, shortcut): (&str, String) = describe(&command);
    let is_enabled: bool = workbench.can(&command);
    let response: Response = if face.chars().count() == 1 {
        ui.add_enabled(is_enabled, IconButton::new(face, label).shortcut(&shortcut))
    } else {
        let response: Response = ui.add_enabled(is_enabled, Button::new(face));
        if label.is_empty() { response } else { widgets::tooltip(response, label, &shortcut) }
    };
    if response.clicked() {
        commands.push(command);
    }
    response
}

pub fn menu_item(
    ui: &mut Ui,
    workbench: &Workbench,
    commands: &mut Vec<Command>,
    command: impl Into<Command>,
) -> Response {
    let command: Command = command.into();
    labelled_menu_item(ui, workbench, commands, describe(&command).0, command)
}

/// For a command that has no entry, or that is better named in its context.
pub fn labelled_menu_item(
    ui: &mut Ui,
    workbench: &Workbench,
    commands: &mut Vec<Command>,
    label: &str,
    command: impl Into<Command>,
) -> Response {
    let command: Command = command.into();
    let trailing: String = match is_switched_on(workbench, &command) {
        Some(is_on) => if is_on { icon::CHECK_SQUARE } else { icon::SQUARE }.to_owned(),
        None => describe(&command).1,
    };
    let button = Button::new(label).shortcut_text(trailing);
    let response: Response = widgets::named(ui.add_enabled(workbench.can(&command), button), label);
    if response.clicked() {
        commands.push(command);
        ui.close();
    }
    response
}

/// For a switch whose state may not show anywhere else.
fn is_switched_on(workbench: &Workbench, command: &Command) -> Option<bool> {
    match command {
        Command::Debugger(DebuggerCommand::ToggleFollow) => Some(workbench.debugger().follows()),
        Command::Debugger(DebuggerCommand::ToggleAwaitAnswers) => Some(workbench.debugger().awaits_answers()),
        Command::Debugger(DebuggerCommand::ToggleCoverage) => Some(workbench.debugger().analysis().shows_coverage()),
        Command::View(ViewCommand::SetStyle(style)) => Some(workbench.view().graph_options.style == *style),
        Command::Node(NodeCommand::ToggleNote) => Some(workbench.shows_note()),
        _ => None,
    }
}
