//! The Scenarios panel: runs them all, lists what failed and what none reached, explores and proves.

mod exploring;
mod findings;
mod proving;
mod results;
mod staleness;
#[cfg(test)]
mod tests;

use egui::{ProgressBar, Ui};
use treewright_project::text::count;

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
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = space::S;
            for (tab, label) in [
                (ResultsTab::Scenarios, "Tests"),
                (ResultsTab::Exploration, "Exploring"),
                (ResultsTab::Proof, "Proving"),
            ] {
                if ui.selectable_label(tab == shown, label).clicked() {
                    commands.push(DebuggerCommand::ShowResults(tab).into());
                }
            }
            ui.separator();
            match (workbench.debugger().analysis().task(), shown) {
                (Some(task), _) => progress(ui, workbench, commands, task),
                (None, ResultsTab::Scenarios) => results::tools(ui, workbench, commands),
                (None, ResultsTab::Exploration) => exploring::tools(ui, workbench, commands),
                (None, ResultsTab::Proof) => proving::tools(ui, workbench, commands),
            }
        });
        match shown {
            ResultsTab::Scenarios => results::show(ui, workbench, commands),
            ResultsTab::Exploration => exploring::show(ui, workbench, commands),
            ResultsTab::Proof => proving::show(ui, workbench, commands),
        }
    }
}

fn progress(ui: &mut Ui, workbench: &Workbench, commands: &mut Vec<Command>, task: &Task) {
    button(ui, workbench, commands, "Cancel", DebuggerCommand::Cancel);
    ui.add_space(space::S);
    let Some((done, total)) = task.done_of_total() else {
        ui.weak(format!("{}: {} so far", task.label, count(task.states() as usize, "state")));
        return;
    };
    let bar = ProgressBar::new(done as f32 / total.max(1) as f32).fill(theme::colors(ui).accent);
    ui.add(bar.desired_width(180.0).desired_height(space::M));
    ui.add_space(space::S);
    ui.weak(format!("{}: {done} of {total}", task.label));
}
