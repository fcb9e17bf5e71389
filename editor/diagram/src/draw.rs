//! Turns a diagram into plain shapes, which a window can paint and a file can hold.

use std::borrow::Cow;

use treewright_model::{BranchColor, Color};

use crate::card::{Area, AreaKind, Arrow, Card};
use crate::diagram::Diagram;
use crate::face::{BADGE, Face, Form, TAG_PADDING};
use crate::fonts::Font;
use crate::geometry::{Point, Rect};
use crate::palette::{Ink, Palette, mix};
use crate::rows::{Fold, Rows};
use crate::text_flow::{LINE_HEIGHT, Text};

/// The radius of a card's corners.
pub const CORNER: f32 = 6.0;
const ICON_SIZE: f32 = 15.0;
const LINE_WIDTH: f32 = 1.5;
/// How much of a disabled card's ink is left.
const DISABLED_STRENGTH: f32 = 0.45;

/// Every colour is opaque.
#[derive(Clone, Debug, PartialEq)]
pub enum Shape<'a> {
    /// `radii` are those of the top and of the bottom corners. The stroke is 1 wide, and centred on the edge.
    Box {
        rect: Rect,
        radii: [f32; 2],
        fill: Option<Color>,
        stroke: Option<Color>,
        dashed: bool,
    },
    Line {
        points: &'a [Point],
        width: f32,
        color: Color,
    },
    Triangle {
        points: [Point; 3],
        color: Color,
    },
    /// One line. `at` is its left end and its vertical middle.
    Text {
        at: Point,
        text: Cow<'a, str>,
        font: Font,
        color: Color,
    },
    /// The Phosphor icon `name`, or `fallback` if there is none of that name.
    Icon {
        center: Point,
        size: f32,
        name: &'a str,
        fallback: &'a str,
        color: Color,
    },
}

impl Diagram {
    /// The whole picture, from back to front. It goes on a background of `palette.canvas`.
    pub fn draw(&self, rows: &Rows, palette: &Palette, emit: &mut dyn FnMut(Shape)) {
        let mut pen = Pen { diagram: self, rows, palette, emit };
        self.areas.iter().for_each(|area| pen.area(area));
        pen.wires(self.bounds());
        self.arrows.iter().for_each(|arrow| pen.arrow(arrow, None));
        for (row, card) in self.cards.iter().enumerate() {
            pen.frame(row);
            pen.words(row, &card.face);
            pen.icon(row);
            pen.fold_mark(row);
        }
    }
}

/// Draws single parts, for a window that shows only some of them and adds its own.
pub struct Pen<'a> {
    pub diagram: &'a Diagram,
    pub rows: &'a Rows,
    pub palette: &'a Palette,
    pub emit: &'a mut dyn FnMut(Shape),
}

impl Card {
    /// The radii of its top and its bottom corners.
    pub fn radii(&self) -> [f32; 2] {
        self.joins.map(|joins| if joins { 0.0 } else { CORNER })
    }

    /// The colour behind its text.
    pub fn fill(&self, palette: &Palette) -> Color {
        let tint = self.color.map(|color| palette.branch(color));
        match self.face.form() {
            Form::Strip => mix(palette.card, palette.decorator, 0.12),
            Form::Header => {
                mix(palette.card, tint.unwrap_or(palette.composite), if tint.is_some() { 0.22 } else { 0.11 })
            }
            Form::Line => tint.map_or(palette.card, |tint| mix(palette.card, tint, 0.06)),
            Form::Box => tint.map_or(palette.card, |tint| mix(palette.card, tint, 0.16)),
        }
    }

    /// The square of a badge on its first line, counted from the right.
    pub fn badge(&self, position: usize) -> Rect {
        let side = f64::from(BADGE);
        Rect::new(
            Point::new(self.rect.max.x - 4.0 - side * (position + 1) as f64, self.first_line() - side / 2.0),
            side,
            side,
        )
    }

    pub fn icon_center(&self) -> Point {
        self.rect.min.moved(self.face.icon[0].into(), self.face.icon[1].into())
    }
}

impl Pen<'_> {
    fn rounded(&mut self, rect: Rect, radius: f32, fill: Color, stroke: Option<Color>) {
        (self.emit)(Shape::Box { rect, radii: [radius; 2], fill: Some(fill), stroke, dashed: false });
    }

    fn text(&mut self, corner: Point, text: &Text, color: Color) {
        let at = corner.moved(text.x.into(), text.y.into());
        (self.emit)(Shape::Text { at, text: Cow::Borrowed(&text.words), font: text.font, color });
    }

    fn centered_text(&mut self, center: Point, text: &str, font: Font, color: Color) {
        let at = center.moved(f64::from((self.diagram.measure)(text, font)) / -2.0, 0.0);
        (self.emit)(Shape::Text { at, text: text.into(), font, color });
    }

    /// A colour on a row's card, faded if the node is disabled.
    fn on_card(&self, row: usize, color: Color) -> Color {
        if self.rows[row].disabled { mix(self.palette.canvas, color, DISABLED_STRENGTH) } else { color }
    }

    pub fn area(&mut self, &Area { kind, row, rect }: &Area) {
        let palette = self.palette;
        let tint = self.diagram.cards[row].color.map(|color| palette.branch(color));
        let shade = |color: Color, share: f32| mix(palette.canvas, tint.unwrap_or(color), share);
        match kind {
            AreaKind::Branch => self.rounded(rect, 10.0, shade(palette.wire, 0.08), Some(shade(palette.wire, 0.3))),
            AreaKind::Machine => self.rounded(rect, 14.0, shade(palette.composite, 0.035), Some(palette.border)),
            AreaKind::State => {
                self.rounded(rect, 11.0, shade(palette.composite, 0.1), Some(shade(palette.composite, 0.55)));
            }
            AreaKind::AnyState => {
                self.rounded(rect, 11.0, palette.canvas, Some(palette.wire));
                self.centered_text(rect.center(), "Any state", Font::BODY, palette.weak);
            }
        }
    }

    /// The wires that touch `region`.
    pub fn wires(&mut self, region: Rect) {
        let color = self.palette.wire;
        self.diagram
            .visit_wires(region, &mut |ends| (self.emit)(Shape::Line { points: &ends, width: LINE_WIDTH, color }));
    }

    /// With `highlight`, it is bolder and in that colour.
    pub fn arrow(&mut self, arrow: &Arrow, highlight: Option<Color>) {
        const HEAD: [f64; 2] = [4.5, 9.0];
        let [body @ .., before, tip] = arrow.points.as_slice() else { return };
        let color = highlight.unwrap_or(self.on_card(arrow.owner, self.palette.weak));
        let base = tip.moved(0.0, HEAD[1].copysign(before.y - tip.y));
        let line: Vec<Point> = body.iter().copied().chain([*before, base]).collect();
        (self.emit)(Shape::Line { points: &line, width: LINE_WIDTH + f32::from(highlight.is_some()), color });
        (self.emit)(Shape::Triangle { points: [*tip, base.moved(-HEAD[0], 0.0), base.moved(HEAD[0], 0.0)], color });
        let fill = mix(self.palette.card, color, if highlight.is_some() { 0.14 } else { 0.0 });
        self.rounded(arrow.label, CORNER, fill, Some(highlight.unwrap_or(self.palette.border)));
        for text in &arrow.texts {
            self.text(arrow.label.min, text, self.on_card(arrow.owner, self.palette.ink(text.ink)));
        }
    }

    /// A card with nothing on it.
    pub fn frame(&mut self, row: usize) {
        let (card, palette, dashed) = (&self.diagram.cards[row], self.palette, self.rows[row].disabled);
        let tint =
            card.color.map(|color| palette.branch(color)).or(self.rows.is_embedded(row).then_some(palette.embedded));
        let stroke = if dashed {
            palette.wire
        } else {
            mix(mix(palette.border, palette.wire, 0.3), tint.unwrap_or(palette.wire), 0.2)
        };
        let fill = if dashed { palette.canvas } else { card.fill(palette) };
        let (rect, radii) = (card.rect, card.radii());
        (self.emit)(Shape::Box { rect, radii, fill: Some(fill), stroke: Some(stroke), dashed });
        if let Some(top) = card.face.comment_top {
            let rect = Rect { min: rect.min.moved(0.0, top.into()), ..rect };
            let fill = Some(mix(palette.card, palette.branch(BranchColor::Yellow), 0.13));
            (self.emit)(Shape::Box { rect, radii: [0.0, radii[1]], fill, stroke: Some(stroke), dashed });
        }
    }

    /// A card's number, and the text of `face`.
    pub fn words(&mut self, row: usize, face: &Face) {
        let (card, palette) = (&self.diagram.cards[row], self.palette);
        if let Some(number) = card.number {
            let center = Point::new(card.rect.min.x.midpoint(card.icon_center().x - 6.0), card.first_line());
            self.centered_text(center, &number.to_string(), Font::DETAIL, self.on_card(row, palette.weak));
        }
        if let Some(tag) = face.texts.first().filter(|_| face.has_tag) {
            let line = Rect::new(card.rect.min.moved(tag.x.into(), tag.y.into()), tag.width.into(), 0.0);
            let pill = line.grown(TAG_PADDING.into(), f64::from(LINE_HEIGHT) / 2.0);
            self.rounded(pill, 4.0, self.on_card(row, mix(palette.canvas, palette.composite, 0.12)), None);
        }
        for text in &face.texts {
            let color = self.on_card(row, palette.ink(text.ink));
            self.text(card.rect.min, text, color);
            if self.rows[row].node.disabled && matches!(text.ink, Ink::Text | Ink::Decorator) {
                let start = card.rect.min.moved(text.x.into(), text.y.into());
                (self.emit)(Shape::Line { points: &[start, start.moved(text.width.into(), 0.0)], width: 1.0, color });
            }
        }
    }

    pub fn icon(&mut self, row: usize) {
        let card = &self.diagram.cards[row];
        let (look, center) = (&card.face.look, card.icon_center());
        let color = self.on_card(row, self.palette.ink(look.ink));
        (self.emit)(Shape::Icon { center, size: ICON_SIZE, name: &look.icon, fallback: look.fallback, color });
    }

    /// On a folded card, a mark that there is more: how many children it hides, or a plus for an embedded tree.
    pub fn fold_mark(&mut self, row: usize) {
        if self.rows[row].fold == Fold::Closed {
            let words = match self.rows[row].node.children.len() {
                hidden @ 1..=9 => format!("+{hidden}"),
                _ => "+".to_owned(),
            };
            let rect = self.diagram.cards[row].badge(0).grown(1.0, -1.0);
            self.rounded(rect, 4.0, self.palette.canvas, Some(self.palette.wire));
            self.centered_text(rect.center(), &words, Font::DETAIL, self.palette.weak);
        }
    }
}
