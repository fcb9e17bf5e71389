//! What is in view of the state diagrams: their areas, and the arrows that can be hit.

use egui::{Pos2, StrokeKind, Ui};
use treewright_diagram::{AreaKind, Arrow};
use treewright_sim::NodeStatus;

use super::canvas::Canvas;
use crate::ui::nodes::Scene;

/// How near to an arrow's line a click must be, in screen points.
const REACH: f64 = 5.0;

/// The areas behind the cards, with the current state of each machine lit.
pub fn paint_areas(ui: &Ui, scene: &Scene, canvas: &Canvas) {
    let (visible, [min_width, _]) = (canvas.projection.visible(), canvas.grain(8.0));
    for area in
        scene.layout.diagram.areas.iter().filter(|area| area.rect.width() > min_width && area.rect.intersects(visible))
    {
        canvas.draw(ui.painter(), scene, |pen| pen.area(area));
        if area.kind == AreaKind::State
            && scene.run.status(&scene.rows().address(area.row)) == Some(NodeStatus::Running)
        {
            let (running, corners) = (scene.colors.running, canvas.corners([11.0; 2]));
            ui.painter().rect(
                canvas.rect_of(area.rect),
                corners,
                running.gamma_multiply(0.1),
                (2.0, running),
                StrokeKind::Middle,
            );
        }
    }
}

/// The arrows that are in view, and large enough to make out.
pub fn visible_arrows<'a>(scene: &'a Scene, canvas: &Canvas) -> impl Iterator<Item = &'a Arrow> {
    let (visible, diagram) = (canvas.projection.visible(), &scene.layout.diagram);
    let arrows = if canvas.zoom() < 0.15 { &[][..] } else { &diagram.arrows };
    arrows.iter().filter(move |arrow| {
        diagram.cards[arrow.machine].extent.intersects(visible) && arrow.bounds().intersects(visible)
    })
}

pub fn arrow_at<'a>(scene: &'a Scene, canvas: &Canvas, pos: Pos2) -> Option<&'a Arrow> {
    let (point, [reach, _]) = (canvas.point_at(pos), canvas.grain(REACH));
    let near = visible_arrows(scene, canvas).filter(|arrow| arrow.distance(point) <= reach);
    near.min_by(|one, other| one.distance(point).total_cmp(&other.distance(point)))
}
