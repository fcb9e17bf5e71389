//! The colours and shapes that the world and the HUD share.

use egui::{Color32, Painter, Rect};

pub const TEXT: Color32 = Color32::from_rgb(226, 232, 244);
pub const WEAK: Color32 = Color32::from_rgb(140, 150, 176);
pub const ALLY: Color32 = Color32::from_rgb(126, 224, 163);
pub const PIRATE: Color32 = Color32::from_rgb(255, 107, 107);
pub const WARP: Color32 = Color32::from_rgb(110, 200, 255);
pub const GLASS: Color32 = Color32::from_rgba_premultiplied(12, 16, 30, 225);
pub const DEBUG: Color32 = Color32::from_rgb(255, 196, 80);

/// A gauge, filled to `share`.
pub fn paint_bar(painter: &Painter, rect: Rect, share: f64, color: Color32) {
    painter.rect_filled(rect, 2.0, color.gamma_multiply(0.2));
    painter.rect_filled(rect.with_max_x(rect.left() + rect.width() * share as f32), 2.0, color);
}
