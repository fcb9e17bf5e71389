//! The import dialog, and the report that follows it.

use std::path::{Path, PathBuf};

use egui::{Id, Key, ScrollArea, TextEdit, Ui};
use indexmap::IndexMap;
use treewright_import::{Plan, Remark};

use super::dialogs::{buttons, heading, modal};
use super::floating::floating;
use super::panel::Panel;
use super::theme::{self, space};
use super::widgets;
use crate::command::{Command, ImportCommand};
use crate::workbench::ImportStage;
use crate::workbench::Workbench;

const WIDTH: f32 = 520.0;
const MAX_LIST_HEIGHT: f32 = 190.0;
/// How many entries of one list are shown; the rest are counted.
const MAX_LISTED: usize = 60;

#[derive(Default)]
pub struct ImportDialog {
    /// The file that `folder` was suggested for.
    offered: Option<PathBuf>,
    folder: String,
}

impl Panel for ImportDialog {
    fn show(&mut self, ui: &mut Ui, workbench: &Workbench, commands: &mut Vec<Command>) {
        let is_closed: bool = match workbench.importer().stage() {
            ImportStage::Closed => {
                self.offered = None;
                return;
            }
            // A question about unsaved work comes first.
            _ if workbench.dialog().is_some() => return,
            ImportStage::Asking { file, errors } => modal(ui, Id::new("import"))
                .show(ui.ctx(), |ui| self.ask(ui, workbench, commands, file, errors))
                .should_close(),
            ImportStage::Confirming(plan) => {
                modal(ui, Id::new("import replaces")).show(ui.ctx(), |ui| confirm(ui, commands, plan)).should_close()
            }
            ImportStage::Done(plan) => !report(ui, workbench, commands, plan),
        };
        commands.extend(is_closed.then(|| ImportCommand::Close.into()));
    }
}

impl ImportDialog {
    fn ask(&mut self, ui: &mut Ui, workbench: &Workbench, commands: &mut Vec<Command>, file: &Path, errors: &[String]) {
        let beside: String = file.with_extension("").display().to_string() + "-imported";
        let is_new = self.offered.replace(file.to_owned()).as_deref() != Some(file);
        if is_new {
            self.folder = beside.clone();
        }
        ui.set_width(WIDTH);
        heading(ui, &format!("Import {}", file.file_name().unwrap_or_default().display()));
        ui.weak("The project folder to put its trees and node types in. The original is not changed.");
        let field = TextEdit::singleline(&mut self.folder).desired_width(f32::INFINITY).margin(space::M - 2.0);
        let field = widgets::named(ui.add(field), "Project folder");
        let is_entered = field.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter));
        if is_new || ui.memory(|memory| memory.focused().is_none()) {
            field.request_focus();
        }
        ui.horizontal(|ui| {
            let open: Option<(String, &str)> =
                workbench.root().map(|root| (root.display().to_string(), "This project"));
            for (folder, label) in [(beside, "A new project beside the file")].into_iter().chain(open) {
                ui.radio_value(&mut self.folder, folder, label);
            }
        });
        list(ui, errors, |ui, error| _ = ui.colored_label(theme::colors(ui).error, error));
        let is_busy = workbench.importer().is_importing();
        match buttons(ui, [if is_busy { "Importing…" } else { "Import" }, "Cancel"].into_iter()) {
            Some(1) => commands.push(ImportCommand::Close.into()),
            clicked if (is_entered || clicked.is_some()) && !is_busy => {
                let folder: PathBuf = workbench.typed_path(&self.folder);
                commands.push(ImportCommand::Start { file: file.to_owned(), folder }.into());
            }
            _ => {}
        }
    }
}

fn list<T>(ui: &mut Ui, items: &[T], mut show: impl FnMut(&mut Ui, &T)) {
    ScrollArea::vertical().max_height(MAX_LIST_HEIGHT).auto_shrink([false, true]).show(ui, |ui| {
        items.iter().take(MAX_LISTED).for_each(|item| show(ui, item));
        count_the_rest(ui, items.len());
    });
}

fn count_the_rest(ui: &mut Ui, total: usize) {
    if total > MAX_LISTED {
        ui.weak(format!("and {} more", total - MAX_LISTED));
    }
}

fn confirm(ui: &mut Ui, commands: &mut Vec<Command>, plan: &Plan) {
    ui.set_width(WIDTH);
    heading(ui, "Replace these files?");
    ui.label(format!("{} has them already. What they hold now would be lost.", plan.folder.display()));
    list(ui, &plan.replaced().collect::<Vec<&str>>(), |ui, path| _ = ui.label(theme::strong(*path)));
    let choices: [ImportCommand; 2] = [ImportCommand::Close, ImportCommand::Confirm];
    commands.extend(buttons(ui, ["Cancel", "Replace"].into_iter()).map(|at| choices[at].clone().into()));
}

/// Returns whether it is still open. It is no modal, so that its links can be followed.
fn report(ui: &mut Ui, workbench: &Workbench, commands: &mut Vec<Command>, plan: &Plan) -> bool {
    let mut groups: IndexMap<&str, Vec<&Remark>> = IndexMap::new();
    plan.remarks.iter().for_each(|remark| groups.entry(&remark.text).or_default().push(remark));
    let mut is_open = true;
    floating(ui, "Import report").open(&mut is_open).show(ui.ctx(), |ui| {
        let trees: usize = plan.files.len() - 1;
        let (noun, folder) = (if trees == 1 { "tree" } else { "trees" }, plan.folder.file_name().unwrap_or_default());
        let summary = format!("Imported {trees} {noun} into {}", folder.display());
        ui.label(theme::strong(summary)).on_hover_text(plan.folder.display().to_string());
        if !plan.errors.is_empty() {
            ui.colored_label(theme::colors(ui).error, "Some cannot run yet: see Problems.");
        }
        ui.label(if groups.is_empty() { "Everything has an exact equal here." } else { "Look over these:" });
        let can_reveal = workbench.is_project(&plan.folder);
        list(ui, &groups.into_iter().collect::<Vec<_>>(), |ui, (text, remarks)| {
            theme::inset_frame(ui).show(ui, |ui| {
                ui.set_width(ui.available_width());
                ui.label(*text);
                ui.add_enabled_ui(can_reveal, |ui| links(ui, commands, remarks));
            });
        });
    });
    is_open
}

fn links(ui: &mut Ui, commands: &mut Vec<Command>, remarks: &[&Remark]) {
    if remarks.iter().all(|remark| remark.node.is_none()) {
        return;
    }
    ui.horizontal_wrapped(|ui| {
        for (file, (id, label)) in
            remarks.iter().take(MAX_LISTED).filter_map(|each| Some((&each.file, each.node.as_ref()?)))
        {
            if ui.link(label).on_hover_text(format!("Show it in {file}")).clicked() {
                commands.push(Command::Reveal { file: file.clone(), address: Some(id.clone()) });
            }
        }
        count_the_rest(ui, remarks.len());
    });
}

#[cfg(test)]
mod tests {
    use std::fs;

    use egui_kittest::kittest::Queryable;

    use super::*;
    use crate::testing::Editor;

    const PATROL: &str = r#"<root BTCPP_format="4"><BehaviorTree ID="Patrol">
        <Fallback><AsyncSequence name="Rounds"><Walk speed="2"/></AsyncSequence></Fallback></BehaviorTree></root>"#;

    fn import_into_open_project(editor: &mut Editor) {
        editor.apply(Command::OpenPath(editor.folder().join("patrol.xml")));
        editor.click("This project");
        editor.click("Import");
        while editor.workbench().importer().is_importing() {
            editor.settle();
        }
        editor.settle();
    }

    #[test]
    fn an_import_opens_its_tree_and_its_report_leads_to_the_nodes() {
        let mut editor = Editor::new(&[("own.tree.json", "{\"format\": 1}"), ("patrol.xml", PATROL)]);
        import_into_open_project(&mut editor);
        editor.get_by_label_contains("Imported 1 tree into");
        assert_eq!(editor.workbench().active_path(), Some("Patrol.tree.json"));
        editor.click("Rounds");
        let selected = editor.workbench().locate(editor.workbench().primary().unwrap()).unwrap();
        assert!(selected.node.note.contains("pauses for a tick"));
    }

    #[test]
    fn a_file_is_replaced_only_when_the_designer_says_so() {
        let mut editor = Editor::new(&[("Patrol.tree.json", "{\"format\": 1}"), ("patrol.xml", PATROL)]);
        for (answer, is_replaced) in [("Cancel", false), ("Replace", true)] {
            import_into_open_project(&mut editor);
            editor.click(answer);
            let text: String = fs::read_to_string(editor.folder().join("Patrol.tree.json")).unwrap();
            assert_eq!(text.contains("Walk"), is_replaced);
        }
    }

    #[test]
    fn a_broken_file_is_explained_in_the_dialog() {
        let mut editor = Editor::new(&[("own.tree.json", "{\"format\": 1}"), ("patrol.xml", "<root>\n<a>")]);
        import_into_open_project(&mut editor);
        editor.get_by_label_contains("patrol.xml:2: error: the file ends before this <a> is closed");
    }
}
