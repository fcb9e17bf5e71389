//! Draws a [`Monitor`]'s rows with egui.

use egui::{Color32, Id, Label, Painter, Pos2, Response, RichText, ScrollArea, Sense, Shape, Stroke, Ui, vec2};

use super::{Monitor, Row, RowStatus};
use crate::{Game, Instance};

const INDENT: f32 = 12.0;

impl Monitor {
    /// Shows the tree in `ui`, each node's status as a colour and a mark. Needs the `overlay` feature.
    pub fn show<G: Game>(&mut self, ui: &mut Ui, instance: &Instance<G>) {
        let id: Id = ui.id().with("whole tree");
        let mut whole_tree: bool = ui.data(|data| data.get_temp(id)).unwrap_or(false);
        ui.checkbox(&mut whole_tree, "Whole tree").on_hover_text("Also unfold the branches that are not running");
        ui.data_mut(|data| data.insert_temp(id, whole_tree));

        let rows: Vec<Row> = if whole_tree { self.rows(instance) } else { self.active_rows(instance) };
        ui.scope(|ui| {
            ui.spacing_mut().item_spacing = vec2(2.0, 0.0);
            let height: f32 = ui.spacing().interact_size.y;
            ScrollArea::vertical().auto_shrink([false, true]).show_rows(ui, height, rows.len(), |ui, visible| {
                for row in &rows[visible] {
                    ui.horizontal(|ui| show_row(ui, row, height));
                }
            });
        });
    }
}

fn show_row(ui: &mut Ui, row: &Row, height: f32) {
    let themed = |dark: [u8; 3], light: [u8; 3]| {
        let [red, green, blue] = if ui.visuals().dark_mode { dark } else { light };
        Color32::from_rgb(red, green, blue)
    };
    let color: Color32 = match row.status {
        RowStatus::Idle | RowStatus::Halted => ui.visuals().weak_text_color(),
        RowStatus::Running => themed([255, 196, 80], [160, 100, 0]),
        RowStatus::Succeeded => themed([100, 206, 140], [20, 124, 64]),
        RowStatus::Failed => themed([240, 114, 114], [190, 40, 40]),
    };
    ui.add_space((row.depth as f32 * INDENT).min(ui.available_width() / 2.0));
    let mark: Response = ui.allocate_response(vec2(14.0, height), Sense::hover());
    paint_mark(ui.painter(), mark.rect.center(), row.status, color);
    mark.on_hover_text(format!("{:?}", row.status));
    let text = if row.note.is_empty() { row.caption.clone() } else { format!("{} ({})", row.caption, row.note) };
    ui.add(Label::new(RichText::new(text).color(color)).truncate().selectable(false));
}

/// Marks are drawn, as the game's fonts may have no symbols.
fn paint_mark(painter: &Painter, centre: Pos2, status: RowStatus, color: Color32) {
    let points = |offsets: &[(f32, f32)]| offsets.iter().map(|&(x, y)| centre + vec2(x, y)).collect::<Vec<Pos2>>();
    let line = |offsets: &[(f32, f32)]| Shape::line(points(offsets), Stroke::new(1.5, color));
    painter.add(match status {
        RowStatus::Idle => Shape::circle_filled(centre, 1.5, color),
        RowStatus::Running => {
            Shape::convex_polygon(points(&[(-3.0, -4.0), (4.0, 0.0), (-3.0, 4.0)]), color, Stroke::NONE)
        }
        RowStatus::Succeeded => line(&[(-4.0, 0.0), (-1.0, 3.0), (4.0, -3.5)]),
        RowStatus::Failed => Shape::Vec(vec![line(&[(-3.0, -3.0), (3.0, 3.0)]), line(&[(-3.0, 3.0), (3.0, -3.0)])]),
        RowStatus::Halted => Shape::rect_filled(egui::Rect::from_center_size(centre, vec2(6.0, 6.0)), 0.0, color),
    });
}
