//! The typeface, and how wide text is in it.

use std::sync::LazyLock;

pub static REGULAR: &[u8] = include_bytes!("../assets/fonts/Inter-Regular.otf");
pub static SEMIBOLD: &[u8] = include_bytes!("../assets/fonts/Inter-SemiBold.otf");

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Font {
    /// The size of an em, in points.
    pub size: f32,
    pub bold: bool,
}

impl Font {
    pub const TITLE: Self = Self { size: 13.0, bold: true };
    pub const BODY: Self = Self { size: 13.0, bold: false };
    pub const DETAIL: Self = Self { size: 12.0, bold: false };
    pub const TAG: Self = Self { size: 12.0, bold: true };
}

/// The width of one line of text, in points.
pub type Measure = fn(&str, Font) -> f32;

/// A [`Measure`] for Inter, without kerning. A character that Inter lacks counts as an em, as Chinese ones are.
pub fn text_width(text: &str, font: Font) -> f32 {
    static WEIGHTS: LazyLock<[Advances; 2]> = LazyLock::new(|| [REGULAR, SEMIBOLD].map(Advances::new));
    let advances = &WEIGHTS[usize::from(font.bold)];
    text.chars().map(|letter| advances.of(letter)).sum::<f32>() * font.size
}

/// In ems.
struct Advances {
    face: ttf_parser::Face<'static>,
    ascii: [f32; 128],
}

impl Advances {
    fn new(bytes: &'static [u8]) -> Self {
        let face = ttf_parser::Face::parse(bytes, 0).expect("the built-in font is valid");
        Self { ascii: std::array::from_fn(|code| advance(&face, char::from(code as u8))), face }
    }

    fn of(&self, letter: char) -> f32 {
        self.ascii.get(letter as usize).copied().unwrap_or_else(|| advance(&self.face, letter))
    }
}

fn advance(face: &ttf_parser::Face, letter: char) -> f32 {
    let units = face.glyph_index(letter).and_then(|glyph| face.glyph_hor_advance(glyph));
    units.map_or(1.0, |units| f32::from(units) / f32::from(face.units_per_em()))
}
