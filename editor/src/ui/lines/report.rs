//! What an import of lines could not use.

use egui::{Id, Label, RichText, ScrollArea, Sense, Ui};
use treewright_project::lines::{Finding, FindingKind};

use crate::command::{Command, LinesCommand};
use crate::ui::dialogs::{buttons, heading, modal};
use crate::ui::panel::Panel;
use crate::ui::theme::{self, ROW_HEIGHT};
use crate::ui::values::sentence;
use crate::workbench::Workbench;

#[derive(Default)]
pub struct ImportReportWindow {}

impl Panel for ImportReportWindow {
    fn show(&mut self, ui: &mut Ui, workbench: &Workbench, commands: &mut Vec<Command>) {
        let Some(report) = workbench.lines_report() else { return };
        let dialog = modal(ui, Id::new("lines report")).show(ui.ctx(), |ui| {
            let room = ui.ctx().content_rect().size();
            ui.set_width((room.x - 100.0).min(860.0));
            heading(ui, "Imported lines");
            ui.label(format!("{}.", report.summary()));
            ui.weak("Click a line to go to it. Undo takes the whole import back.");
            let area = ScrollArea::vertical().max_height(room.y * 0.45).auto_shrink([false, true]);
            area.show_rows(ui, ROW_HEIGHT, report.findings.len(), |ui, rows| {
                report.findings[rows].iter().for_each(|finding| row(ui, finding, commands));
            });
            let clicked = buttons(ui, ["Close", "Copy the report"].into_iter());
            if clicked == Some(1) {
                ui.ctx().copy_text(report.findings.iter().map(|finding| format!("{finding}\n")).collect());
            }
            clicked == Some(0) || ui.input(|input| input.key_pressed(egui::Key::Enter))
        });
        if dialog.inner || dialog.should_close() {
            commands.push(LinesCommand::CloseReport.into());
        }
    }
}

fn row(ui: &mut Ui, finding: &Finding, commands: &mut Vec<Command>) {
    let colors = theme::colors(ui);
    let color = match finding.kind {
        FindingKind::WrongSlots | FindingKind::Refused => colors.error,
        FindingKind::Replaced | FindingKind::Stale | FindingKind::Unknown | FindingKind::Draft => colors.warning,
        FindingKind::Missing => colors.text,
    };
    let words = RichText::new(sentence(&finding.to_string()).replace(char::is_control, " ")).color(color);
    let label = ui.horizontal(|ui| {
        ui.set_height(ROW_HEIGHT);
        ui.add(Label::new(words).truncate().selectable(false).sense(Sense::click()))
    });
    if let Some(line) = finding.line.as_ref().filter(|line| label.inner.clicked() && !line.file.is_empty()) {
        commands.push(LinesCommand::CloseReport.into());
        commands.push(Command::Reveal { file: line.file.to_string(), address: line.holder.node().cloned() });
    }
}
