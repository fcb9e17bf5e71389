//! Drags on the graph: panning, the selection box, wires, arrows, and nodes being dropped.

use egui::epaint::CubicBezierShape;
use egui::{Color32, Key, PointerButton, Pos2, Response, StrokeKind, Ui, Vec2};
use indexmap::IndexSet;
use treewright_diagram::{Point, Rect, Style};
use treewright_model::Name;
use treewright_project::document::{Outcome, Target};

use super::canvas::Canvas;
use super::drop_spots::{among_children, paint_mark, paint_ring, spot_at};
use super::pulling::PulledArrow;
use crate::command::{Command, Pick};
use crate::ui::nodes::{DragPayload, DropHandler, DropSpot, Scene};

#[derive(Clone, Copy, PartialEq)]
pub enum Port {
    Inlet,
    Outlet,
}

#[derive(Clone)]
pub enum Drag {
    Pan,
    /// `kept` stays selected, whatever the box covers.
    Box {
        from: Point,
        kept: Vec<Name>,
    },
    Wire {
        address: Name,
        port: Port,
    },
    Arrow(PulledArrow),
}

impl Drag {
    pub fn start_box(ui: &Ui, scene: &Scene, canvas: &Canvas) -> Option<Self> {
        let (origin, adds) =
            ui.input(|input| (input.pointer.press_origin(), input.modifiers.shift || input.modifiers.command));
        let kept: Vec<Name> = if adds { scene.workbench.selection().to_vec() } else { Vec::new() };
        Some(Self::Box { from: canvas.point_at(origin?), kept })
    }
}

#[derive(Default)]
pub struct Dragging {
    pub drag: Option<Drag>,
    drop_handler: DropHandler,
}

impl Dragging {
    /// The middle or right button pans from anywhere, and so does the left with Alt.
    pub(super) fn start_pan(&mut self, response: &Response) {
        if response.drag_started()
            && (!response.drag_started_by(PointerButton::Primary) || response.ctx.input(|input| input.modifiers.alt))
        {
            self.drag = Some(Drag::Pan);
        }
    }

    pub(super) fn update(&mut self, ui: &Ui, scene: &Scene, canvas: &Canvas, commands: &mut Vec<Command>) {
        if ui.input(|input| input.key_pressed(Key::Escape)) {
            self.drag = None;
        }
        if let Some(pointer) = ui.ctx().pointer_latest_pos() {
            match &self.drag {
                Some(Drag::Pan) => {}
                Some(Drag::Box { from, kept }) => {
                    select_box(ui, scene, canvas, Rect::between(*from, canvas.point_at(pointer)), kept, commands)
                }
                Some(Drag::Wire { address, port }) => {
                    if let Some(row) = scene.rows().find(address) {
                        self.pull_wire(ui, scene, canvas, (row, *port), pointer, commands);
                    }
                }
                Some(Drag::Arrow(arrow)) => _ = arrow.follow(ui, scene, canvas, pointer, commands),
                None => self.hover_payload(ui, scene, canvas, pointer, commands),
            }
        }
        if !ui.input(|input| input.pointer.any_down()) {
            self.drag = None;
        }
    }

    fn hover_payload(&mut self, ui: &Ui, scene: &Scene, canvas: &Canvas, pointer: Pos2, commands: &mut Vec<Command>) {
        let Some(payload) = DragPayload::current(ui).filter(|_| ui.rect_contains_pointer(canvas.area)) else { return };
        let is_own = |spot: &DropSpot| match (spot, &*payload) {
            (DropSpot::Before(row) | DropSpot::After(row) | DropSpot::Into(row), DragPayload::Nodes(_)) => {
                scene.marks.is_selected(*row)
            }
            _ => false,
        };
        match spot_at(scene, canvas.point_at(pointer)).filter(|spot| !is_own(spot)) {
            Some(spot) => {
                paint_mark(ui, scene, canvas, spot, self.drop_handler.hover(ui, scene, &payload, spot, commands))
            }
            None => self.drop_handler.hover_nowhere(ui, scene, &payload),
        }
    }

    fn pull_wire(
        &mut self,
        ui: &Ui,
        scene: &Scene,
        canvas: &Canvas,
        (row, port): (usize, Port),
        pointer: Pos2,
        commands: &mut Vec<Command>,
    ) {
        let (diagram, hit) = (&scene.layout.diagram, canvas.row_at(scene, pointer));
        let mut adopt = |parent: usize, child: usize| {
            let payload = DragPayload::Nodes(vec![scene.rows().address(child)]);
            let spot: DropSpot = among_children(scene, parent, diagram.cards[child].rect.center());
            self.drop_handler.hover(ui, scene, &payload, spot, commands)
        };
        let color: Color32 = match (hit, port) {
            (Some(other), Port::Outlet) if other != row => adopt(row, diagram.top_of_card(other)),
            (Some(other), Port::Inlet) if other != row => adopt(diagram.body_of_card(other), row),
            (None, Port::Outlet) if canvas.area.contains(pointer) => {
                let spot: DropSpot = among_children(scene, row, canvas.point_at(pointer));
                let target: Target = spot.target(scene);
                let outcome: Outcome = scene.workbench.can_insert(&target);
                let color: Color32 = DropHandler::show_outcome(ui, scene, "Add a child here…", &outcome);
                paint_mark(ui, scene, canvas, spot, color);
                if outcome.is_ok() && ui.input(|input| input.pointer.primary_released()) {
                    commands.push(Pick::Add(Some(target)).into());
                }
                color
            }
            _ => scene.colors.weak,
        };
        if let Some(other) = hit.filter(|other| *other != row) {
            paint_ring(ui, canvas.card_rect(scene, other), color);
        }
        let (start, end): (Pos2, Pos2) = if port == Port::Outlet {
            (canvas.pos_of(diagram.outlet(row)), pointer)
        } else {
            (pointer, canvas.pos_of(diagram.inlet(row)))
        };
        let onwards = if diagram.style == Style::LeftToRight { Vec2::X } else { Vec2::Y };
        let bend = onwards * (start.distance(end) / 2.0).min(60.0);
        let points: [Pos2; 4] = [start, start + bend, end - bend, end];
        ui.painter().add(CubicBezierShape::from_points_stroke(points, false, Color32::TRANSPARENT, (2.0, color)));
        ui.painter().circle_filled(pointer, 4.0, color);
    }
}

fn select_box(ui: &Ui, scene: &Scene, canvas: &Canvas, region: Rect, kept: &[Name], commands: &mut Vec<Command>) {
    let accent: Color32 = scene.colors.accent;
    ui.painter().rect(canvas.rect_of(region), 2.0, accent.gamma_multiply(0.12), (1.0, accent), StrokeKind::Inside);
    let touched = scene.layout.diagram.within(region).into_iter().map(|row| scene.rows().address(row));
    let selection: IndexSet<Name> = kept.iter().cloned().chain(touched).collect();
    if !selection.iter().eq(scene.workbench.selection()) {
        commands.push(Command::Select(selection.into_iter().collect()));
    }
}
