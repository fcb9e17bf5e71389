//! What all dialogs are made of.

use egui::{Align, Frame, Id, Layout, Modal, Response, RichText, Ui};

use crate::ui::theme::{self, ROW_HEIGHT, space, text};
use crate::ui::widgets;

pub const WIDTH: f32 = 460.0;

pub fn modal(ui: &Ui, id: Id) -> Modal {
    Modal::new(id).frame(Frame::popup(ui.style()).fill(theme::colors(ui).panel).inner_margin(space::XL + space::S))
}

pub fn heading(ui: &mut Ui, title: &str) {
    ui.label(RichText::new(title).font(theme::semibold(text::HEADING)).strong());
    ui.add_space(space::S);
}

/// A row of buttons at the right; the first is the main one. Gives the position of the one that was clicked.
pub fn buttons<'a>(ui: &mut Ui, labels: impl DoubleEndedIterator<Item = &'a str> + ExactSizeIterator) -> Option<usize> {
    ui.add_space(space::L);
    let mut clicked = None;
    let size: egui::Vec2 = egui::vec2(ui.available_width(), ROW_HEIGHT + space::XS);
    ui.allocate_ui_with_layout(size, Layout::right_to_left(Align::Center), |ui| {
        for (position, label) in labels.enumerate() {
            let response: Response = match position {
                0 => widgets::primary_button(ui, "", label),
                _ => ui.add(egui::Button::new(label).min_size(egui::vec2(0.0, size.y))),
            };
            clicked = clicked.or(response.clicked().then_some(position));
        }
    });
    clicked
}
