//! The window that shows the editor's log file.

use std::io;
use std::path::PathBuf;

use egui::{Label, RichText, ScrollArea, TextStyle, Ui};

use super::floating::floating;
use super::panel::Panel;
use super::{theme, widgets};
use crate::command::{Command, PanelRequest};
use crate::log_file;
use crate::workbench::{Request, Workbench};

const WIDTH: f32 = 760.0;
const MAX_HEIGHT: f32 = 320.0;

#[derive(Default)]
pub struct EditorLogWindow {
    /// The file as it was when the window was opened.
    log: Option<(PathBuf, io::Result<Vec<String>>)>,
}

impl Panel for EditorLogWindow {
    fn show(&mut self, ui: &mut Ui, workbench: &Workbench, _commands: &mut Vec<Command>) {
        if workbench.requests().contains(&Request::Panel(PanelRequest::ShowEditorLog)) {
            self.log = workbench.home().map(log_file::path).map(|path| {
                let text = std::fs::read(&path);
                (path, text.map(|bytes| String::from_utf8_lossy(&bytes).lines().map(str::to_owned).collect()))
            });
        }
        let Some((path, lines)) = &self.log else { return };
        let mut is_open = true;
        floating(ui, "Editor log").min_width(WIDTH).max_width(WIDTH).open(&mut is_open).show(ui.ctx(), |ui| {
            ui.label(theme::detail(path.to_string_lossy()));
            match lines {
                Ok(lines) => show_lines(ui, lines),
                Err(error) => _ = ui.label(format!("The log cannot be read: {error}.")),
            }
        });
        if !is_open {
            self.log = None;
        }
    }
}

fn show_lines(ui: &mut Ui, lines: &[String]) {
    let area = ScrollArea::both().max_height(MAX_HEIGHT).auto_shrink([false, true]).stick_to_bottom(true);
    theme::inset_frame(ui).show(ui, |ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        area.show_rows(ui, ui.text_style_height(&TextStyle::Monospace), lines.len(), |ui, rows| {
            for line in &lines[rows] {
                ui.add(Label::new(RichText::new(line).monospace()).extend());
            }
        });
    });
    if widgets::tooltip(ui.button("Copy the log"), "Copy all of it, for a bug report", "").clicked() {
        ui.ctx().copy_text(lines.join("\n"));
    }
}

#[cfg(test)]
mod tests {
    use crate::testing::Editor;

    #[test]
    fn help_shows_the_log_or_says_why_it_cannot() {
        use egui_kittest::kittest::Queryable;
        let mut editor = Editor::new(&[]);
        let open = |editor: &mut Editor| {
            editor.click("Help");
            editor.get_by_role_and_label(egui::accesskit::Role::Button, "Editor log").click();
            editor.settle();
        };
        open(&mut editor);
        assert!(editor.query_by_label_contains("The log cannot be read").is_some());

        let file = crate::log_file::path(editor.workbench().home().unwrap());
        treewright_project::storage::write_atomically(&file, b"INFO Started.\nWARN The disk is full.\n").unwrap();
        open(&mut editor);
        assert!(editor.has("WARN The disk is full."));
        editor.get_by_label("Copy the log").click();
        editor.step();
        let copy = egui::OutputCommand::CopyText("INFO Started.\nWARN The disk is full.".to_owned());
        assert!(editor.output().platform_output.commands.contains(&copy));
    }
}
