//! The tree as cards and wires, laid out automatically. Only what is in view is drawn.

mod canvas;
mod card;
mod card_painting;
mod controls;
mod corners;
mod dragging;
mod drop_spots;
mod machine_shapes;
mod machines;
mod minimap;
mod overview;
mod pulling;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use canvas::{Canvas, Detail};
use corners::free_corner;
use dragging::{Drag, Dragging};
use egui::{CursorIcon, Id, PointerButton, Pos2, Rect, Response, Sense, Ui, UiBuilder, Vec2, accesskit};
use pulling::End;
use treewright_model::Name;

use super::nodes::{DragPayload, Gestures, NODE_SENSE, Renamer, Scene, edge_scroll};
use super::panel::Panel;
use crate::command::{Command, View, ViewCommand};
use crate::layout::{Camera, Layout, Projection};
use crate::workbench::Workbench;

/// Further out than this, a drag on a block begins a selection box.
const MIN_DRAGGING_ZOOM: f32 = 0.1;
/// Further out than this, wires would only blur the blocks.
const MIN_WIRES_ZOOM: f32 = 0.08;
/// How far from the middle of the view the card that is held still may be, in points of the picture.
const MAX_ANCHOR_DISTANCE: f64 = 600.0;

#[derive(Default)]
pub struct GraphPanel {
    renamer: Renamer,
    /// In the last frame.
    clicked_node: bool,
    dragging: Dragging,
    /// The tab and layout of the last frame.
    shown: Option<(String, Arc<Layout>)>,
    /// The card that was just folded or unfolded, which must stay under the pointer.
    pinned: Option<Name>,
    was_focused: bool,
    /// Where the zoom bar and the minimap were in the last frame.
    floating: [Option<Rect>; 2],
}

impl Panel for GraphPanel {
    fn show(&mut self, ui: &mut Ui, workbench: &Workbench, commands: &mut Vec<Command>) {
        let Some(scene) = Scene::new(ui, workbench) else { return };
        let (area, id): (Rect, Id) = (ui.available_rect_before_wrap(), Id::new("graph"));
        let whole: Response = ui.interact(area, id, Sense::focusable_noninteractive());
        ui.ctx().accesskit_node_builder(id, |node| {
            node.set_role(accesskit::Role::Canvas);
            node.set_label("Tree graph");
        });
        ui.advance_cursor_after_rect(area);
        let ui: &mut Ui = &mut ui.new_child(UiBuilder::new().max_rect(area).accessibility_parent(id));
        ui.shrink_clip_rect(area);
        let background: Response = ui.interact(area, id.with("background"), NODE_SENSE);

        let canvas: Canvas = self.aim_camera(ui, &scene, area, commands);
        let mut gestures = Gestures::new(View::Graph);
        self.show_tree(ui, &scene, &canvas, &background, &mut gestures, commands);
        self.dragging.update(ui, &scene, &canvas, commands);
        if scene.rows().is_empty() {
            controls::show_start(ui, area, commands);
        } else {
            self.show_floating(ui, &scene, &canvas, commands);
        }
        if self.renamer.finish(ui, &scene, commands) {
            whole.request_focus();
        }
        let is_focused = workbench.view().focused == View::Graph;
        let just_focused = is_focused && !std::mem::replace(&mut self.was_focused, true);
        self.was_focused = is_focused;
        self.clicked_node = gestures.clicked_node;
        gestures.finish(ui, &scene, &whole, just_focused, commands);
    }
}

impl GraphPanel {
    /// Moves the camera before anything is drawn, so that the picture keeps up with the pointer.
    fn aim_camera(&mut self, ui: &Ui, scene: &Scene, area: Rect, commands: &mut Vec<Command>) -> Canvas {
        let (workbench, size): (&Workbench, [f64; 2]) = (scene.workbench, [area.width().into(), area.height().into()]);
        if size != workbench.view().graph_size {
            commands.push(ViewCommand::Resize(size).into());
        }
        let kept: Option<Camera> =
            workbench.tab().and_then(|tab| tab.view.camera).filter(|camera| camera.style == scene.layout.diagram.style);
        let projection = Projection::new(kept, size, &scene.layout.diagram);
        let mut canvas = Canvas { area, projection };
        let was_shown = self.shown.as_ref().is_some_and(|(path, _)| path == scene.path);
        match self.shown.replace((scene.path.to_owned(), scene.layout.clone())) {
            Some((path, _)) if path != scene.path => self.dragging.drag = None,
            Some((_, old))
                if !Arc::ptr_eq(&old, &scene.layout)
                    && kept.is_some()
                    && old.diagram.style == scene.layout.diagram.style =>
            {
                self.hold_still(scene, &old, &mut canvas)
            }
            _ => {}
        }
        if was_shown && size != workbench.view().graph_size {
            let camera = kept.map(|_| canvas.projection.camera);
            let before = Projection::new(camera, workbench.view().graph_size, &scene.layout.diagram);
            keep_selection_in_view(scene, &before, &mut canvas.projection);
        }
        if let Some(row) = scene.row_to_reveal().filter(|_| !self.clicked_node) {
            canvas.projection.reveal(scene.layout.diagram.cards[row].rect);
        }
        self.follow_pointer(ui, &mut canvas);
        if canvas.projection.camera != projection.camera {
            commands.push(ViewCommand::MoveCamera(canvas.projection.camera).into());
        }
        canvas
    }

    /// An edit or a fold shifts cards. The camera goes with the one in the middle of the view.
    fn hold_still(&mut self, scene: &Scene, old: &Layout, canvas: &mut Canvas) {
        let middle = old
            .diagram
            .nearest(canvas.projection.camera.center, MAX_ANCHOR_DISTANCE)
            .or((!old.rows.is_empty()).then_some(0));
        let around = middle.into_iter().flat_map(|row| std::iter::once(row).chain(old.rows.ancestors(row)));
        // Selected nodes may be the ones that were moved.
        let still =
            around.map(|row| old.rows.address(row)).filter(|address| !scene.workbench.selection().contains(address));
        let mut candidates = self.pinned.take().into_iter().chain(still);
        if let Some((before, after)) =
            candidates.find_map(|address| old.rows.find(&address).zip(scene.rows().find(&address)))
        {
            let (was, is) = (old.diagram.cards[before].rect, scene.layout.diagram.cards[after].rect);
            // The fold button is at the top right.
            canvas.projection.camera.center =
                canvas.projection.camera.center.moved(is.max.x - was.max.x, is.min.y - was.min.y);
        }
        canvas.projection.pan([0.0; 2]);
    }

    fn follow_pointer(&self, ui: &Ui, canvas: &mut Canvas) {
        let Some(pointer) = ui.ctx().pointer_latest_pos() else { return };
        let is_over: bool = ui.rect_contains_pointer(canvas.area);
        let mut shift = Vec2::ZERO;
        if is_over {
            let zoom: f32 = ui.input(|input| input.zoom_delta());
            if zoom != 1.0 {
                canvas.projection.zoom_about(canvas.offset_of(pointer), zoom.into());
            }
            shift += ui.input(|input| input.translation_delta());
        }
        match self.dragging.drag {
            Some(Drag::Pan) => {
                shift += ui.input(|input| input.pointer.delta());
                ui.ctx().set_cursor_icon(CursorIcon::Grabbing);
            }
            Some(_) => shift += edge_scroll(ui, canvas.area, pointer),
            None if is_over && DragPayload::current(ui).is_some() => shift += edge_scroll(ui, canvas.area, pointer),
            None => {}
        }
        if shift != Vec2::ZERO {
            canvas.projection.pan([shift.x.into(), shift.y.into()]);
        }
    }

    fn show_tree(
        &mut self,
        ui: &mut Ui,
        scene: &Scene,
        canvas: &Canvas,
        background: &Response,
        gestures: &mut Gestures,
        commands: &mut Vec<Command>,
    ) {
        canvas.paint_background(ui.painter(), scene.colors);
        machine_shapes::paint_areas(ui, scene, canvas);
        paint_wires(ui, scene, canvas);
        self.show_arrows(ui, scene, canvas, gestures, commands);
        let pointer: Option<Pos2> = ui.input(|input| input.pointer.press_origin().or(input.pointer.latest_pos()));
        let mut block: Option<usize> = None;
        if canvas.detail() == Detail::Map {
            let on_screen = |region| canvas.rect_of(region);
            overview::paint_blocks(ui.painter(), scene, canvas.projection.visible(), canvas.grain(4.0), on_screen);
            overview::paint_results(ui.painter(), scene, canvas);
            overview::paint_labels(ui, scene, canvas);
            block = pointer.and_then(|pointer| canvas.row_at(scene, pointer));
        } else {
            self.show_cards(ui, scene, canvas, gestures, commands);
            self.show_arrow_handles(ui, scene, canvas, gestures, commands);
        }
        self.dragging.start_pan(background);
        // Blocks and the lines of arrows are not widgets, so the background stands in for the one under the pointer.
        if let Some(row) = block.filter(|_| !background.drag_started() || canvas.zoom() >= MIN_DRAGGING_ZOOM) {
            let info = scene.info(row);
            gestures.on_node(background, &info, commands);
            background.clone().on_hover_ui_at_pointer(|ui| info.tooltip(ui));
        } else if let Some(arrow) = pointer.and_then(|pointer| machine_shapes::arrow_at(scene, canvas, pointer)) {
            self.on_arrow(background, scene, arrow, End::Tip, gestures, commands);
        } else {
            gestures.on_background(background, commands);
            if background.drag_started_by(PointerButton::Primary) && self.dragging.drag.is_none() {
                self.dragging.drag = Drag::start_box(ui, scene, canvas);
            }
        }
    }

    /// The zoom bar and the minimap, each in a corner in which it does not hide the selection.
    fn show_floating(&mut self, ui: &mut Ui, scene: &Scene, canvas: &Canvas, commands: &mut Vec<Command>) {
        let bar = free_corner(ui, scene, canvas, controls::SIZE, &controls::CORNERS, None, self.floating[0]);
        let map = minimap::is_wanted(scene, canvas)
            .then(|| free_corner(ui, scene, canvas, minimap::SIZE, &minimap::CORNERS, bar, self.floating[1]))
            .flatten();
        self.floating = [bar, map];
        if let Some(rect) = map {
            minimap::show(ui, scene, canvas, rect, commands);
        }
        if let Some(rect) = bar {
            controls::show(ui, scene, rect, commands);
        }
    }
}

/// Pans after the selected node or arrow if the view's change of size has hidden it, as when the panels come back.
fn keep_selection_in_view(scene: &Scene, before: &Projection, after: &mut Projection) {
    let cards = &scene.layout.diagram.cards;
    let wanted = match scene.workbench.selected_transition().and_then(|id| scene.layout.arrow(id)) {
        // The label comes last, so that it wins if both do not fit.
        Some(arrow) => vec![cards[arrow.to].rect, arrow.label],
        None => scene.primary_row().map(|row| cards[row].rect).into_iter().collect(),
    };
    for rect in wanted {
        if before.visible().contains(rect) && !after.visible().contains(rect) {
            after.reveal(rect);
        }
    }
}

/// All wires, and on top of them those that lead to running nodes.
fn paint_wires(ui: &Ui, scene: &Scene, canvas: &Canvas) {
    if canvas.zoom() < MIN_WIRES_ZOOM {
        return;
    }
    canvas.draw(ui.painter(), scene, |pen| pen.wires(canvas.projection.visible()));
    for row in scene.running_rows() {
        for ends in scene.layout.diagram.wire_to(scene.rows(), row).windows(2) {
            canvas.paint_line(ui.painter(), ends, 2.5, scene.colors.running);
        }
    }
}
