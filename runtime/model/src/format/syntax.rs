//! The grammar of JSON with comments and trailing commas, over `jsonc-parser`'s tokens.
//!
//! That crate's own parser recurses, and builds a syntax tree many times the size of the file.

use jsonc_parser::errors::{ParseError, ParseErrorKind};
use jsonc_parser::tokens::Token;
use jsonc_parser::{ParseStringErrorKind, Scanner, ScannerOptions};

use super::json::{JsonDocument, Shape, Slot};
use super::parsed::{Parsed, SourceMap};
use super::text::{count_newlines, decode_text, error_at};
use crate::compact::sort_by_key;
use crate::{Code, Diagnostic, MAX_LEVELS, MAX_NODES, shortened};

/// Two for each level of the deepest tree, and room for a parameter's value.
const MAX_NESTING: usize = 2 * MAX_LEVELS + 100;
/// Values and comment lines in one file; this bounds the memory that reading takes.
const MAX_VALUES: usize = 6 * MAX_NODES;
/// The most problems that reading reports for one file.
pub(super) const MAX_PROBLEMS: usize = 1000;

const CUT_SHORT: &str = "the file ends too early: it was cut short, or a closing quote or bracket is missing";
const DECIMAL_COMMA: &str = "a number cannot contain a comma; write decimals with a point, as in 1.5";
const STRICT: ScannerOptions = ScannerOptions {
    allow_single_quoted_strings: false,
    allow_hexadecimal_numbers: false,
    allow_unary_plus_numbers: false,
    allow_bare_decimal_point_numbers: false,
    allow_non_finite_numbers: false,
    allow_extended_string_escapes: false,
};

/// Reads any JSON file as people save it. A key that is written twice is an error, and makes the result lossy.
pub fn read_json(file: &str, bytes: &[u8]) -> Parsed<JsonDocument> {
    match decode_text(file, bytes) {
        Ok(text) => read_json_text(file, &text),
        Err(problem) => Parsed::refused(vec![problem]),
    }
}

pub(super) fn read_json_text(file: &str, text: &str) -> Parsed<JsonDocument> {
    let mut parser = Parser { file, text, line: 1, ..Parser::default() };
    match parser.run() {
        Ok(()) => {
            let Parser { document, problems, .. } = parser;
            Parsed { value: Some(document), lossy: !problems.is_empty(), problems, lines: SourceMap::default() }
        }
        Err(FatalError(Code::Limit, cause)) => Parsed::refused(vec![error_at(Code::Limit, file, parser.line, cause)]),
        Err(FatalError(code, cause)) => {
            parser.problems.push(error_at(code, file, parser.line, cause));
            Parsed::refused(conflict_markers(file, text).unwrap_or(parser.problems))
        }
    }
}

/// The unresolved conflicts of a merge, which explain any other syntax error.
fn conflict_markers(file: &str, text: &str) -> Option<Vec<Diagnostic>> {
    const CAUSE: &str = "a git conflict marker; keep one side of the conflict and remove the markers";
    ["<<<<<<<", "=======", ">>>>>>>"].into_iter().filter(|marker| text.contains(marker)).find_map(|marker| {
        let marked = (1..).zip(text.lines()).filter(|(_, line)| line.starts_with(marker)).take(MAX_PROBLEMS);
        let found: Vec<Diagnostic> = marked.map(|(line, _)| error_at(Code::Syntax, file, line, CAUSE)).collect();
        (!found.is_empty()).then_some(found)
    })
}

/// An error that ends reading.
struct FatalError(Code, String);

fn syntax(cause: impl Into<String>) -> FatalError {
    FatalError(Code::Syntax, cause.into())
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Expect {
    #[default]
    Value,
    ItemOrClose,
    NameOrClose,
    Colon,
    CommaOrClose,
    End,
}

#[derive(Default)]
struct Parser<'a> {
    file: &'a str,
    text: &'a str,
    document: JsonDocument,
    problems: Vec<Diagnostic>,
    expect: Expect,
    line: u32,
    values: usize,
    /// Each unclosed list or object: its slot, and where its names begin in `names`.
    open: Vec<(u32, usize)>,
    names: Vec<Slot>,
    /// The line of the last token, and the slot that a comment after it on that line is attached to.
    previous: (u32, u32),
    /// How many of the last comments are not yet attached to a value.
    unattached: usize,
}

impl Parser<'_> {
    fn run(&mut self) -> Result<(), FatalError> {
        let text: &str = self.text;
        let mut scanner = Scanner::new(text, &STRICT);
        let mut counted: usize = 0;
        loop {
            let scanned: Result<Option<Token>, ParseError> = scanner.scan();
            if matches!(scanned, Ok(None)) {
                return self.finish();
            }
            let start: usize = scanner.token_start();
            self.line += count_newlines(&text.as_bytes()[counted..start]);
            counted = start;
            match scanned {
                Ok(Some(Token::String(_))) if text[start..scanner.token_end()].contains('\n') => {
                    return Err(syntax("text has no closing quote on its line; write a line break in it as \\n"));
                }
                Ok(Some(Token::CommentLine(comment))) => self.comment(comment.strip_prefix(' ').unwrap_or(comment))?,
                Ok(Some(Token::CommentBlock(comment))) => self.block_comment(comment)?,
                Ok(Some(token)) => self.token(&token, start)?,
                Ok(None) => {}
                Err(error) => return Err(syntax(token_fault(&error, &text[start..]))),
            }
        }
    }

    fn finish(&mut self) -> Result<(), FatalError> {
        self.attach_comments(0);
        match self.expect {
            Expect::End => Ok(()),
            _ if self.document.slots.is_empty() => Err(syntax("the file is empty")),
            _ => Err(syntax(CUT_SHORT)),
        }
    }

    fn token(&mut self, token: &Token, start: usize) -> Result<(), FatalError> {
        let inside: Option<Shape> = self.open.last().map(|(slot, _)| self.document.slots[*slot as usize].shape);
        match (self.expect, token, inside) {
            (Expect::NameOrClose, Token::String(name), _) => {
                let slot: Slot = self.push(Shape::Text, name);
                self.names.push(slot);
                if self.names.len() > MAX_NODES {
                    return Err(FatalError(
                        Code::Limit,
                        format!("this object is past the limit of {MAX_NODES} fields"),
                    ));
                }
                self.expect = Expect::Colon;
            }
            (Expect::Colon, Token::Colon, _) => self.expect = Expect::Value,
            (Expect::CommaOrClose, Token::Comma, Some(Shape::List)) => self.expect = Expect::ItemOrClose,
            (Expect::CommaOrClose, Token::Comma, _) => self.expect = Expect::NameOrClose,
            (Expect::NameOrClose | Expect::CommaOrClose, Token::CloseBrace, Some(Shape::Object))
            | (Expect::ItemOrClose | Expect::CommaOrClose, Token::CloseBracket, Some(Shape::List)) => self.close(),
            (Expect::Value | Expect::ItemOrClose, ..) => self.value(token, start)?,
            _ => return Err(self.unexpected(token, start)),
        }
        self.previous.0 = self.line;
        Ok(())
    }

    fn value(&mut self, token: &Token, start: usize) -> Result<(), FatalError> {
        let (shape, text): (Shape, &str) = match token {
            Token::Null => (Shape::Null, ""),
            Token::Boolean(flag) => (Shape::Bool(*flag), ""),
            Token::Number(digits) if digits.parse::<f64>().is_ok_and(f64::is_finite) => (Shape::Number, digits),
            Token::Number(digits) => return Err(syntax(format!("the number {} is too large", shortened(digits, 20)))),
            Token::String(text) => (Shape::Text, text),
            Token::OpenBracket => (Shape::List, ""),
            Token::OpenBrace => (Shape::Object, ""),
            _ => return Err(self.unexpected(token, start)),
        };
        self.count_values(1)?;
        self.push(shape, text);
        self.expect = match shape {
            Shape::List => Expect::ItemOrClose,
            Shape::Object => Expect::NameOrClose,
            _ => self.after_value(),
        };
        if matches!(shape, Shape::List | Shape::Object) {
            self.open.push((self.previous.1, self.names.len()));
        }
        if self.open.len() > MAX_NESTING {
            return Err(FatalError(
                Code::Limit,
                format!("this is nested deeper than the limit of {MAX_LEVELS} levels"),
            ));
        }
        Ok(())
    }

    fn count_values(&mut self, values: usize) -> Result<(), FatalError> {
        self.values += values;
        if self.values > MAX_VALUES {
            let cause = format!("the file is past the limit of {MAX_NODES} nodes or {MAX_VALUES} values");
            return Err(FatalError(Code::Limit, cause));
        }
        Ok(())
    }

    fn after_value(&self) -> Expect {
        if self.open.is_empty() { Expect::End } else { Expect::CommaOrClose }
    }

    fn push(&mut self, shape: Shape, text: &str) -> Slot {
        let start = self.document.texts.len() as u32;
        let slot = Slot { shape, line: self.line, start, end: start + text.len() as u32 };
        self.previous.1 = self.document.slots.len() as u32;
        self.attach_comments(self.previous.1);
        self.document.texts.push_str(text);
        self.document.slots.push(slot);
        slot
    }

    fn close(&mut self) {
        let Some((index, first_name)) = self.open.pop() else { return };
        self.document.slots[index as usize].end = self.document.slots.len() as u32;
        self.attach_comments(index);
        self.previous.1 = index;
        self.expect = self.after_value();
        self.report_duplicates(first_name);
        self.names.truncate(first_name);
    }

    fn report_duplicates(&mut self, first_name: usize) {
        let (document, names): (&JsonDocument, &mut [Slot]) = (&self.document, &mut self.names[first_name..]);
        sort_by_key(names, |name| document.text(*name));
        for pair in names.windows(2) {
            if document.text(pair[0]) == document.text(pair[1]) && self.problems.len() < MAX_PROBLEMS {
                let (name, first_line) = (shortened(document.text(pair[0]), 60), pair[0].line);
                let cause = format!("duplicate key \"{name}\": it is also on line {first_line}; remove one");
                self.problems.push(error_at(Code::Format, self.file, pair[1].line, cause));
            }
        }
    }

    fn block_comment(&mut self, comment: &str) -> Result<(), FatalError> {
        let body: &str = comment.trim_matches('*').trim();
        body.lines().try_for_each(|line| self.comment(line.trim().trim_start_matches("* ")))
    }

    /// A comment is attached to the value before it on its line, or else to the next value.
    fn comment(&mut self, line: &str) -> Result<(), FatalError> {
        self.count_values(3)?;
        self.document.comments.push((self.previous.1, line.trim_end().to_owned()));
        self.unattached += usize::from(self.previous.0 != self.line);
        Ok(())
    }

    fn attach_comments(&mut self, slot: u32) {
        while self.unattached > 0 {
            let at: usize = self.document.comments.len() - self.unattached;
            self.document.comments[at].0 = slot;
            self.unattached -= 1;
        }
    }

    fn unexpected(&self, token: &Token, start: usize) -> FatalError {
        let found = shortened(token.as_str(), 30);
        let after_digit_and_comma = matches!(self.text.as_bytes()[..start], [.., b'0'..=b'9', b',']);
        syntax(match (self.expect, token) {
            (Expect::End, _) => format!("'{found}' comes after the end of the JSON; a bracket may close too early"),
            (Expect::NameOrClose, Token::Number(_)) if after_digit_and_comma => DECIMAL_COMMA.to_owned(),
            (_, Token::Word(word)) if start + word.len() == self.text.len() && start > 0 => CUT_SHORT.to_owned(),
            (_, Token::Word(word)) => bare_word(word),
            (Expect::NameOrClose, _) => format!("expected a name in double quotes or '}}', but found '{found}'"),
            (Expect::Colon, _) => format!("expected ':' after the name, but found '{found}'"),
            (Expect::CommaOrClose, Token::CloseBrace | Token::CloseBracket) => {
                let opened: u32 = self.open.last().map_or(1, |(slot, _)| self.document.slots[*slot as usize].line);
                format!("'{found}' does not match the bracket that opens on line {opened}")
            }
            (Expect::CommaOrClose, _) => format!("a comma is missing before '{found}'"),
            (Expect::Value | Expect::ItemOrClose, _) => format!("expected a value, but found '{found}'"),
        })
    }
}

fn bare_word(word: &str) -> String {
    match word.to_ascii_lowercase().as_str() {
        lower @ ("true" | "false" | "null") => format!("write {lower} in small letters, not {word}"),
        "nan" | "inf" | "infinity" => format!("'{word}' is not JSON; a number must be finite"),
        _ => format!("'{}' is not JSON; names and text go in double quotes", shortened(word, 30)),
    }
}

/// Why the token at the start of `rest` cannot be scanned.
fn token_fault(error: &ParseError, rest: &str) -> String {
    let word: &str = rest.split(|character: char| !character.is_alphanumeric()).next().unwrap_or_default();
    let is_last = !rest.trim_end().contains(['\n', '}', ']']);
    match error.kind() {
        ParseErrorKind::UnterminatedCommentBlock => "this comment is never closed with */".to_owned(),
        ParseErrorKind::SingleQuotedStringsNotAllowed => "text goes in double quotes, not single ones".to_owned(),
        ParseErrorKind::String(ParseStringErrorKind::UnterminatedStringLiteral) => CUT_SHORT.to_owned(),
        ParseErrorKind::UnexpectedToken if rest == "/" => CUT_SHORT.to_owned(),
        ParseErrorKind::UnexpectedToken if !word.is_empty() => bare_word(word),
        ParseErrorKind::UnexpectedToken => match rest.chars().next().unwrap_or_default() {
            '“' | '”' | '„' => "text goes in straight double quotes, not curly ones".to_owned(),
            other => format!("the character {other:?} is not JSON"),
        },
        _ if is_last => CUT_SHORT.to_owned(),
        ParseErrorKind::String(_) => "a backslash in text must be doubled; paths can use / instead".to_owned(),
        _ => "this is not a JSON number; write numbers as in 3, -2 or 0.5".to_owned(),
    }
}
