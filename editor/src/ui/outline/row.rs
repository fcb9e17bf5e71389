//! One row of the outline.

use std::sync::Arc;

use egui::{
    Align2, Color32, FontId, Galley, Id, Painter, Pos2, Rect, Response, StrokeKind, Ui, WidgetInfo, WidgetType,
    accesskit, pos2, vec2,
};
use treewright_sim::NodeStatus;

use super::grid::{GUTTER, Grid};
use crate::command::{Command, View};
use crate::layout::Fold;
use crate::ui::nodes::{self, Gestures, NODE_SENSE, NodeInfo, Renamer};
use crate::ui::theme::{self, Colors, RADIUS, icon, space, text};
use crate::ui::widgets;

pub(super) fn show(
    ui: &mut Ui,
    info: &NodeInfo,
    grid: &Grid,
    renamer: &mut Renamer,
    gestures: &mut Gestures,
    commands: &mut Vec<Command>,
) {
    let (rect, id): (Rect, Id) = (grid.rect(info.index), Id::new(("row", &info.address)));
    let response: Response = ui.interact(rect, id, NODE_SENSE);
    response.widget_info(|| WidgetInfo::labeled(WidgetType::Other, true, &info.title));
    ui.ctx().accesskit_node_builder(id, |node| {
        node.set_role(accesskit::Role::TreeItem);
        info.describe(node);
    });
    if info.scene.workbench.primary() == Some(&info.address) {
        ui.ctx().accesskit_node_builder(Id::new("outline"), |tree| tree.set_active_descendant(id.accesskit_id()));
    }
    gestures.on_node(&response, info, commands);

    paint_background(ui.painter(), info, rect, response.contains_pointer());
    paint_guides(ui.painter(), info, grid, rect);
    nodes::breakpoint_dot(ui, id, info, rect.with_max_x(rect.left() + GUTTER), commands);
    let arrow: Pos2 = pos2(grid.arrow_x(info.row.depth), rect.center().y);
    if info.row.fold != Fold::Leaf {
        let button: Response =
            nodes::fold_button(ui, id, info, Rect::from_center_size(arrow, vec2(16.0, rect.height())), commands);
        if button.secondary_clicked() {
            gestures.on_node(&button, info, commands);
        }
        let caret: &str = if info.row.fold == Fold::Open { icon::CARET_DOWN } else { icon::CARET_RIGHT };
        let color: Color32 = if button.hovered() { info.scene.colors.text } else { info.scene.colors.weak };
        ui.painter().text(arrow, Align2::CENTER_CENTER, caret, theme::regular(text::BODY), color);
    }
    let color: Color32 = info.look.color.gamma_multiply(info.opacity());
    ui.painter().text(
        arrow + vec2(18.0, 0.0),
        Align2::CENTER_CENTER,
        info.look.icon,
        theme::regular(text::ICON),
        color,
    );
    let right: f32 = nodes::show_badges(ui, id, info, rect.right_center() - vec2(space::S, 0.0), 20.0, commands);
    let words: Rect = rect.with_min_x(arrow.x + 32.0).with_max_x(right);
    if !renamer.show(ui, View::Outline, info, words.with_min_x(words.left() - 5.0))
        && (paint_title(ui.painter(), info, words) || info.needs_tooltip() || info.role().is_some())
    {
        info.offer_tooltip(response);
    }
}

fn paint_background(painter: &Painter, info: &NodeInfo, rect: Rect, is_hovered: bool) {
    let colors: &Colors = info.scene.colors;
    let fill: Option<Color32> = match info.status {
        _ if info.is_selected => Some(colors.selection),
        _ if is_hovered => Some(colors.raised),
        Some(NodeStatus::Running) => Some(theme::tint(colors.running)),
        _ if info.is_uncovered => Some(colors.canvas),
        _ => None,
    };
    if let Some(fill) = fill {
        painter.rect_filled(rect, RADIUS, fill);
    }
    let workbench = info.scene.workbench;
    if workbench.view().focused == View::Outline && workbench.primary() == Some(&info.address) {
        painter.rect_stroke(rect, RADIUS, (1.0, colors.accent.gamma_multiply(0.5)), StrokeKind::Inside);
    }
    if info.is_current {
        painter.rect_stroke(rect, RADIUS, (1.5, colors.text), StrokeKind::Inside);
    }
}

/// A line down from each ancestor's arrow. That of an embedding has its colour, to show where the other file begins.
fn paint_guides(painter: &Painter, info: &NodeInfo, grid: &Grid, rect: Rect) {
    let (rows, colors) = (info.scene.rows(), info.scene.colors);
    for above in rows.ancestors(info.index).take_while(|above| rows[*above].depth >= grid.skipped) {
        let embeds = rows[above].node.children.is_empty();
        let color: Color32 = if embeds { colors.embedded.gamma_multiply(0.6) } else { colors.border };
        painter.vline(grid.arrow_x(rows[above].depth), rect.y_range().expand(0.5), (1.0, color));
    }
}

/// Paints a small tag at the left of `rect`, and returns what remains of it. A long tag is cut before the title is,
/// but keeps its share of the row, since a case is what tells siblings apart.
fn paint_tag(painter: &Painter, words: &str, rect: Rect, title_width: f32, colors: &Colors) -> Rect {
    const MIN_WIDTH: f32 = 44.0;
    const MIN_SHARE: f32 = 0.55;
    let room = (rect.width() - title_width - space::XL - space::XS).max(MIN_SHARE * rect.width()).max(MIN_WIDTH);
    let galley: Arc<Galley> = widgets::one_line(painter, words, theme::regular(text::SMALL), room);
    let tag: Rect =
        Align2::LEFT_CENTER.anchor_size(rect.left_center(), galley.size() + vec2(space::M + space::XS, space::XS));
    painter.rect_filled(tag, RADIUS, colors.composite.gamma_multiply(0.18));
    painter.galley(tag.center() - galley.size() / 2.0, galley, colors.composite);
    rect.with_min_x(tag.right() + space::S + space::XS)
}

/// Returns whether the title had to be cut.
fn paint_title(painter: &Painter, info: &NodeInfo, rect: Rect) -> bool {
    let font: FontId =
        if info.row.node.children.is_empty() { theme::regular(text::BODY) } else { theme::semibold(text::BODY) };
    let color: Color32 = info.scene.colors.text.gamma_multiply(info.opacity());
    let title_width = || widgets::one_line(painter, &info.title, font.clone(), rect.width()).size().x;
    let rect: Rect = info.role().map_or(rect, |role| paint_tag(painter, &role, rect, title_width(), info.scene.colors));
    let galley: Arc<Galley> = widgets::one_line(painter, &info.title, font, rect.width());
    let (placed, is_cut): (Rect, bool) =
        (Align2::LEFT_CENTER.anchor_size(rect.left_center(), galley.size()), galley.elided);
    painter.galley(placed.min, galley, color);
    if info.row.node.disabled {
        painter.hline(placed.x_range(), placed.center().y + 0.5, (1.0, color));
    }
    is_cut
}
