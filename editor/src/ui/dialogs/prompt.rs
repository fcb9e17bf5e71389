//! Asks for a name or a path. A path can be typed, picked from a list, or chosen in the system's dialog.

use std::path::{MAIN_SEPARATOR, Path, PathBuf, is_separator};

use egui::text::{CCursor, CCursorRange};
use egui::{Button, Id, Key, Modifiers, Response, ScrollArea, TextEdit, Ui};
use treewright_diagram::export::Format;
use treewright_import::lines;
use treewright_model::format::FileKind;
use treewright_project::storage::folder_entries;

use super::file_dialog::{Choose, FileDialog};
use super::parts::{WIDTH, buttons, heading};
use crate::command::{Command, FileCommand, Question};
use crate::ui::theme::{self, ROW_HEIGHT, file_icon, icon, space};
use crate::ui::widgets;
use crate::workbench::{Prompt, Workbench};

const LISTED_ROWS: f32 = 8.0;
const PARENT: &str = "..";

/// The dialog's title, what to type, and its main button.
fn wording(question: &Question) -> (&'static str, &'static str, &'static str) {
    match question {
        Question::NewTree(_) => (
            "New tree",
            "A name such as ai/guard puts it in a folder.\nThe tree reaches the disk when you save.",
            "Create",
        ),
        Question::Rename(_) => {
            ("Rename or move", "A name such as ai/guard puts it in a folder. Whatever uses it follows.", "Rename")
        }
        Question::Open => {
            ("Open", "A project's folder, or one of its files. You can also drop one on the window.", "Open")
        }
        Question::Import => ("Import", "LimboAI's .tres, BehaviorTree.CPP's XML or behavior3's JSON.", "Next"),
        Question::Export => ("Export", "A file for people who have no editor, with your unsaved changes.", "Export"),
        Question::ImportLines => ("Import lines", "A .po or .xlsx file with translations or corrections.", "Import"),
        Question::SaveAs => ("Save as", "A name in this project, or a full path.", "Save"),
        Question::NewProject | Question::NewMission => {
            ("New project", "The folder that will hold its trees.", "Create")
        }
        Question::CopySamples => {
            ("Copy the samples", "A new folder for your own copy of the sample project.", "Create")
        }
        Question::CopyProject => {
            ("Save project as", "A new folder for a copy of the project, with your changes.", "Save")
        }
    }
}

#[derive(Default)]
pub struct Field {
    text: String,
    /// The text that `listing` was made for.
    listed: Option<String>,
    /// Names in the typed folder, each with its kind; a folder has none.
    listing: Vec<(String, Option<FileKind>)>,
    cursor: Option<usize>,
    file_dialog: FileDialog,
}

impl Field {
    pub fn show(
        &mut self,
        ui: &mut Ui,
        workbench: &Workbench,
        commands: &mut Vec<Command>,
        prompt: &Prompt,
        is_new: bool,
    ) {
        let id = Id::new("dialog field");
        let (title, hint, verb): (&str, &str, &str) = wording(&prompt.question);
        let is_new_file = matches!(prompt.question, Question::SaveAs | Question::Export);
        let is_on_disk = !is_new_file && !matches!(prompt.question, Question::NewTree(_) | Question::Rename(_));
        if is_new {
            *self = Self { text: prompt.suggestion.clone(), ..Self::default() };
            self.select(ui, id, self.name_start());
        }
        ui.set_width(if is_on_disk { WIDTH + 120.0 } else { WIDTH });
        heading(ui, title);
        ui.weak(hint);
        let before: String = self.text.clone();
        let mut is_answered: bool = self.take_keys(ui, id);
        let field = TextEdit::singleline(&mut self.text).id(id).desired_width(f32::INFINITY).margin(space::M - 2.0);
        let field: Response = widgets::named(ui.add(field), if is_on_disk { "Path" } else { "Name or path" });
        if is_on_disk {
            is_answered |= self.list(ui, workbench, &prompt.question);
        }
        if prompt.question == Question::Export {
            self.formats(ui, workbench);
        }
        if is_on_disk || is_new_file {
            is_answered |= self.browse(ui, workbench, &prompt.question);
        }
        if self.text != before && !field.changed() {
            self.select(ui, id, self.text.len());
        } else if ui.memory(|memory| memory.focused().is_none()) {
            field.request_focus();
        }
        if matches!(prompt.question, Question::NewProject | Question::NewMission) {
            let mut is_mission = prompt.question == Question::NewMission;
            let switch = ui.checkbox(&mut is_mission, "Start with placeholders for a typical mission");
            if switch.on_hover_text("Say, ask, objective, marker, music, spawn and checkpoint").changed() {
                let question = if is_mission { Question::NewMission } else { Question::NewProject };
                commands.push(FileCommand::AskInstead(question, self.text.clone()).into());
            }
        }
        if let Some(refusal) = &prompt.refusal {
            ui.colored_label(theme::colors(ui).error, refusal);
        }
        match buttons(ui, [verb, "Cancel"].into_iter()) {
            Some(1) => commands.push(FileCommand::Dismiss.into()),
            clicked if is_answered || clicked.is_some() => commands.push(FileCommand::Answer(self.text.clone()).into()),
            _ => {}
        }
    }

    /// Choosing a format changes the ending of the path.
    fn formats(&mut self, ui: &mut Ui, workbench: &Workbench) {
        let current = Format::of(&workbench.typed_path(&self.text)).ok();
        let is_tree = workbench.active_tree().is_some();
        for format in workbench.export_formats() {
            let words = match format {
                Format::Html if is_tree => "Web page: the picture, and an outline that folds",
                Format::Html => "Web page: the placeholders and their parameters",
                Format::Markdown if is_tree => "Markdown: the outline, for a wiki",
                Format::Markdown => "Markdown: the same, for a wiki",
                Format::Png => "PNG: the picture, for a chat or a slide",
                Format::Svg => "SVG: the picture, sharp at any size",
            };
            if ui.radio(current == Some(format), words).clicked() {
                let path = self.text.trim().trim_matches('"');
                let name = path.rsplit_once('.').filter(|_| current.is_some()).map_or(path, |(name, _)| name);
                self.text = format!("{name}.{}", format.ending());
            }
        }
    }

    /// Where the last step of the path begins.
    fn name_start(&self) -> usize {
        self.text.rfind(is_separator).map_or(0, |separator| separator + 1)
    }

    /// Focuses the field, with the text from byte `start` on selected.
    fn select(&self, ui: &Ui, id: Id, start: usize) {
        let cursor = |end: usize| CCursor::new(self.text[..end].chars().count());
        let mut state = TextEdit::load_state(ui.ctx(), id).unwrap_or_default();
        state.cursor.set_char_range(Some(CCursorRange::two(cursor(start), cursor(self.text.len()))));
        state.store(ui.ctx(), id);
        ui.memory_mut(|memory| memory.request_focus(id));
    }

    /// The arrows move through the list, and Enter takes its row or the text. Gives whether that is the answer.
    fn take_keys(&mut self, ui: &Ui, id: Id) -> bool {
        let has_keyboard: bool = ui.memory(|memory| memory.has_focus(id));
        let pressed = |key: Key| has_keyboard && ui.input_mut(|input| input.consume_key(Modifiers::NONE, key));
        if pressed(Key::ArrowDown) {
            self.cursor = self.listing.len().checked_sub(1).map(|last| self.cursor.map_or(0, |at| last.min(at + 1)));
        } else if pressed(Key::ArrowUp) {
            self.cursor = self.cursor.and_then(|at| at.checked_sub(1));
        }
        pressed(Key::Enter) && self.cursor.is_none_or(|at| self.take_row(at))
    }

    /// Gives whether the row is a file.
    fn take_row(&mut self, at: usize) -> bool {
        let (name, kind): &(String, Option<FileKind>) = &self.listing[at];
        let folder: &Path = Path::new(&self.text[..self.name_start()]);
        let path: PathBuf = match folder.file_name().and(folder.parent()) {
            Some(parent) if name == PARENT => parent.to_owned(),
            _ => folder.join(name),
        };
        self.text = path.display().to_string();
        if kind.is_none() && !self.text.is_empty() && !self.text.ends_with(is_separator) {
            self.text.push(MAIN_SEPARATOR);
        }
        self.cursor = None;
        kind.is_some()
    }

    /// Gives whether a file was clicked.
    fn list(&mut self, ui: &mut Ui, workbench: &Workbench, question: &Question) -> bool {
        if self.listed.as_ref() != Some(&self.text) {
            let (folder, name): (&str, &str) = self.text.split_at(self.name_start());
            let with_files = matches!(question, Question::Open | Question::Import | Question::ImportLines);
            self.listing = listing(&workbench.typed_path(folder), if with_files { name } else { "" }, question);
            (self.listed, self.cursor) = (Some(self.text.clone()), None);
        }
        let mut clicked: Option<usize> = None;
        theme::inset_frame(ui).inner_margin(space::S).show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 0.0;
            let height: f32 = (LISTED_ROWS * ROW_HEIGHT).min(ui.ctx().content_rect().height() * 0.35);
            let mut area = ScrollArea::vertical().auto_shrink(false).max_height(height).min_scrolled_height(height);
            if let Some(cursor) = self.cursor.filter(|_| !ui.rect_contains_pointer(ui.max_rect())) {
                area = area.vertical_scroll_offset((cursor as f32 * ROW_HEIGHT - height * 0.5).max(0.0));
            }
            area.show_rows(ui, ROW_HEIGHT, self.listing.len(), |ui, visible| {
                for at in visible {
                    let (name, kind) = &self.listing[at];
                    let (icon, name): (&str, &str) = if name == PARENT {
                        (icon::ARROW_BEND_LEFT_UP, "Up one folder")
                    } else {
                        (file_icon(*kind), name)
                    };
                    let row = Button::selectable(self.cursor == Some(at), (icon, name, egui::Atom::grow()));
                    let row: Button = row.truncate().min_size(egui::vec2(ui.available_width(), ROW_HEIGHT));
                    clicked = clicked.or(widgets::named(ui.add(row), name).clicked().then_some(at));
                }
            });
        });
        clicked.is_some_and(|at| self.take_row(at))
    }

    /// Offers the system's own dialog. Gives whether a path was chosen in it.
    fn browse(&mut self, ui: &mut Ui, workbench: &Workbench, question: &Question) -> bool {
        let choices: &[(&str, Choose)] = match question {
            Question::Open => &[("Browse files…", Choose::File), ("Browse folders…", Choose::Folder)],
            Question::Import | Question::ImportLines => &[("Browse…", Choose::File)],
            Question::SaveAs | Question::Export => &[("Browse…", Choose::NewFile)],
            _ => &[("Browse…", Choose::Folder)],
        };
        ui.horizontal(|ui| {
            for (label, choose) in choices {
                if self.file_dialog.button(ui, label) {
                    self.file_dialog.open(ui.ctx(), *choose, self.system_dialog(workbench, question));
                }
            }
        });
        self.file_dialog.poll(ui).map(|path| self.text = path.display().to_string()).is_some()
    }

    fn system_dialog(&self, workbench: &Workbench, question: &Question) -> rfd::AsyncFileDialog {
        let (folder, name): (&str, &str) = self.text.split_at(self.name_start());
        let dialog = rfd::AsyncFileDialog::new().set_directory(workbench.typed_path(folder)).set_file_name(name);
        match question {
            Question::Import => dialog.add_filter("Other tools' files", &treewright_import::ENDINGS),
            Question::Export => dialog.add_filter("Pages and pictures", &Format::ALL.map(Format::ending)),
            Question::ImportLines => dialog.add_filter("Lines", &lines::Format::ALL.map(lines::Format::ending)),
            _ => dialog.add_filter("Treewright files", &["json"]),
        }
    }
}

/// The folders, and perhaps the project files, in `folder` whose names begin with `start`.
fn listing(folder: &Path, start: &str, question: &Question) -> Vec<(String, Option<FileKind>)> {
    let describe = |(name, is_folder): (String, bool)| {
        let kind: Option<FileKind> = match question {
            Question::Open => FileKind::of(&name),
            Question::Import => treewright_import::is_importable(Path::new(&name)).then_some(FileKind::Tree),
            Question::ImportLines => lines::Format::of(Path::new(&name)).ok().map(|_| FileKind::Translation),
            _ => None,
        };
        let is_wanted = name.to_lowercase().starts_with(&start.to_lowercase());
        (is_wanted && (kind.is_some() || is_folder)).then_some((name, kind))
    };
    let mut names: Vec<(String, Option<FileKind>)> = folder_entries(folder).into_iter().filter_map(describe).collect();
    names.sort_by_cached_key(|(name, kind)| (kind.is_some(), name.to_lowercase()));
    if start.is_empty() && folder.parent().is_some() {
        names.insert(0, (PARENT.to_owned(), None));
    }
    names
}
