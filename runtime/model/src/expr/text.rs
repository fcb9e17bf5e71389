//! What can be told from the text of an expression or a template, even if it is not a valid one.

use std::ops::Range;

use super::lexer::{Lexer, Token};
use super::slots::{Piece, pieces, split_slot};

/// Where key names stand in `text`. Functions, fields and the operator `in` are not keys.
pub fn expression_keys(text: &str) -> Vec<Range<usize>> {
    keys_after(text, false)
}

/// `follows_value` says whether a value ends just before `text`.
fn keys_after(text: &str, mut follows_value: bool) -> Vec<Range<usize>> {
    let mut tokens = Lexer::new(text).peekable();
    let mut spans = Vec::new();
    while let Some((token, span)) = tokens.next() {
        follows_value = match token {
            Token::Word("in") if follows_value => false,
            Token::Word(_) => {
                if !matches!(tokens.peek(), Some((Token::Symbol("("), _))) {
                    spans.push(span);
                }
                true
            }
            Token::Symbol(symbol) => matches!(symbol, ")" | "]"),
            Token::Stray(_) => false,
            Token::Number(_) | Token::Text(_) | Token::Bool(_) | Token::Field(_) | Token::UnclosedText => true,
        };
    }
    spans
}

/// Where key names stand in a template. `is_key` says which names are declared, since `{ship.name}` is the key of
/// that name if there is one, and a field of `ship` if not.
pub fn template_keys(text: &str, is_key: impl Fn(&str) -> bool) -> Vec<Range<usize>> {
    let mut spans = Vec::new();
    for (piece, _) in pieces(text) {
        let Piece::Slot(slot, _) = piece else { continue };
        let [key, path] = split_slot(text, slot, &is_key);
        spans.extend(Some(key).filter(|key| !key.is_empty()));
        let indices = keys_after(&text[path.clone()], true).into_iter();
        spans.extend(indices.map(|span| path.start + span.start..path.start + span.end));
    }
    spans
}

/// The template that says just `text`.
pub fn escaped_template(text: &str) -> String {
    text.replace('{', "{{").replace('}', "}}")
}

/// What a template says, if it has no slot and no lone brace.
pub fn plain_text(template: &str) -> Option<String> {
    pieces(template).map(|(piece, _)| if let Piece::Text(text) = piece { Some(text) } else { None }).collect()
}

/// Whether an expression can mention a key of this name.
pub fn is_expression_name(name: &str) -> bool {
    Lexer::new(name).next() == Some((Token::Word(name), 0..name.len()))
}

/// Each quoted text in `text`: where it stands, quotes included, and what it says.
pub fn expression_texts(text: &str) -> Vec<(Range<usize>, String)> {
    Lexer::new(text)
        .filter_map(|(token, span)| if let Token::Text(said) = token { Some((span, said)) } else { None })
        .collect()
}

/// `text` as a literal of an expression.
pub fn quoted(text: &str) -> String {
    format!("'{}'", text.replace('\\', "\\\\").replace('\'', "\\'"))
}
