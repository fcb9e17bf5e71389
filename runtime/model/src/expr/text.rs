//! What can be told from the text of an expression, even if it is not a valid one.

use std::ops::Range;

use super::lexer::{Lexer, Token};

/// Where key names stand in `text`.
pub fn expression_keys(text: &str) -> Vec<Range<usize>> {
    let mut tokens = Lexer::new(text).peekable();
    let mut spans = Vec::new();
    while let Some((token, span)) = tokens.next() {
        if matches!(token, Token::Word(_)) && !matches!(tokens.peek(), Some((Token::Symbol("("), _))) {
            spans.push(span);
        }
    }
    spans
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
