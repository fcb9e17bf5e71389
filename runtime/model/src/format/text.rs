//! From the bytes that a person's text editor saved to text.

use std::borrow::Cow;

use crate::storage::too_large;
use crate::{Code, Diagnostic, MAX_FILE_BYTES, Place};

pub(super) fn error_at(code: Code, file: &str, line: u32, message: impl Into<String>) -> Diagnostic {
    Diagnostic { line: Some(line), ..Diagnostic::error(code, file, Place::File, message) }
}

/// Decodes UTF-8 or UTF-16, with or without a byte-order mark. Every line of the result ends in `\n`.
pub fn decode_text<'a>(file: &str, bytes: &'a [u8]) -> Result<Cow<'a, str>, Diagnostic> {
    if bytes.len() as u64 > MAX_FILE_BYTES {
        return Err(too_large(file));
    }
    let decoded: Result<Cow<'a, str>, (u32, &str)> = match bytes {
        [0xff, 0xfe, 0, 0, ..] | [0, 0, 0xfe, 0xff, ..] => Err((1, "the file is UTF-32 text; save it as UTF-8")),
        [0xef, 0xbb, 0xbf, rest @ ..] => utf8(rest),
        [0xff, 0xfe, rest @ ..] => utf16(rest, u16::from_le_bytes),
        [0xfe, 0xff, rest @ ..] => utf16(rest, u16::from_be_bytes),
        [1..=0x7f, 0, ..] => utf16(bytes, u16::from_le_bytes),
        [0, 1..=0x7f, ..] => utf16(bytes, u16::from_be_bytes),
        _ => utf8(bytes),
    };
    let text: Cow<'a, str> = decoded.map_err(|(line, cause)| error_at(Code::Syntax, file, line, cause))?;
    Ok(if text.contains('\r') { Cow::Owned(with_plain_line_ends(&text)) } else { text })
}

fn with_plain_line_ends(text: &str) -> String {
    let mut plain = String::with_capacity(text.len());
    let mut after_return = false;
    for character in text.chars() {
        match character {
            '\n' if after_return => {}
            '\r' => plain.push('\n'),
            other => plain.push(other),
        }
        after_return = character == '\r';
    }
    plain
}

pub(super) fn count_newlines(bytes: &[u8]) -> u32 {
    bytes.iter().filter(|byte| **byte == b'\n').count() as u32
}

fn utf8(bytes: &[u8]) -> Result<Cow<'_, str>, (u32, &'static str)> {
    str::from_utf8(bytes).map(Cow::Borrowed).map_err(|error| {
        let cause: &str = match error.error_len() {
            None => "the file ends in the middle of a character; it was cut short, or is not UTF-8",
            Some(_) => "this line is not UTF-8 text; save the file with the UTF-8 encoding",
        };
        (1 + count_newlines(&bytes[..error.valid_up_to()]), cause)
    })
}

fn utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> Result<Cow<'static, str>, (u32, &'static str)> {
    let (pairs, odd_byte): (&[[u8; 2]], &[u8]) = bytes.as_chunks();
    let mut text = String::with_capacity(pairs.len());
    let broken = |text: &str, cause: &'static str| (1 + count_newlines(text.as_bytes()), cause);
    for character in char::decode_utf16(pairs.iter().copied().map(unit)) {
        text.push(character.map_err(|_| broken(&text, "this line is not valid UTF-16 text"))?);
    }
    if odd_byte.is_empty() {
        Ok(Cow::Owned(text))
    } else {
        Err(broken(&text, "the file ends in the middle of a character; it was cut short"))
    }
}
