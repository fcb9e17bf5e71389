//! The graph from far out: plain blocks, with the names of branches on them like those of towns on a map.

use std::collections::VecDeque;

use egui::{Color32, Id, Mesh, Painter, Rect, StrokeKind, Ui, Vec2, accesskit, vec2};
use treewright_diagram::{self as diagram, Font, Form, Hit, fonts::text_width};
use treewright_model::format::state_label;
use treewright_model::shortened;

use super::canvas::Canvas;
use crate::ui::nodes::Scene;
use crate::ui::theme::{self, color32};

/// Of a huge selection or a flood of problems, only so many are marked, evenly spread.
const MAX_MARKS: usize = 1000;
const MAX_LABELS: usize = 60;
const MAX_LABEL_CHARS: usize = 40;
/// A narrower branch gets no label, unless it is far taller. In screen points.
const MIN_LABELLED_SIZE: f32 = 20.0;

/// Paints the nodes in `region` as blocks, merging those finer than `grain`, and marks those that stand out.
/// Its cost depends on the size of the picture, not of the tree.
pub fn paint_blocks(
    painter: &Painter,
    scene: &Scene,
    region: diagram::Rect,
    grain: [f64; 2],
    on_screen: impl Fn(diagram::Rect) -> Rect,
) {
    let (cards, colors) = (&scene.layout.diagram.cards, scene.colors);
    let mut mesh = Mesh::default();
    let mut add = |rect: diagram::Rect, least: f32, color: Color32| {
        let rect = on_screen(rect);
        // A hairline is left between the lines of a script.
        mesh.add_colored_rect(
            Rect::from_center_size(rect.center(), (rect.size() - vec2(0.0, 1.0)).max(Vec2::splat(least))),
            color,
        );
    };
    let plain = colors.card.lerp_to_gamma(colors.wire, 0.55);
    scene.layout.diagram.visit_cards(region, grain, &mut |Hit { rect, items }| {
        let (card, is_one) = (&cards[items.start], items.len() == 1);
        let tint = card.color.map(|color| color32(colors.diagram.branch(color)));
        let color = match card.face.form() {
            _ if is_one && scene.rows()[items.start].disabled => plain.gamma_multiply(0.4),
            Form::Header | Form::Strip | Form::Box if is_one => {
                plain.lerp_to_gamma(tint.unwrap_or(color32(colors.diagram.ink(card.face.look.ink))), 0.3)
            }
            _ => tint.map_or(plain, |tint| plain.lerp_to_gamma(tint, 0.25)),
        };
        add(rect, 1.0, color);
    });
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
        add(cards[row].rect, 2.0, color);
    }
    painter.add(mesh);
}

/// Once blocks are large enough to tell apart, shows how each node ended, and which no scenario reached.
pub fn paint_results(painter: &Painter, scene: &Scene, canvas: &Canvas) {
    let analysis = scene.workbench.debugger().analysis();
    if canvas.zoom() < 0.2 || !(scene.run.exists() || analysis.shows_coverage()) {
        return;
    }
    for row in scene.layout.diagram.within(canvas.projection.visible()) {
        let rect = canvas.card_rect(scene, row).shrink2(vec2(0.0, 0.5));
        if analysis.is_uncovered(scene.rows().file(row), &scene.rows()[row].node.id) {
            painter.rect_filled(rect, 0.0, scene.colors.canvas.gamma_multiply(0.7));
        } else if let Some(status) = scene.run.status(&scene.rows().address(row)) {
            painter.rect_filled(
                rect.with_max_x(rect.left() + 5.0),
                0.0,
                theme::status_look(scene.colors, status).color,
            );
        }
    }
}

/// Labels the named branches and the states, from the root down, wherever there is still room.
pub fn paint_labels(ui: &Ui, scene: &Scene, canvas: &Canvas) {
    let (rows, cards, visible) = (scene.rows(), &scene.layout.diagram.cards, canvas.projection.visible());
    let [min_width, min_height] = canvas.grain(MIN_LABELLED_SIZE.into());
    let is_state = |row: usize| rows[row].parent.is_some_and(|parent| cards[parent].is_machine);
    let is_worth_it = |row: &usize| {
        let extent = cards[*row].extent;
        let is_large =
            extent.width() >= min_width || extent.width() >= min_width / 4.0 && extent.height() >= 4.0 * min_height;
        is_large && extent.intersects(visible) && (rows[*row].fold != diagram::Fold::Leaf || is_state(*row))
    };
    let mut placed: Vec<Rect> = Vec::new();
    let mut pending: VecDeque<usize> = (0..rows.len().min(1)).collect();
    while let Some(row) = pending.pop_front().filter(|_| placed.len() < MAX_LABELS) {
        let node = &rows[row].node;
        if is_state(row) {
            let name = state_label(node, scene.workbench.document().catalog());
            placed.extend(paint_label(ui, scene, canvas, row, &name, &placed));
        } else if !node.name.is_empty() && rows[row].fold != diagram::Fold::Leaf {
            placed.extend(paint_label(ui, scene, canvas, row, &node.name, &placed));
        }
        pending.extend(rows.children(row).filter(is_worth_it));
    }
}

/// Returns where it went, unless that place is taken.
fn paint_label(ui: &Ui, scene: &Scene, canvas: &Canvas, row: usize, name: &str, placed: &[Rect]) -> Option<Rect> {
    let (card, colors) = (&scene.layout.diagram.cards[row], scene.colors);
    let extent = canvas.rect_of(card.extent);
    let font = Font { size: if extent.width() > 240.0 { 13.0 } else { 11.0 }, bold: true };
    let name = shortened(name, MAX_LABEL_CHARS).replace(char::is_control, " ");
    let role = card.face.texts.first().filter(|_| card.face.has_tag);
    let words = role.map_or(name.clone(), |role| format!("{} · {name}", role.words));
    // It is wrapped to about the width of its branch, so that it leaves room for its neighbours.
    let (width, room) = (text_width(&words, font), extent.width().max(76.0));
    let size = vec2(width.min(room), (width / room).ceil() * (font.size + 3.0));
    // A branch whose card is out of view keeps its label at the edge.
    let center = canvas.area.shrink2(size / 2.0 + Vec2::splat(6.0)).clamp(canvas.pos_of(card.rect.center()));
    let is_free = |rect: Rect| placed.iter().all(|other| !other.intersects(rect));
    if !is_free(Rect::from_center_size(center, size)) {
        return None;
    }
    let mut job = egui::text::LayoutJob::simple(words, theme::semibold(font.size), colors.text, room);
    job.halign = egui::Align::Center;
    let galley = ui.painter().layout_job(job);
    let rect = Some(Rect::from_center_size(center, galley.size() + vec2(8.0, 2.0))).filter(|rect| is_free(*rect))?;
    let edge = match scene.rows()[row].node.branch_color {
        _ if scene.marks.is_selected(row) => colors.accent,
        Some(color) => color32(colors.diagram.branch(color)),
        None => colors.border,
    };
    ui.painter().rect(rect, 4.0, colors.panel.gamma_multiply(0.92), (1.0, edge), StrokeKind::Inside);
    ui.painter().galley(rect.center_top() + vec2(0.0, 1.0), galley, colors.text);
    ui.ctx().accesskit_node_builder(Id::new(("branch label", row)), |node| {
        node.set_role(accesskit::Role::Note);
        node.set_label(format!("{name} label"));
    });
    Some(rect)
}
