//! Paints what lies over the world: objectives, alerts, markers, the radar and the banners.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use egui::{
    Align2, Color32, ColorImage, Context, FontId, Galley, Painter, Pos2, Rect, Shape, Stroke, StrokeKind,
    TextureHandle, TextureOptions, Vec2, pos2, vec2,
};

use super::space::View;
use super::style::{ALLY, GLASS, PIRATE, TEXT, WARP, WEAK, paint_bar};
use crate::world::{Alert, Class, Corner, Objective, PLAYER, Space, Stage, Vector, map};

const MARGIN: f32 = 16.0;
const RADAR: Vec2 = vec2(196.0, 88.0);
const ALERT_WIDTH: f32 = 400.0;
const KEYS: &str =
    "WASD fly  ·  Space or click fire  ·  F5 save  ·  F9 load  ·  Tab trees  ·  L language  ·  P pause  ·  R restart";

pub struct Hud {
    /// The project that portraits are read from.
    folder: PathBuf,
    portraits: HashMap<String, Option<TextureHandle>>,
}

impl Hud {
    pub fn new(folder: &Path) -> Self {
        Self { folder: folder.to_owned(), portraits: HashMap::new() }
    }

    pub fn paint(&mut self, painter: &Painter, view: &View, space: &Space, stage: &Stage) {
        let bars: f32 = painter.ctx().animate_bool_with_time("cutscene bars".into(), stage.controls_locked, 0.4) * 56.0;
        let picture: Rect = view.screen.shrink2(vec2(0.0, bars));
        painter.rect_filled(view.screen.with_max_y(picture.top()), 0.0, Color32::BLACK);
        painter.rect_filled(view.screen.with_min_y(picture.bottom()), 0.0, Color32::BLACK);

        let area: Rect = picture.shrink(MARGIN);
        let hint: &str = if stage.controls_locked { "Enter skips  ·  L language" } else { KEYS };
        let hint: Arc<Galley> =
            painter.layout(hint.to_owned(), FontId::proportional(12.0), WEAK, area.width() - RADAR.x - MARGIN);
        painter.galley(view.screen.shrink(MARGIN).max - hint.size(), hint, WEAK);

        let mut taken: [f32; 3] = [0.0, 0.0, 60.0];
        if !stage.controls_locked {
            paint_markers(painter, view, space, stage);
            taken[Corner::TopLeft as usize] = paint_objectives(painter, area.left_top(), &stage.objectives);
            paint_radar(painter, Align2::LEFT_BOTTOM.align_size_within_rect(RADAR, area), space);
            let health: f64 = space.ship(PLAYER).map_or(0.0, |ship| ship.health());
            let bar = Rect::from_min_size(area.left_bottom() - vec2(0.0, RADAR.y + 12.0), vec2(RADAR.x, 6.0));
            paint_bar(painter, bar, health, if health < 0.3 { PIRATE } else { ALLY });
            painter.text(
                bar.left_top() - vec2(0.0, 4.0),
                Align2::LEFT_BOTTOM,
                "HULL",
                FontId::proportional(11.0),
                WEAK,
            );
        }
        for alert in &stage.alerts {
            let gap: &mut f32 = &mut taken[alert.corner as usize];
            *gap += self.paint_alert(painter, area.shrink2(vec2(0.0, *gap)), alert) + 8.0;
        }
    }

    /// Returns its height.
    fn paint_alert(&mut self, painter: &Painter, area: Rect, alert: &Alert) -> f32 {
        let portrait: Option<&TextureHandle> = alert.line.portrait.as_ref().and_then(|path| {
            let load = || load_portrait(painter.ctx(), &self.folder.join(path));
            self.portraits.entry(path.clone()).or_insert_with(load).as_ref()
        });
        let indent: f32 = if portrait.is_some() { 96.0 } else { 14.0 };
        let words: Arc<Galley> =
            painter.layout(alert.line.text.clone(), FontId::proportional(16.0), TEXT, ALERT_WIDTH - indent - 14.0);
        let align: Align2 = match alert.corner {
            Corner::TopLeft => Align2::LEFT_TOP,
            Corner::TopRight => Align2::RIGHT_TOP,
            Corner::Bottom => Align2::CENTER_BOTTOM,
        };
        let top: f32 = if alert.line.speaker.is_some() { 28.0 } else { 12.0 };
        let card: Rect = align.align_size_within_rect(vec2(ALERT_WIDTH, (top + words.size().y + 28.0).max(92.0)), area);
        paint_glass(painter, card);
        if let Some(texture) = portrait {
            let frame = Rect::from_min_size(card.min + vec2(10.0, 10.0), Vec2::splat(72.0));
            painter.image(texture.id(), frame, Rect::from_min_max(Pos2::ZERO, pos2(1.0, 1.0)), Color32::WHITE);
        }
        if let Some(speaker) = &alert.line.speaker {
            painter.text(card.min + vec2(indent, 10.0), Align2::LEFT_TOP, speaker, FontId::proportional(12.0), WARP);
        }
        painter.galley(card.min + vec2(indent, top), words, TEXT);
        // The game has no audio, so it captions the sound.
        if let Some(sound) = alert.line.sound.as_ref().and_then(|path| Path::new(path).file_stem()) {
            let caption = format!("[{}]", sound.display());
            painter.text(card.max - vec2(12.0, 8.0), Align2::RIGHT_BOTTOM, caption, FontId::proportional(11.0), WEAK);
        }
        card.height()
    }
}

fn load_portrait(ctx: &Context, file: &Path) -> Option<TextureHandle> {
    let image: egui::IconData = eframe::icon_data::from_png_bytes(&std::fs::read(file).ok()?).ok()?;
    let size: [usize; 2] = [image.width as usize, image.height as usize];
    let fits = size[0].max(size[1]) <= ctx.input(|input| input.max_texture_side);
    fits.then(|| {
        ctx.load_texture("portrait", ColorImage::from_rgba_unmultiplied(size, &image.rgba), TextureOptions::LINEAR)
    })
}

fn paint_glass(painter: &Painter, rect: Rect) {
    painter.rect(rect, 6.0, GLASS, Stroke::new(1.0, WARP.gamma_multiply(0.3)), StrokeKind::Inside);
}

fn color_of(objective: &Objective) -> Color32 {
    let [red, green, blue, alpha] = objective.color.0;
    Color32::from_rgba_unmultiplied(red, green, blue, alpha)
}

/// Returns their height.
fn paint_objectives(painter: &Painter, corner: Pos2, objectives: &[Objective]) -> f32 {
    const LINE: f32 = 22.0;
    for (line, objective) in objectives.iter().enumerate() {
        let bullet: Pos2 = corner + vec2(6.0, 8.0 + line as f32 * LINE);
        let (color, words): (Color32, Color32) = match objective.met {
            None => (color_of(objective), TEXT),
            Some(true) => (ALLY, WEAK),
            Some(false) => (PIRATE, PIRATE),
        };
        let fill: Color32 = if objective.met.is_some() { color } else { Color32::TRANSPARENT };
        painter.circle(bullet, 4.5, fill, Stroke::new(1.5, color));
        let text: Rect = painter.text(
            bullet + vec2(14.0, 0.0),
            Align2::LEFT_CENTER,
            &objective.text,
            FontId::proportional(15.0),
            words,
        );
        if objective.met.is_some() {
            painter.hline(text.x_range(), text.center().y, Stroke::new(1.0, words));
        }
    }
    objectives.len() as f32 * LINE + 8.0
}

/// A ring on each objective in view; an arrow at the edge for the others, and for raiders.
fn paint_markers(painter: &Painter, view: &View, space: &Space, stage: &Stage) {
    let inside: Rect = view.screen.shrink(36.0);
    let point_at = |target: Pos2, size: f32, color: Color32| {
        let (tip, ahead): (Pos2, Vec2) = (inside.clamp(target), (target - inside.center()).normalized() * size);
        let corners: Vec<Pos2> =
            vec![tip + ahead, tip - ahead + ahead.rot90() * 0.8, tip - ahead - ahead.rot90() * 0.8];
        painter.add(Shape::convex_polygon(corners, color, Stroke::NONE));
    };
    for objective in stage.objectives.iter().filter(|objective| objective.met.is_none()) {
        match objective.marker.map(|marker| view.screen_from_world(marker)) {
            Some(marker) if view.screen.contains(marker) => {
                painter.circle_stroke(marker, 34.0, Stroke::new(1.5, color_of(objective).gamma_multiply(0.7)));
                painter.circle_filled(marker, 3.0, color_of(objective));
            }
            Some(marker) => point_at(marker, 10.0, color_of(objective)),
            None => {}
        }
    }
    for ship in space.all(Class::Raider) {
        let place: Pos2 = view.screen_from_world(ship.position);
        if !view.screen.contains(place) {
            point_at(place, 6.0, PIRATE);
        }
    }
}

fn paint_radar(painter: &Painter, rect: Rect, space: &Space) {
    let scale: f64 = f64::from(rect.width()) / (map::BOTTOM_RIGHT.x - map::TOP_LEFT.x);
    let place = |point: Vector| {
        let offset: Vector = (point - map::TOP_LEFT) * scale;
        rect.min + vec2(offset.x as f32, offset.y as f32)
    };
    paint_glass(painter, rect);
    for rock in &map::ASTEROIDS {
        painter.circle_filled(place(rock.centre), (rock.radius * scale) as f32, WEAK.gamma_multiply(0.4));
    }
    painter.circle_stroke(place(map::GATE), 4.0, Stroke::new(1.0, WARP));
    for ship in space.ships.iter().rev() {
        let side: Color32 = if ship.class.is_pirate() { PIRATE } else { ALLY };
        painter.circle_filled(place(ship.position), 1.8, if ship.id == PLAYER { Color32::WHITE } else { side });
    }
}

/// Large words across the screen, with a line under them.
pub fn paint_banner(painter: &Painter, screen: Rect, title: &str, detail: &str, color: Color32) {
    let band = Rect::from_center_size(screen.lerp_inside([0.5, 0.3]), vec2(screen.width(), 92.0));
    painter.rect_filled(band, 0.0, GLASS.gamma_multiply(0.8));
    painter.text(band.center() - vec2(0.0, 12.0), Align2::CENTER_CENTER, title, FontId::proportional(32.0), color);
    painter.text(band.center() + vec2(0.0, 24.0), Align2::CENTER_CENTER, detail, FontId::proportional(14.0), TEXT);
}
