//! Drags on the graph: panning, the selection box, wires, and nodes being dropped.

use egui::epaint::CubicBezierShape;
use egui::{Color32, Key, PointerButton, Pos2, Rect, Response, StrokeKind, Ui, Vec2};
use indexmap::IndexSet;
use treewright_model::Name;
use treewright_project::document::{Outcome, Target};

use super::canvas::Canvas;
use crate::command::{Command, Pick};
use crate::layout::{Layout, Place, Region};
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
        from: Place,
        kept: Vec<Name>,
    },
    Wire {
        address: Name,
        port: Port,
    },
}

impl Drag {
    pub fn start_box(ui: &Ui, scene: &Scene, canvas: &Canvas) -> Option<Self> {
        let (origin, adds) =
            ui.input(|input| (input.pointer.press_origin(), input.modifiers.shift || input.modifiers.command));
        let kept: Vec<Name> = if adds { scene.workbench.selection().to_vec() } else { Vec::new() };
        Some(Self::Box { from: canvas.place_from_screen(origin?), kept })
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
                Some(Drag::Box { from, kept }) => select_box(
                    ui,
                    scene,
                    canvas,
                    Region::between(*from, canvas.place_from_screen(pointer)),
                    kept,
                    commands,
                ),
                Some(Drag::Wire { address, port }) => {
                    if let Some(row) = scene.rows().find(address) {
                        self.pull_wire(ui, scene, canvas, (row, *port), pointer, commands);
                    }
                }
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
        match spot_at(scene, canvas, canvas.place_from_screen(pointer)).filter(|spot| !is_own(spot)) {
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
        let (places, hit) = (&scene.layout.places, canvas.row_at(scene, pointer));
        let mut adopt = |parent: usize, child: usize| {
            let payload = DragPayload::Nodes(vec![scene.rows().address(child)]);
            let spot: DropSpot = among_children(scene, parent, places.of(child).across);
            self.drop_handler.hover(ui, scene, &payload, spot, commands)
        };
        let color: Color32 = match (hit, port) {
            (Some(other), Port::Outlet) if other != row => adopt(row, other),
            (Some(other), Port::Inlet) if other != row => adopt(other, row),
            (None, Port::Outlet) if canvas.area.contains(pointer) => {
                let spot: DropSpot = among_children(scene, row, canvas.place_from_screen(pointer).across);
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
            paint_ring(ui, canvas.card_rect(places.of(other)), color);
        }
        let (start, end): (Pos2, Pos2) = if port == Port::Outlet {
            (canvas.outlet(places.of(row)), pointer)
        } else {
            (pointer, canvas.inlet(places.of(row)))
        };
        let bend: Vec2 = canvas.projection.orientation.turn([0.0, (start.distance(end) / 2.0).min(60.0)]).into();
        let points: [Pos2; 4] = [start, start + bend, end - bend, end];
        ui.painter().add(CubicBezierShape::from_points_stroke(points, false, Color32::TRANSPARENT, (2.0, color)));
        ui.painter().circle_filled(pointer, 4.0, color);
    }
}

fn select_box(ui: &Ui, scene: &Scene, canvas: &Canvas, region: Region, kept: &[Name], commands: &mut Vec<Command>) {
    let accent: Color32 = scene.colors.accent;
    ui.painter().rect(canvas.rect_of(region), 2.0, accent.gamma_multiply(0.12), (1.0, accent), StrokeKind::Inside);
    let touched = scene.layout.places.within(canvas.projection.covered_by(region)).map(|row| scene.rows().address(row));
    let selection: IndexSet<Name> = kept.iter().cloned().chain(touched).collect();
    if !selection.iter().eq(scene.workbench.selection()) {
        commands.push(Command::Select(selection.into_iter().collect()));
    }
}

/// On or beside a card, a place among its siblings or inside it; past a card with no child there, inside it.
fn spot_at(scene: &Scene, canvas: &Canvas, place: Place) -> Option<DropSpot> {
    let Layout { rows, places } = &*scene.layout;
    if rows.is_empty() {
        return Some(DropSpot::Root);
    }
    let near = |place: Place, reach: f64| {
        let row: usize = places.nearest(place)?;
        let offset: f64 = place.across - places.of(row).across;
        (offset.abs() <= reach).then_some((row, offset))
    };
    let on_level = |reach: f64| {
        near(place, reach)
            .map(|(row, offset)| DropSpot::at(scene, row, offset / canvas.projection.card_share()[0] + 0.5))
    };
    let below_parent = || {
        let (parent, _) = near(Place { level: place.level - 1.0, ..place }, 0.5)?;
        Some(among_children(scene, parent, place.across))
    };
    on_level(0.6).or_else(below_parent).or_else(|| on_level(1.6))
}

/// The place among a node's children that lies at `across`.
fn among_children(scene: &Scene, parent: usize, across: f64) -> DropSpot {
    let next: Option<usize> =
        scene.rows().children(parent).find(|child| scene.layout.places.of(*child).across > across);
    // The one child that an expanded embedding shows belongs to another file.
    next.filter(|_| scene.takes_children(parent)).map_or(DropSpot::Into(parent), DropSpot::Before)
}

/// A bar in the gap where the node would go, and a ring around its new parent.
fn paint_mark(ui: &Ui, scene: &Scene, canvas: &Canvas, spot: DropSpot, color: Color32) {
    let Layout { rows, places } = &*scene.layout;
    let beside = |row: usize, side: f64| Some(Place { across: places.of(row).across + side, ..places.of(row) });
    let (parent, gap): (Option<usize>, Option<Place>) = match spot {
        DropSpot::Root => return paint_ring(ui, canvas.area.shrink(8.0), color),
        DropSpot::Before(row) => (rows[row].parent, beside(row, -0.5)),
        DropSpot::After(row) => (rows[row].parent, beside(row, 0.5)),
        DropSpot::Into(row) => (Some(row), rows.children(row).last().and_then(|last| beside(last, 0.5))),
    };
    if let Some(parent) = parent {
        paint_ring(ui, canvas.card_rect(places.of(parent)), color);
    }
    if let Some(gap) = gap {
        let ends: [Pos2; 2] = [canvas.inlet(gap), canvas.outlet(gap)];
        ui.painter().line_segment(ends, (3.0, color));
        ends.into_iter().for_each(|end| _ = ui.painter().circle_filled(end, 3.5, color));
    }
}

fn paint_ring(ui: &Ui, card: Rect, color: Color32) {
    ui.painter().rect(card, 8.0, color.gamma_multiply(0.1), (1.5, color), StrokeKind::Inside);
}
