//! The Report panel: what "Play from here" steered and forced, or how a saved game fitted the tree.

use egui::{Label, RichText, ScrollArea, Ui};
use treewright_sim::{Position, words};

use super::explanation::link;
use super::panel::Panel;
use super::theme::{self, icon};
use super::widgets::empty_hint;
use crate::command::{Command, DebuggerCommand};
use crate::workbench::Workbench;
use crate::workbench::debugger::{Report, ReportLine};

#[derive(Default)]
pub struct RunReportPanel {}

impl Panel for RunReportPanel {
    fn show(&mut self, ui: &mut Ui, workbench: &Workbench, commands: &mut Vec<Command>) {
        let Some(report) = workbench.debugger().report() else {
            let hint = "Use Play from here, in the Run menu, or load a game. What was skipped, forced or changed is listed here.";
            return empty_hint(ui, icon::CLIPBOARD_TEXT, hint);
        };
        ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            ui.add(Label::new(RichText::new(&report.summary).strong()).wrap());
            ui.spacing_mut().item_spacing.y = 0.0;
            for each in &report.lines {
                ui.horizontal_wrapped(|ui| line(ui, commands, report, each));
            }
        });
    }
}

fn line(ui: &mut Ui, commands: &mut Vec<Command>, report: &Report, line: &ReportLine) {
    let colors = theme::colors(ui);
    let (face, color) = if line.is_warning { (icon::WARNING, colors.warning) } else { (icon::CHECK, colors.text) };
    ui.label(RichText::new(face).color(color));
    if let Some((tick, seconds)) = line.at
        && link(ui, RichText::new(words::time(seconds)).weak()).on_hover_text(format!("Go to tick {tick}")).clicked()
    {
        commands.push(DebuggerCommand::Seek(Position::end_of(tick)).into());
    }
    let text = RichText::new(&line.words).color(color);
    if line.node.is_none() {
        ui.label(text);
    } else if link(ui, text).clicked() {
        commands.push(Command::Reveal { file: report.tree.clone(), address: line.node.clone() });
    }
}
