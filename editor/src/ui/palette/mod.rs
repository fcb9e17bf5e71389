//! The node palette: search or browse the types, then add one, wrap the selection in it or change to it.

mod listing;
mod rows;
#[cfg(test)]
mod tests;

use egui::{Area, Frame, Id, Key, Modifiers, Order, Pos2, Rect, Response, ScrollArea, Ui, Vec2, vec2};
use listing::{Line, Listing};
use rows::{HELP_HEIGHT, LineRow, paint_help};

use super::result_list::{Cursor, Row};
use super::theme::{ROW_HEIGHT, icon, space};
use super::values::{claim_focus, column, focus_when_shown};
use super::widgets::{icon_button, search_field, section_heading_with};
use crate::command::{Command, Pane, PanelRequest, Pick, WindowCommand};
use crate::workbench::{Request, Workbench};

/// Of the search field alone.
pub const FOLDED_HEIGHT: f32 = ROW_HEIGHT + space::S;
const SEARCH_LABEL: &str = "Search node types";
const FLOATING_SIZE: Vec2 = vec2(300.0, 340.0);

#[derive(Default)]
pub struct PalettePanel {
    typed: String,
    /// What a command asked the palette for. `None` adds at the selection.
    pick: Option<Pick>,
    /// Where it floats, after a wire was dropped there.
    floating_at: Option<Pos2>,
    /// Where the pointer was let go in the previous frame.
    released_at: Option<Pos2>,
    /// Its field was entered, and nothing has been picked since.
    is_browsing: bool,
    cursor: Cursor,
    listing: Listing,
}

fn field_id() -> Id {
    Id::new("palette search")
}

fn pick_of(request: &Request) -> Option<Pick> {
    match request {
        Request::Pick(pick) => Some(pick.clone()),
        Request::Focus(Pane::Palette) => Some(Pick::Add(None)),
        _ => None,
    }
}

fn fold_button(ui: &mut Ui, commands: &mut Vec<Command>, kept_open: bool) -> bool {
    let (face, label) =
        if kept_open { (icon::CARET_DOWN, "Fold the palette away") } else { (icon::PUSH_PIN, "Keep the palette open") };
    let is_clicked = icon_button(ui, face, label).clicked();
    commands.extend(is_clicked.then(|| WindowCommand::KeepPaletteOpen(!kept_open).into()));
    is_clicked
}

impl PalettePanel {
    /// Unless it is `kept_open` or in use, only its search field shows.
    pub fn show(&mut self, ui: &mut Ui, workbench: &Workbench, commands: &mut Vec<Command>, kept_open: bool) {
        let was_asked: bool = self.take_requests(ui, workbench);
        let rect: Rect = match self.floating_at {
            None if !kept_open && !self.is_in_use(workbench) => return self.folded(ui, commands),
            None => ui.scope(|ui| self.contents(ui, workbench, commands, Some(kept_open))).response.rect,
            Some(at) => {
                let contents = |ui: &mut Ui| {
                    ui.set_min_size(FLOATING_SIZE);
                    ui.set_max_size(FLOATING_SIZE);
                    self.contents(ui, workbench, commands, None);
                };
                let area = Area::new(Id::new("floating palette")).order(Order::Foreground).fixed_pos(at);
                area.show(ui.ctx(), |ui| Frame::popup(ui.style()).show(ui, contents)).response.rect
            }
        };
        if egui::DragAndDrop::has_any_payload(ui.ctx()) {
            ui.memory_mut(|memory| memory.surrender_focus(field_id()));
            if !was_asked && ui.input(|input| input.pointer.any_released()) {
                self.finish(ui);
            }
        }
        let pressed_outside: bool = ui.input(|input| {
            input.pointer.any_pressed() && input.pointer.interact_pos().is_some_and(|at| !rect.contains(at))
        });
        if pressed_outside && !was_asked {
            self.finish(ui);
        }
    }

    /// Whether the docked palette needs its list, even if it is not kept open.
    pub fn is_in_use(&self, workbench: &Workbench) -> bool {
        let is_asked = workbench.requests().iter().any(|request| pick_of(request).is_some());
        self.floating_at.is_none() && (is_asked || self.pick.is_some() || self.is_browsing)
    }

    /// Whether the docked palette lists search matches, which need more height than categories.
    pub fn is_searching(&self) -> bool {
        self.floating_at.is_none() && !self.typed.trim().is_empty()
    }

    fn take_requests(&mut self, ui: &Ui, workbench: &Workbench) -> bool {
        let released_at: Option<Pos2> = self.released_at;
        self.released_at = ui.input(|input| input.pointer.latest_pos().filter(|_| input.pointer.any_released()));
        let Some(pick) = workbench.requests().iter().rev().find_map(pick_of) else { return false };
        self.floating_at = released_at.filter(|_| matches!(pick, Pick::Add(Some(_))));
        (self.pick, self.cursor) = (Some(pick), Cursor::at(0));
        self.typed.clear();
        focus_when_shown(ui.ctx(), field_id());
        true
    }

    fn folded(&mut self, ui: &mut Ui, commands: &mut Vec<Command>) {
        ui.horizontal_centered(|ui| {
            ui.spacing_mut().item_spacing.x = space::S;
            let field = |ui: &mut Ui| search_field(ui, field_id(), &mut self.typed, SEARCH_LABEL);
            if column(ui, ui.available_width() - ROW_HEIGHT - space::XS, field).has_focus() {
                self.is_browsing = true;
                ui.ctx().request_repaint();
            }
            fold_button(ui, commands, false);
        });
    }

    /// `kept_open` is `None` while it floats.
    fn contents(&mut self, ui: &mut Ui, workbench: &Workbench, commands: &mut Vec<Command>, kept_open: Option<bool>) {
        let pick: Pick = self.pick.clone().unwrap_or(Pick::Add(None));
        let title: &str = match pick {
            Pick::Add(None) => "Node palette",
            Pick::Add(Some(_)) => "Add a node",
            Pick::Wrap => "Wrap in",
            Pick::ChangeType => "Change type to",
        };
        section_heading_with(ui, title, |ui| {
            ui.spacing_mut().item_spacing.x = 0.0;
            if kept_open.is_some_and(|kept_open| fold_button(ui, commands, kept_open)) {
                self.finish(ui);
            }
            if icon_button(ui, icon::PLUS, "Declare a node type that the game lacks").clicked() {
                self.finish(ui);
                commands.push(PanelRequest::Declare { name: Default::default(), then: None }.into());
            }
        });
        claim_focus(ui, field_id());
        let has_keyboard: bool = ui.memory(|memory| memory.has_focus(field_id()));
        let pressed =
            |modifiers: Modifiers, key: Key| has_keyboard && ui.input_mut(|input| input.consume_key(modifiers, key));
        if pressed(Modifiers::ALT, Key::Enter)
            && let Some(Line::Entry(at, _)) = self.listing.lines.get(self.cursor.row)
        {
            commands.push(Command::ToggleFavourite(self.listing.index.entries[*at].choice.name().into()));
        }
        let then_edit: bool = pressed(Modifiers::SHIFT, Key::Enter);
        let entered = then_edit || has_keyboard && self.cursor.steer(ui, self.listing.lines.len().max(1)).is_some();
        let field: Response = search_field(ui, field_id(), &mut self.typed, SEARCH_LABEL);
        if field.changed() {
            self.cursor = Cursor::at(0);
        }
        if (field.lost_focus() || self.pick.is_some() || self.is_browsing)
            && ui.input(|input| input.key_pressed(Key::Escape))
        {
            self.finish(ui);
        }
        self.listing.refresh(workbench, &pick, &self.typed);
        let clicked: Option<usize> = self.list(ui, workbench, has_keyboard, commands);
        if let Some(line) =
            clicked.or(entered.then_some(self.cursor.row)).and_then(|row| self.listing.lines.get(row)).cloned()
        {
            self.activate(ui, line, pick, commands);
            commands.extend(then_edit.then(|| PanelRequest::EditParam(None).into()));
        }
    }

    /// Returns the line that was clicked.
    fn list(
        &mut self,
        ui: &mut Ui,
        workbench: &Workbench,
        has_keyboard: bool,
        commands: &mut Vec<Command>,
    ) -> Option<usize> {
        let is_searching = !self.typed.trim().is_empty();
        let height: f32 = if is_searching { Row::TALL } else { ROW_HEIGHT };
        let listing: &Listing = &self.listing;
        if listing.lines.is_empty() {
            ui.weak("Nothing like that fits here.");
        }
        let marked: Option<usize> = has_keyboard.then_some(self.cursor.row);
        let help: Option<&str> = match marked.and_then(|row| listing.lines.get(row)) {
            Some(Line::Entry(at, _)) if ui.available_height() > 3.0 * Row::TALL + HELP_HEIGHT => {
                Some(&listing.index.entries[*at].help)
            }
            _ => None,
        };
        let room: f32 = ui.available_height() - help.map_or(0.0, |_| HELP_HEIGHT);
        let area = ScrollArea::vertical().id_salt(is_searching).auto_shrink(false);
        let mut clicked = None;
        self.cursor.rows(ui, area.max_height(room).min_scrolled_height(0.0), height, listing.lines.len(), |ui, at| {
            let row = LineRow { workbench, listing, height, marked: marked == Some(at) };
            clicked = clicked.or(ui
                .push_id(at, |ui| row.show(ui, &listing.lines[at], commands))
                .inner
                .clicked()
                .then_some(at));
        });
        help.inspect(|help| paint_help(ui, help));
        clicked
    }

    fn activate(&mut self, ui: &Ui, line: Line, pick: Pick, commands: &mut Vec<Command>) {
        match line {
            Line::Category { title, .. } => {
                self.listing.toggle(&title);
                if self.pick.is_some() {
                    ui.memory_mut(|memory| memory.request_focus(field_id()));
                }
                ui.ctx().request_repaint();
            }
            Line::Declare(name) => {
                self.finish(ui);
                commands.push(PanelRequest::Declare { name, then: Some(pick) }.into());
            }
            Line::Entry(at, keyword) => {
                commands.push(pick.answer(self.listing.index.entries[at].node(keyword)));
                self.finish(ui);
            }
        }
    }

    /// Hands the keyboard back to the tree.
    fn finish(&mut self, ui: &Ui) {
        (self.pick, self.floating_at, self.cursor) = (None, None, Cursor::at(0));
        self.is_browsing = false;
        self.typed.clear();
        ui.memory_mut(|memory| memory.surrender_focus(field_id()));
    }
}
