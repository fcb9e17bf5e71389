//! The tree as an indented list. Only the rows in view are drawn.

mod grid;
mod row;
#[cfg(test)]
mod tests;

use grid::{Grid, ROW_PITCH};

use egui::scroll_area::ScrollSource;
use egui::{Color32, Id, Pos2, Rect, Response, ScrollArea, Sense, StrokeKind, Ui, UiBuilder, Vec2, accesskit, pos2};

use super::nodes::{DragPayload, DropHandler, DropSpot, Gestures, Renamer, Scene, edge_scroll};
use super::panel::Panel;
use super::theme::{RADIUS, ROW_HEIGHT, icon, space};
use super::widgets;
use crate::command::{Command, Pane, View};
use crate::layout::{Fold, Rows};
use crate::workbench::{Request, Workbench};

#[derive(Default)]
pub struct OutlinePanel {
    renamer: Renamer,
    drop_handler: DropHandler,
    /// In the last frame.
    clicked_node: bool,
    /// Where the list was scrolled to in the last frame.
    offset: f32,
    /// The last frame in which it was shown, and the row that was selected then.
    last_shown: Option<(u64, Option<usize>)>,
}

impl Panel for OutlinePanel {
    fn show(&mut self, ui: &mut Ui, workbench: &Workbench, commands: &mut Vec<Command>) {
        let Some(scene) = Scene::new(ui, workbench) else { return };
        let (area, id): (Rect, Id) = (ui.available_rect_before_wrap(), Id::new("outline"));
        let whole: Response = ui.interact(area, id, Sense::focusable_noninteractive());
        ui.ctx().accesskit_node_builder(id, |node| {
            node.set_role(accesskit::Role::Tree);
            node.set_label("Tree outline");
            node.set_multiselectable();
        });
        let mut gestures = Gestures::new(View::Outline);
        let payload =
            DragPayload::current(ui).zip(ui.ctx().pointer_latest_pos()).filter(|_| ui.rect_contains_pointer(area));
        let mut list = ScrollArea::vertical()
            .id_salt(("outline", scene.path))
            .auto_shrink(false)
            .scroll_source(ScrollSource::SCROLL_BAR | ScrollSource::MOUSE_WHEEL);
        if let Some(offset) = self.wanted_offset(ui, &scene, area, payload.as_ref().map(|(_, pointer)| *pointer)) {
            list = list.vertical_scroll_offset(offset);
        }
        ui.scope_builder(UiBuilder::new().accessibility_parent(id), |ui| {
            ui.spacing_mut().item_spacing.y = ROW_PITCH - ROW_HEIGHT;
            // One spare row gives a place to drop, and to click, after the last.
            let output = list.show_rows(ui, ROW_HEIGHT, scene.rows().len() + 1, |ui, shown| {
                gestures.on_background(&ui.interact(area, id.with("background"), Sense::CLICK), commands);
                let grid = Grid::new(&scene, ui.max_rect(), shown.start..shown.end.min(scene.rows().len()));
                for index in grid.shown.clone() {
                    row::show(ui, &scene.info(index), &grid, &mut self.renamer, &mut gestures, commands);
                }
                if scene.rows().is_empty() {
                    widgets::empty_hint(ui, icon::TREE_VIEW, "No nodes yet.");
                }
                if let Some((payload, pointer)) = &payload {
                    let spot: DropSpot = spot_at(&scene, &grid, *pointer);
                    paint_mark(ui, &scene, &grid, spot, self.drop_handler.hover(ui, &scene, payload, spot, commands));
                }
            });
            self.offset = output.state.offset.y;
        });
        if self.renamer.finish(ui, &scene, commands) {
            whole.request_focus();
        }
        let asked = workbench.requests().iter().any(|request| matches!(request, Request::Focus(Pane::Outline)));
        self.clicked_node = gestures.clicked_node;
        gestures.finish(ui, &scene, &whole, asked, commands);
    }

    fn is_available(&self, workbench: &Workbench) -> bool {
        workbench.active_tree().is_some()
    }
}

impl OutlinePanel {
    /// Scrolls to a revealed row, or after a drag that is held near the top or bottom.
    fn wanted_offset(&mut self, ui: &Ui, scene: &Scene, area: Rect, dragging_at: Option<Pos2>) -> Option<f32> {
        let (frame, selected) = (ui.ctx().cumulative_frame_nr(), scene.primary_row());
        let last_shown = self.last_shown.replace((frame, selected));
        let selected_while_hidden =
            selected.filter(|_| last_shown.is_some_and(|(then, row)| then + 1 < frame && row != selected));
        let revealed = scene.row_to_reveal().filter(|_| !self.clicked_node).or(selected_while_hidden);
        let wanted: f32 = if let Some(row) = revealed {
            let top: f32 = row as f32 * ROW_PITCH;
            if (top - self.offset).abs() > 2.0 * area.height() {
                top - area.height() / 2.0
            } else {
                self.offset.max(top + 2.0 * ROW_PITCH - area.height()).min(top - ROW_PITCH)
            }
        } else {
            // A dragging pointer keeps the scroll area from seeing the wheel.
            let wheel: Vec2 = ui.input(|input| input.smooth_scroll_delta);
            self.offset - edge_scroll(ui, area, pos2(area.center().x, dragging_at?.y)).y - wheel.y
        };
        Some(wanted.min((scene.rows().len() + 1) as f32 * ROW_PITCH - area.height()).max(0.0))
    }
}

/// The height in which this many rows need no scrolling.
pub fn height_of(rows: usize) -> f32 {
    (rows + 1) as f32 * ROW_PITCH
}

fn spot_at(scene: &Scene, grid: &Grid, pointer: Pos2) -> DropSpot {
    let rows: &Rows = scene.rows();
    let position: f64 = (grid.shown.start as f64 + f64::from((pointer.y - grid.first.top()) / ROW_PITCH)).max(0.0);
    let row = position as usize;
    if rows.is_empty() {
        return DropSpot::Root;
    } else if row >= rows.len() {
        return if scene.takes_children(0) { DropSpot::Into(0) } else { DropSpot::After(0) };
    }
    match DropSpot::at(scene, row, position.fract()) {
        DropSpot::After(_) if rows[row].fold == Fold::Open => DropSpot::Before(row + 1),
        // Several branches can end at one gap; the pointer's indent chooses between them.
        DropSpot::After(_) => {
            let ending = rows.ancestors(row).take_while(|above| *above != 0 && rows[*above].end == row + 1);
            DropSpot::After(
                ending.take_while(|above| pointer.x < grid.arrow_x(rows[*above].depth + 1)).last().unwrap_or(row),
            )
        }
        spot => spot,
    }
}

fn paint_mark(ui: &Ui, scene: &Scene, grid: &Grid, spot: DropSpot, color: Color32) {
    let rows: &Rows = scene.rows();
    let (gap, depth): (usize, usize) = match spot {
        DropSpot::Root => (0, 0),
        DropSpot::Before(row) => (row, rows[row].depth),
        DropSpot::After(row) => (rows[row].end, rows[row].depth),
        DropSpot::Into(row) => {
            ui.painter().rect_stroke(grid.rect(row), RADIUS, (1.5, color), StrokeKind::Inside);
            (rows[row].end, rows[row].depth + 1)
        }
    };
    let start: Pos2 = pos2(grid.arrow_x(depth) + space::S, grid.rect(gap).top().max(grid.first.top() + 2.0) - 0.5);
    ui.painter().hline(start.x..=grid.first.right(), start.y, (2.0, color));
    ui.painter().circle(start, 3.0, scene.colors.panel, (2.0, color));
}
