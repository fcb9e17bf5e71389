//! The Scenarios panel: runs them all, lists what failed and what none reached, and explores.

mod exploring;
mod results;
mod staleness;
#[cfg(test)]
mod tests;

use egui::{ProgressBar, Ui};

use super::actions::button;
use super::panel::Panel;
use super::theme::{self, space};
use crate::command::{Command, DebuggerCommand, ResultsTab};
use crate::workbench::Workbench;
use crate::workbench::debugger::Task;

#[derive(Default)]
pub struct ScenariosPanel {}

impl Panel for ScenariosPanel {
    fn show(&mut self, ui: &mut Ui, workbench: &Workbench, commands: &mut Vec<Command>) {
        let shown = workbench.debugger().analysis().tab();
        let is_exploring = shown == ResultsTab::Exploration;
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = space::S;
            for (tab, label) in [(ResultsTab::Scenarios, "Tests"), (ResultsTab::Exploration, "Exploring")] {
                if ui.selectable_label(tab == shown, label).clicked() {
                    commands.push(DebuggerCommand::ShowResults(tab).into());
                }
            }
            ui.separator();
            match workbench.debugger().analysis().task() {
                Some(task) => progress(ui, workbench, commands, task),
                None if is_exploring => exploring::tools(ui, workbench, commands),
                None => results::tools(ui, workbench, commands),
            }
        });
        if is_exploring { exploring::show(ui, workbench, commands) } else { results::show(ui, workbench, commands) }
    }
}

fn progress(ui: &mut Ui, workbench: &Workbench, commands: &mut Vec<Command>, task: &Task) {
    let (done, total): (u32, u32) = task.done_of_total();
    button(ui, workbench, commands, "Cancel", DebuggerCommand::Cancel);
    ui.add_space(space::S);
    let bar = ProgressBar::new(done as f32 / total.max(1) as f32).fill(theme::colors(ui).accent);
    ui.add(bar.desired_width(180.0).desired_height(space::M));
    ui.add_space(space::S);
    ui.weak(format!("{}: {done} of {total}", task.label));
}
