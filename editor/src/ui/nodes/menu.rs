//! The context menu of the selected nodes, or of the tree when there are none.

use egui::Ui;
use treewright_diagram::Style;

use super::Scene;
use crate::command::{
    Command, DebuggerCommand, NodeCommand, PanelRequest, Pick, RefactorCommand, ViewCommand, WindowCommand,
};
use crate::ui::{actions, swatches};

pub fn show(ui: &mut Ui, scene: &Scene, commands: &mut Vec<Command>) {
    ui.set_min_width(230.0);
    ui.spacing_mut().item_spacing.y = 0.0;
    if scene.workbench.selected_transition().is_some() {
        actions::labelled_menu_item(ui, scene.workbench, commands, "Delete the transition", NodeCommand::Delete);
        return;
    }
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
    if let Some(located) = scene.workbench.primary().and_then(|address| scene.workbench.locate(address)) {
        ui.separator();
        if swatches::show(ui, Some(located.node.branch_color), commands) {
            ui.close();
        }
    }
}

fn tree_items() -> Vec<Vec<Command>> {
    vec![
        vec![Pick::Add(None).into(), NodeCommand::Paste.into(), NodeCommand::SelectAll.into()],
        vec![ViewCommand::FoldAll.into(), ViewCommand::UnfoldAll.into()],
        vec![ViewCommand::Fit.into(), ViewCommand::ToggleMinimap.into(), WindowCommand::TogglePanels.into()],
        [Style::Compact, Style::TopDown, Style::LeftToRight].map(|style| ViewCommand::SetStyle(style).into()).into(),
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
            NodeCommand::ToggleNote.into(),
            DebuggerCommand::PlayFromHere.into(),
            DebuggerCommand::ToggleBreakpoint.into(),
        ],
    ]
}
