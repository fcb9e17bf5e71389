//! Shows the debugger's sentences, with their nodes, keys and times as links.

use egui::{
    Color32, CursorIcon, Label, Popup, PopupCloseBehavior, Response, RichText, Sense, Ui, WidgetInfo, WidgetType,
};
use treewright_runtime::{KeyIndex, NodeIndex};
use treewright_sim::{Link, NodeStatus, Position, Sentence, words};

use super::theme::{self, space};
use crate::command::{Command, DebuggerCommand};
use crate::workbench::Workbench;
use crate::workbench::debugger::Run;

/// How many of a key's writes are listed.
const HISTORY_LENGTH: usize = 12;

pub fn status_color(ui: &Ui, status: NodeStatus) -> Color32 {
    theme::status_look(theme::colors(ui), status).color
}

/// Selects a node of the run: in the open tab if that shows it, and otherwise in the running tree's.
pub fn reveal(workbench: &Workbench, run: &Run, node: NodeIndex) -> Command {
    let here = workbench.active_path().and_then(|path| Some((path, workbench.debugger().view(path)?.address(node)?)));
    let (file, address) = here.unwrap_or_else(|| (run.outline().path(), run.outline().address(node).into()));
    Command::Reveal { file: file.to_owned(), address: Some(address) }
}

/// Text that can be clicked.
pub fn link(ui: &mut Ui, text: impl Into<RichText>) -> Response {
    let text: RichText = text.into();
    let label = text.text().to_owned();
    let response: Response = ui.add(Label::new(text).sense(Sense::click()).selectable(false));
    response.widget_info(|| WidgetInfo::labeled(WidgetType::Link, true, &label));
    response.on_hover_cursor(CursorIcon::PointingHand)
}

/// Lays the parts out in `ui`, which must run from left to right.
pub fn parts(ui: &mut Ui, workbench: &Workbench, commands: &mut Vec<Command>, sentence: &Sentence, color: Color32) {
    let Some(run) = workbench.debugger().run() else { return };
    ui.spacing_mut().item_spacing.x = 0.0;
    for (text, target) in &sentence.parts {
        let text = RichText::new(text.replace(['\n', '\r'], " ")).color(color);
        let Some(target) = target else {
            ui.add(Label::new(text).selectable(false));
            continue;
        };
        let response: Response = link(ui, text.underline());
        match *target {
            Link::Node(node) if response.clicked() => commands.push(reveal(workbench, run, node)),
            Link::Time(position) if response.clicked() => commands.push(DebuggerCommand::Seek(position).into()),
            Link::Key(key) => {
                let popup = Popup::menu(&response).close_behavior(PopupCloseBehavior::CloseOnClickOutside);
                popup.width(340.0).show(|ui| history(ui, workbench, commands, key));
            }
            _ => {}
        }
    }
}

/// A sentence that wraps, and that a screen reader takes as a whole.
pub fn paragraph(ui: &mut Ui, workbench: &Workbench, commands: &mut Vec<Command>, sentence: &Sentence, color: Color32) {
    let shown = ui.scope(|ui| {
        ui.spacing_mut().interact_size.y = theme::text::BODY + space::S;
        ui.spacing_mut().item_spacing.y = 0.0;
        ui.horizontal_wrapped(|ui| parts(ui, workbench, commands, sentence, color));
    });
    shown.response.widget_info(|| WidgetInfo::labeled(WidgetType::Label, true, sentence.to_string()));
}

/// Who wrote the key `name` of `file`, and when, up to the moment that is shown.
pub fn key_history(ui: &mut Ui, workbench: &Workbench, commands: &mut Vec<Command>, file: &str, name: &str) {
    match workbench.debugger().view(file).and_then(|view| view.key(name)) {
        Some(key) => history(ui, workbench, commands, key),
        None => _ = ui.weak("Play the tree to see who writes this key."),
    }
}

fn history(ui: &mut Ui, workbench: &Workbench, commands: &mut Vec<Command>, key: KeyIndex) {
    let Some(run) = workbench.debugger().run() else { return };
    let mut changes = run.recording().changes_of(key, run.moment().position);
    for (number, change) in changes.by_ref().take(HISTORY_LENGTH).enumerate() {
        let sentence: Sentence = run.narrate(|narrator| narrator.key_change(key, &change));
        ui.push_id(number, |ui| paragraph(ui, workbench, commands, &sentence, theme::colors(ui).text));
    }
    match changes.next() {
        Some(earlier) => {
            if link(ui, theme::detail("Go back to the earlier changes").underline()).clicked() {
                commands.push(DebuggerCommand::Seek(earlier.position).into());
            }
        }
        None => {
            let start = Position::end_of(0);
            ui.weak(format!("At the start: {}", words::value(run.recording().value(key, start).as_ref())));
        }
    }
}
