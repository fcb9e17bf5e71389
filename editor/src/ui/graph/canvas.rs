//! Between the picture and the screen.

use egui::emath::GuiRounding;
use egui::{Align2, Color32, CornerRadius, FontId, Mesh, Painter, Pos2, Rect, Stroke, StrokeKind, Vec2, pos2, vec2};
use treewright_diagram::{self as diagram, Font, Pen, Point, Shape, Style};

use crate::layout::Projection;
use crate::ui::nodes::Scene;
use crate::ui::theme::{self, Colors, color32};

/// How much of each node there is room to draw.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub enum Detail {
    /// Plain blocks, with the names of the larger branches.
    Map,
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
        // A compact card is lower than the others, so a line of text fills it sooner.
        let min_titles_zoom = if self.projection.camera.style == Style::Compact { 0.46 } else { 0.33 };
        match self.zoom() {
            0.7.. => Detail::Full,
            zoom if zoom >= min_titles_zoom => Detail::Titles,
            _ => Detail::Map,
        }
    }

    pub fn offset_of(&self, pos: Pos2) -> [f64; 2] {
        let offset: Vec2 = pos - self.area.center();
        [offset.x.into(), offset.y.into()]
    }

    /// Points far out of view are clamped to just outside it, so that a long wire keeps its precision.
    pub fn pos_of(&self, point: Point) -> Pos2 {
        const FAR: f64 = 20_000.0;
        let [x, y] = self.projection.screen_from_point(point).map(|offset| offset.clamp(-FAR, FAR) as f32);
        self.area.center() + vec2(x, y)
    }

    pub fn point_at(&self, pos: Pos2) -> Point {
        self.projection.point_from_screen(self.offset_of(pos))
    }

    pub fn rect_of(&self, region: diagram::Rect) -> Rect {
        Rect::from_min_max(self.pos_of(region.min), self.pos_of(region.max))
    }

    pub fn region_at(&self, rect: Rect) -> diagram::Rect {
        diagram::Rect::between(self.point_at(rect.min), self.point_at(rect.max))
    }

    pub fn card_rect(&self, scene: &Scene, row: usize) -> Rect {
        self.rect_of(scene.layout.diagram.cards[row].rect)
    }

    /// The width and height in the picture of `size` screen points.
    pub fn grain(&self, size: f64) -> [f64; 2] {
        self.projection.scale().map(|scale| size / scale)
    }

    /// The node at a position. Very thin nodes get a hit margin of a few points.
    pub fn row_at(&self, scene: &Scene, pos: Pos2) -> Option<usize> {
        let [x, y] = self.grain(2.0);
        scene.layout.diagram.nearest(self.point_at(pos), x.min(y))
    }

    /// Text is laid out afresh at each zoom, so it stays sharp. Half-point steps bound the number of glyph sizes.
    pub fn font(&self, Font { size, bold }: Font) -> FontId {
        let size = (size * self.zoom() * 2.0).floor().max(1.0) / 2.0;
        if bold { theme::semibold(size) } else { theme::regular(size) }
    }

    /// The radii of a shape's top and bottom corners, on the screen.
    pub fn corners(&self, radii: [f32; 2]) -> CornerRadius {
        let [top, bottom] = radii.map(|radius| (radius * self.zoom()).round() as u8);
        CornerRadius { nw: top, ne: top, sw: bottom, se: bottom }
    }

    /// Paints what `draw` gives its pen. On the map, that leaves out text.
    pub fn draw(&self, painter: &Painter, scene: &Scene, draw: impl FnOnce(&mut Pen)) {
        let (diagram, rows, palette) = (&scene.layout.diagram, scene.rows(), scene.colors.diagram);
        draw(&mut Pen { diagram, rows, palette, emit: &mut |shape| self.paint(painter, shape) });
    }

    fn paint(&self, painter: &Painter, shape: Shape) {
        match shape {
            Shape::Box { rect, radii, fill, stroke, dashed } => {
                let rect = self.rect_of(rect).round_to_pixel_center(painter.pixels_per_point());
                let line = stroke.map_or(Stroke::NONE, |color| Stroke::new(1.0, color32(color)));
                let fill = fill.map_or(Color32::TRANSPARENT, color32);
                painter.rect(
                    rect,
                    self.corners(radii),
                    fill,
                    if dashed { Stroke::NONE } else { line },
                    StrokeKind::Middle,
                );
                if dashed {
                    paint_dashes(painter, rect, line.color);
                }
            }
            Shape::Line { points, width, color } => self.paint_line(painter, points, width, color32(color)),
            Shape::Triangle { points, color } => {
                let corners = points.map(|point| self.pos_of(point));
                painter.add(egui::Shape::convex_polygon(corners.into(), color32(color), Stroke::NONE));
            }
            Shape::Text { .. } | Shape::Icon { .. } if self.detail() == Detail::Map => {}
            Shape::Text { at, text, font, color } => {
                painter.text(self.pos_of(at), Align2::LEFT_CENTER, text, self.font(font), color32(color));
            }
            Shape::Icon { center, size, name, fallback, color } => {
                let (icon, font) = (theme::icon_or(name, fallback), self.font(Font { size, bold: false }));
                painter.text(self.pos_of(center), Align2::CENTER_CENTER, icon, font, color32(color));
            }
        }
    }

    pub fn paint_line(&self, painter: &Painter, points: &[Point], width: f32, color: Color32) {
        let stroke = Stroke::new((width * self.zoom()).max(1.0), color);
        match points {
            [] | [_] => {}
            [from, to] => _ = painter.line_segment([self.pos_of(*from), self.pos_of(*to)], stroke),
            _ => _ = painter.line(points.iter().map(|point| self.pos_of(*point)).collect(), stroke),
        }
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
        let origin: [f64; 2] = self.projection.screen_from_point(Point::default());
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

pub fn paint_dashes(painter: &Painter, rect: Rect, color: Color32) {
    let corners = [rect.left_top(), rect.right_top(), rect.right_bottom(), rect.left_bottom(), rect.left_top()];
    painter.extend(egui::Shape::dashed_line(&corners, (1.0, color), 5.0, 4.0));
}
