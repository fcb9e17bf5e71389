//! Turns the untyped text of XML attributes into JSON literals.

use treewright_model::format::canonical_json;
use treewright_model::{Json, Type};

/// The most likely meaning of untyped text. It is a number only if printing that number gives the same text, apart
/// from zero padding: `2.0` and `0.50` are numbers, while `+33` and `1.10` stay text.
pub fn guess_literal(text: &str) -> Json {
    let unpadded: &str = match text.split_once('.') {
        Some((whole, zeros)) if !zeros.is_empty() && zeros.bytes().all(|digit| digit == b'0') => whole,
        Some(("0" | "-0", _)) => text.trim_end_matches('0'),
        _ => text,
    };
    let wanted: Type = match text {
        "true" | "false" | "True" | "False" => Type::Bool,
        _ if text.parse::<i64>().is_ok_and(|number| number.to_string() == text) => Type::Int,
        _ if text.contains('.') && text.parse::<f64>().is_ok_and(|number| number.to_string() == unpadded) => {
            Type::Float
        }
        _ => Type::String,
    };
    parse_literal(text, &wanted).unwrap_or_else(|| text.into())
}

/// Untyped text as a literal of this type, by the rules of BehaviorTree.CPP.
pub fn parse_literal(text: &str, wanted: &Type) -> Option<Json> {
    let list = |item: &Type| text.split_terminator(';').map(|part| parse_literal(part, item)).collect::<Option<Json>>();
    let literal: Json = match (wanted, text.trim()) {
        (Type::Any, _) => guess_literal(text),
        (Type::Bool, "true" | "True" | "TRUE" | "1") => true.into(),
        (Type::Bool, "false" | "False" | "FALSE" | "0") => false.into(),
        (Type::Int | Type::Entity, digits) => digits.parse::<i64>().ok()?.into(),
        (Type::Float, digits) => canonical_json(&digits.parse::<f64>().ok()?.into()),
        (Type::Vec2 | Type::Vec3, _) => list(&Type::Float)?,
        (Type::List(item), _) => list(&item.value_type)?,
        _ => text.into(),
    };
    wanted.read(&literal).is_ok().then_some(literal)
}

/// The narrowest type of a literal.
pub fn type_of(literal: &Json) -> Type {
    match literal {
        Json::Bool(_) => Type::Bool,
        Json::Number(number) if number.is_i64() => Type::Int,
        Json::Number(_) => Type::Float,
        Json::String(_) => Type::String,
        _ => Type::Any,
    }
}
