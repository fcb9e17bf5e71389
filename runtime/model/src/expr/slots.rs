//! Splits a template into text and slots. It never stops early: a brace that has no partner is a piece too.

use std::ops::Range;

use crate::MAX_EXPRESSION_LEVELS;

pub(crate) enum Piece<'a> {
    Text(&'a str),
    /// What stands between a pair of braces: where the part before any `:` is, and the part after it.
    Slot(Range<usize>, Option<&'a str>),
    LoneBrace,
}

/// Each piece, and where it stands.
pub(crate) fn pieces(text: &str) -> impl Iterator<Item = (Piece<'_>, Range<usize>)> {
    let mut end: usize = 0;
    std::iter::from_fn(move || {
        let (start, rest) = (end, &text[end..]);
        let next_brace = |from: usize| rest[from..].find(['{', '}']).map_or(rest.len(), |at| from + at);
        let (piece, length) = match rest.as_bytes() {
            [] => return None,
            [b'{', b'{', ..] | [b'}', b'}', ..] => (Piece::Text(&rest[..1]), 2),
            [b'{', ..] if rest[next_brace(1)..].starts_with('}') => {
                let inside: &str = &rest[1..next_brace(1)];
                let (path, format) = inside.split_once(':').map_or((inside, None), |(path, rest)| (path, Some(rest)));
                (Piece::Slot(start + 1..start + 1 + path.len(), format), inside.len() + 2)
            }
            [b'{' | b'}', ..] => (Piece::LoneBrace, 1),
            _ => (Piece::Text(&rest[..next_brace(0)]), next_brace(0)),
        };
        end += length;
        Some((piece, start..end))
    })
}

/// Where a slot's key stands, and where the rest of its path does.
///
/// A key's name may have spaces and dots in it, so the longest name that is declared wins.
pub(super) fn split_slot(text: &str, slot: Range<usize>, is_key: &impl Fn(&str) -> bool) -> [Range<usize>; 2] {
    let written: &str = &text[slot.clone()];
    let path: &str = if is_key(written) { written } else { written.trim() };
    let start: usize = if path == written { slot.start } else { slot.end - written.trim_start().len() };
    let steps = path.match_indices(['.', '[']).map(|(at, _)| at).take(MAX_EXPRESSION_LEVELS);
    let ends: Vec<usize> = steps.chain([path.len()]).collect();
    let length: usize = *ends.iter().rfind(|end| is_key(&path[..**end])).unwrap_or(&ends[0]);
    [start..start + length, start + length..start + path.len()]
}
