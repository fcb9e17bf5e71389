//! The arrows of state diagrams: drawing them, and selecting, pulling and re-aiming them.

use egui::{Align2, CursorIcon, Id, PointerButton, Pos2, Rect, Response, Ui, Vec2, WidgetInfo, WidgetType};
use treewright_diagram::{Area, AreaKind, Arrow};
use treewright_model::format::state_label;

use super::GraphPanel;
use super::canvas::{Canvas, Detail};
use super::dragging::Drag;
use super::machine_shapes::{arrow_at, visible_arrows};
use super::pulling::{End, PulledArrow};
use crate::command::{Command, TransitionCommand};
use crate::ui::nodes::{Gestures, NODE_SENSE, Scene};
use crate::ui::theme::{self, icon};
use crate::ui::widgets;

/// The name of a state, or of what a machine's own transitions leave.
fn source_name(scene: &Scene, row: usize, is_any: bool) -> String {
    if is_any {
        "any state".to_owned()
    } else {
        format!("'{}'", state_label(&scene.rows()[row].node, scene.workbench.document().catalog()))
    }
}

impl GraphPanel {
    pub(super) fn show_arrows(
        &mut self,
        ui: &Ui,
        scene: &Scene,
        canvas: &Canvas,
        gestures: &mut Gestures,
        commands: &mut Vec<Command>,
    ) {
        let (rows, selected) = (scene.rows(), scene.workbench.selected_transition());
        let hovered = ui.ctx().pointer_hover_pos().and_then(|pointer| arrow_at(scene, canvas, pointer));
        let mut last_taken = (usize::MAX, None);
        for arrow in visible_arrows(scene, canvas) {
            if last_taken.0 != arrow.machine {
                last_taken = (arrow.machine, scene.run.last_transition(&rows.address(arrow.machine)));
            }
            let id = scene.layout.transition_id(arrow);
            let (is_selected, is_last) = (selected == Some(&id), last_taken.1.as_ref() == Some(&id));
            let highlight = match hovered {
                _ if is_selected => Some(scene.colors.accent),
                _ if is_last => Some(scene.colors.running),
                Some(hovered) if std::ptr::eq(hovered, arrow) => Some(scene.colors.text),
                _ => None,
            };
            let highlight = highlight.map(|color| treewright_model::Color(color.to_array()));
            canvas.draw(ui.painter(), scene, |pen| pen.arrow(arrow, highlight));
            if canvas.detail() == Detail::Map {
                continue;
            }
            let response = ui.interact(canvas.rect_of(arrow.label), Id::new(("transition", &id)), NODE_SENSE);
            let name = || {
                format!(
                    "Transition from {} to {}",
                    source_name(scene, arrow.owner, id.from_any),
                    source_name(scene, arrow.to, false)
                )
            };
            response.widget_info(|| WidgetInfo::labeled(WidgetType::Button, true, name()));
            ui.ctx().accesskit_node_builder(response.id, |node| {
                node.set_selected(is_selected);
                node.set_description(if is_last { "taken last" } else { "" });
            });
            self.on_arrow(&response, scene, arrow, End::Tip, gestures, commands);
            if canvas.detail() != Detail::Full {
                response.on_hover_ui(|ui| {
                    let words: Vec<&str> = arrow.texts.iter().map(|text| &*text.words).collect();
                    ui.label(theme::detail(name()));
                    ui.label(words.join(" "));
                });
            }
        }
    }

    /// A click selects an arrow, and a drag takes hold of its `end`.
    pub(super) fn on_arrow(
        &mut self,
        response: &Response,
        scene: &Scene,
        arrow: &Arrow,
        end: End,
        gestures: &mut Gestures,
        commands: &mut Vec<Command>,
    ) {
        self.dragging.start_pan(response);
        if response.clicked() || response.secondary_clicked() {
            commands.push(TransitionCommand::Select(scene.layout.transition_id(arrow)).into());
        } else if response.drag_started_by(PointerButton::Primary) && self.dragging.drag.is_none() {
            self.dragging.drag = Some(Drag::Arrow(PulledArrow::Old { id: scene.layout.transition_id(arrow), end }));
        }
        gestures.note(response);
    }

    /// The handles that new arrows are pulled from, and those at the ends of the selected arrow.
    pub(super) fn show_arrow_handles(
        &mut self,
        ui: &Ui,
        scene: &Scene,
        canvas: &Canvas,
        gestures: &mut Gestures,
        commands: &mut Vec<Command>,
    ) {
        let visible = canvas.projection.visible();
        let is_source =
            |area: &&Area| matches!(area.kind, AreaKind::State | AreaKind::AnyState) && area.rect.intersects(visible);
        for area in scene.layout.diagram.areas.iter().filter(is_source) {
            let (address, from_any) = (scene.rows().address(area.row), area.kind == AreaKind::AnyState);
            let at = canvas.pos_of(area.handle());
            let name = format!("New transition from {}", source_name(scene, area.row, from_any));
            let response = handle(
                ui,
                scene,
                Id::new(("new transition", &address, from_any)),
                at,
                7.0 * canvas.zoom().max(0.8),
                &name,
            );
            let font = theme::regular((10.0 * canvas.zoom().max(0.8)).round());
            ui.painter().text(at, Align2::CENTER_CENTER, icon::ARROW_RIGHT, font, scene.colors.text);
            self.dragging.start_pan(&response);
            if response.drag_started_by(PointerButton::Primary) && self.dragging.drag.is_none() {
                self.dragging.drag = Some(Drag::Arrow(PulledArrow::New { from: address, from_any }));
            }
            widgets::tooltip(response, "Drag to a state to add a transition", "");
        }
        let Some(arrow) = scene.workbench.selected_transition().and_then(|id| scene.layout.arrow(id)) else { return };
        let ends = [
            (End::Tail, arrow.points[0], "Start of the transition"),
            (End::Tip, arrow.points[arrow.points.len() - 1], "End of the transition"),
        ];
        for (end, at, name) in ends {
            let response = handle(ui, scene, Id::new(name), canvas.pos_of(at), 4.5, name);
            ui.painter().circle_filled(canvas.pos_of(at), 4.0, scene.colors.accent);
            self.on_arrow(&response, scene, arrow, end, gestures, commands);
            widgets::tooltip(response, "Drag to another state", "");
        }
    }
}

fn handle(ui: &Ui, scene: &Scene, id: Id, at: Pos2, radius: f32, name: &str) -> Response {
    let response = ui.interact(Rect::from_center_size(at, Vec2::splat(2.0 * radius + 4.0)), id, NODE_SENSE);
    response.widget_info(|| WidgetInfo::labeled(WidgetType::Button, true, name));
    let colors = scene.colors;
    ui.painter().circle(
        at,
        radius,
        if response.hovered() { colors.selection } else { colors.card },
        (1.0, colors.wire),
    );
    response.on_hover_cursor(CursorIcon::Crosshair)
}
