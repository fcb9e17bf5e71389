//! Panels at the window's edges.

use egui::containers::PanelState;
use egui::{Frame, Id, Panel, Rangef, Rect, Ui, UiBuilder, Vec2};

use crate::workbench::WindowLayout;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Edge {
    Left,
    Right,
    Bottom,
}

/// A panel whose inner edge can be dragged. `size` holds in a window of the usual size; a smaller one shrinks it.
pub fn adjustable(
    ui: &mut Ui,
    edge: Edge,
    name: &str,
    frame: Frame,
    range: Rangef,
    size: &mut f32,
    contents: impl FnOnce(&mut Ui),
) {
    let id = Id::new(name);
    let panel: Panel = match edge {
        Edge::Left => Panel::left(id),
        Edge::Right => Panel::right(id),
        Edge::Bottom => Panel::bottom(id),
    };
    let wanted = shown_size(ui, edge, range, *size);
    ui.data_mut(|data| data.remove::<PanelState>(id));
    let shown: Rect = fill(ui, panel.frame(frame).resizable(true).size_range(range).default_size(wanted), contents);
    let actual: f32 = if edge == Edge::Bottom { shown.height() } else { shown.width() };
    if (actual - wanted).abs() >= 1.0 && ui.input(|input| input.pointer.any_down() || input.pointer.any_released()) {
        *size = actual / shrink(ui, edge);
    }
}

/// The width or height that [`adjustable`] gives a panel in this window.
pub fn shown_size(ui: &Ui, edge: Edge, range: Rangef, size: f32) -> f32 {
    range.clamp((size * shrink(ui, edge)).round())
}

/// Side panels shrink less than the window does, because their fields need the width.
fn shrink(ui: &Ui, edge: Edge) -> f32 {
    let room: Vec2 = (ui.ctx().content_rect().size() / Vec2::from(WindowLayout::DEFAULT_WINDOW_SIZE)).min(Vec2::ONE);
    if edge == Edge::Bottom { room.y } else { room.x.sqrt() }
}

/// Shows a panel whose size only the designer changes, never its contents.
pub fn fill(ui: &mut Ui, panel: Panel, contents: impl FnOnce(&mut Ui)) -> Rect {
    let show = |ui: &mut Ui| {
        let room: Rect = ui.available_rect_before_wrap();
        contents(&mut ui.new_child(UiBuilder::new().max_rect(room)));
        ui.advance_cursor_after_rect(room);
    };
    panel.show(ui, show).response.rect
}
