//! The wires from parents to their children.

use egui::{Painter, Pos2, Shape, Stroke};

use super::canvas::Canvas;
use crate::layout::{Layout, Place, Region};
use crate::ui::nodes::Scene;

pub fn paint(painter: &Painter, scene: &Scene, canvas: &Canvas) {
    let Layout { rows, places } = &*scene.layout;
    let plain = Stroke::new(if canvas.zoom() < 0.5 { 1.0 } else { 1.5 }, scene.colors.wire);
    let region: Region = canvas.projection.visible().grown(0.1, 1.0);
    for depth in places.depths(region).filter(|depth| *depth > 0) {
        for siblings in places.around(depth, region).chunk_by(|one, other| rows[*one].parent == rows[*other].parent) {
            let Some(parent) = rows[siblings[0]].parent.map(|parent| places.of(parent)) else { continue };
            let on_bus = |across: f64| canvas.screen_from_place(Place { across, level: parent.level + 0.5 });
            let (first, last): (Place, Place) = (places.of(siblings[0]), places.of(siblings[siblings.len() - 1]));
            // Siblings share one line between the levels, so that it is drawn once.
            painter.line_segment([canvas.outlet(parent), on_bus(parent.across)], plain);
            painter
                .line_segment([on_bus(first.across.min(parent.across)), on_bus(last.across.max(parent.across))], plain);
            for child in siblings.iter().map(|child| places.of(*child)) {
                painter.line_segment([on_bus(child.across), canvas.inlet(child)], plain);
            }
        }
    }
    let running = Stroke::new(plain.width + 1.0, scene.colors.running);
    for row in scene.running_rows() {
        let Some(parent) = rows[row].parent.map(|parent| places.of(parent)) else { continue };
        let points: [Pos2; 4] = elbow(canvas, parent, places.of(row));
        if egui::Rect::from_points(&points).intersects(canvas.area) {
            points.windows(2).for_each(|ends| _ = painter.add(Shape::line_segment([ends[0], ends[1]], running)));
        }
    }
}

fn elbow(canvas: &Canvas, parent: Place, child: Place) -> [Pos2; 4] {
    let on_bus = |across: f64| canvas.screen_from_place(Place { across, level: parent.level + 0.5 });
    [canvas.outlet(parent), on_bus(parent.across), on_bus(child.across), canvas.inlet(child)]
}
