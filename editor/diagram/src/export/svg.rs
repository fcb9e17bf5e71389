//! Writes a diagram's shapes as SVG.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use treewright_model::{Color, Sources};

use super::icons::{ICON_SIDE, icon_path};
use super::text::escape_xml;
use crate::{Diagram, FaceCache, Folds, Palette, Point, Rect, Rows, Shape, Style, fonts};

const MARGIN: f64 = 24.0;
/// From the middle of a line of Inter down to its baseline, for a size of 1.
const BASELINE: f64 = 0.364;

/// A whole tree in the light theme. Embedded trees are closed.
pub struct Picture {
    pub width: f64,
    pub height: f64,
    /// The `<svg>` element, less its end tag.
    unclosed: String,
}

impl Picture {
    pub fn new(sources: &Sources, path: &str, style: Style) -> Self {
        let rows = Rows::new(sources, path, &Folds::all_open());
        let diagram = Diagram::new(&rows, sources, style, &mut FaceCache::default());
        let Rect { min, max } = diagram.bounds();
        let (x, y) = ((min.x - MARGIN).floor(), (min.y - MARGIN).floor());
        let (width, height) = ((max.x + MARGIN - x).ceil(), (max.y + MARGIN - y).ceil());
        let mut svg = format!(
            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}\" height=\"{height}\" \
             viewBox=\"{x} {y} {width} {height}\" font-family=\"Inter, Helvetica, Arial, sans-serif\">\n\
             <title>{}</title>\n<rect x=\"{x}\" y=\"{y}\" width=\"{width}\" height=\"{height}\" fill=\"{}\"/>\n",
            escape_xml(path),
            Palette::LIGHT.canvas,
        );
        diagram.draw(&rows, &Palette::LIGHT, &mut |shape| {
            svg += &element(&shape);
            svg.push('\n');
        });
        Self { width, height, unclosed: svg }
    }

    /// For a reader that has the fonts.
    pub fn element(&self) -> String {
        format!("{}</svg>", self.unclosed)
    }

    /// A file that carries its fonts, since captions were fitted to their cards in those.
    pub fn file(&self) -> String {
        format!("{}<style>\n{}</style>\n</svg>\n", self.unclosed, font_faces())
    }
}

/// CSS that holds both weights of Inter.
pub fn font_faces() -> String {
    let face = |(weight, bytes): (u32, &[u8])| {
        let data = STANDARD.encode(bytes);
        format!("@font-face {{ font-family: Inter; font-weight: {weight}; src: url(data:font/otf;base64,{data}); }}\n")
    };
    [(400, fonts::REGULAR), (600, fonts::SEMIBOLD)].map(face).concat()
}

fn element(shape: &Shape) -> String {
    match shape {
        Shape::Box { rect, radii, fill, stroke, dashed } => {
            let dashes = if *dashed { " stroke-dasharray=\"4 3\"" } else { "" };
            let (path, fill, stroke) = (rounded(*rect, *radii), paint(*fill), paint(*stroke));
            format!("<path d=\"{path}\" fill=\"{fill}\" stroke=\"{stroke}\"{dashes}/>")
        }
        Shape::Line { points, width, color } => format!(
            "<polyline points=\"{}\" fill=\"none\" stroke=\"{color}\" stroke-width=\"{width}\" \
             stroke-linejoin=\"round\"/>",
            listed(points)
        ),
        Shape::Triangle { points, color } => format!("<polygon points=\"{}\" fill=\"{color}\"/>", listed(points)),
        Shape::Text { at, text, font, color } => {
            let (size, weight) = (f64::from(font.size), if font.bold { 600 } else { 400 });
            format!(
                "<text x=\"{:.1}\" y=\"{:.1}\" font-size=\"{size}\" font-weight=\"{weight}\" fill=\"{color}\">{}</text>",
                at.x,
                at.y + BASELINE * size,
                escape_xml(text)
            )
        }
        Shape::Icon { center, size, name, fallback, color } => {
            let Some((path, middle)) = icon_path(name).or_else(|| icon_path(fallback)) else { return String::new() };
            let scale = f64::from(*size) / f64::from(ICON_SIDE);
            let (x, y) = (center.x - f64::from(*size) / 2.0, center.y + f64::from(middle) * scale);
            format!(
                "<path transform=\"matrix({scale:.4} 0 0 -{scale:.4} {x:.1} {y:.1})\" fill=\"{color}\" d=\"{path}\"/>"
            )
        }
    }
}

fn paint(color: Option<Color>) -> String {
    color.map_or_else(|| "none".to_owned(), |color| color.to_string())
}

fn listed(points: &[Point]) -> String {
    points.iter().map(|Point { x, y }| format!("{x:.1},{y:.1}")).collect::<Vec<_>>().join(" ")
}

/// The path of a rectangle whose top and bottom corners have radii of their own.
fn rounded(Rect { min, max }: Rect, radii: [f32; 2]) -> String {
    let [top, bottom] = radii.map(|radius| f64::from(radius).min((max.x - min.x) / 2.0).min((max.y - min.y) / 2.0));
    let corner = |radius: f64, x: f64, y: f64| format!("a{radius} {radius} 0 0 1 {} {}", radius * x, radius * y);
    format!(
        "M{:.1} {:.1}{}H{:.1}{}V{:.1}{}H{:.1}{}Z",
        min.x,
        min.y + top,
        corner(top, 1.0, -1.0),
        max.x - top,
        corner(top, 1.0, 1.0),
        max.y - bottom,
        corner(bottom, -1.0, 1.0),
        min.x + bottom,
        corner(bottom, -1.0, -1.0),
    )
}
