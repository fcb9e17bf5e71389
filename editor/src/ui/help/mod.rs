//! The window that shows the manual, which is built into the editor.

mod manual;
mod markdown;
#[cfg(test)]
mod tests;
mod view;

use egui::{Align, Align2, Button, Frame, Id, Key, OpenUrl, RichText, ScrollArea, Sense, Ui, Vec2, Window, vec2};
use manual::{Hit, Position, follow, pages, search};
use markdown::Block;
use view::PageView;

use super::panel::Panel;
use super::result_list::{Cursor, Row};
use super::theme::{self, ColoredIcon, ROW_HEIGHT, icon, space, text};
use super::values::{claim_focus, column, focus_when_shown};
use super::widgets::{IconButton, search_field};
use crate::command::{Command, FileCommand, PanelRequest};
use crate::workbench::{Request, Workbench};

const SIZE: Vec2 = vec2(1040.0, 740.0);

#[derive(Default)]
pub struct HelpWindow {
    /// The places that were visited, the shown one last. Empty while the window is closed.
    history: Vec<Position>,
    /// How many more frames the shown place is scrolled to. A new page takes a few to find its size.
    frames_to_scroll: u8,
    typed: String,
    hits: Vec<Hit>,
    cursor: Cursor,
    view: PageView,
}

fn search_id() -> Id {
    Id::new("help search")
}

impl Panel for HelpWindow {
    fn show(&mut self, ui: &mut Ui, workbench: &Workbench, commands: &mut Vec<Command>) {
        for request in workbench.requests() {
            if let Request::Panel(PanelRequest::Help(link)) = request {
                self.go_to(follow(link, 0).unwrap_or_default());
                self.typed.clear();
                focus_when_shown(ui.ctx(), search_id());
            }
        }
        let Some(&shown) = self.history.last() else { return };
        let (screen, mut is_open) = (ui.ctx().content_rect(), true);
        let room = screen.size() - vec2(48.0, 84.0);
        let had_keyboard = ui.memory(|memory| memory.had_focus_last_frame(search_id()));
        let is_escaped = had_keyboard && ui.input(|input| input.key_pressed(Key::Escape));
        Window::new(RichText::new("Treewright manual").font(theme::semibold(text::BODY)))
            .frame(Frame::window(ui.style()).fill(theme::colors(ui).panel).inner_margin(space::L))
            .pivot(Align2::CENTER_CENTER)
            .default_pos(screen.center())
            .default_size(SIZE.min(room))
            .min_size(vec2(520.0, 240.0).min(room))
            .max_size(room)
            .open(&mut is_open)
            .show(ui.ctx(), |ui| {
                let side =
                    egui::Panel::left("help contents").resizable(false).frame(Frame::NONE).show_separator_line(false);
                side.exact_size((ui.available_width() * 0.27).min(260.0)).show(ui, |ui| self.side(ui, shown));
                let page = Frame::new().inner_margin(egui::Margin { left: 16, ..egui::Margin::ZERO });
                page.show(ui, |ui| self.page(ui));
            });
        match self.view.clicked.take().as_deref() {
            Some(link) if let Some(position) = follow(link, shown.page) => self.go_to(position),
            Some(link) if let Some(path) = link.strip_prefix("recipes/") => {
                commands.push(FileCommand::OpenRecipe(path.to_owned()).into());
                is_open = false;
            }
            Some(link) if link.starts_with("https://") => ui.ctx().open_url(OpenUrl::new_tab(link)),
            _ => {}
        }
        if !is_open || is_escaped {
            *self = Self::default();
        }
    }
}

impl HelpWindow {
    fn go_to(&mut self, position: Position) {
        const FRAMES_TO_SETTLE: u8 = 3;
        if self.history.last().is_some_and(|shown| shown.page != position.page) {
            self.view.images.clear();
        }
        if self.history.last() != Some(&position) {
            self.history.push(position);
        }
        self.frames_to_scroll = FRAMES_TO_SETTLE;
    }

    /// The search field, and under it the hits or the contents.
    fn side(&mut self, ui: &mut Ui, shown: Position) {
        claim_focus(ui, search_id());
        let has_keyboard = ui.memory(|memory| memory.has_focus(search_id()));
        let mut picked = if has_keyboard { self.cursor.steer(ui, self.hits.len()) } else { None };
        ui.horizontal(|ui| {
            if ui.add_enabled(self.history.len() > 1, IconButton::new(icon::ARROW_LEFT, "Back in the manual")).clicked()
                && let Some(earlier) = self.history.iter().rev().nth(1).copied()
            {
                self.view.images.clear();
                self.history.pop();
                self.go_to(earlier);
            }
            if column(ui, ui.available_width(), |ui| {
                search_field(ui, search_id(), &mut self.typed, "Search the manual")
            })
            .changed()
            {
                (self.hits, self.cursor) = (search(&self.typed), Cursor::at(0));
            }
        });
        let area = ScrollArea::vertical().auto_shrink(false);
        if self.typed.trim().is_empty() {
            self.hits.clear();
            area.id_salt("contents").show(ui, |ui| self.contents(ui, shown));
            return;
        }
        if self.hits.is_empty() {
            ui.weak("Nothing in the manual has all these words.");
        }
        let (look, marked) = (ColoredIcon { icon: icon::ARTICLE, color: theme::colors(ui).weak }, self.cursor.row);
        self.cursor.rows(ui, area, Row::TALL, self.hits.len(), |ui, at| {
            let Hit { title, excerpt, .. } = &self.hits[at];
            let row = Row { marked: at == marked, ..Row::new(look, title, excerpt) };
            if row.show(ui, Row::TALL, Sense::CLICK).on_hover_text(title).clicked() {
                picked = Some(at);
            }
        });
        if let Some((at, hit)) = picked.and_then(|at| Some((at, self.hits.get(at)?))) {
            self.cursor.row = at;
            self.go_to(hit.position);
        }
    }

    /// The pages, with the sections of the one that is shown.
    fn contents(&mut self, ui: &mut Ui, shown: Position) {
        ui.spacing_mut().item_spacing.y = 0.0;
        let mut row = |ui: &mut Ui, words: RichText, position: Position| {
            let is_shown = position == Position { block: 0, ..shown };
            let button = Button::selectable(is_shown, (words, egui::Atom::grow())).truncate();
            if ui.add(button.min_size(vec2(ui.available_width(), ROW_HEIGHT))).clicked() {
                self.go_to(position);
            }
        };
        for (page, listed) in pages().iter().enumerate().filter(|(_, page)| page.is_listed()) {
            row(ui, RichText::new(&listed.title), Position { page, block: 0 });
            for (block, content) in listed.blocks.iter().enumerate().filter(|_| page == shown.page) {
                if let Block::Heading { level: 2, text, .. } = content {
                    row(ui, RichText::new(format!("    {text}")).weak(), Position { page, block });
                }
            }
        }
    }

    fn page(&mut self, ui: &mut Ui) {
        let Some(&shown) = self.history.last() else { return };
        ScrollArea::vertical().id_salt(shown.page).auto_shrink(false).animated(false).show(ui, |ui| {
            ui.set_max_width(ui.available_width() - space::XL);
            ui.spacing_mut().item_spacing.y = space::M;
            for (at, block) in pages()[shown.page].blocks.iter().enumerate() {
                let drawn = ui.push_id(at, |ui| self.view.block(ui, block)).response;
                if at == shown.block && self.frames_to_scroll > 0 {
                    self.frames_to_scroll -= 1;
                    drawn.scroll_to_me(Some(Align::Min));
                    ui.ctx().request_repaint();
                }
            }
        });
    }
}
