//! Where the rows in view are.

use std::ops::Range;

use egui::{Rect, vec2};

use crate::ui::nodes::Scene;
use crate::ui::theme::{ROW_HEIGHT, space};

pub const ROW_PITCH: f32 = ROW_HEIGHT + 1.0;
/// The breakpoints' column.
pub const GUTTER: f32 = 16.0;

pub struct Grid {
    pub shown: Range<usize>,
    pub first: Rect,
    pub indent: f32,
    /// Levels at the left that there is no room for.
    pub skipped: usize,
}

impl Grid {
    /// A deep tree gets narrower steps, and a very deep one slides to the left, so that titles keep their room.
    pub fn new(scene: &Scene, area: Rect, shown: Range<usize>) -> Self {
        let room: f32 = (area.width() - 200.0).max(40.0);
        let indent: f32 = (room / scene.rows().max_depth() as f32).clamp(10.0, 18.0).floor();
        let deepest: usize = shown.clone().map(|row| scene.rows()[row].depth).max().unwrap_or(0);
        let first = Rect::from_min_size(area.min, vec2(area.width(), ROW_HEIGHT)).shrink2(vec2(space::S, 0.0));
        Self { shown, first, indent, skipped: deepest.saturating_sub(((room + 50.0) / indent) as usize) }
    }

    pub fn rect(&self, row: usize) -> Rect {
        self.first.translate(vec2(0.0, (row as f32 - self.shown.start as f32) * ROW_PITCH))
    }

    /// The centre of the fold arrows at a depth.
    pub fn arrow_x(&self, depth: usize) -> f32 {
        self.first.left() + GUTTER + space::M + depth.saturating_sub(self.skipped) as f32 * self.indent
    }
}
