//! The context menu of the selected nodes, or of the tree when there are none.

use egui::Ui;

use super::Scene;
use crate::command::{Command, DebuggerCommand, NodeCommand, PanelRequest, Pick, RefactorCommand, ViewCommand};
use crate::ui::actions;

pub fn show(ui: &mut Ui, scene: &Scene, commands: &mut Vec<Command>) {
    ui.set_min_width(230.0);
    ui.spacing_mut().item_spacing.y = 0.0;
    let groups: Vec<Vec<Command>> = if scene.workbench.selection().is_empty() { tree_items() } else { node_items() };
    let mut is_first = true;
    for mut group in groups {
        // Only what applies here is listed, which keeps the menu short.
        group.retain(|command| scene.workbench.can(command));
        if !group.is_empty() && !std::mem::take(&mut is_first) {
            ui.separator();
        }
        for command in group {
            actions::menu_item(ui, scene.workbench, commands, command);
        }
    }
}

fn tree_items() -> Vec<Vec<Command>> {
    vec![
        vec![Pick::Add(None).into(), NodeCommand::Paste.into(), NodeCommand::SelectAll.into()],
        vec![ViewCommand::FoldAll.into(), ViewCommand::UnfoldAll.into()],
        vec![ViewCommand::Fit.into(), ViewCommand::ToggleOrientation.into(), ViewCommand::ToggleMinimap.into()],
    ]
}

fn node_items() -> Vec<Vec<Command>> {
    use NodeCommand::{AddAfter, Copy, Cut, Delete, Duplicate, Paste, ToggleDisabled, Unwrap};
    vec![
        vec![Command::OpenEmbedded(None), Pick::Add(None).into(), AddAfter.into(), ViewCommand::Rename.into()],
        vec![Cut.into(), Copy.into(), NodeCommand::CopyAsText.into(), Paste.into(), Duplicate.into(), Delete.into()],
        vec![Pick::Wrap.into(), Unwrap.into(), Pick::ChangeType.into(), ToggleDisabled.into()],
        vec![
            PanelRequest::ExtractName.into(),
            RefactorCommand::Inline.into(),
            RefactorCommand::FindUsesOfSelected.into(),
        ],
        vec![
            ViewCommand::ToggleFold.into(),
            DebuggerCommand::PlayFromHere.into(),
            DebuggerCommand::ToggleBreakpoint.into(),
        ],
    ]
}
