//! Splits an expression into tokens. It never stops early: what it cannot read is a token too.

use std::ops::Range;

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Token<'a> {
    Number(&'a str),
    Text(String),
    Bool(bool),
    Word(&'a str),
    /// A name after a dot. Any word will do, `not` and `true` included.
    Field(&'a str),
    /// An operator or punctuation. `and`, `or` and `not` arrive as `&&`, `||` and `!`.
    Symbol(&'static str),
    UnclosedText,
    Stray(char),
}

/// Longer symbols come before their prefixes.
const SYMBOLS: [&str; 19] =
    ["==", "!=", "<=", ">=", "&&", "||", "<", ">", "!", "+", "-", "*", "/", "%", "(", ")", "[", "]", ","];

pub(super) struct Lexer<'a> {
    text: &'a str,
    position: usize,
}

impl<'a> Lexer<'a> {
    pub fn new(text: &'a str) -> Self {
        Self::at(text, 0)
    }

    pub fn at(text: &'a str, position: usize) -> Self {
        Self { text, position }
    }
}

impl<'a> Iterator for Lexer<'a> {
    type Item = (Token<'a>, Range<usize>);

    fn next(&mut self) -> Option<Self::Item> {
        let rest: &str = self.text[self.position..].trim_start();
        let start: usize = self.text.len() - rest.len();
        let (token, length): (Token<'a>, usize) = match rest.chars().next()? {
            quote @ ('\'' | '"') => text(rest, quote),
            '0'..='9' => number(rest),
            '.' if rest[1..].starts_with(|next: char| next.is_ascii_digit()) => number(rest),
            '.' if rest[1..].starts_with(starts_word) => {
                let (_, length) = word(&rest[1..]);
                (Token::Field(&rest[1..=length]), length + 1)
            }
            first if starts_word(first) => word(rest),
            first => match SYMBOLS
                .iter()
                .find(|symbol| symbol.as_bytes()[0] == rest.as_bytes()[0] && rest.starts_with(**symbol))
            {
                Some(symbol) => (Token::Symbol(symbol), symbol.len()),
                None => (Token::Stray(first), first.len_utf8()),
            },
        };
        self.position = start + length;
        Some((token, start..self.position))
    }
}

fn starts_word(c: char) -> bool {
    c == '_' || c.is_alphabetic()
}

fn word(rest: &str) -> (Token<'_>, usize) {
    // Combining marks are not alphanumeric, yet many scripts need them inside a word.
    let continues = |c: char| c == '_' || c.is_alphanumeric() || !(c.is_ascii() || c.is_whitespace() || is_sign(c));
    let length: usize = rest.find(|c: char| !continues(c)).unwrap_or(rest.len());
    let token: Token<'_> = match &rest[..length] {
        "true" => Token::Bool(true),
        "false" => Token::Bool(false),
        "and" => Token::Symbol("&&"),
        "or" => Token::Symbol("||"),
        "not" => Token::Symbol("!"),
        name => Token::Word(name),
    };
    (token, length)
}

/// Latin-1 signs, typographic punctuation and mathematical symbols.
fn is_sign(c: char) -> bool {
    matches!(c, '\u{80}'..='\u{ff}' | '\u{2010}'..='\u{2bff}')
}

fn number(rest: &str) -> (Token<'_>, usize) {
    let bytes: &[u8] = rest.as_bytes();
    let continues = |at: usize| match bytes[at] {
        b'+' | b'-' => matches!(bytes[at - 1], b'e' | b'E'),
        byte => byte.is_ascii_alphanumeric() || byte == b'.' || byte == b'_',
    };
    let length: usize = (1..bytes.len()).find(|at| !continues(*at)).unwrap_or(bytes.len());
    (Token::Number(&rest[..length]), length)
}

fn text(rest: &str, quote: char) -> (Token<'_>, usize) {
    let mut content = String::new();
    let mut characters = rest.char_indices().skip(1).peekable();
    while let Some((at, character)) = characters.next() {
        if character == quote {
            return (Token::Text(content), at + 1);
        }
        let escaped = characters.next_if(|(_, next)| character == '\\' && matches!(next, '\\' | '\'' | '"'));
        content.push(escaped.map_or(character, |(_, next)| next));
    }
    (Token::UnclosedText, rest.len())
}
