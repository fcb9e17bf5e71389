//! Reads a template, such as `{left} s left`, into a term.

use std::collections::BTreeMap;

use super::error::{ExpressionError, ExpressionFault};
use super::key_table::KeyTable;
use super::parser::{check_length, parse_slot};
use super::slots::{Piece, pieces, split_slot};
use super::syntax::Term;
use crate::{KeyDecl, Name, Type, Value};

/// What is wrong with a template, given a tree's keys.
pub fn check_template(text: &str, keys: &BTreeMap<Name, KeyDecl>) -> Result<(), ExpressionError> {
    parse_template(text, &KeyTable::new(keys)).map(drop)
}

pub(crate) fn parse_template(text: &str, keys: &KeyTable<'_>) -> Result<Term, ExpressionError> {
    check_length(text)?;
    let mut parts = Vec::new();
    for (piece, span) in pieces(text) {
        let written = &text[span.clone()];
        let error = |fault, message| Err(ExpressionError { span: span.clone(), message, fault });
        let (slot, format) = match piece {
            Piece::Text(plain) => {
                parts.push((Term::Constant(Value::Text(plain.into())), None));
                continue;
            }
            Piece::LoneBrace => {
                let message = format!("a '{written}' has no partner; write '{written}{written}' to show a brace");
                return error(ExpressionFault::Syntax, message);
            }
            Piece::Slot(slot, format) => (slot, format),
        };
        let [key, path] = split_slot(text, slot, &|name| keys.get(name).is_some());
        if key.is_empty() {
            return error(ExpressionFault::Syntax, "a slot must start with the name of a key, as in {left}".to_owned());
        }
        let (term, held) = parse_slot(text, key, path, keys)?;
        let decimals = match format.map(|format| format.trim().as_bytes()) {
            None => None,
            Some([digit @ b'0'..=b'9']) => Some(digit - b'0'),
            Some(_) => {
                let message = "after ':' comes the number of decimals, from 0 to 9, as in {speed:1}";
                return error(ExpressionFault::Syntax, message.to_owned());
            }
        };
        if decimals.is_some() && !matches!(held, Type::Int | Type::Float | Type::Vec2 | Type::Vec3 | Type::Any) {
            return error(ExpressionFault::Type, format!("{written} needs a number, not {}", held.in_words()));
        }
        parts.push((term, decimals));
    }
    Ok(Term::Text(parts))
}
