//! The cards in view, with their buttons and ports.

use egui::{
    Align2, CursorIcon, Id, PointerButton, Pos2, Rect, Response, Sense, Ui, Vec2, WidgetInfo, WidgetType, pos2, vec2,
};
use treewright_diagram::{BADGE, Font, Style, fonts::text_width};
use treewright_project::document::Target;
use treewright_sim::NodeStatus;

use super::GraphPanel;
use super::canvas::{Canvas, Detail};
use super::card_painting as paint;
use super::dragging::{Drag, Port};
use crate::command::{Command, Pick, View, ViewCommand};
use crate::layout::Fold;
use crate::ui::nodes::{self, Gestures, NODE_SENSE, NodeInfo, Scene};
use crate::ui::theme::{self, icon};
use crate::ui::widgets;

/// A button is no smaller than this, in screen points.
const MIN_BADGE: f32 = 12.0;

fn id_of(info: &NodeInfo) -> Id {
    Id::new(("card", &info.address))
}

impl GraphPanel {
    pub(super) fn show_cards(
        &mut self,
        ui: &mut Ui,
        scene: &Scene,
        canvas: &Canvas,
        gestures: &mut Gestures,
        commands: &mut Vec<Command>,
    ) {
        let rows = scene.layout.diagram.within(canvas.projection.visible());
        let infos: Vec<NodeInfo> = rows.into_iter().map(|row| scene.info(row)).collect();
        infos.iter().for_each(|info| paint::frame(ui.painter(), info, canvas));
        infos.iter().for_each(|info| paint::outline(ui.painter(), info, canvas));
        for info in &infos {
            self.show_card(ui, info, canvas, gestures, commands);
        }
        // An arrow's state is selected with it, but only so that the property panel shows the transition.
        if scene.workbench.selected_transition().is_none() {
            infos.iter().filter(|info| info.is_selected).for_each(|info| paint::selection(ui.painter(), info, canvas));
        }
        // These straddle a card's edge, so they go on top of its neighbours.
        let is_pointing = ui.rect_contains_pointer(canvas.area);
        let pointer =
            ui.input(|input| input.pointer.press_origin().or(input.pointer.latest_pos())).filter(|_| is_pointing);
        for info in &infos {
            let rect = canvas.rect_of(info.card().rect);
            let is_near = pointer.is_some_and(|pointer| rect.expand(6.0).contains(pointer));
            if is_near || info.has_breakpoint {
                show_breakpoint(ui, info, canvas, rect, commands);
            }
            if is_near {
                self.show_ports(ui, info, canvas, commands);
            }
        }
    }

    fn show_card(
        &mut self,
        ui: &mut Ui,
        info: &NodeInfo,
        canvas: &Canvas,
        gestures: &mut Gestures,
        commands: &mut Vec<Command>,
    ) {
        let (card, id) = (info.card(), id_of(info));
        let rect = canvas.rect_of(card.rect);
        let response: Response = ui.interact(rect, id, NODE_SENSE);
        response.widget_info(|| WidgetInfo::labeled(WidgetType::Button, true, format!("{} card", info.title)));
        ui.ctx().accesskit_node_builder(id, |node| info.describe(node));
        self.dragging.start_pan(&response);
        if self.dragging.drag.is_none() {
            gestures.on_node(&response, info, commands);
        }
        if response.double_clicked() {
            self.pinned = Some(info.address.clone());
        }
        let is_hovered = ui.rect_contains_pointer(rect);
        if is_hovered {
            ui.painter().rect_filled(rect, canvas.corners(card.radii()), info.scene.colors.text.gamma_multiply(0.04));
        }
        let field = Rect::from_center_size(
            pos2(rect.center().x, rect.top() + rect.height().min(30.0) / 2.0),
            vec2(rect.width() - 8.0, 22.0),
        );
        if self.renamer.show(ui, View::Graph, info, field) {
            return;
        }
        let is_full = canvas.detail() == Detail::Full;
        if is_full {
            paint::words(ui.painter(), info, canvas);
        }
        let side = (BADGE * canvas.zoom()).max(MIN_BADGE);
        let mut icon_at = canvas.pos_of(card.icon_center());
        let mut right = pos2(canvas.rect_of(card.badge(0)).right(), icon_at.y);
        if !is_full {
            icon_at.x = rect.left() + 1.0 + side / 2.0;
        }
        if info.row.fold == Fold::Closed || info.row.fold == Fold::Open && (is_hovered || is_full && !card.is_strip()) {
            let place = Align2::RIGHT_CENTER.anchor_size(right, Vec2::splat(side));
            let button = self.show_fold(ui, info, canvas, place, commands);
            if button.secondary_clicked() {
                gestures.on_node(&button, info, commands);
            }
            right.x -= side;
        }
        right.x = nodes::show_card_badges(ui, id, info, [icon_at, right], side, paint::fill(info), commands);
        if is_full {
            paint_seconds(ui, info, canvas, right);
        } else {
            paint::small_words(
                ui.painter(),
                info,
                canvas,
                rect.with_min_x(icon_at.x + side / 2.0 + 1.0).with_max_x(right.x),
            );
        }
        // An open tooltip would stay on top of a dialog until the pointer moves.
        if is_hovered && (!is_full || info.needs_tooltip()) && ui.memory(|memory| memory.top_modal_layer().is_none()) {
            info.offer_tooltip(response);
        }
    }

    fn show_ports(&mut self, ui: &Ui, info: &NodeInfo, canvas: &Canvas, commands: &mut Vec<Command>) {
        let (scene, diagram, card) = (info.scene, &info.scene.layout.diagram, info.card());
        // A line of a script has no wire to pull: it is dragged itself.
        let has_inlet = info.row.parent.is_some()
            && (diagram.style != Style::Compact || diagram.inlet(info.index).y == card.rect.min.y);
        let has_outlet = scene.takes_children(info.index) && !card.is_strip();
        for (port, _) in
            [(Port::Inlet, has_inlet), (Port::Outlet, has_outlet)].into_iter().filter(|(_, exists)| *exists)
        {
            let (name, hint, sense, at) = match port {
                Port::Inlet => ("Wire to", "Drag to a new parent", Sense::DRAG, diagram.inlet(info.index)),
                Port::Outlet => (
                    "Wire from",
                    "Click to add a child, or drag to a node or to empty space",
                    NODE_SENSE,
                    diagram.outlet(info.index),
                ),
            };
            let at = canvas.pos_of(at);
            let response = ui.interact(
                Rect::from_center_size(at, vec2(16.0, 11.0) * canvas.zoom()),
                id_of(info).with(name),
                sense,
            );
            response.widget_info(|| WidgetInfo::labeled(WidgetType::Button, true, format!("{name} '{}'", info.title)));
            let (radius, color) =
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

    /// A caret on an open branch, or how many children are folded away.
    fn show_fold(
        &mut self,
        ui: &Ui,
        info: &NodeInfo,
        canvas: &Canvas,
        rect: Rect,
        commands: &mut Vec<Command>,
    ) -> Response {
        let (colors, painter) = (info.scene.colors, ui.painter());
        let response = nodes::fold_button(ui, id_of(info), info, rect, commands);
        if response.clicked() {
            self.pinned = Some(info.address.clone());
            commands.push(ViewCommand::MoveCamera(canvas.projection.camera).into());
        }
        if info.row.fold == Fold::Closed && canvas.detail() == Detail::Full {
            canvas.draw(painter, info.scene, |pen| pen.fold_mark(info.index));
        } else {
            let sign = if info.row.fold == Fold::Open { icon::CARET_UP } else { icon::PLUS };
            painter.rect_filled(rect.shrink(1.0), 3.0, paint::fill(info));
            painter.text(
                rect.center(),
                Align2::CENTER_CENTER,
                sign,
                theme::regular((rect.width() * 0.65).round()),
                colors.weak,
            );
        }
        if response.hovered() {
            painter.rect_filled(rect, 4.0, colors.accent.gamma_multiply(0.25));
        }
        response
    }
}

fn show_breakpoint(ui: &Ui, info: &NodeInfo, canvas: &Canvas, card: Rect, commands: &mut Vec<Command>) {
    let is_compact = info.scene.layout.diagram.style == Style::Compact;
    let y = if is_compact { canvas.pos_of(info.card().icon_center()).y } else { card.top() + 2.0 };
    let rect = Rect::from_center_size(pos2(card.left() - 2.0, y), Vec2::splat((16.0 * canvas.zoom()).max(MIN_BADGE)));
    nodes::breakpoint_dot(ui, id_of(info), info, rect, commands);
}

/// For how long a leaf has been running, before `right` on its first line, or else at the end of its last, if it fits.
fn paint_seconds(ui: &Ui, info: &NodeInfo, canvas: &Canvas, right: Pos2) {
    let is_running_leaf =
        info.status == Some(NodeStatus::Running) && info.row.fold != Fold::Open && info.filled.is_none();
    let Some(seconds) = is_running_leaf.then(|| info.scene.run.running_for(&info.address)).flatten() else { return };
    let (card, words) = (info.card(), format!("{seconds:.1} s"));
    let width = (text_width(&words, Font::DETAIL) + 8.0) * canvas.zoom();
    let on_screen = |x: f32, y: f32| canvas.pos_of(card.rect.min.moved(x.into(), y.into()));
    let first = card.face.texts.iter().rfind(|text| text.y == card.face.icon[1]).map(|text| (text, right.x));
    let last = card
        .face
        .texts
        .last()
        .filter(|text| text.y > card.face.icon[1])
        .map(|text| (text, canvas.rect_of(card.badge(0)).right()));
    if let Some((text, end)) =
        first.into_iter().chain(last).find(|(text, end)| on_screen(text.x + text.width, 0.0).x + width <= *end)
    {
        let at = pos2(end - 4.0, on_screen(0.0, text.y).y);
        ui.painter().text(at, Align2::RIGHT_CENTER, words, canvas.font(Font::DETAIL), info.scene.colors.running);
    }
}
