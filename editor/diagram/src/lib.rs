//! A tree as a picture: its visible rows, their cards with wrapped text, the wires and state diagrams between them, and
//! the shapes that draw it all. The editor's graph and exported pictures both come from here.

mod card;
mod compact;
mod diagram;
mod draw;
pub mod export;
mod face;
mod face_cache;
pub mod fonts;
mod geometry;
mod index;
mod machine;
mod palette;
mod rows;
#[cfg(test)]
mod tests;
mod text_flow;
mod tidy;
mod words;

pub use card::{Area, AreaKind, Arrow, Card, Style};
pub use diagram::Diagram;
pub use draw::{CORNER, Pen, Shape};
pub use face::{BADGE, Face, Form};
pub use face_cache::FaceCache;
pub use fonts::{Font, Measure};
pub use geometry::{Point, Rect};
pub use index::Hit;
pub use palette::{Ink, Look, Palette, mix};
pub use rows::{Fold, Folds, Row, Rows};
pub use text_flow::Text;
pub use words::{dialogue, exits, role, transition_label, value_text};
