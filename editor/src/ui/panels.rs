//! Makes the panels that are tabs of a dock, and those that float over the window.

use egui::Ui;

use super::panel::Panel;
use super::{
    audit, blackboard, conflicts, declare, disk_conflicts, editor_log, extract, files, help, import, lines, live,
    outline, panel_focus, problems, run_log, run_report, scenarios, send_event, timeline, uses, vocabulary,
};
use crate::command::{Command, Dock, Pane};
use crate::workbench::Workbench;

/// `None` for a pane that has a place of its own.
fn docked_panel(pane: Pane) -> Option<Box<dyn Panel>> {
    Some(match pane {
        Pane::Palette | Pane::Properties => return None,
        Pane::Outline => boxed::<outline::OutlinePanel>(),
        Pane::Files => boxed::<files::FilesPanel>(),
        Pane::Uses => boxed::<uses::UsesPanel>(),
        Pane::Vocabulary => boxed::<vocabulary::VocabularyPanel>(),
        Pane::Timeline => boxed::<timeline::TimelinePanel>(),
        Pane::Blackboard => boxed::<blackboard::BlackboardPanel>(),
        Pane::Problems => boxed::<problems::ProblemsPanel>(),
        Pane::Log => boxed::<run_log::RunLogPanel>(),
        Pane::Report => boxed::<run_report::RunReportPanel>(),
        Pane::Scenarios => boxed::<scenarios::ScenariosPanel>(),
        Pane::Lines => boxed::<lines::LinesPanel>(),
        Pane::Audit => boxed::<audit::AuditPanel>(),
    })
}

/// Each is shown on every frame, and draws nothing while it is closed.
pub fn overlays() -> Vec<Box<dyn Panel>> {
    vec![
        boxed::<help::HelpWindow>(),
        boxed::<declare::DeclareDialog>(),
        boxed::<extract::ExtractDialog>(),
        boxed::<send_event::SendEventDialog>(),
        boxed::<live::LiveWindow>(),
        boxed::<import::ImportDialog>(),
        boxed::<lines::ExportLinesDialog>(),
        boxed::<lines::ImportReportWindow>(),
        boxed::<conflicts::MergeConflictsWindow>(),
        boxed::<disk_conflicts::DiskConflictsWindow>(),
        boxed::<editor_log::EditorLogWindow>(),
    ]
}

fn boxed<P: Panel + Default + 'static>() -> Box<dyn Panel> {
    Box::<P>::default()
}

/// The panels of one dock, of which one shows at a time.
pub struct DockTabs {
    panels: Vec<(Pane, Box<dyn Panel>)>,
    /// A tab was clicked in the last frame, which leaves the keyboard where it is.
    was_clicked: bool,
}

impl DockTabs {
    pub fn new(dock: Dock) -> Self {
        let panes = Pane::ALL.iter().copied().filter(|pane| pane.dock() == dock);
        Self { panels: panes.filter_map(|pane| Some((pane, docked_panel(pane)?))).collect(), was_clicked: false }
    }

    /// Shows the tabs, and below them the `chosen` panel, or else the first that is available.
    pub fn show(&mut self, ui: &mut Ui, workbench: &Workbench, commands: &mut Vec<Command>, chosen: Pane) {
        let mut available: Vec<_> = self.panels.iter_mut().filter(|(_, panel)| panel.is_available(workbench)).collect();
        let tabs: Vec<(Pane, &str)> = available.iter().map(|(pane, _)| (*pane, pane.title())).collect();
        let position = tabs.iter().position(|(pane, _)| *pane == chosen).unwrap_or(0);
        let Some((pane, panel)) = available.get_mut(position) else { return };
        let clicked = super::widgets::tab_strip(ui, *pane, &tabs);
        commands.extend(clicked.map(Command::Show));
        let was_clicked = std::mem::replace(&mut self.was_clicked, clicked.is_some());
        let mut contents = |ui: &mut Ui| panel.show(ui, workbench, commands);
        ui.push_id(pane.title(), |ui| {
            if was_clicked { contents(ui) } else { panel_focus::around(ui, workbench, *pane, contents) }
        });
    }
}

#[cfg(test)]
mod tests {
    use egui::accesskit::Role;
    use egui_kittest::kittest::{NodeT, Queryable};
    use serde_json::json;

    use super::*;

    #[test]
    fn every_docked_pane_has_a_tab_that_its_command_selects() {
        let mut editor = crate::testing::editor_on(json!({}), json!([]));
        for pane in Pane::ALL.iter().filter(|pane| pane.dock() != Dock::Fixed) {
            editor.apply(Command::Show(*pane));
            let tab = editor.get_by_role_and_label(Role::Tab, pane.title());
            assert_eq!(tab.accesskit_node().is_selected(), Some(true), "{pane:?}");
        }
    }
}
