//! What the editor paints on a card besides the plain picture: its state, and its text when zoomed out.

use std::sync::Arc;

use egui::text::LayoutJob;
use egui::{Color32, Galley, Painter, Rect, Stroke, StrokeKind, TextFormat, pos2, vec2};
use treewright_diagram::{Card, Face, Fold, Font, Form, Ink};
use treewright_sim::NodeStatus;

use super::canvas::{Canvas, paint_dashes};
use crate::ui::nodes::NodeInfo;
use crate::ui::theme::{self, color32};

/// Of the text on a card that is zoomed out.
const SMALL_TEXT: f32 = 9.0;

/// Whether it is lit as running. Of cards that touch, a branch leaves that to the line that it runs.
fn is_lit(info: &NodeInfo) -> bool {
    let (card, scene) = (info.card(), info.scene);
    let passes_it_on = || match card.face.form() {
        Form::Strip => scene.run.status(&scene.rows().address(info.index + 1)) == Some(NodeStatus::Running),
        _ => card.joins[1] && info.row.fold == Fold::Open,
    };
    info.status == Some(NodeStatus::Running) && !passes_it_on()
}

/// The colour behind a card's text.
pub fn fill(info: &NodeInfo) -> Color32 {
    let colors = info.scene.colors;
    let plain = color32(info.card().fill(colors.diagram));
    match info.status {
        _ if info.row.disabled || info.is_uncovered => colors.canvas,
        Some(status) if info.is_current => plain.lerp_to_gamma(theme::status_look(colors, status).color, 0.22),
        _ if is_lit(info) => colors.card.lerp_to_gamma(colors.running, 0.14),
        _ => plain,
    }
}

pub fn frame(painter: &Painter, info: &NodeInfo, canvas: &Canvas) {
    canvas.draw(painter, info.scene, |pen| pen.frame(info.index));
    let (card, fill) = (info.card(), fill(info));
    if !info.row.disabled && fill != color32(card.fill(info.scene.colors.diagram)) {
        let mut rect = canvas.rect_of(card.rect);
        if let Some(top) = card.face.comment_top {
            rect.max.y = rect.min.y + top * canvas.zoom();
        }
        painter.rect_filled(rect.shrink(0.5), canvas.corners(card.radii()), fill);
    }
}

/// Painted after all frames, since cards that touch share an edge.
pub fn outline(painter: &Painter, info: &NodeInfo, canvas: &Canvas) {
    let (colors, card) = (info.scene.colors, info.card());
    let (rect, corners) = (canvas.rect_of(card.rect), canvas.corners(card.radii()));
    // On the lines of a script, the icon is enough to say how a node ended.
    let status = info.status.filter(|_| info.is_current || is_lit(info) || card.face.form() == Form::Box);
    let stroke = match (status, info.problem) {
        (Some(status), _) => {
            Stroke::new(if info.is_current { 3.0 } else { 1.5 }, theme::status_look(colors, status).color)
        }
        (None, Some(severity)) => Stroke::new(1.0, theme::severity_look(colors, severity).color.gamma_multiply(0.8)),
        _ if info.is_uncovered => return paint_dashes(painter, rect, colors.warning.gamma_multiply(0.6)),
        _ => return,
    };
    painter.rect_stroke(rect, corners, stroke, StrokeKind::Middle);
}

pub fn selection(painter: &Painter, info: &NodeInfo, canvas: &Canvas) {
    let (card, accent) = (info.card(), info.scene.colors.accent);
    let corners = canvas.corners(card.radii().map(|radius| radius.max(2.0)));
    painter.rect_stroke(canvas.rect_of(card.rect).expand(0.5), corners, (2.0, accent), StrokeKind::Outside);
}

/// The card's whole text. A node that has run shows its texts as they were filled in, as far as they fit.
pub fn words(painter: &Painter, info: &NodeInfo, canvas: &Canvas) {
    let (card, catalog) = (info.card(), info.scene.workbench.document().catalog());
    let filled =
        info.filled.as_ref().map(|node| cut_to(card, info.scene.layout.diagram.face_for(info.index, node, catalog)));
    canvas.draw(painter, info.scene, |pen| pen.words(info.index, filled.as_ref().unwrap_or(&card.face)));
}

/// Drops the lines of `face` that the card has no room for, and puts the card's own comment back in its place.
fn cut_to(card: &Card, mut face: Face) -> Face {
    let end = |face: &Face| face.comment_top.unwrap_or(face.height);
    let (own_end, room) = (end(&face), end(&card.face));
    face.texts.retain(|text| text.y < own_end && text.y + 8.0 < room);
    if let Some(last) = face.texts.last_mut().filter(|_| own_end > room) {
        last.words = format!("{}…", last.words).into();
    }
    face.texts.extend(card.face.texts.iter().filter(|text| text.y > room).cloned());
    face
}

/// The paragraphs below a card's first line that are in one of `inks`.
fn paragraphs(face: &Face, inks: &[Ink]) -> Vec<(Ink, String)> {
    let mut paragraphs: Vec<(Ink, String)> = Vec::new();
    for text in face.texts.iter().filter(|text| inks.contains(&text.ink) && text.y > face.icon[1]) {
        match paragraphs.last_mut().filter(|_| text.continues) {
            Some((_, words)) => *words = format!("{words} {}", text.words),
            None => paragraphs.push((text.ink, text.words.to_string())),
        }
    }
    paragraphs
}

/// Further out, text keeps a size that can be read, and is wrapped afresh within `rect`. The title and the role come
/// first. A detail follows only if it fits whole, since half a value misleads, but dialogue and comments may be cut.
pub fn small_words(painter: &Painter, info: &NodeInfo, canvas: &Canvas, rect: Rect) {
    let (colors, card) = (info.scene.colors, info.card());
    let size = SMALL_TEXT.max(canvas.font(Font::BODY).size);
    let format = |is_bold: bool, color: Color32| {
        let font = if is_bold { theme::semibold(size) } else { theme::regular(size) };
        TextFormat { line_height: Some(size + 0.5), ..TextFormat::simple(font, color.gamma_multiply(info.opacity())) }
    };
    let rows_in = |rect: Rect| ((rect.height() / (size + 0.5)) as usize).max(1);
    let lay_out = |mut job: LayoutJob, paragraphs: &[(Ink, String)], rect: Rect| {
        for (ink, words) in paragraphs {
            let joint = if job.text.is_empty() { "" } else { "\n" };
            job.append(&format!("{joint}{words}"), 0.0, format(false, color32(colors.diagram.ink(*ink))));
        }
        job.wrap.max_width = rect.width().max(0.0);
        job.wrap.max_rows = rows_in(rect);
        job.wrap.break_anywhere = job.wrap.max_rows == 1;
        painter.layout_job(job)
    };
    let paint = |galley: Arc<Galley>, rect: Rect| {
        let indent = ((rect.height() - galley.size().y) / 2.0).min(card.face.icon[1] * canvas.zoom() - size / 2.0);
        painter.galley(pos2(rect.left(), rect.top() + indent), galley, Color32::PLACEHOLDER);
    };
    let (mut title, role) = (LayoutJob::default(), info.role());
    if let Some(role) = role.as_ref().filter(|_| card.face.has_tag) {
        title.append(&format!("{role} "), 0.0, format(true, colors.composite));
    }
    let ink = if card.is_strip() { colors.decorator } else { colors.text };
    title.append(&info.title, 0.0, format(card.face.form() == Form::Header, ink));
    // A long role follows the title, so that it is the one to be cut.
    if let Some(role) = role.as_ref().filter(|_| !card.face.has_tag) {
        title.append(&format!("\n{role}"), 0.0, format(false, colors.composite));
    }
    let split = card.face.comment_top.map(|top| rect.top() + top * canvas.zoom());
    let room = rect.with_max_y(split.unwrap_or(rect.bottom()));
    let mut details = paragraphs(&card.face, &[Ink::Weak, Ink::Dialogue]);
    details.truncate(rows_in(room));
    let mut galley = lay_out(title.clone(), &details, room);
    while galley.elided
        && let Some((ink, _)) = details.pop()
    {
        let shorter = lay_out(title.clone(), &details, room);
        if ink == Ink::Dialogue && shorter.rows.len() < rows_in(room) {
            break;
        }
        galley = shorter;
    }
    paint(galley, room);
    if let Some(split) = split {
        let room = canvas.rect_of(card.rect).shrink2(vec2(4.0, 0.0)).with_min_y(split);
        paint(lay_out(LayoutJob::default(), &paragraphs(&card.face, &[Ink::Comment]), room), room);
    }
}
