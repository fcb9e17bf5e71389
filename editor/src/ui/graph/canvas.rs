//! Between the graph's places and the screen.

use egui::{Color32, Mesh, Painter, Pos2, Rect, Vec2, pos2, vec2};

use crate::layout::{Place, Projection, Region};
use crate::ui::nodes::Scene;
use crate::ui::theme::Colors;

/// How much of each node there is room to draw.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub enum Detail {
    /// Neighbouring nodes are drawn as one bar.
    Runs,
    Blocks,
    Titles,
    Full,
}

pub struct Canvas {
    pub area: Rect,
    pub projection: Projection,
}

impl Canvas {
    pub fn zoom(&self) -> f32 {
        self.projection.camera.zoom as f32
    }

    pub fn detail(&self) -> Detail {
        let card: Vec2 = self.card_rect(self.projection.camera.center).size();
        let [across, along]: [f64; 2] = self.projection.pitch();
        match self.zoom() {
            0.64.. => Detail::Full,
            _ if card.x >= 66.0 && card.y >= 12.0 => Detail::Titles,
            _ if across >= 6.0 && across * along >= 400.0 => Detail::Blocks,
            _ => Detail::Runs,
        }
    }

    pub fn offset_of(&self, point: Pos2) -> [f64; 2] {
        let offset: Vec2 = point - self.area.center();
        [offset.x.into(), offset.y.into()]
    }

    /// Places far out of view are clamped to just outside it, so that a long wire keeps its precision.
    pub fn screen_from_place(&self, place: Place) -> Pos2 {
        const FAR: f64 = 20_000.0;
        let [x, y] = self.projection.screen_from_place(place).map(|offset| offset.clamp(-FAR, FAR) as f32);
        self.area.center() + vec2(x, y)
    }

    pub fn place_from_screen(&self, point: Pos2) -> Place {
        self.projection.place_from_screen(self.offset_of(point))
    }

    pub fn rect_of(&self, region: Region) -> Rect {
        Rect::from_two_pos(self.screen_from_place(region.min), self.screen_from_place(region.max))
    }

    pub fn card_rect(&self, center: Place) -> Rect {
        self.rect_of(self.projection.covered_by(Region::between(center, center)))
    }

    /// Where the wire from its parent meets a card.
    pub fn inlet(&self, center: Place) -> Pos2 {
        self.screen_from_place(Place { level: center.level - self.projection.card_share()[1] / 2.0, ..center })
    }

    /// Where the wires to its children leave a card.
    pub fn outlet(&self, center: Place) -> Pos2 {
        self.screen_from_place(Place { level: center.level + self.projection.card_share()[1] / 2.0, ..center })
    }

    /// The region that holds the centre of every card that is at least partly visible.
    pub fn reach(&self) -> Region {
        self.projection.visible().grown(0.5, 0.6)
    }

    /// The node at a point. Very thin nodes get a hit margin of a few points.
    pub fn row_at(&self, scene: &Scene, point: Pos2) -> Option<usize> {
        let row: usize = scene.layout.places.nearest(self.place_from_screen(point))?;
        self.card_rect(scene.layout.places.of(row)).expand(2.0).contains(point).then_some(row)
    }

    /// The canvas, and a grid of dots that moves with the tree.
    pub fn paint_background(&self, painter: &Painter, colors: &Colors) {
        painter.rect_filled(self.area, 0.0, colors.canvas);
        let mut step: f64 = 26.0 * self.projection.camera.zoom;
        if step < 8.0 {
            return;
        }
        while step < 20.0 {
            step *= 2.0;
        }
        let origin: [f64; 2] = self.projection.screen_from_place(Place::default());
        let lines = |axis: usize| {
            let first: f64 = (origin[axis] + f64::from(self.area.size()[axis]) / 2.0).rem_euclid(step);
            (0..)
                .map(move |at| self.area.min[axis] + (first + f64::from(at) * step) as f32)
                .take_while(move |at| *at < self.area.max[axis])
        };
        let (mut dots, color): (Mesh, Color32) = (Mesh::default(), colors.wire.gamma_multiply(0.4));
        for y in lines(1) {
            lines(0)
                .for_each(|x| dots.add_colored_rect(Rect::from_min_size(pos2(x, y).round(), Vec2::splat(1.0)), color));
        }
        painter.add(dots);
    }
}
