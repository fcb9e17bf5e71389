//! The whole tree in a corner, with the part that is in view. A click or drag moves the camera.

use egui::{Align2, Id, Painter, Pos2, Rect, Response, StrokeKind, Ui, Vec2, WidgetInfo, WidgetType, vec2};

use super::canvas::Canvas;
use super::overview;
use crate::command::{Command, ViewCommand};
use crate::layout::{Camera, Orientation, Place, Region};
use crate::ui::nodes::{NODE_SENSE, Scene};
use crate::ui::theme::{RADIUS, space};

const SIZE: Vec2 = vec2(150.0, 84.0);

/// The tree's bounds stretched over a rectangle.
struct Minimap {
    center: Pos2,
    middle: Place,
    /// Points for each card, across and between levels.
    pitch: [f64; 2],
    orientation: Orientation,
}

impl Minimap {
    fn new(rect: Rect, bounds: Region, orientation: Orientation) -> Self {
        let extent: [f64; 2] = orientation.turn([rect.width().into(), rect.height().into()]);
        let widest: [f64; 2] = orientation.turn([24.0, 14.0]);
        let cards: [f64; 2] = [bounds.max.across - bounds.min.across + 1.0, bounds.max.level + 1.0];
        let pitch: [f64; 2] = [0, 1].map(|axis| (extent[axis] / cards[axis]).min(widest[axis]));
        Self { center: rect.center(), middle: bounds.center(), pitch, orientation }
    }

    fn rect_of(&self, region: Region) -> Rect {
        let point = |place: Place| {
            let offset: [f64; 2] = [
                (place.across - self.middle.across) * self.pitch[0],
                (place.level - self.middle.level) * self.pitch[1],
            ];
            self.center + Vec2::from(self.orientation.turn(offset.map(|offset| offset as f32)))
        };
        Rect::from_two_pos(point(region.min), point(region.max))
    }

    fn place_at(&self, point: Pos2) -> Place {
        let [across, level]: [f64; 2] =
            self.orientation.turn([point.x - self.center.x, point.y - self.center.y]).map(f64::from);
        Place { across: self.middle.across + across / self.pitch[0], level: self.middle.level + level / self.pitch[1] }
    }
}

/// With the whole tree in view the map adds nothing, so it gives way to any card behind it.
fn only_hides_cards(scene: &Scene, canvas: &Canvas, rect: Rect) -> bool {
    let behind = Region::between(canvas.place_from_screen(rect.min), canvas.place_from_screen(rect.max));
    canvas.area.contains_rect(canvas.rect_of(scene.layout.places.bounds()))
        && scene.layout.places.within(canvas.projection.covered_by(behind)).next().is_some()
}

/// Where the map goes, unless it is switched off or there is no room for it.
fn place(scene: &Scene, canvas: &Canvas) -> Option<Rect> {
    let has_room = canvas.area.height() >= 2.0 * SIZE.y && canvas.area.width() >= 2.5 * SIZE.x;
    (has_room && !scene.workbench.view().graph_options.hide_minimap)
        .then(|| Align2::LEFT_BOTTOM.align_size_within_rect(SIZE, canvas.area.shrink(space::L)))
}

/// Pans a card out from behind the map.
pub fn uncover(scene: &Scene, canvas: &mut Canvas, card: Place) {
    let card: Rect = canvas.card_rect(card).expand(space::M);
    if let Some(map) = place(scene, canvas).filter(|map| map.intersects(card) && !only_hides_cards(scene, canvas, *map))
    {
        canvas.projection.pan([0.0, (map.top() - card.bottom()).into()]);
    }
}

pub fn show(ui: &Ui, scene: &Scene, canvas: &Canvas, commands: &mut Vec<Command>) {
    let Some(rect) = place(scene, canvas) else { return };
    let id = Id::new("minimap");
    if only_hides_cards(scene, canvas, rect) && !ui.ctx().is_being_dragged(id) {
        return;
    }
    let response: Response = ui.interact(rect, id, NODE_SENSE);
    response.widget_info(|| WidgetInfo::labeled(WidgetType::Other, true, "Minimap"));
    let bounds: Region = scene.layout.places.bounds();
    let map = Minimap::new(rect.shrink(space::M), bounds, canvas.projection.orientation);
    if let Some(pointer) = response.interact_pointer_pos() {
        let camera = Camera { center: bounds.clamp(map.place_at(pointer)), ..canvas.projection.camera };
        if camera != canvas.projection.camera {
            commands.push(ViewCommand::MoveCamera(camera).into());
        }
    }
    let painter: Painter = ui.painter_at(rect);
    painter.rect(rect, RADIUS, scene.colors.panel, (1.0, scene.colors.border), StrokeKind::Inside);
    let [across, level]: [f64; 2] = map.orientation.turn([0.4, 0.25]);
    overview::paint_bars(&painter, scene, bounds, 2.0 / map.pitch[0], |centers| {
        map.rect_of(centers.grown(across, level))
    });
    let seen: Rect = map.rect_of(canvas.projection.visible());
    if !seen.contains_rect(map.rect_of(bounds)) {
        let seen = Rect::from_center_size(seen.center(), seen.size().max(Vec2::splat(4.0))).intersect(rect.shrink(2.0));
        painter.rect(seen, 2.0, scene.colors.text.gamma_multiply(0.06), (1.0, scene.colors.weak), StrokeKind::Inside);
    }
}
