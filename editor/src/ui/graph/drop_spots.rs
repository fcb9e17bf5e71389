//! Where in the tree a point of the graph would put a dropped node, and the mark that shows it.

use egui::{Color32, Rect, StrokeKind, Ui};
use treewright_diagram::{Point, Style};

use super::canvas::Canvas;
use crate::layout::{Fold, Layout};
use crate::ui::nodes::{DropSpot, Scene};

/// How far from a card a drop still counts as beside it, in points of the picture.
const REACH: f64 = 200.0;

/// On or beside a card, a place among its siblings or inside it; past a card with no child there, inside it.
pub fn spot_at(scene: &Scene, point: Point) -> Option<DropSpot> {
    let Layout { rows, diagram } = &*scene.layout;
    if rows.is_empty() {
        return Some(DropSpot::Root);
    }
    // A card and its strips are one target.
    let top = diagram.top_of_card(diagram.nearest(point, REACH)?);
    let body = diagram.body_of_card(top);
    let rect = diagram.cards[top].rect.union(diagram.cards[body].rect);
    let (is_within_x, is_within_y) = (rect.clamp(point).x == point.x, rect.clamp(point).y == point.y);
    let is_past = if diagram.style == Style::LeftToRight {
        is_within_y && point.x > rect.max.x
    } else {
        is_within_x && point.y > rect.max.y
    };
    if is_past && scene.takes_children(body) {
        return Some(among_children(scene, body, point));
    }
    let is_vertical = diagram.cards[top].flows_down || diagram.style == Style::Compact && is_within_x;
    let share =
        if is_vertical { (point.y - rect.min.y) / rect.height() } else { (point.x - rect.min.x) / rect.width() };
    let leads_to_children =
        is_vertical && diagram.style == Style::Compact && rows[body].fold == Fold::Open && scene.takes_children(body);
    Some(match DropSpot::at(scene, body, share) {
        DropSpot::After(_) if leads_to_children => DropSpot::Before(body + 1),
        DropSpot::Before(_) => DropSpot::Before(top),
        DropSpot::After(_) => DropSpot::After(top),
        spot => spot,
    })
}

/// The place among a node's children that lies at `point`.
pub fn among_children(scene: &Scene, parent: usize, point: Point) -> DropSpot {
    let diagram = &scene.layout.diagram;
    let comes_later = |child: &usize| {
        let (card, rect) = (&diagram.cards[*child], diagram.cards[*child].rect);
        match diagram.style {
            _ if !card.flows_down => rect.center().x > point.x,
            Style::Compact => {
                rect.min.x > point.x + rect.width() / 2.0 || rect.max.x >= point.x && rect.center().y > point.y
            }
            Style::TopDown | Style::LeftToRight => rect.center().y > point.y,
        }
    };
    // The one child that an expanded embedding shows belongs to another file.
    let next = scene.rows().children(parent).find(comes_later).filter(|_| scene.takes_children(parent));
    next.map_or(DropSpot::Into(parent), DropSpot::Before)
}

/// A bar in the gap where the node would go, and a ring around its new parent.
pub fn paint_mark(ui: &Ui, scene: &Scene, canvas: &Canvas, spot: DropSpot, color: Color32) {
    let Layout { rows, diagram } = &*scene.layout;
    let (parent, neighbour, is_after) = match spot {
        DropSpot::Root => return paint_ring(ui, canvas.area.shrink(8.0), color),
        DropSpot::Before(row) => (rows[row].parent, Some(row), false),
        DropSpot::After(row) => (rows[row].parent, Some(row), true),
        DropSpot::Into(row) => (Some(row), rows.children(row).last(), true),
    };
    if let Some(parent) = parent {
        paint_ring(ui, canvas.card_rect(scene, parent), color);
    }
    let Some(card) = neighbour.map(|row| &diagram.cards[row]) else { return };
    let (covered, gap) = if diagram.style == Style::Compact {
        (card.extent, if card.flows_down { 0.0 } else { 7.0 })
    } else {
        (card.rect, 7.0)
    };
    let rect = canvas.rect_of(if card.flows_down { covered.grown(0.0, gap) } else { covered.grown(gap, 0.0) });
    let ends = match (card.flows_down, is_after) {
        (true, false) => [rect.left_top(), rect.right_top()],
        (true, true) => [rect.left_bottom(), rect.right_bottom()],
        (false, false) => [rect.left_top(), rect.left_bottom()],
        (false, true) => [rect.right_top(), rect.right_bottom()],
    };
    ui.painter().line_segment(ends, (3.0, color));
    for end in ends {
        ui.painter().circle_filled(end, 3.5, color);
    }
}

pub fn paint_ring(ui: &Ui, card: Rect, color: Color32) {
    ui.painter().rect(card, 6.0, color.gamma_multiply(0.1), (1.5, color), StrokeKind::Inside);
}
