//! Finds a corner of the view for something that floats on the graph.

use egui::{Align2, Rect, Ui, Vec2};

use super::canvas::Canvas;
use crate::ui::nodes::Scene;
use crate::ui::theme::space;

/// The first of `corners` in which a box of `size` hides neither the selection nor what is `taken`. It stays at `last`
/// while the pointer is on it, so that it does not run away from a click.
pub fn free_corner(
    ui: &Ui,
    scene: &Scene,
    canvas: &Canvas,
    size: Vec2,
    corners: &[Align2],
    taken: Option<Rect>,
    last: Option<Rect>,
) -> Option<Rect> {
    let places = corners.iter().map(|corner| corner.align_size_within_rect(size, canvas.area.shrink(space::M)));
    let pointer = ui.input(|input| input.pointer.press_origin().or(input.pointer.hover_pos()));
    let in_use = last.filter(|last| {
        pointer.is_some_and(|pointer| last.contains(pointer)) && places.clone().any(|place| place == *last)
    });
    let is_free =
        |place: &Rect| !taken.is_some_and(|taken| taken.intersects(*place)) && !hides_selection(scene, canvas, *place);
    in_use.or_else(|| places.clone().find(is_free))
}

fn hides_selection(scene: &Scene, canvas: &Canvas, rect: Rect) -> bool {
    let (behind, selected) = (canvas.region_at(rect.expand(space::S)), &scene.marks.selected);
    let arrow = scene.workbench.selected_transition().and_then(|id| scene.layout.arrow(id));
    let mut hides = arrow.is_some_and(|arrow| arrow.label.intersects(behind));
    scene.layout.diagram.visit_cards(behind, canvas.grain(3.0), &mut |hit| {
        let first = selected.partition_point(|row| *row < hit.items.start);
        hides |= selected.get(first).is_some_and(|row| hit.items.contains(row));
    });
    hides
}
