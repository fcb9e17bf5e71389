//! The list of keyboard shortcuts, made from the commands' entries.

use egui::{Align, Layout, ScrollArea, Ui};
use treewright_project::search::{Query, Searchable};

use super::parts::{buttons, heading};
use crate::command::{Command, Entry, FileCommand, Menu, Shortcut, entries};
use crate::ui::theme::{self, space};
use crate::ui::widgets;

const COLUMN_WIDTH: f32 = 330.0;

pub fn show(ui: &mut Ui, filter: &mut String, commands: &mut Vec<Command>) {
    let room: egui::Vec2 = ui.ctx().content_rect().size() - egui::vec2(96.0, 226.0);
    let column_count: usize = ((room.x / COLUMN_WIDTH) as usize).clamp(1, 3);
    ui.set_width(column_count as f32 * COLUMN_WIDTH);
    heading(ui, "Keyboard shortcuts");
    let field: egui::Response = widgets::search_field(ui, egui::Id::new("shortcut filter"), filter, "Find a shortcut");
    if ui.memory(|memory| memory.focused().is_none()) {
        field.request_focus();
    }
    let query = Query::new(filter);
    let matches = |entry: &Entry| query.is_in_title(&Searchable::titled(&format!("{} {}", entry.label, keys(entry))));
    let listed: Vec<&Entry> = entries().iter().filter(|entry| !entry.shortcuts.is_empty() && matches(entry)).collect();
    ScrollArea::vertical().auto_shrink(false).max_height(room.y).min_scrolled_height(room.y).show(ui, |ui| {
        ui.set_width(ui.available_width() - space::XL);
        ui.spacing_mut().item_spacing = egui::vec2(2.0 * space::XL, space::S);
        ui.spacing_mut().interact_size.y = 16.0;
        if listed.is_empty() {
            ui.weak("No shortcut has that name. Search anything finds the other commands too.");
        }
        ui.columns(column_count, |columns| {
            for section in listed.chunk_by(|left, right| left.menu == right.menu) {
                let shortest = columns.iter_mut().min_by_key(|ui| ui.cursor().top() as i32);
                shortest.into_iter().for_each(|ui| list(ui, section));
            }
        });
    });
    commands.extend(buttons(ui, ["Close"].into_iter()).map(|_| FileCommand::Dismiss.into()));
}

fn keys(entry: &Entry) -> String {
    entry.shortcuts.iter().map(Shortcut::to_string).collect::<Vec<String>>().join(" or ")
}

fn list(ui: &mut Ui, section: &[&Entry]) {
    ui.add_space(space::M);
    widgets::section_heading(ui, section[0].menu.map_or("Getting around", Menu::title));
    for entry in section {
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = space::M;
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                ui.label(theme::detail(keys(entry)));
                ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                    ui.add(egui::Label::new(entry.label.trim_end_matches('…')).truncate());
                });
            });
        });
    }
}
