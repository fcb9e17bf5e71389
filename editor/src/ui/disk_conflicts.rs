//! Asks what to keep where unsaved work and the disk have changed the same thing.
//!
//! It can appear at any moment, so it is not modal, takes no keyboard focus, and has buttons that only a click
//! presses. Keyboard users find its three commands in the command search.

use egui::{Align2, Button, Label, ScrollArea, Sense, Ui};
use treewright_project::document::display_name;
use treewright_project::sync::{FileConflict, Keep};

use super::floating::floating;
use super::panel::Panel;
use super::theme::{self, ROW_HEIGHT, space};
use super::widgets;
use crate::command::{Command, FileCommand};
use crate::workbench::Workbench;

const MAX_LISTED: usize = 100;
/// Of the window's height.
const LIST_SHARE: f32 = 0.3;
/// Clears the menu bar and the tabs.
const TOP: f32 = 76.0;

const ANSWERS: [(Keep, &str, &str); 3] = [
    (Keep::Mine, "Keep mine", "Use your side of each of these"),
    (Keep::Disk, "Take the disk's", "Use the disk's side of each of these"),
    (Keep::Both, "Keep both", "Use the disk's side, and keep your version of each of these files as a copy"),
];

#[derive(Default)]
pub struct DiskConflictsWindow;

impl Panel for DiskConflictsWindow {
    fn show(&mut self, ui: &mut Ui, workbench: &Workbench, commands: &mut Vec<Command>) {
        let conflicts = workbench.disk_conflicts();
        if conflicts.is_empty() {
            return;
        }
        let height = ui.ctx().content_rect().height() * LIST_SHARE;
        floating(ui, "Changed on disk").anchor(Align2::CENTER_TOP, [0.0, TOP]).show(ui.ctx(), |ui| {
            ui.label("You and another program both changed these. All other changes are kept, whatever you choose.");
            ScrollArea::vertical().max_height(height).auto_shrink([false, true]).show(ui, |ui| {
                for conflict in conflicts.iter().take(MAX_LISTED) {
                    theme::inset_frame(ui).show(ui, |ui| describe(ui, conflict));
                }
                if conflicts.len() > MAX_LISTED {
                    ui.weak(format!("And {} more.", conflicts.len() - MAX_LISTED));
                }
            });
            ui.add_space(space::S);
            ui.horizontal(|ui| {
                for (keep, label, tip) in ANSWERS {
                    let button =
                        Button::new(label).sense(Sense::CLICK).min_size(egui::vec2(0.0, ROW_HEIGHT + space::XS));
                    if widgets::tooltip(ui.add(button), tip, "").clicked() {
                        commands.push(FileCommand::Resolve(keep).into());
                    }
                }
            });
        });
    }
}

fn describe(ui: &mut Ui, conflict: &FileConflict) {
    ui.set_width(ui.available_width());
    ui.spacing_mut().item_spacing.y = space::XS;
    ui.add(Label::new(theme::strong(format!("{}: {}", display_name(&conflict.path), conflict.subject))).wrap());
    ui.add(Label::new(format!("Mine: {}", conflict.mine)).wrap());
    ui.add(Label::new(format!("On disk: {}", conflict.disk)).wrap());
}

#[cfg(test)]
mod tests {
    use std::fs;

    use egui_kittest::kittest::Queryable;
    use serde_json::json;

    use super::*;
    use crate::testing::editor_on;

    #[test]
    fn typing_goes_on_and_cannot_answer_but_a_click_can() {
        let mut editor = editor_on(json!({}), json!([{ "id": "a", "type": "Succeed", "note": "old" }]));
        editor.fill("Note text", "mi");
        let file = editor.folder().join("main.tree.json");
        fs::write(&file, fs::read_to_string(&file).unwrap().replace("old", "theirs")).unwrap();
        editor.apply(FileCommand::Save);
        assert!(editor.has("Keep mine"));
        editor.type_text("ne");
        assert_eq!(editor.child_json(0)["note"], "mine");
        for keys in ["Enter", "Space", "Escape"] {
            editor.press(keys);
            assert!(editor.has("Keep mine"));
        }
        for _ in 0..150 {
            editor.press("Tab");
            let focused = editor.ctx.memory(|memory| memory.focused()).and_then(|id| editor.ctx.read_response(id));
            let is_on = |(_, label, _): &(Keep, &str, &str)| {
                focused.as_ref().is_some_and(|focused| focused.rect == editor.get_by_label(label).rect())
            };
            assert!(!ANSWERS.iter().any(is_on));
        }
        editor.apply(FileCommand::Save);
        assert!(fs::read_to_string(&file).unwrap().contains("theirs"));
        editor.click("Take the disk's");
        assert!(!editor.has("Keep mine"));
        assert_eq!(editor.child_json(0)["note"], "theirs");
    }
}
