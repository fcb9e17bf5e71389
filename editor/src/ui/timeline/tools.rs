//! The buttons in the timeline's corner: following, sending events, the list of breakpoints, and keeping the run.

use egui::{Popup, PopupCloseBehavior, Response, ScrollArea, Ui};
use treewright_model::Name;
use treewright_model::format::node_label;
use treewright_project::document::display_name;
use treewright_sim::event_names;

use crate::command::{Command, DebuggerCommand, PanelRequest};
use crate::ui::actions::{button, menu_item, shortcut_of};
use crate::ui::explanation::link;
use crate::ui::theme::{self, icon};
use crate::ui::values::choose;
use crate::ui::widgets::{IconButton, icon_button};
use crate::workbench::Workbench;
use crate::workbench::debugger::Run;

pub fn show(ui: &mut Ui, workbench: &Workbench, commands: &mut Vec<Command>, run: &Run) {
    if ui
        .add(IconButton::new(icon::CROSSHAIR, "Follow the running node").selected(workbench.debugger().follows()))
        .clicked()
    {
        commands.push(DebuggerCommand::ToggleFollow.into());
    }
    let shortcut = shortcut_of(PanelRequest::SendEvent);
    let send: Response =
        ui.add_enabled(!run.is_over(), IconButton::new(icon::BELL, "Send an event").shortcut(&shortcut));
    let events = || event_names(run.outline()).into_iter().map(|name| (name.clone(), name.to_string())).collect();
    commands.extend(choose(&send, None, events).map(|event| DebuggerCommand::Post { event, payload: None }.into()));
    let list = Popup::menu(&icon_button(ui, icon::RECORD, "Breakpoints"));
    list.close_behavior(PopupCloseBehavior::CloseOnClickOutside).show(|ui| breakpoints(ui, workbench, commands));
    button(ui, workbench, commands, icon::FLOPPY_DISK, DebuggerCommand::SaveAsScenario);
}

fn breakpoints(ui: &mut Ui, workbench: &Workbench, commands: &mut Vec<Command>) {
    let (document, all) = (workbench.document(), workbench.debugger().breakpoints());
    ui.set_min_width(280.0);
    if all.is_empty() {
        ui.weak("No breakpoints. Select a node and press F9.");
        return;
    }
    let mut row = |ui: &mut Ui, file: &str, words: String, address: Option<Name>, remove: DebuggerCommand| {
        ui.horizontal(|ui| {
            commands.extend(icon_button(ui, icon::X, "Remove the breakpoint").clicked().then(|| remove.into()));
            commands.extend(link(ui, words).clicked().then(|| Command::Reveal { file: file.to_owned(), address }));
            ui.label(theme::detail(display_name(file)));
        });
    };
    ScrollArea::vertical().max_height(300.0).show(ui, |ui| {
        for (file, id, breakpoint) in all.nodes() {
            let node = document.index(file).and_then(|index| index.node(id));
            let label: String = node.map_or("A deleted node".to_owned(), |node| node_label(node, document.catalog()));
            let events: Vec<&str> = breakpoint.events.iter().map(|event| event.verb()).collect();
            let condition: String =
                if breakpoint.condition.is_empty() { String::new() } else { format!(" if {}", breakpoint.condition) };
            let remove = DebuggerCommand::ToggleBreakpointOn { file: file.to_owned(), id: id.clone() };
            row(ui, file, format!("'{label}' {}{condition}", events.join(" or ")), Some(id.clone()), remove);
        }
        for (file, key) in all.keys() {
            let remove = DebuggerCommand::ToggleKeyBreakpoint { file: file.to_owned(), key: key.clone() };
            row(ui, file, format!("{key} changes"), None, remove);
        }
    });
    ui.separator();
    menu_item(ui, workbench, commands, DebuggerCommand::ClearBreakpoints);
}
