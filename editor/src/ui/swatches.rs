//! A row of the colours that a branch can have.

use egui::{Sense, Ui, Vec2, WidgetInfo, WidgetType, vec2};
use treewright_model::BranchColor;

use super::theme::{self, ROW_HEIGHT};
use super::widgets;
use crate::command::{Command, NodeCommand};

/// `current` is `None` when the selected nodes differ. Returns whether a colour was picked.
pub fn show(ui: &mut Ui, current: Option<Option<BranchColor>>, commands: &mut Vec<Command>) -> bool {
    let colors = theme::colors(ui);
    let width = (ui.available_width() / (BranchColor::ALL.len() + 1) as f32).min(24.0);
    let row = |ui: &mut Ui| {
        ui.spacing_mut().item_spacing.x = 0.0;
        let mut picked = None;
        for color in [None].into_iter().chain(BranchColor::ALL.map(Some)) {
            let label = color.map_or("No colour".to_owned(), |color| format!("Colour it {}", color.word()));
            let (rect, response) = ui.allocate_exact_size(vec2(width, ROW_HEIGHT), Sense::click());
            let is_current = current == Some(color);
            response.widget_info(|| WidgetInfo::selected(WidgetType::RadioButton, true, is_current, &label));
            let (painter, center, radius) = (ui.painter(), rect.center(), width / 2.0 - 4.0);
            match color {
                Some(color) => _ = painter.circle_filled(center, radius, theme::color32(colors.diagram.branch(color))),
                None => {
                    let slash = Vec2::new(0.7, -0.7) * radius;
                    painter.circle_stroke(center, radius, (1.0, colors.weak));
                    painter.line_segment([center - slash, center + slash], (1.0, colors.weak));
                }
            }
            if is_current || response.hovered() || response.has_focus() {
                painter.circle_stroke(
                    center,
                    radius + 2.5,
                    (1.5, if is_current { colors.accent } else { colors.weak }),
                );
            }
            if widgets::tooltip(response, &label, "").clicked() {
                picked = Some(color);
            }
        }
        picked
    };
    let picked = ui.horizontal(row).inner;
    commands.extend(picked.map(|color| NodeCommand::SetColor(color).into()));
    picked.is_some()
}
