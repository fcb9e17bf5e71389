//! What every panel does.

use egui::Ui;

use crate::command::Command;
use crate::workbench::Workbench;

/// A panel reads the workbench and pushes commands. Its own fields hold only how it is shown.
pub trait Panel {
    fn show(&mut self, ui: &mut Ui, workbench: &Workbench, commands: &mut Vec<Command>);

    /// Whether a docked panel's tab is offered.
    fn is_available(&self, _workbench: &Workbench) -> bool {
        true
    }
}
