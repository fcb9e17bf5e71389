//! Paints the world: stars, asteroids, the gate, ships and shots.

use std::f32::consts::TAU;

use egui::{Align2, Color32, FontId, Mesh, Painter, Pos2, Rect, Shape, Stroke, StrokeKind, Vec2, pos2, vec2};

use super::style::{ALLY, PIRATE, WARP, WEAK, paint_bar};
use crate::world::{Camera, Class, Flash, Ship, Space, Stage, Vector, map, vector};

const NIGHT: Color32 = Color32::from_rgb(8, 10, 20);
const FIRE: Color32 = Color32::from_rgb(255, 176, 84);
/// The height of the view in metres, at zoom 1.
const VIEW_HEIGHT: f32 = 820.0;

/// The camera, as a mapping from the world to the screen.
pub struct View {
    pub screen: Rect,
    centre: Vector,
    /// Screen points to one metre.
    scale: f32,
    seconds: f32,
}

impl View {
    pub fn new(screen: Rect, camera: &Camera, seconds: f64) -> Self {
        let jolt: Vector = vector((seconds * 71.0).sin(), (seconds * 53.0).cos()) * (camera.shake * 16.0);
        let scale: f32 = camera.zoom as f32 * screen.height() / VIEW_HEIGHT;
        Self { screen, centre: camera.centre + jolt, scale, seconds: seconds as f32 }
    }

    pub fn screen_from_world(&self, point: Vector) -> Pos2 {
        self.screen.center() + self.stretch(point - self.centre)
    }

    fn stretch(&self, offset: Vector) -> Vec2 {
        vec2(offset.x as f32, offset.y as f32) * self.scale
    }

    fn size(&self, metres: f64) -> f32 {
        metres as f32 * self.scale
    }
}

pub fn paint(painter: &Painter, view: &View, space: &Space, stage: &Stage) {
    paint_sky(painter, view);
    paint_gate(painter, view);
    map::ASTEROIDS.iter().zip(0..).for_each(|(rock, seed)| paint_asteroid(painter, view, rock, seed));
    for shot in &space.shots {
        let color: Color32 = if shot.class.is_pirate() { PIRATE } else { WARP };
        let ends: [Pos2; 2] = [0.0, 0.028].map(|ago| view.screen_from_world(shot.position - shot.velocity * ago));
        painter.line_segment(ends, Stroke::new(view.size(6.0), color.gamma_multiply(0.2)));
        painter.line_segment(ends, Stroke::new(view.size(2.0), color));
    }
    for ship in &space.ships {
        paint_ship(painter, view, ship);
        if stage.alerts.iter().any(|alert| alert.speaker == Some(ship.id)) {
            let pulse: f32 = view.seconds.fract();
            let radius: f32 = view.size(ship.class.spec().radius) * (1.4 + pulse * 0.6);
            let stroke = Stroke::new(1.5, WARP.gamma_multiply(1.0 - pulse));
            painter.circle_stroke(view.screen_from_world(ship.position), radius, stroke);
        }
    }
    space.flashes.iter().for_each(|flash| paint_flash(painter, view, flash));
}

/// A fixed number from 0 to 1 for each seed, to scatter things by.
fn scatter(seed: u32) -> f32 {
    let mixed: u32 = seed.wrapping_add(1).wrapping_mul(0x9e37_79b9);
    let mixed: u32 = (mixed ^ (mixed >> 15)).wrapping_mul(0x85eb_ca6b);
    ((mixed ^ (mixed >> 13)) & 0xffff) as f32 / 65_535.0
}

/// A disc that fades to nothing at its rim.
fn paint_glow(painter: &Painter, centre: Pos2, radius: f32, color: Color32) {
    const SIDES: u32 = 32;
    let mut mesh = Mesh::default();
    mesh.colored_vertex(centre, color);
    for side in 0..SIDES {
        mesh.colored_vertex(centre + Vec2::angled(side as f32 / SIDES as f32 * TAU) * radius, Color32::TRANSPARENT);
        mesh.add_triangle(0, 1 + side, 1 + (side + 1) % SIDES);
    }
    painter.add(mesh);
}

fn paint_sky(painter: &Painter, view: &View) {
    painter.rect_filled(view.screen, 0.0, NIGHT);
    for (place, [red, green, blue]) in [(vector(-250.0, -200.0), [24, 44, 96]), (vector(750.0, 250.0), [66, 26, 82])] {
        let centre: Pos2 = view.screen.center() + view.stretch(place - view.centre * 0.2);
        paint_glow(painter, centre, view.size(800.0), Color32::from_rgb(red, green, blue).gamma_multiply(0.7));
    }
    for star in 0..260 {
        let nearness: f32 = 0.1 + 0.5 * scatter(star * 3).powi(3);
        let place: Vec2 = vec2(scatter(star * 3 + 1), scatter(star * 3 + 2)) * view.screen.size()
            - vec2(view.centre.x as f32, view.centre.y as f32) * nearness;
        let wrapped: Pos2 = pos2(place.x.rem_euclid(view.screen.width()), place.y.rem_euclid(view.screen.height()));
        painter.circle_filled(wrapped, 0.6 + nearness * 1.6, Color32::WHITE.gamma_multiply(0.2 + nearness));
    }
    let edge = Rect::from_min_max(view.screen_from_world(map::TOP_LEFT), view.screen_from_world(map::BOTTOM_RIGHT));
    painter.rect_stroke(edge, 0.0, Stroke::new(2.0, WARP.gamma_multiply(0.2)), StrokeKind::Outside);
}

fn paint_gate(painter: &Painter, view: &View) {
    let (centre, radius): (Pos2, f32) = (view.screen_from_world(map::GATE), view.size(95.0));
    paint_glow(painter, centre, radius * 1.5, WARP.gamma_multiply(0.45 + 0.1 * (view.seconds * 2.0).sin()));
    painter.circle_stroke(centre, radius, Stroke::new(view.size(7.0), Color32::from_rgb(70, 84, 116)));
    for pylon in 0..8 {
        let outwards: Vec2 = Vec2::angled(pylon as f32 / 8.0 * TAU + view.seconds * 0.25) * radius;
        painter.line_segment([centre + outwards * 0.88, centre + outwards * 1.14], Stroke::new(view.size(8.0), WARP));
    }
}

fn paint_asteroid(painter: &Painter, view: &View, rock: &map::Asteroid, seed: u32) {
    const CORNERS: u32 = 11;
    let (centre, radius): (Pos2, f32) = (view.screen_from_world(rock.centre), view.size(rock.radius));
    let corner = |at: u32| {
        let angle: f32 = (at as f32 + 0.5 * scatter(seed * 40 + at)) / CORNERS as f32 * TAU + seed as f32;
        centre + Vec2::angled(angle) * radius * (0.97 + 0.08 * scatter(seed * 40 + at + 20))
    };
    let outline = Stroke::new(view.size(2.0), Color32::from_rgb(88, 88, 106));
    painter.add(Shape::convex_polygon((0..CORNERS).map(corner).collect(), Color32::from_rgb(48, 48, 62), outline));
    for crater in 0..3 {
        let chance: f32 = scatter(seed * 40 + crater + 33);
        let place: Pos2 = centre + Vec2::angled((crater * 2 + seed) as f32 + chance) * radius * 0.5;
        painter.circle_filled(place, radius * (0.1 + 0.14 * chance), Color32::from_rgb(36, 36, 48));
    }
}

/// The right half of each convex part of a ship, back to front, as (ahead, right) in radii, and its colour.
fn silhouette(class: Class) -> (&'static [&'static [(f64, f64)]], Color32) {
    const FIGHTER: &[&[(f64, f64)]] =
        &[&[(0.4, 0.1), (-0.7, 1.05), (-0.9, 1.0)], &[(1.4, 0.0), (0.0, 0.38), (-1.0, 0.3)]];
    match class {
        Class::Player => (FIGHTER, Color32::from_rgb(236, 242, 255)),
        Class::Wingman => (FIGHTER, ALLY),
        Class::Flagship => (
            &[
                &[(0.1, 0.3), (-0.5, 0.72), (-0.95, 0.72)],
                &[(1.35, 0.08), (0.5, 0.38), (-0.9, 0.46), (-1.05, 0.3)],
                &[(0.3, 0.08), (0.0, 0.2), (-0.7, 0.2)],
            ],
            Color32::from_rgb(132, 166, 226),
        ),
        Class::Freighter => (
            &[&[(1.3, 0.14), (1.0, 0.36), (-1.1, 0.3)], &[(0.7, 0.62), (0.0, 0.62)], &[(-0.12, 0.62), (-0.82, 0.62)]],
            Color32::from_rgb(240, 196, 104),
        ),
        Class::Raider => {
            (&[&[(0.6, 1.1), (-0.3, 0.95), (-0.8, 0.2)], &[(1.2, 0.0), (-0.1, 0.42), (-1.0, 0.15)]], PIRATE)
        }
        Class::Picket => (
            &[
                &[(1.35, 0.36), (0.0, 0.36)],
                &[(0.9, 0.3), (0.3, 0.95), (-0.6, 0.95), (-1.0, 0.4)],
                &[(0.4, 0.1), (0.0, 0.4), (-0.5, 0.3)],
            ],
            Color32::from_rgb(214, 120, 240),
        ),
    }
}

fn paint_ship(painter: &Painter, view: &View, ship: &Ship) {
    let radius: f64 = ship.class.spec().radius;
    let place = |ahead: f64, right: f64| {
        view.screen_from_world(ship.position + (vector(ahead, right) * radius).turned(ship.heading))
    };
    let thrust: f64 = (ship.helm.length() / ship.class.spec().speed).min(1.0);
    let flame: f64 = thrust * (1.0 + 0.25 * f64::from(view.seconds * 45.0).sin());
    paint_glow(painter, place(-1.1, 0.0), view.size(radius * (0.4 + flame * 0.7)), FIRE.gamma_multiply(0.6));
    let exhaust: Vec<Pos2> = vec![place(-0.9, 0.2), place(-1.1 - flame, 0.0), place(-0.9, -0.2)];
    painter.add(Shape::convex_polygon(exhaust, FIRE, Stroke::NONE));

    let (parts, color) = silhouette(ship.class);
    for (part, layer) in parts.iter().zip(0_u8..) {
        let right = part.iter().map(|&(ahead, right)| place(ahead, right));
        let left = part.iter().rev().filter(|(_, right)| *right > 0.0).map(|&(ahead, right)| place(ahead, -right));
        let fill: Color32 = NIGHT.lerp_to_gamma(color, 0.25 + 0.17 * f32::from(layer));
        painter.add(Shape::convex_polygon(right.chain(left).collect(), fill, Stroke::new(1.2, color)));
    }

    let below: Pos2 = view.screen_from_world(ship.position) + vec2(0.0, view.size(radius * 1.3) + 6.0);
    if ship.health() < 1.0 {
        paint_bar(painter, Rect::from_center_size(below, vec2(36.0, 3.0)), ship.health(), color);
    }
    if !matches!(ship.class, Class::Player | Class::Raider) {
        painter.text(below + vec2(0.0, 4.0), Align2::CENTER_TOP, &ship.name, FontId::proportional(11.0), WEAK);
    }
}

fn paint_flash(painter: &Painter, view: &View, flash: &Flash) {
    let (centre, progress): (Pos2, f32) = (view.screen_from_world(flash.position), flash.progress as f32);
    let color: Color32 = if flash.is_warp { WARP } else { FIRE }.gamma_multiply(1.0 - progress);
    let radius: f32 = view.size(flash.radius) * progress.sqrt();
    paint_glow(painter, centre, radius * 1.2, color);
    painter.circle_stroke(centre, radius, Stroke::new(1.5, color));
    if !flash.is_warp {
        for spark in 0..9 {
            let outwards: Vec2 = Vec2::angled(spark as f32 * 2.4) * radius * (0.7 + scatter(spark));
            painter.line_segment([centre + outwards * 0.8, centre + outwards], Stroke::new(1.5, color));
        }
    }
}
