//! The tree as cards and wires, laid out automatically. Only what is in view is drawn.

mod canvas;
mod card;
mod controls;
mod dragging;
mod minimap;
mod overview;
#[cfg(test)]
mod tests;
mod wires;

use std::sync::Arc;

use canvas::{Canvas, Detail};
use dragging::{Drag, Dragging};
use egui::{CursorIcon, Id, PointerButton, Pos2, Rect, Response, Sense, Ui, UiBuilder, Vec2, accesskit};
use treewright_model::Name;

use super::nodes::{DragPayload, Gestures, NODE_SENSE, Renamer, Scene, edge_scroll};
use super::panel::Panel;
use crate::command::{Command, View, ViewCommand};
use crate::layout::{Camera, Layout, Projection};
use crate::workbench::Workbench;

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
            minimap::show(ui, &scene, &canvas, commands);
            controls::show(ui, &scene, &canvas, commands);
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
        let kept: Option<Camera> = workbench.tab().and_then(|tab| tab.view.camera);
        let projection =
            Projection::new(kept, workbench.view().graph_options.orientation, size, scene.layout.places.bounds());
        let mut canvas = Canvas { area, projection };
        match self.shown.replace((scene.path.to_owned(), scene.layout.clone())) {
            Some((path, _)) if path != scene.path => self.dragging.drag = None,
            Some((_, old)) if !Arc::ptr_eq(&old, &scene.layout) && kept.is_some() => {
                self.hold_still(scene, &old, &mut canvas)
            }
            _ => {}
        }
        if let Some(row) = scene.row_to_reveal().filter(|_| !self.clicked_node) {
            canvas.projection.reveal(scene.layout.places.of(row));
            minimap::uncover(scene, &mut canvas, scene.layout.places.of(row));
        }
        self.follow_pointer(ui, &mut canvas);
        if canvas.projection.camera != projection.camera {
            commands.push(ViewCommand::MoveCamera(canvas.projection.camera).into());
        }
        canvas
    }

    /// An edit or a fold shifts cards sideways. The camera goes with the one in the middle of the view.
    fn hold_still(&mut self, scene: &Scene, old: &Layout, canvas: &mut Canvas) {
        let middle: Option<usize> = old.places.nearest(old.places.bounds().clamp(canvas.projection.camera.center));
        let around = middle.into_iter().flat_map(|row| std::iter::once(row).chain(old.rows.ancestors(row)));
        // Selected nodes may be the ones that were moved.
        let still =
            around.map(|row| old.rows.address(row)).filter(|address| !scene.workbench.selection().contains(address));
        let mut candidates = self.pinned.take().into_iter().chain(still);
        if let Some((before, after)) =
            candidates.find_map(|address| old.rows.find(&address).zip(scene.rows().find(&address)))
        {
            canvas.projection.camera.center.across +=
                scene.layout.places.of(after).across - old.places.of(before).across;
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
        if canvas.detail() != Detail::Runs {
            wires::paint(ui.painter(), scene, canvas);
        }
        let mut block: Option<usize> = None;
        if canvas.detail() >= Detail::Titles {
            for row in scene.layout.places.within(canvas.reach()) {
                self.show_card(ui, &scene.info(row), canvas, gestures, commands);
            }
        } else {
            overview::paint(ui.painter(), scene, canvas);
            let pointer: Option<Pos2> = ui.input(|input| input.pointer.press_origin().or(input.pointer.latest_pos()));
            block = pointer.and_then(|pointer| canvas.row_at(scene, pointer));
        }
        self.dragging.start_pan(background);
        match block {
            // Blocks are not widgets, so the background stands in for the one under the pointer.
            Some(row) if !background.drag_started() || canvas.detail() == Detail::Blocks => {
                let info = scene.info(row);
                gestures.on_node(background, &info, commands);
                background.clone().on_hover_ui_at_pointer(|ui| info.tooltip(ui));
            }
            _ => {
                gestures.on_background(background, commands);
                if background.drag_started_by(PointerButton::Primary) && self.dragging.drag.is_none() {
                    self.dragging.drag = Drag::start_box(ui, scene, canvas);
                }
            }
        }
    }
}
