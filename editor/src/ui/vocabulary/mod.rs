//! The project's events, named types, and shared and group keys.

mod rows;
#[cfg(test)]
mod tests;

use std::collections::BTreeSet;

use egui::{Align, Id, Layout, ScrollArea, Sense, Ui, UiBuilder};
use rows::{Item, Shelf};
use treewright_model::Name;
use treewright_project::search::{Query, Searchable};

use super::actions;
use super::panel::Panel;
use super::result_list::{Cursor, Row};
use super::theme::{self, ColoredIcon, ROW_HEIGHT, icon, space};
use super::values::column;
use super::widgets::{empty_hint, icon_button, search_field};
use crate::command::{Command, PanelRequest};
use crate::workbench::Workbench;

#[derive(Default)]
pub struct VocabularyPanel {
    shelf: Shelf,
    typed: String,
    /// For each shelf, the items that match what is typed.
    items: [Vec<Item>; 3],
    listed_for: Option<(u64, String)>,
    /// The items whose parts are shown, by shelf and title.
    unfolded: BTreeSet<(Shelf, String)>,
    cursor: Cursor,
}

impl Panel for VocabularyPanel {
    fn show(&mut self, ui: &mut Ui, workbench: &Workbench, commands: &mut Vec<Command>) {
        self.refresh(workbench);
        ui.horizontal(|ui| {
            for shelf in Shelf::ALL {
                ui.selectable_value(
                    &mut self.shelf,
                    shelf,
                    format!("{} {}", shelf.title(), self.items[shelf as usize].len()),
                );
            }
            if let Some((kind, label)) = self.shelf.new_entry() {
                actions::button(ui, workbench, commands, label, PanelRequest::EditEntry(kind, Name::default()));
            }
            column(ui, ui.available_width().min(260.0), |ui| {
                search_field(ui, Id::new("vocabulary"), &mut self.typed, "Filter")
            });
        });
        let (shelf, mut rows) = (self.shelf, Vec::new());
        for item in &self.items[shelf as usize] {
            let is_open = self.unfolded.contains(&(shelf, item.title.clone()));
            rows.push((item, Some(is_open)));
            rows.extend(item.parts.iter().filter(|_| is_open).map(|part| (part, None)));
        }
        if rows.is_empty() {
            return empty_hint(
                ui,
                icon::BOOK_OPEN,
                if self.typed.is_empty() { shelf.hint() } else { "Nothing matches." },
            );
        }
        self.cursor.rows(
            ui,
            ScrollArea::vertical().id_salt(shelf).auto_shrink(false),
            ROW_HEIGHT,
            rows.len(),
            |ui, at| {
                let (item, is_open) = rows[at];
                if ui.push_id(at, |ui| row(ui, item, is_open, commands)).inner
                    && !self.unfolded.remove(&(shelf, item.title.clone()))
                {
                    self.unfolded.insert((shelf, item.title.clone()));
                }
            },
        );
    }
}

impl VocabularyPanel {
    fn refresh(&mut self, workbench: &Workbench) {
        let wanted = Some((workbench.document().revision(), self.typed.clone()));
        if self.listed_for != wanted {
            let mut query = Query::new(&self.typed);
            self.items = Shelf::ALL.map(|shelf| {
                let mut items = shelf.items(workbench.document());
                items.retain(|item| {
                    query.is_empty() || query.score(&Searchable::new(&item.title, &[], "", &item.details)).is_some()
                });
                items
            });
            self.listed_for = wanted;
        }
    }
}

/// `is_open` is `None` for a part. Returns whether to fold or unfold the item.
fn row(ui: &mut Ui, item: &Item, is_open: Option<bool>, commands: &mut Vec<Command>) -> bool {
    let colors = theme::colors(ui);
    let look = match is_open {
        _ if item.is_at_odds => ColoredIcon { icon: icon::WARNING, color: colors.warning },
        Some(true) => ColoredIcon { icon: icon::CARET_DOWN, color: colors.weak },
        Some(false) if !item.parts.is_empty() => ColoredIcon { icon: icon::CARET_RIGHT, color: colors.weak },
        _ => ColoredIcon { icon: item.icon, color: colors.weak },
    };
    let reserved = item.buttons.len() as f32 * ROW_HEIGHT + space::M;
    let indent = if is_open.is_some() { 0.0 } else { space::XL };
    let response =
        Row { reserved, indent, ..Row::new(look, &item.title, &item.details) }.show(ui, ROW_HEIGHT, Sense::click());
    ui.ctx().accesskit_node_builder(response.id, |node| node.set_description(item.details.as_str()));
    let corner = response.rect.with_min_x(response.rect.right() - reserved).shrink2(egui::vec2(space::S, 1.0));
    let mut buttons = ui.new_child(UiBuilder::new().max_rect(corner).layout(Layout::left_to_right(Align::Center)));
    buttons.spacing_mut().item_spacing.x = space::XS;
    for (glyph, label, command) in &item.buttons {
        if icon_button(&mut buttons, glyph, label).clicked() {
            commands.push(command.clone());
        }
    }
    let is_clicked = response.on_hover_text(format!("{}\n{}", item.title, item.details).trim_end()).clicked();
    if is_clicked && item.parts.is_empty() {
        commands.extend(item.on_click.iter().cloned());
    }
    is_clicked && !item.parts.is_empty()
}
