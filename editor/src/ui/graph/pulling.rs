//! An arrow of a state diagram while one of its ends is held by the pointer.

use egui::{Pos2, Shape, Stroke, StrokeKind, Ui};
use treewright_diagram::{Area, AreaKind};
use treewright_model::Name;

use super::canvas::Canvas;
use crate::command::{Command, TransitionCommand};
use crate::layout::TransitionId;
use crate::ui::nodes::Scene;

#[derive(Clone, Copy, PartialEq)]
pub enum End {
    Tail,
    Tip,
}

#[derive(Clone)]
pub enum PulledArrow {
    /// `from` is the address of a state, or of the machine.
    New {
        from: Name,
        from_any: bool,
    },
    Old {
        id: TransitionId,
        end: End,
    },
}

impl PulledArrow {
    /// Paints it, and connects it if the pointer lets go over a state of its machine.
    pub fn follow(
        &self,
        ui: &Ui,
        scene: &Scene,
        canvas: &Canvas,
        pointer: Pos2,
        commands: &mut Vec<Command>,
    ) -> Option<()> {
        let (rows, areas) = (scene.rows(), &scene.layout.diagram.areas);
        // The end that stays: its row and its place.
        let (machine, held, fixed_row, fixed_at, moved) = match self {
            Self::New { from, from_any } => {
                let (row, kind) = (rows.find(from)?, if *from_any { AreaKind::AnyState } else { AreaKind::State });
                let area = areas.iter().find(|area| area.row == row && area.kind == kind)?;
                (if *from_any { row } else { rows[row].parent? }, End::Tip, row, area.handle(), None)
            }
            Self::Old { id, end } => {
                let arrow = scene.layout.arrow(id)?;
                let (row, at) = if *end == End::Tip {
                    (arrow.owner, arrow.points.first()?)
                } else {
                    (arrow.to, arrow.points.last()?)
                };
                (arrow.machine, *end, row, *at, Some(id.clone()))
            }
        };
        let takes_it = |area: &&Area| match area.kind {
            AreaKind::State => rows[area.row].parent == Some(machine),
            AreaKind::AnyState => area.row == machine && held == End::Tail,
            AreaKind::Branch | AreaKind::Machine => false,
        };
        let target = areas.iter().filter(takes_it).find(|area| canvas.rect_of(area.rect).contains(pointer));
        let color = if target.is_some() { scene.colors.accent } else { scene.colors.weak };
        let fixed = canvas.pos_of(fixed_at);
        paint_arrow(ui, if held == End::Tip { [fixed, pointer] } else { [pointer, fixed] }, Stroke::new(2.0, color));
        let target = target?;
        let (rect, corners) = (canvas.rect_of(target.rect), canvas.corners([11.0; 2]));
        ui.painter().rect(rect, corners, color.gamma_multiply(0.12), (2.0, color), StrokeKind::Middle);
        if ui.input(|input| input.pointer.primary_released()) {
            let (from, to) = if held == End::Tip { (fixed_row, target.row) } else { (target.row, fixed_row) };
            commands.push(TransitionCommand::Connect { from: rows.address(from), to: rows.address(to), moved }.into());
        }
        Some(())
    }
}

fn paint_arrow(ui: &Ui, [tail, tip]: [Pos2; 2], stroke: Stroke) {
    let along = (tip - tail).normalized();
    let (base, aside) = (tip - 10.0 * along, 5.0 * along.rot90());
    ui.painter().line_segment([tail, base], stroke);
    ui.painter().add(Shape::convex_polygon(vec![tip, base - aside, base + aside], stroke.color, Stroke::NONE));
}
