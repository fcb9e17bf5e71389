//! Takes the BBCode out of a tree's description.

use std::collections::BTreeSet;

/// Drops each tag that is closed somewhere in the text, and keeps other brackets, such as those of `items[0]`.
pub fn plain_text(text: &str) -> String {
    let closed: BTreeSet<&str> = text.split("[/").skip(1).filter_map(|rest| Some(rest.split_once(']')?.0)).collect();
    let mut pieces = text.split('[');
    let mut plain: String = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let is_paired =
            |tag: &str| tag.trim_start_matches('/').split(['=', ' ']).next().is_some_and(|name| closed.contains(name));
        plain += &match piece.split_once(']') {
            Some((status @ ("SUCCESS" | "FAILURE" | "RUNNING"), after)) => format!("{status}{after}"),
            Some(("br", after)) => format!("\n{after}"),
            Some((tag, after)) if is_paired(tag) => after.to_owned(),
            _ => format!("[{piece}"),
        };
    }
    plain
}
