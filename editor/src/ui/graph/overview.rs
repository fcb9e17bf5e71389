//! The graph from far out, where nodes are plain blocks and, further still, bars of many.

use egui::{Align2, Color32, Mesh, Painter, Rect, StrokeKind, Vec2};

use super::canvas::{Canvas, Detail};
use crate::layout::{Layout, Place, Region};
use crate::ui::nodes::Scene;
use crate::ui::theme::{self, ColoredIcon};

/// Of a huge selection or a flood of problems, only so many are marked on the bars, evenly spread.
const MAX_MARKS: usize = 1000;

pub fn paint(painter: &Painter, scene: &Scene, canvas: &Canvas) {
    if canvas.detail() == Detail::Blocks {
        scene.layout.places.within(canvas.reach()).for_each(|row| paint_block(painter, scene, canvas, row));
    } else {
        let bar = |centers: Region| canvas.rect_of(canvas.projection.covered_by(centers));
        paint_bars(painter, scene, canvas.reach(), 2.0 / canvas.projection.pitch()[0], bar);
    }
}

fn paint_block(painter: &Painter, scene: &Scene, canvas: &Canvas, row: usize) {
    let (colors, node) = (scene.colors, &scene.rows()[row].node);
    let node_type = scene.workbench.document().catalog().nodes.get(&node.type_name);
    let look: ColoredIcon = theme::node_look(colors, node_type.map(AsRef::as_ref));
    let status: Option<ColoredIcon> =
        scene.run.status(&scene.rows().address(row)).map(|status| theme::status_look(colors, status));
    let problem: Option<ColoredIcon> =
        scene.marks.problems.get(&row).map(|severity| theme::severity_look(colors, *severity));
    let is_faint = scene.rows()[row].disabled
        || scene.workbench.debugger().analysis().is_uncovered(scene.rows().file(row), &node.id);
    let rect: Rect = canvas.card_rect(scene.layout.places.of(row));
    let has_icon = rect.size().min_elem() >= 16.0;
    // A block has room for one icon: its status, or else its problem, or else its type.
    let (look, strength): (ColoredIcon, f32) = match status.or(problem) {
        Some(state) => (state, if has_icon { 0.25 } else { 0.9 }),
        None if is_faint => (ColoredIcon { color: colors.wire, ..look }, 0.0),
        None => (look, if has_icon { 0.08 } else { 0.3 }),
    };
    painter.rect_filled(rect, 3.0, colors.card.lerp_to_gamma(look.color, strength));
    if has_icon {
        painter.text(rect.center(), Align2::CENTER_CENTER, look.icon, theme::regular(14.0), look.color);
    }
    if scene.marks.is_selected(row) {
        painter.rect_stroke(rect, 2.0, (2.0, colors.accent), StrokeKind::Outside);
    }
}

/// Paints the nodes in `region` as bars, merging those at most `gap` apart, and marks those that stand out.
/// Its cost depends on the size of the picture, not of the tree.
pub fn paint_bars(painter: &Painter, scene: &Scene, region: Region, gap: f64, bar: impl Fn(Region) -> Rect) {
    let (Layout { places, .. }, colors) = (&*scene.layout, scene.colors);
    let mut mesh = Mesh::default();
    let mut add = |centers: Region, least: f32, color: Color32| {
        let rect: Rect = bar(centers);
        mesh.add_colored_rect(Rect::from_center_size(rect.center(), rect.size().max(Vec2::splat(least))), color);
    };
    for depth in places.depths(region) {
        let at = |across: f64| Place { across, level: depth as f64 };
        places
            .runs(depth, region, gap)
            .for_each(|(first, last)| add(Region::between(at(first), at(last)), 1.0, colors.wire));
    }
    let problems =
        scene.marks.problems.iter().map(|(row, severity)| (*row, theme::severity_look(colors, *severity).color));
    let selected = scene
        .marks
        .selected
        .iter()
        .step_by(scene.marks.selected.len() / MAX_MARKS + 1)
        .map(|row| (*row, colors.accent));
    let running = scene.running_rows().into_iter().map(|row| (row, colors.running));
    for (row, color) in problems.take(MAX_MARKS).chain(selected).chain(running.take(MAX_MARKS)) {
        add(Region::between(places.of(row), places.of(row)), 2.0, color);
    }
    painter.add(mesh);
}
