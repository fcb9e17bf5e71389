//! Lines, which are the texts that players see, and their translations.

mod finder;
mod language;
mod line;
mod slots;
mod translating;
mod translation;

pub use finder::{LineFinder, line_id, marked_texts};
pub use language::{Language, language_of, language_tag};
pub use line::{Holder, SourceLine, with_values};
pub use slots::{fill_slots, follow_slots, slot_expressions, slot_mismatch, slot_spans, slots_of, values_in};
pub use translation::{Translation, Translations, Unusable};

/// Whether a parameter or field of this name says who speaks.
pub fn is_speaker(name: &str) -> bool {
    ["speaker", "character", "actor", "who"].iter().any(|known| known.eq_ignore_ascii_case(name))
}
