//! The conflicts that a merge left in the open tree, each as a choice between two sides.

use std::sync::Arc;

use egui::{Align, Label, Layout, ScrollArea, Ui};
use treewright_model::Tree;
use treewright_project::merge::{Conflict, Side, Wording, conflicts_in};

use super::floating::floating;
use super::panel::Panel;
use super::theme::{self, space};
use super::widgets;
use crate::command::Command;
use crate::workbench::Workbench;

const MAX_LIST_HEIGHT: f32 = 210.0;
/// The rest appear as these are settled.
const MAX_LISTED: usize = 50;

#[derive(Default)]
pub struct MergeConflictsWindow {
    /// The version of the tree that the rest was worked out for.
    tree: Option<Arc<Tree>>,
    conflicts: Vec<Conflict>,
    wordings: Vec<Wording>,
}

impl Panel for MergeConflictsWindow {
    fn show(&mut self, ui: &mut Ui, workbench: &Workbench, commands: &mut Vec<Command>) {
        let Some((path, tree)) = workbench.active_path().zip(workbench.active_tree()) else { return };
        if !self.tree.as_ref().is_some_and(|known| Arc::ptr_eq(known, tree)) {
            self.conflicts = conflicts_in(tree);
            self.wordings = Conflict::describe(&self.conflicts, tree, &workbench.document().sources().catalog);
            self.tree = Some(tree.clone());
        }
        if self.conflicts.is_empty() {
            return;
        }
        floating(ui, "Merge conflicts").show(ui.ctx(), |ui| {
            ui.weak("Both versions changed these. Choose a side of each, then save.");
            ScrollArea::vertical().max_height(MAX_LIST_HEIGHT).auto_shrink([false, true]).show(ui, |ui| {
                for (conflict, wording) in self.conflicts.iter().zip(&self.wordings).take(MAX_LISTED) {
                    theme::inset_frame(ui).show(ui, |ui| choice(ui, commands, path, conflict, wording));
                }
            });
            if self.conflicts.len() > 1 {
                ui.horizontal(|ui| {
                    ui.weak(format!("All {}:", self.conflicts.len()));
                    for (side, label) in [(Side::Ours, "Use all ours"), (Side::Theirs, "Use all theirs")] {
                        if widgets::tooltip(ui.button(label), "Settle every conflict this way", "").clicked() {
                            commands.push(Command::ResolveConflicts(self.conflicts.clone(), side));
                        }
                    }
                });
            }
        });
    }
}

fn choice(ui: &mut Ui, commands: &mut Vec<Command>, path: &str, conflict: &Conflict, wording: &Wording) {
    ui.set_width(ui.available_width());
    ui.spacing_mut().item_spacing.y = space::S;
    match conflict.node() {
        None => _ = ui.label(theme::strong(&wording.title)),
        Some(id) if ui.link(&wording.title).on_hover_text("Show the node").clicked() => {
            commands.push(Command::Reveal { file: path.to_owned(), address: Some(id.clone()) });
        }
        Some(_) => {}
    }
    for (side, label, words) in [(Side::Ours, "Use ours", &wording.ours), (Side::Theirs, "Use theirs", &wording.theirs)]
    {
        ui.with_layout(Layout::left_to_right(Align::Min), |ui| {
            let tip: &str = if side == conflict.in_use { "The tree has this now" } else { "Change the tree to this" };
            let button = egui::Button::new(label).min_size(egui::vec2(84.0, 0.0));
            if widgets::tooltip(ui.add(button), tip, "").clicked() {
                commands.push(Command::ResolveConflicts(vec![conflict.clone()], side));
            }
            ui.vertical(|ui| {
                ui.add_space(space::S);
                ui.add(Label::new(words).wrap());
            });
        });
    }
}

#[cfg(test)]
mod tests {
    use treewright_model::built_ins;
    use treewright_model::format::{read_tree, write_tree};

    use super::*;
    use crate::testing::Editor;

    fn waits(first: u32, second: u32) -> Tree {
        let wait =
            |id: &str, seconds: u32| serde_json::json!({ "id": id, "type": "Wait", "params": { "seconds": seconds } });
        let root =
            serde_json::json!({ "id": "r", "type": "Sequence", "children": [wait("a", first), wait("b", second)] });
        read_tree("", format!("{{\"format\": 1, \"root\": {root}}}").as_bytes()).into_result().unwrap()
    }

    #[test]
    fn each_conflict_is_an_undoable_choice() {
        let merged: Tree = treewright_project::merge::merge(&waits(1, 1), &waits(2, 2), &waits(3, 3), built_ins());
        let mut editor = Editor::new(&[("t.tree.json", &write_tree(&merged))]);
        assert!(editor.has("Seconds of 'Wait 2 s'"));
        editor.click("Use all theirs");
        assert_eq!(**editor.workbench().active_tree().unwrap(), waits(3, 3));
        editor.press("Ctrl+Z");
        editor.click("Use theirs");
        editor.click("Use ours");
        editor.press("Ctrl+S");
        assert_eq!(std::fs::read_to_string(editor.folder().join("t.tree.json")).unwrap(), write_tree(&waits(2, 3)));
        assert!(!editor.has("Use ours"));
    }
}
