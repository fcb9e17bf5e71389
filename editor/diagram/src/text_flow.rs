//! Wraps text into the lines of a card or a label.

use treewright_model::shortened;

use crate::fonts::{Font, Measure};
use crate::palette::Ink;

/// The most of one caption, line of dialogue, value or note that a picture shows.
pub const MAX_TEXT_CHARS: usize = 1000;
pub const LINE_HEIGHT: f32 = 16.0;
/// Between two pieces of text on one line.
const SPACING: f32 = 7.0;

/// One line, or a part of one.
#[derive(Clone, Debug, PartialEq)]
pub struct Text {
    /// Its left end, from the left of the card or label.
    pub x: f32,
    /// Its vertical middle, from the top of the card or label.
    pub y: f32,
    pub width: f32,
    pub words: Box<str>,
    pub font: Font,
    pub ink: Ink,
    /// It goes on from the text before it, which was wrapped.
    pub continues: bool,
}

pub struct TextFlow {
    pub texts: Vec<Text>,
    /// Where lines begin.
    left: f32,
    measure: Measure,
    right: f32,
    /// Where the present line must end. The first may be shorter than the rest.
    line_end: f32,
    x: f32,
    /// The top of the present line.
    top: f32,
}

impl TextFlow {
    pub fn new(measure: Measure, left: f32, right: f32, top: f32) -> Self {
        Self { texts: Vec::new(), left, measure, right, line_end: right, x: left, top }
    }

    /// Keeps the end of the present line free.
    pub fn reserve(&mut self, width: f32) {
        self.line_end -= width;
    }

    /// Changes where lines begin. The present one must be empty.
    pub fn set_left(&mut self, left: f32) {
        (self.left, self.x) = (left, left);
    }

    pub fn skip(&mut self, width: f32) {
        self.x += width;
    }

    pub fn fits_on_line(&self, words: &str, font: Font) -> bool {
        self.x + (self.measure)(words, font) <= self.line_end
    }

    /// Ends the present line, unless it is empty.
    pub fn end_line(&mut self) {
        if self.x > self.left {
            self.next_line();
        }
    }

    fn next_line(&mut self) {
        (self.x, self.line_end, self.top) = (self.left, self.right, self.top + LINE_HEIGHT);
    }

    /// Ends the line, leaves a gap, and returns the y below it.
    pub fn gap(&mut self, height: f32) -> f32 {
        self.end_line();
        self.top += height;
        self.top
    }

    /// Adds words on the present line if they all fit there, and otherwise from the next.
    pub fn add_unsplit(&mut self, words: &str, font: Font, ink: Ink) {
        if !self.fits_on_line(words, font) {
            self.end_line();
        }
        self.add(words, font, ink);
    }

    /// Adds words from where the last ended. Line breaks in them are kept.
    pub fn add(&mut self, words: &str, font: Font, ink: Ink) {
        for (number, paragraph) in shortened(words, MAX_TEXT_CHARS).lines().enumerate() {
            if number > 0 {
                self.end_line();
            }
            let paragraph = paragraph.replace(char::is_control, " ");
            let (mut rest, first) = (paragraph.trim(), self.texts.len());
            while !rest.is_empty() {
                let (line, after) = rest.split_at(self.break_in(rest, font));
                if !line.is_empty() {
                    self.push(line.trim_end(), font, ink, self.texts.len() > first);
                }
                rest = after.trim_start();
                if !rest.is_empty() {
                    self.next_line();
                }
            }
        }
    }

    fn push(&mut self, words: &str, font: Font, ink: Ink, continues: bool) {
        let width = (self.measure)(words, font);
        self.texts.push(Text {
            x: self.x,
            y: self.top + LINE_HEIGHT / 2.0,
            width,
            words: words.into(),
            font,
            ink,
            continues,
        });
        self.x += width + SPACING;
    }

    /// How many bytes go on the present line. A word is split only if it is longer than a whole line.
    fn break_in(&self, words: &str, font: Font) -> usize {
        if self.fits_on_line(words, font) {
            return words.len();
        }
        let mut x = self.x;
        let overflows = |(_, letter): &(usize, char)| {
            x += (self.measure)(letter.encode_utf8(&mut [0; 4]), font);
            x > self.line_end
        };
        let Some((end, letter)) = words.char_indices().find(overflows) else { return words.len() };
        let through = end + letter.len_utf8();
        let first_word = words.split(' ').next().unwrap_or(words);
        match words[..through].rfind(' ') {
            Some(space) => space,
            None if self.left + (self.measure)(first_word, font) <= self.right => 0,
            None if end == 0 && self.x == self.left => through,
            None => end,
        }
    }
}
