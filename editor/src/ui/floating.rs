//! A small window that floats over the panels and leaves the editor usable.

use egui::{Align2, Frame, Ui, Vec2, Window};

use super::theme::{self, space, text};

const WIDTH: f32 = 440.0;
/// The offset from the window's bottom edge, which leaves the status bar uncovered.
const BOTTOM: f32 = 36.0;

/// It stands in the bottom right corner, to leave the graph in view, and can be folded away.
pub fn floating<'open>(ui: &Ui, title: &str) -> Window<'open> {
    let offset: Vec2 = -Vec2::new(space::L, BOTTOM);
    Window::new(egui::RichText::new(title).font(theme::semibold(text::BODY)))
        .frame(Frame::window(ui.style()).fill(theme::colors(ui).panel).inner_margin(space::L))
        .anchor(Align2::RIGHT_BOTTOM, offset)
        .resizable(false)
        .min_width(WIDTH)
        .max_width(WIDTH)
}
