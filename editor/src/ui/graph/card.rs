//! One node's card, with its ports.

use std::sync::Arc;

use egui::emath::GuiRounding;
use egui::text::LayoutJob;
use egui::{
    Align2, Color32, CursorIcon, FontId, Galley, Id, Painter, PointerButton, Pos2, Rect, Response, Sense, Shape,
    Stroke, StrokeKind, Ui, Vec2, WidgetInfo, WidgetType, pos2, vec2,
};
use treewright_project::document::Target;

use super::GraphPanel;
use super::canvas::{Canvas, Detail};
use super::dragging::{Drag, Port};
use crate::command::{Command, Pick, View, ViewCommand};
use crate::layout::{Fold, Orientation, Place};
use crate::ui::nodes::{self, Gestures, NODE_SENSE, NodeInfo};
use crate::ui::theme::{self, Colors, icon, text};
use crate::ui::widgets;

const CORNER: f32 = 8.0;

/// Text is laid out afresh at each zoom, so it stays sharp, and shrinks less than its card, so it stays legible.
/// Half-point steps bound the number of glyph sizes.
fn zoomed(size: f32, zoom: f32) -> f32 {
    (size * zoom.max(zoom.powf(0.6)) * 2.0).round() / 2.0
}

impl GraphPanel {
    pub(super) fn show_card(
        &mut self,
        ui: &mut Ui,
        info: &NodeInfo,
        canvas: &Canvas,
        gestures: &mut Gestures,
        commands: &mut Vec<Command>,
    ) {
        let (center, zoom): (Place, f32) = (info.scene.layout.places.of(info.index), canvas.zoom());
        let (rect, id): (Rect, Id) =
            (canvas.card_rect(center).round_to_pixels(ui.pixels_per_point()), Id::new(("card", &info.address)));
        let response: Response = ui.interact(rect, id, NODE_SENSE);
        response.widget_info(|| WidgetInfo::labeled(WidgetType::Button, true, format!("{} card", info.title)));
        ui.ctx().accesskit_node_builder(id, |node| info.describe(node));
        self.dragging.start_pan(&response);
        if self.dragging.drag.is_none() {
            gestures.on_node(&response, info, commands);
        }
        let is_hovered: bool = ui.rect_contains_pointer(rect.expand(12.0 * zoom).intersect(canvas.area));
        paint_frame(ui.painter(), info, rect, zoom, response.contains_pointer());

        let is_full = canvas.detail() == Detail::Full;
        let badges_end: f32 = show_badges(ui, id, info, canvas, rect, commands);
        let field = Rect::from_center_size(rect.center(), vec2(rect.width() - 12.0, 24.0));
        if !self.renamer.show(ui, View::Graph, info, field) {
            let paint = if is_full { paint_words } else { paint_title_only };
            let has_more = paint(ui.painter(), info, rect, badges_end, zoom) || info.needs_tooltip();
            // An open tooltip would stay on top of a dialog until the pointer moves.
            if has_more && ui.memory(|memory| memory.top_modal_layer().is_none()) {
                info.offer_tooltip(response);
            }
        }
        if is_hovered || info.has_breakpoint {
            let corner =
                Rect::from_center_size(rect.left_top() + Vec2::splat(2.0 * zoom), Vec2::splat((20.0 * zoom).max(14.0)));
            nodes::breakpoint_dot(ui, id, info, corner, commands);
        }
        if is_full || is_hovered {
            self.show_ports(ui, id, info, canvas, commands);
        }
        if info.row.fold == Fold::Closed || (info.row.fold == Fold::Open && (is_hovered || info.is_selected)) {
            self.show_fold(ui, id, info, canvas, commands);
        }
    }

    fn show_ports(&mut self, ui: &Ui, id: Id, info: &NodeInfo, canvas: &Canvas, commands: &mut Vec<Command>) {
        let (scene, center): (_, Place) = (info.scene, info.scene.layout.places.of(info.index));
        let ports: [(Port, bool, Pos2); 2] = [
            (Port::Inlet, info.row.parent.is_some(), canvas.inlet(center)),
            (Port::Outlet, scene.takes_children(info.index), canvas.outlet(center)),
        ];
        for (port, _, at) in ports.into_iter().filter(|(_, exists, _)| *exists) {
            let (name, hint, sense): (&str, &str, Sense) = match port {
                Port::Inlet => ("Wire to", "Drag to a new parent", Sense::DRAG),
                Port::Outlet => ("Wire from", "Click to add a child, or drag to a node or to empty space", NODE_SENSE),
            };
            let response: Response =
                ui.interact(Rect::from_center_size(at, Vec2::splat(16.0 * canvas.zoom())), id.with(name), sense);
            response.widget_info(|| WidgetInfo::labeled(WidgetType::Button, true, format!("{name} '{}'", info.title)));
            let (radius, color): (f32, Color32) =
                if response.hovered() { (6.0, scene.colors.accent) } else { (3.5, scene.colors.weak) };
            ui.painter().circle_filled(at, radius * canvas.zoom(), color);
            self.dragging.start_pan(&response);
            if response.drag_started_by(PointerButton::Primary) {
                self.dragging.drag = Some(Drag::Wire { address: info.address.clone(), port });
            } else if response.clicked() {
                commands.push(Pick::Add(Some(Target::Into(info.address.clone()))).into());
            }
            widgets::tooltip(response.on_hover_cursor(CursorIcon::Crosshair), hint, "");
        }
    }

    /// A pill beside the outlet: a minus, or how many children are folded away.
    fn show_fold(&mut self, ui: &Ui, id: Id, info: &NodeInfo, canvas: &Canvas, commands: &mut Vec<Command>) {
        let (colors, zoom): (&Colors, f32) = (info.scene.colors, canvas.zoom().max(0.7));
        let words: String = match (info.row.fold, info.row.node.children.len()) {
            (Fold::Open, _) => icon::MINUS.to_owned(),
            (_, 0) => icon::PLUS.to_owned(),
            (_, hidden) => format!("+{hidden}"),
        };
        let galley: Arc<Galley> =
            widgets::one_line(ui.painter(), &words, theme::semibold(zoomed(10.5, zoom)), f32::INFINITY);
        let size: Vec2 = vec2(galley.size().x + 10.0 * zoom, 16.0 * zoom);
        // The fold button goes beside the port, if the node has one.
        let turn = |pair: [f32; 2]| canvas.projection.orientation.turn(pair);
        let beside: f32 =
            if info.scene.takes_children(info.index) { turn(size.into())[0] / 2.0 + 9.0 * zoom } else { 0.0 };
        let aside: Vec2 = turn([beside, turn(size.into())[1] / 2.0 - 5.0 * zoom]).into();
        let rect = Rect::from_center_size(canvas.outlet(info.scene.layout.places.of(info.index)) + aside, size);
        let response: Response = nodes::fold_button(ui, id, info, rect, commands);
        if response.clicked() {
            self.pinned = Some(info.address.clone());
            commands.push(ViewCommand::MoveCamera(canvas.projection.camera).into());
        }
        let (outline, ink): (Color32, Color32) =
            if response.hovered() { (colors.accent, colors.text) } else { (colors.wire, colors.weak) };
        ui.painter().rect(rect, size.y / 2.0, colors.panel, (1.0, outline), StrokeKind::Inside);
        ui.painter().galley(rect.center() - galley.size() / 2.0, galley, ink);
    }
}

/// Returns the x at which the words must end.
fn show_badges(ui: &Ui, id: Id, info: &NodeInfo, canvas: &Canvas, card: Rect, commands: &mut Vec<Command>) -> f32 {
    const SMALL_SIDE: f32 = 14.0;
    const MAX_ON_A_SMALL_CARD: usize = 2;
    if canvas.detail() == Detail::Full {
        let right: Pos2 = card.right_bottom() - vec2(6.0, 15.0) * canvas.zoom();
        return nodes::show_badges(ui, id, info, right, 19.0 * canvas.zoom(), commands);
    }
    let count: usize = nodes::badge_count(info);
    if count <= MAX_ON_A_SMALL_CARD {
        return nodes::show_badges(ui, id, info, card.right_center() - vec2(2.0, 0.0), SMALL_SIDE, commands);
    }
    // On the card these badges would cover the title, so they go in the gap between levels.
    let right: Pos2 = match canvas.projection.orientation {
        Orientation::TopDown => card.right_bottom() + vec2(0.0, SMALL_SIDE / 2.0 + 4.0),
        Orientation::LeftToRight => card.right_center() + vec2(count as f32 * SMALL_SIDE + 4.0, 0.0),
    };
    nodes::show_badges(ui, id, info, right, SMALL_SIDE, commands);
    card.right() - 2.0
}

fn paint_frame(painter: &Painter, info: &NodeInfo, rect: Rect, zoom: f32, is_hovered: bool) {
    let (colors, corner): (&Colors, f32) = (info.scene.colors, CORNER * zoom);
    let outline: Stroke = match (info.status, info.problem) {
        (Some(status), _) => Stroke::new(1.5, theme::status_look(colors, status).color),
        (None, Some(severity)) => Stroke::new(1.0, theme::severity_look(colors, severity).color.gamma_multiply(0.7)),
        _ if is_hovered => Stroke::new(1.0, colors.wire),
        _ if info.scene.rows().is_embedded(info.index) => Stroke::new(1.0, colors.embedded.gamma_multiply(0.4)),
        _ => Stroke::new(1.0, colors.border),
    };
    if info.row.fold == Fold::Closed && !info.row.node.children.is_empty() {
        let behind: Rect = rect.translate(Vec2::splat(4.0 * zoom));
        painter.rect(behind, corner, colors.panel, (1.0, colors.border), StrokeKind::Inside);
    }
    if info.row.disabled || info.is_uncovered {
        painter.rect_filled(rect, corner, colors.canvas);
        let corners: [Pos2; 5] =
            [rect.left_top(), rect.right_top(), rect.right_bottom(), rect.left_bottom(), rect.left_top()];
        let color: Color32 = if info.row.disabled { colors.wire } else { colors.warning.gamma_multiply(0.6) };
        painter.extend(Shape::dashed_line(&corners, (1.0, color), 5.0, 4.0));
    } else {
        painter.rect(rect, corner, colors.card, outline, StrokeKind::Inside);
    }
    if info.is_current {
        painter.rect_stroke(rect, corner, (3.0, outline.color), StrokeKind::Inside);
        painter.rect_filled(rect, corner, outline.color.gamma_multiply(0.16));
    }
    if info.is_selected {
        painter.rect_stroke(rect.expand(2.0), corner + 2.0, (2.0, colors.accent), StrokeKind::Outside);
    }
}

/// Icon, title and subtitle. Returns whether the title had to be cut.
fn paint_words(painter: &Painter, info: &NodeInfo, rect: Rect, badges_end: f32, zoom: f32) -> bool {
    let colors: &Colors = info.scene.colors;
    let ink = |color: Color32| color.gamma_multiply(info.opacity());
    let icon_at: Pos2 = rect.left_center() + vec2(18.0 * zoom, 0.0);
    painter.text(
        icon_at,
        Align2::CENTER_CENTER,
        info.look.icon,
        theme::regular((20.0 * zoom).round()),
        ink(info.look.color),
    );
    let left: f32 = rect.left() + 34.0 * zoom;
    let font: FontId = theme::semibold(zoomed(text::BODY, zoom));
    let title: Arc<Galley> = widgets::one_line(painter, &info.title, font, rect.right() - 5.0 * zoom - left);
    let (placed, is_cut): (Rect, bool) =
        (Align2::LEFT_CENTER.anchor_size(pos2(left, rect.top() + 17.5 * zoom), title.size()), title.elided);
    painter.galley(placed.min, title, ink(colors.text));
    if info.row.node.disabled {
        painter.hline(placed.x_range(), placed.center().y + 0.5, (1.0, ink(colors.text)));
    }
    let line = Rect::from_x_y_ranges(left..=badges_end, rect.bottom() - 32.0 * zoom..=rect.bottom());
    widgets::paint_line(painter, line, &info.subtitle(), theme::regular(zoomed(11.0, zoom)), ink(colors.weak));
    is_cut
}

/// Further out the title keeps a size that can be read, on two lines if they fit. The tooltip has the rest.
fn paint_title_only(painter: &Painter, info: &NodeInfo, rect: Rect, badges_end: f32, zoom: f32) -> bool {
    let size: f32 = if zoom < 0.45 { 9.5 } else { 10.5 };
    let ink = |color: Color32| color.gamma_multiply(info.opacity());
    painter.text(
        rect.left_center() + vec2(4.0, 0.0),
        Align2::LEFT_CENTER,
        info.look.icon,
        theme::regular(size + 3.0),
        ink(info.look.color),
    );
    let left: f32 = rect.left() + size + 10.0;
    let mut job = LayoutJob::simple(
        info.title.clone(),
        theme::regular(size),
        ink(info.scene.colors.text),
        (badges_end - left).max(0.0),
    );
    job.wrap.max_rows = if rect.height() >= 2.45 * size { 2 } else { 1 };
    job.wrap.break_anywhere = job.wrap.max_rows == 1;
    let title: Arc<Galley> = painter.layout_job(job);
    painter.galley(pos2(left, rect.center().y - title.size().y / 2.0), title, Color32::PLACEHOLDER);
    true
}
