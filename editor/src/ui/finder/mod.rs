//! The search box in the top bar: anything in the project, or the nodes of this tree.

mod results;
#[cfg(test)]
mod tests;

use egui::{Align2, Id, Key, Popup, Rect, RectAlign, Response, ScrollArea, Sense, Ui, vec2};
use results::{Mode, SearchResult, outline_order, search};
use treewright_project::search::NodeFinder;
use treewright_project::text;

use super::panel::Panel;
use super::result_list::{Cursor, Row};
use super::theme::{self, ROW_HEIGHT, space};
use super::values::select;
use super::widgets::search_field;
use crate::command::{Command, PanelRequest, entry_of};
use crate::workbench::{Request, Workbench};

#[derive(Default)]
pub struct Finder {
    is_open: bool,
    mode: Mode,
    typed: String,
    /// What "Find next" looks for.
    last_in_tree: String,
    found: Vec<SearchResult>,
    found_for: Option<(u64, Mode, String)>,
    cursor: Cursor,
    nodes: NodeFinder,
}

fn field_id() -> Id {
    Id::new("finder")
}

impl Panel for Finder {
    fn show(&mut self, ui: &mut Ui, workbench: &Workbench, commands: &mut Vec<Command>) {
        let was_asked: bool = self.take_requests(ui, workbench, commands);
        let row_before: usize = self.cursor.row;
        let entered: Option<usize> = self.is_open.then(|| self.cursor.steer(ui, self.found.len().max(1))).flatten();
        let field: Response = search_field(ui, field_id(), &mut self.typed, &self.mode.title());
        self.is_open |= field.gained_focus();
        if !self.is_open {
            return paint_shortcut(ui, field.rect);
        }
        if field.changed() {
            self.cursor = Cursor::at(0);
        }
        self.refresh(workbench);
        let (clicked, list): (Option<usize>, Rect) = self.list(&field, workbench);
        let picked: Option<usize> = clicked.or(entered.map(|_| self.cursor.row));
        // Among nodes the view follows the cursor, so that each match can be looked at in its place.
        let previews = self.mode != Mode::Anything && (field.changed() || self.cursor.row != row_before);
        let previewed = self
            .found
            .get(self.cursor.row)
            .filter(|found| previews && matches!(found, SearchResult::Node(_) | SearchResult::Shown(..)));
        commands.extend(picked.and_then(|row| self.found.get(row)).or(previewed).map(|found| found.command(workbench)));
        let is_dismissed: bool = ui.input(|input| {
            let outside = |at| !list.contains(at) && !field.rect.contains(at);
            input.key_pressed(Key::Escape)
                || input.pointer.any_pressed() && input.pointer.interact_pos().is_some_and(outside)
        });
        let has_moved_on: bool = ui.memory(|memory| memory.focused().is_some_and(|focused| focused != field_id()));
        if picked.is_some() || (is_dismissed || has_moved_on) && !was_asked {
            field.surrender_focus();
            self.close();
        } else if !field.has_focus() {
            field.request_focus();
        }
    }
}

impl Finder {
    pub fn is_open(&self) -> bool {
        self.is_open
    }

    fn take_requests(&mut self, ui: &Ui, workbench: &Workbench, commands: &mut Vec<Command>) -> bool {
        let ask: Option<&PanelRequest> = workbench.requests().iter().rev().find_map(|request| match request {
            Request::Panel(ask) => Some(ask),
            _ => None,
        });
        (self.mode, self.typed) = match ask {
            Some(PanelRequest::SearchAnything) => (Mode::Anything, String::new()),
            Some(PanelRequest::FindNext | PanelRequest::FindPrevious) if !self.last_in_tree.is_empty() => {
                commands.extend(self.neighbour(workbench, ask == Some(&PanelRequest::FindNext)));
                return false;
            }
            Some(PanelRequest::FindInTree | PanelRequest::FindNext | PanelRequest::FindPrevious) => {
                (Mode::InTree, self.last_in_tree.clone())
            }
            _ => return false,
        };
        (self.is_open, self.cursor, self.found_for) = (true, Cursor::at(0), None);
        select(ui.ctx(), field_id(), 0, self.typed.chars().count());
        ui.memory_mut(|memory| memory.request_focus(field_id()));
        true
    }

    /// Reveals the match after or before the selection, going round at the ends.
    fn neighbour(&mut self, workbench: &Workbench, forward: bool) -> Option<Command> {
        let here: Option<Vec<usize>> = workbench.primary().map(|address| outline_order(workbench, address));
        let order = |found: &SearchResult| match found {
            SearchResult::Shown(_, address) => Some(outline_order(workbench, address)),
            _ => None,
        };
        let found: Vec<SearchResult> = search(workbench, &mut self.nodes, &Mode::InTree, &self.last_in_tree);
        let last: usize = found.len().checked_sub(1)?;
        let row: usize = if forward {
            found.iter().position(|each| order(each) > here).unwrap_or(0)
        } else {
            found.iter().rposition(|each| order(each) < here).unwrap_or(last)
        };
        self.cursor = Cursor::at(row);
        Some(found[row].command(workbench))
    }

    fn refresh(&mut self, workbench: &Workbench) {
        let wanted = Some((workbench.document().revision(), self.mode.clone(), self.typed.clone()));
        if self.found_for != wanted {
            self.found = search(workbench, &mut self.nodes, &self.mode, &self.typed);
            self.found_for = wanted;
            if self.mode == Mode::InTree {
                self.last_in_tree.clone_from(&self.typed);
            }
        }
    }

    /// Returns the row that was clicked, and where the list is.
    fn list(&mut self, field: &Response, workbench: &Workbench) -> (Option<usize>, Rect) {
        const MAX_IN_VIEW: usize = 14;
        let mut clicked: Option<usize> = None;
        let popup = Popup::from_response(field).align(RectAlign::BOTTOM_END).gap(space::S);
        let shown = popup.show(|ui| {
            ui.set_width(if self.mode == Mode::Anything { 460.0 } else { 380.0 });
            let count: String = match self.found.len() {
                0 if self.mode == Mode::InTree && self.typed.is_empty() => {
                    "type part of a name, a value or a note".to_owned()
                }
                0 => "nothing found".to_owned(),
                count => text::count(count, "result"),
            };
            ui.label(theme::detail(format!("{} · {count}", self.mode.title())));
            let height: f32 = ROW_HEIGHT * self.found.len().min(MAX_IN_VIEW) as f32;
            let (area, marked) =
                (ScrollArea::vertical().max_height(height).min_scrolled_height(height), self.cursor.row);
            self.cursor.rows(ui, area, ROW_HEIGHT, self.found.len(), |ui, at| {
                let (look, title, details) = self.found[at].describe(workbench, theme::colors(ui));
                let row = Row { marked: at == marked, ..Row::new(look, &title, &details) };
                clicked = clicked.or(row.show(ui, ROW_HEIGHT, Sense::CLICK).clicked().then_some(at));
            });
        });
        (clicked, shown.map_or(Rect::NOTHING, |shown| shown.response.rect))
    }

    fn close(&mut self) {
        (self.is_open, self.mode, self.found_for, self.cursor) = (false, Mode::Anything, None, Cursor::at(0));
        self.typed.clear();
        self.found.clear();
    }
}

fn paint_shortcut(ui: &Ui, field: Rect) {
    const MIN_WIDTH: f32 = 200.0;
    if let Some(entry) = entry_of(&PanelRequest::SearchAnything.into()).filter(|_| field.width() >= MIN_WIDTH) {
        let (at, font) = (field.right_center() - vec2(space::M, 0.0), theme::regular(theme::text::SMALL));
        ui.painter().text(at, Align2::RIGHT_CENTER, entry.shortcut_text(), font, theme::colors(ui).weak);
    }
}
