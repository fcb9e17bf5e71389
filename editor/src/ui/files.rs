//! The project's trees, scenarios and catalogs, by folder.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use egui::{
    Align2, Color32, Id, Key, Modifiers, Rect, Response, ScrollArea, Sense, Ui, WidgetInfo, WidgetType, pos2, vec2,
};
use treewright_model::format::FileKind;
use treewright_model::{BuiltIn, Diagnostic, Node, ProjectPath};
use treewright_project::document::display_name;
use treewright_project::search::Symbol;

use super::actions::labelled_menu_item;
use super::panel::Panel;
use super::theme::file_icon;
use super::theme::{self, ColoredIcon, Colors, RADIUS, ROW_HEIGHT, icon, space, text};
use super::widgets;
use crate::command::{Command, FileCommand, Pane, PanelRequest, Question};
use crate::workbench::{Request, Workbench};

const INDENT: f32 = 16.0;

struct Row {
    path: String,
    /// `None` for a folder.
    kind: Option<FileKind>,
    depth: usize,
    /// It is deleted here, and still on disk.
    is_deleted: bool,
}

impl Row {
    fn name(&self) -> &str {
        ProjectPath::new(display_name(&self.path)).file_name()
    }

    /// Where a file made or dropped here goes.
    fn folder(&self) -> ProjectPath<'_> {
        match self.kind {
            None => ProjectPath::new(&self.path),
            Some(_) => ProjectPath::new(&self.path).folder(),
        }
    }
}

#[derive(Default)]
pub struct FilesPanel {
    root: Option<PathBuf>,
    filter: String,
    folded: BTreeSet<String>,
    rows: Vec<Row>,
    /// The document's revision and number of unsaved files that `rows` were made from.
    revision: Option<(u64, usize)>,
    /// The row that Enter opens.
    cursor: Option<usize>,
    dragged: Option<String>,
}

impl Panel for FilesPanel {
    fn show(&mut self, ui: &mut Ui, workbench: &Workbench, commands: &mut Vec<Command>) {
        self.follow_project(workbench);
        let has_moved: bool = self.filter_field(ui, workbench, commands);
        let revision: (u64, usize) = (workbench.document().revision(), workbench.document().unsaved_paths().len());
        if self.revision.replace(revision) != Some(revision) {
            self.rows = rows(workbench, &self.filter, &self.folded);
            let first_match: Option<usize> = self.rows.iter().position(|row| row.kind.is_some() && !row.is_deleted);
            self.cursor =
                first_match.filter(|_| !self.filter.is_empty()).or(self.cursor.filter(|at| *at < self.rows.len()));
        }
        let background: Response = ui.interact(ui.available_rect_before_wrap(), ui.id().with("files"), Sense::CLICK);
        background.context_menu(|ui| new_tree_item(ui, workbench, commands, String::new()));
        if self.rows.is_empty() && !workbench.is_loading() {
            let hint: &str = if self.filter.is_empty() {
                "No files yet. Make a tree with File > New tree."
            } else {
                "No file has that name."
            };
            widgets::empty_hint(ui, icon::FOLDER_OPEN, hint);
        }
        ui.spacing_mut().item_spacing.y = 0.0;
        let mut area = ScrollArea::vertical().id_salt("files").auto_shrink(false);
        if let Some(cursor) = self.cursor.filter(|_| has_moved) {
            area = area.vertical_scroll_offset((cursor as f32 * ROW_HEIGHT - ui.available_height() * 0.5).max(0.0));
        }
        let mut drop_folder: Option<String> = background.contains_pointer().then(String::new);
        area.show_rows(ui, ROW_HEIGHT, self.rows.len(), |ui, visible| {
            for at in visible {
                if self.row(ui, workbench, commands, at).contains_pointer() {
                    drop_folder = Some(self.rows[at].folder().to_string());
                }
            }
        });
        self.finish_drag(ui, drop_folder, commands);
    }
}

impl FilesPanel {
    /// A large project starts with its folders folded.
    fn follow_project(&mut self, workbench: &Workbench) {
        const MAX_UNFOLDED_FILES: usize = 80;
        if self.root.as_deref() != workbench.root() && !workbench.is_loading() {
            *self = Self { root: workbench.root().map(Path::to_owned), ..Self::default() };
            if workbench.document().paths().count() > MAX_UNFOLDED_FILES {
                self.folded = workbench
                    .document()
                    .paths()
                    .filter_map(|path| Some(ProjectPath::new(path).folders().next()?.to_string()))
                    .collect();
            }
        }
    }

    /// The arrows and Enter work on the list from the field. Returns whether they moved the cursor.
    fn filter_field(&mut self, ui: &mut Ui, workbench: &Workbench, commands: &mut Vec<Command>) -> bool {
        let id = Id::new("file filter");
        let has_keyboard: bool = ui.memory(|memory| memory.has_focus(id));
        let pressed = |key: Key| has_keyboard && ui.input_mut(|input| input.consume_key(Modifiers::NONE, key));
        let (up, down, enter): (bool, bool, bool) =
            (pressed(Key::ArrowUp), pressed(Key::ArrowDown), pressed(Key::Enter));
        if up || down {
            let next: usize = self.cursor.map_or(0, |at| if up { at.saturating_sub(1) } else { at + 1 });
            self.cursor = self.rows.len().checked_sub(1).map(|last| next.min(last));
        }
        if let Some(at) = self.cursor.filter(|_| enter) {
            self.activate(at, commands);
        }
        let frame = egui::Frame::new().inner_margin(space::S);
        let field: Response =
            frame.show(ui, |ui| widgets::search_field(ui, id, &mut self.filter, "Filter files")).inner;
        if field.changed() {
            self.revision = None;
        } else if field.lost_focus() {
            self.cursor = None;
        }
        if workbench.requests().contains(&Request::Focus(Pane::Files)) && workbench.tab().is_some() {
            field.request_focus();
        }
        up || down
    }

    fn activate(&mut self, at: usize, commands: &mut Vec<Command>) {
        let Row { path, kind, is_deleted, .. } = &self.rows[at];
        if *is_deleted {
            commands.extend(kind.map(|_| FileCommand::Restore(path.clone()).into()));
        } else if kind.is_some() {
            commands.push(Command::OpenFile(path.clone()));
            (self.filter, self.cursor) = Default::default();
        } else if !self.folded.remove(path) {
            self.folded.insert(path.clone());
        }
        self.revision = None;
    }

    fn row(&mut self, ui: &mut Ui, workbench: &Workbench, commands: &mut Vec<Command>, at: usize) -> Response {
        let row: &Row = &self.rows[at];
        let (_, rect) = ui.allocate_space(vec2(ui.available_width(), ROW_HEIGHT));
        let response: Response = ui.interact(rect, Id::new(("file", &row.path)), Sense::click_and_drag());
        response.widget_info(|| WidgetInfo::labeled(WidgetType::Button, true, &row.path));
        let is_lit = response.contains_pointer() || response.has_focus() || self.cursor == Some(at);
        paint_row(ui, workbench, row, rect, is_lit, self.folded.contains(&row.path));
        if row.is_deleted {
            let hint: &str = if row.kind.is_some() { " Click to keep it." } else { "" };
            response.clone().on_hover_text(format!("It leaves the disk when you save.{hint}"));
        } else {
            response.context_menu(|ui| context_menu(ui, workbench, commands, row));
        }
        if response.drag_started() && !row.is_deleted {
            self.dragged = Some(row.path.clone());
            if row.kind == Some(FileKind::Tree) {
                let mut embedding = Node::new("", BuiltIn::EmbeddedTree);
                embedding.params.insert("tree", row.path.as_str());
                response.dnd_set_drag_payload(embedding);
            }
        }
        if response.clicked() {
            self.activate(at, commands);
        }
        response
    }

    fn finish_drag(&mut self, ui: &Ui, folder: Option<String>, commands: &mut Vec<Command>) {
        if self.dragged.is_some() {
            ui.ctx().set_cursor_icon(egui::CursorIcon::Grabbing);
        }
        let (is_released, is_cancelled) = ui.input(|input| (!input.pointer.any_down(), input.key_pressed(Key::Escape)));
        let Some(from) = self.dragged.take_if(|_| is_released || is_cancelled).filter(|_| !is_cancelled) else {
            return;
        };
        let dragged = ProjectPath::new(&from);
        if let Some(folder) = folder.as_deref().map(ProjectPath::new).filter(|folder| !folder.starts_with(dragged)) {
            let to = folder.join(dragged.file_name());
            commands.push(FileCommand::Move { from, to }.into());
        }
    }
}

/// In each folder: its trees, then its folders, then the rest. A filter opens every folder.
fn rows(workbench: &Workbench, filter: &str, folded: &BTreeSet<String>) -> Vec<Row> {
    let words: Vec<String> = filter.split_whitespace().map(str::to_lowercase).collect();
    let matches = |path: &&str| words.iter().all(|word| display_name(path).to_lowercase().contains(word));
    let (document, deleted) = (workbench.document(), workbench.unsaved().deleted);
    let mut paths: Vec<&str> = document.paths().chain(deleted.iter().map(String::as_str)).filter(matches).collect();
    paths.sort_by_cached_key(|path| {
        let folders = ProjectPath::new(path).folders().map(ProjectPath::file_name);
        let rank: u8 = if FileKind::of(path) == Some(FileKind::Tree) { 0 } else { 2 };
        let steps = folders.map(|folder| (1, folder)).chain([(rank, display_name(path))]);
        steps.map(|(rank, name)| (rank, sort_key(name))).collect::<Vec<(u8, String)>>()
    });
    let mut listed: BTreeSet<&str> = BTreeSet::new();
    let mut rows = Vec::new();
    for path in paths {
        for (depth, step) in ProjectPath::new(path).folders().map(ProjectPath::as_str).chain([path]).enumerate() {
            if listed.insert(step) {
                let kind: Option<FileKind> = FileKind::of(path).filter(|_| step == path);
                let holds = |file: &str| ProjectPath::new(file).folder().starts_with(ProjectPath::new(step));
                let is_deleted = document.content(path).is_none() && !document.paths().any(holds);
                rows.push(Row { path: step.to_owned(), kind, depth, is_deleted });
            }
            if words.is_empty() && folded.contains(step) {
                break;
            }
        }
    }
    rows
}

/// Ignores letter case, and puts `wave-2` before `wave-10`.
fn sort_key(name: &str) -> String {
    let letters: Vec<char> = name.to_lowercase().chars().collect();
    let runs = letters.chunk_by(|left, right| left.is_ascii_digit() && right.is_ascii_digit());
    runs.map(|run| format!("{:0>1$}", String::from_iter(run), if run[0].is_ascii_digit() { 20 } else { 0 })).collect()
}

fn paint_row(ui: &Ui, workbench: &Workbench, row: &Row, rect: Rect, is_lit: bool, is_folded: bool) {
    let colors: &Colors = theme::colors(ui);
    if workbench.active_path() == Some(&row.path) {
        ui.painter().rect_filled(rect, RADIUS, colors.selection);
    } else if is_lit {
        ui.painter().rect_filled(rect, RADIUS, colors.hovered);
    }
    let paint_icon = |x: f32, icon: &str, color: Color32| {
        ui.painter().text(pos2(x, rect.center().y), Align2::CENTER_CENTER, icon, theme::regular(text::HEADING), color);
    };
    let start: f32 = rect.left() + space::XL + row.depth as f32 * INDENT;
    match row.kind {
        None => paint_icon(start, if is_folded { icon::CARET_RIGHT } else { icon::CARET_DOWN }, colors.weak),
        Some(FileKind::Tree) => paint_icon(start, file_icon(row.kind), colors.embedded),
        Some(_) => paint_icon(start, file_icon(row.kind), colors.weak),
    }
    let room: Rect = rect.with_min_x(start + space::XL).with_max_x(rect.right() - 2.5 * space::XL);
    let font: egui::FontId = if row.kind.is_some() { theme::regular(text::BODY) } else { theme::semibold(text::BODY) };
    let ink: Color32 = if row.is_deleted { colors.weak } else { colors.text };
    let name: Rect = widgets::paint_line(ui.painter(), room, row.name(), font, ink);
    if row.is_deleted {
        ui.painter().hline(name.x_range(), name.center().y, (1.0, ink));
    }
    if workbench.document().is_unsaved(&row.path) {
        ui.painter().circle_filled(pos2(name.right() + space::M, rect.center().y), 3.0, colors.warning);
    }
    if let Some(Diagnostic { severity, .. }) = workbench.problems(&row.path).first() {
        let ColoredIcon { icon, color } = theme::severity_look(colors, *severity);
        paint_icon(rect.right() - space::XL, icon, color);
    }
}

fn new_tree_item(ui: &mut Ui, workbench: &Workbench, commands: &mut Vec<Command>, folder: String) {
    labelled_menu_item(ui, workbench, commands, "New tree here…", FileCommand::Ask(Question::NewTree(folder)));
}

fn context_menu(ui: &mut Ui, workbench: &Workbench, commands: &mut Vec<Command>, row: &Row) {
    new_tree_item(ui, workbench, commands, row.folder().join(""));
    ui.separator();
    let mut item =
        |label: &str, command: FileCommand| drop(labelled_menu_item(ui, workbench, commands, label, command));
    item("Rename or move…", FileCommand::Ask(Question::Rename(Some(row.path.clone()))));
    if matches!(row.kind, Some(FileKind::Tree | FileKind::Scenario)) {
        item("Duplicate", FileCommand::Duplicate(row.path.clone()));
    }
    if workbench.unsaved().changed.contains(&row.path) {
        item("Revert to the saved version", FileCommand::Restore(row.path.clone()));
    }
    item("Delete", FileCommand::Delete(row.path.clone()));
    ui.separator();
    if row.kind == Some(FileKind::Tree) {
        labelled_menu_item(ui, workbench, commands, "Find uses", PanelRequest::Uses(Symbol::Tree(row.path.clone())));
    }
    if let Some(root) = workbench.root()
        && ui.button("Copy full path").clicked()
    {
        ui.ctx().copy_text(root.join(&row.path).display().to_string());
    }
}
