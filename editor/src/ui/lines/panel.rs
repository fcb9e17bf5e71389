//! The Lines view: its tools, and a list that lays out only the rows in sight.

use egui::{Button, Id, Rect, ScrollArea, Ui, UiBuilder};
use rustc_hash::FxHashMap;
use treewright_model::Name;
use treewright_project::document::{Transaction, WorkingCopy};
use treewright_project::lines::name_lines;
use treewright_project::text;

use super::listing::{Filter, Listing, row_id};
use super::row::{self, Columns};
use crate::command::{Command, FileCommand, LinesCommand, Pane, PanelRequest, Question};
use crate::ui::language::language_chooser;
use crate::ui::panel::Panel;
use crate::ui::theme::{self, ROW_HEIGHT, icon, space};
use crate::ui::values::{TextField, column, error_label};
use crate::ui::widgets::{IconButton, empty_hint, icon_button, search_field, tooltip};
use crate::workbench::{Request, Workbench};

#[derive(Default)]
pub struct LinesPanel {
    listing: Listing,
    filter: Filter,
    replacement: String,
    /// Of the rows that have been shown. The others count as one line high.
    heights: FxHashMap<usize, f32>,
}

impl Panel for LinesPanel {
    fn show(&mut self, ui: &mut Ui, workbench: &Workbench, commands: &mut Vec<Command>) {
        let choose_language =
            |ui: &mut Ui| language_chooser(ui, "Language of the lines", workbench.document(), workbench.language());
        self.show_in(ui, workbench, commands, workbench.language(), choose_language);
    }
}

impl LinesPanel {
    /// As the page of a translation file.
    pub fn show_file(&mut self, ui: &mut Ui, workbench: &Workbench, commands: &mut Vec<Command>, path: &str) {
        let Some(language) = treewright_model::lines::language_of(path) else {
            return empty_hint(ui, icon::TRANSLATE, "Name this file after its language, such as fr or pt-BR.");
        };
        let name_language = |ui: &mut Ui| {
            ui.label(theme::strong(format!("{} {language}", icon::TRANSLATE)));
            None
        };
        let frame = theme::panel_frame(ui);
        frame.show(ui, |ui| self.show_in(ui, workbench, commands, Some(&language), name_language));
    }

    fn show_in(
        &mut self,
        ui: &mut Ui,
        workbench: &Workbench,
        commands: &mut Vec<Command>,
        language: Option<&Name>,
        choose_language: impl FnOnce(&mut Ui) -> Option<Option<Name>>,
    ) {
        self.listing.refresh(workbench.document(), language, &self.filter);
        if self.listing.lines.is_empty() {
            let hint = "No lines yet. A text is a line if its parameter is marked \"translate\" in its node type.";
            return empty_hint(ui, icon::CHAT_TEXT, hint);
        }
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = space::S;
            let focused = ui.memory(|memory| memory.focused());
            commands.extend(column(ui, 104.0, choose_language).map(|tag| LinesCommand::SetLanguage(tag).into()));
            // Showing a panel focuses its first control, but what is typed then is meant for Find.
            if workbench.requests().contains(&Request::Focus(Pane::Lines))
                && ui.memory(|memory| memory.focused()) != focused
            {
                let find = ui.id().with("find");
                ui.memory_mut(|memory| memory.request_focus(find));
            }
            self.tools(ui, workbench, commands);
        });
        self.listing.refresh(workbench.document(), language, &self.filter);
        self.warnings(ui, workbench, commands);
        if self.listing.shown.is_empty() {
            let is_done = self.filter.search.words.is_empty();
            return empty_hint(
                ui,
                icon::CHAT_TEXT,
                if is_done { "Every line is translated." } else { "No line matches." },
            );
        }
        self.rows(ui, workbench, commands);
    }

    fn tools(&mut self, ui: &mut Ui, workbench: &Workbench, commands: &mut Vec<Command>) {
        const BUTTONS_WIDTH: f32 = 190.0;
        if self.listing.files().is_some() {
            let to_do = ui.toggle_value(&mut self.filter.only_to_do, format!("To do {}", self.listing.to_do));
            to_do.on_hover_text("Show only the lines that players do not get in this language");
        }
        let (id, search) = (ui.id(), &mut self.filter.search);
        let width = ((ui.available_width() - BUTTONS_WIDTH) * 0.5).min(220.0);
        column(ui, width, |ui| search_field(ui, id.with("find"), &mut search.words, "Find in lines"));
        search.matches_case ^=
            ui.add(IconButton::new(icon::TEXT_AA, "Match case").selected(search.matches_case)).clicked();
        let field = TextField::new(id.with("replace"), "Replace with", self.replacement.as_str()).hint("Replace with");
        self.replacement = column(ui, width, |ui| field.show(ui).text);

        let place = self
            .listing
            .files()
            .map_or("the lines themselves".to_owned(), |files| format!("the {} translations", files.tag));
        let button = ui.add_enabled(self.listing.matching > 0, Button::new("Replace all"));
        let help = format!("Replace in {place}: {}", text::count(self.listing.matching, "line"));
        if tooltip(button, &help, "").clicked() {
            commands.push(self.listing.replace_all(workbench.document(), search, &self.replacement).into());
        }
        if icon_button(ui, icon::EXPORT, "Export the lines").clicked() {
            commands.push(PanelRequest::ExportLines.into());
        }
        if icon_button(ui, icon::DOWNLOAD_SIMPLE, "Import translations or corrections").clicked() {
            commands.push(FileCommand::Ask(Question::ImportLines).into());
        }
        let (shown, all) = (self.listing.shown.len(), text::count(self.listing.lines.len(), "line"));
        if ui.available_width() > 100.0 {
            ui.label(theme::detail(if shown == self.listing.lines.len() { all } else { format!("{shown} of {all}") }));
        }
    }

    fn warnings(&self, ui: &mut Ui, workbench: &Workbench, commands: &mut Vec<Command>) {
        if let Some(Err(cause)) = &self.listing.language {
            error_label(ui, cause);
        }
        if self.listing.repeated_ids == 0 {
            return;
        }
        ui.horizontal(|ui| {
            let count = text::count(self.listing.repeated_ids, "line");
            ui.colored_label(theme::colors(ui).warning, format!("{count} with the id of another."));
            if ui.button("Give each its own").clicked() {
                let mut copy = WorkingCopy::new(workbench.document());
                name_lines(workbench.document(), &mut self.listing.lines.clone(), &mut copy);
                commands.push(Transaction::new("Give the lines ids").with_changes(copy).into());
            }
        });
    }

    fn rows(&mut self, ui: &mut Ui, workbench: &Workbench, commands: &mut Vec<Command>) {
        /// Rows this far out of sight are laid out too, so that Tab reaches them.
        const MARGIN: f32 = 3.0 * ROW_HEIGHT;
        let Self { listing, filter, heights, .. } = self;
        let columns = Columns::new(ui.available_width() - space::L, listing.files().is_some());
        let panel: Id = ui.id();
        ScrollArea::vertical().auto_shrink(false).show_viewport(ui, |ui, in_sight| {
            let (origin, mut top) = (ui.max_rect(), 0.0);
            filter.kept = None;
            for &at in &listing.shown {
                let mut height = heights.get(&at).copied().unwrap_or(ROW_HEIGHT);
                if top + height >= in_sight.top() - MARGIN && top <= in_sight.bottom() + MARGIN {
                    let each = &listing.lines[at];
                    let rect = Rect::from_x_y_ranges(origin.x_range(), origin.top() + top..=f32::INFINITY);
                    let mut row_ui = ui.new_child(UiBuilder::new().max_rect(rect).id_salt(row_id(&each.line)));
                    let row = row::Row { workbench, each, files: listing.files(), id: panel.with(row_id(&each.line)) };
                    if row.show(&mut row_ui, &columns, commands) {
                        filter.kept = Some(row_id(&each.line));
                    }
                    height = (row_ui.min_rect().height() + space::XS).max(ROW_HEIGHT);
                    heights.insert(at, height);
                }
                top += height;
            }
            ui.set_height(top);
        });
    }
}
