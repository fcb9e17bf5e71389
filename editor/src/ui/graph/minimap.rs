//! The whole tree in a corner, with the part that is in view. A click or drag moves the camera.

use egui::{Align2, Id, Pos2, Rect, StrokeKind, Ui, Vec2, WidgetInfo, WidgetType, vec2};
use treewright_diagram::{self as diagram, Point};

use super::canvas::Canvas;
use super::overview;
use crate::command::{Command, ViewCommand};
use crate::layout::Camera;
use crate::ui::nodes::{NODE_SENSE, Scene};
use crate::ui::theme::{RADIUS, space};

pub const SIZE: Vec2 = vec2(150.0, 84.0);
/// In the order in which it tries them.
pub const CORNERS: [Align2; 3] = [Align2::LEFT_BOTTOM, Align2::RIGHT_BOTTOM, Align2::RIGHT_TOP];
/// Keeps the cards of a tiny tree from filling the map.
const MAX_SCALE: f64 = 0.14;

/// The tree's bounds stretched over a rectangle.
struct Minimap {
    center: Pos2,
    middle: Point,
    scale: [f64; 2],
}

impl Minimap {
    fn new(rect: Rect, bounds: diagram::Rect) -> Self {
        let scale = [f64::from(rect.width()) / bounds.width(), f64::from(rect.height()) / bounds.height()];
        Self { center: rect.center(), middle: bounds.center(), scale: scale.map(|scale| scale.min(MAX_SCALE)) }
    }

    fn rect_of(&self, region: diagram::Rect) -> Rect {
        let pos = |Point { x, y }| {
            self.center
                + vec2(((x - self.middle.x) * self.scale[0]) as f32, ((y - self.middle.y) * self.scale[1]) as f32)
        };
        Rect::from_min_max(pos(region.min), pos(region.max))
    }

    fn point_at(&self, pos: Pos2) -> Point {
        let offset = pos - self.center;
        self.middle.moved(f64::from(offset.x) / self.scale[0], f64::from(offset.y) / self.scale[1])
    }
}

/// Whether it is switched on, and there is room for it.
pub fn is_wanted(scene: &Scene, canvas: &Canvas) -> bool {
    let has_room = canvas.area.height() >= 2.0 * SIZE.y && canvas.area.width() >= 2.5 * SIZE.x;
    has_room && !scene.workbench.view().graph_options.hide_minimap
}

/// With the whole tree in view the map adds nothing, so it gives way to anything behind it.
fn only_hides_cards(scene: &Scene, canvas: &Canvas, rect: Rect) -> bool {
    let (diagram, behind) = (&scene.layout.diagram, canvas.region_at(rect));
    if !canvas.projection.visible().contains(diagram.bounds()) {
        return false;
    }
    let mut hides = diagram.areas.iter().any(|area| area.rect.intersects(behind));
    diagram.visit_cards(behind, canvas.grain(8.0), &mut |_| hides = true);
    hides
}

pub fn show(ui: &Ui, scene: &Scene, canvas: &Canvas, rect: Rect, commands: &mut Vec<Command>) {
    let id = Id::new("minimap");
    if only_hides_cards(scene, canvas, rect) && !ui.ctx().is_being_dragged(id) {
        return;
    }
    let response = ui.interact(rect, id, NODE_SENSE);
    response.widget_info(|| WidgetInfo::labeled(WidgetType::Other, true, "Minimap"));
    let bounds = scene.layout.diagram.bounds();
    let map = Minimap::new(rect.shrink(space::M), bounds);
    if let Some(pointer) = response.interact_pointer_pos() {
        let camera = Camera { center: bounds.clamp(map.point_at(pointer)), ..canvas.projection.camera };
        if camera != canvas.projection.camera {
            commands.push(ViewCommand::MoveCamera(camera).into());
        }
    }
    let painter = ui.painter_at(rect);
    painter.rect(rect, RADIUS, scene.colors.panel, (1.0, scene.colors.border), StrokeKind::Inside);
    overview::paint_blocks(&painter, scene, bounds, map.scale.map(|scale| 3.0 / scale), |region| map.rect_of(region));
    let seen = map.rect_of(canvas.projection.visible());
    if !seen.contains_rect(map.rect_of(bounds)) {
        let seen = Rect::from_center_size(seen.center(), seen.size().max(Vec2::splat(4.0))).intersect(rect.shrink(2.0));
        painter.rect(seen, 2.0, scene.colors.text.gamma_multiply(0.06), (1.0, scene.colors.weak), StrokeKind::Inside);
    }
}
