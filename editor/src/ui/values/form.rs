//! The rows and labels of a form.

use egui::{Align, Layout, RichText, Ui, vec2};

use crate::ui::theme::{self, ROW_HEIGHT, space};
use crate::ui::widgets::paint_line;

/// Lays `contents` out in a column of exactly `width`.
pub fn column<R>(ui: &mut Ui, width: f32, contents: impl FnOnce(&mut Ui) -> R) -> R {
    let width: f32 = width.max(ROW_HEIGHT);
    let fixed = |ui: &mut Ui| {
        ui.set_width(width);
        contents(ui)
    };
    ui.allocate_ui_with_layout(vec2(width, ROW_HEIGHT - space::XS), Layout::top_down(Align::Min), fixed).inner
}

/// A row of a form: a quiet label with `help` as its tooltip, then `contents` from left to right.
fn form_row<R>(ui: &mut Ui, label: &str, help: &str, contents: impl FnOnce(&mut Ui) -> R) -> R {
    ui.horizontal_top(|ui| {
        ui.spacing_mut().item_spacing.x = space::S;
        form_label(ui, label, help, label_width(ui), theme::colors(ui).weak);
        contents(ui)
    })
    .inner
}

/// A row of a form whose one field takes all the room after the label.
pub fn field_row<R>(ui: &mut Ui, label: &str, help: &str, field: impl FnOnce(&mut Ui) -> R) -> R {
    form_row(ui, label, help, |ui| column(ui, ui.available_width(), field))
}

pub fn label_width(ui: &Ui) -> f32 {
    (ui.available_width() * 0.36).clamp(56.0, 130.0).round()
}

pub fn form_label(ui: &mut Ui, label: &str, help: &str, width: f32, color: egui::Color32) {
    let (rect, response) = ui.allocate_exact_size(vec2(width, ROW_HEIGHT - space::XS), egui::Sense::hover());
    paint_line(ui.painter(), rect, label, theme::regular(theme::text::BODY), color);
    response.on_hover_text(format!("{label}\n{help}").trim_end());
}

/// A line of small text under a field that says what is wrong with it.
pub fn error_label(ui: &mut Ui, words: &str) {
    ui.add(egui::Label::new(RichText::new(words).small().color(theme::colors(ui).error)).wrap());
}

/// A message that was written to follow a file name, as a sentence of its own.
pub fn sentence(message: &str) -> String {
    let mut letters = message.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

/// Call it inside a popup. A quick click raises the popup and its dialog in one frame, which may leave the dialog in front.
pub(super) fn keep_on_top(ui: &Ui) {
    ui.ctx().move_to_top(ui.layer_id());
}
