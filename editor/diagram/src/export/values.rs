//! Values and types in words, never shortened.

use treewright_model::format::{canonical_json, type_title};
use treewright_model::{Json, ParamSpec, Type, WrittenType, bound_key, formula_text, template_text};

/// A value on one line, but for the line breaks in its text.
pub fn value_words(value: &Json) -> String {
    let joined = |parts: Vec<String>, gap: &str| if parts.is_empty() { "none".to_owned() } else { parts.join(gap) };
    match value {
        _ if let Some(key) = bound_key(value) => format!("key {key}"),
        _ if let Some(formula) = formula_text(value) => format!("= {formula}"),
        _ if let Some(text) = template_text(value) => text.to_owned(),
        Json::Null => "not set".to_owned(),
        Json::String(text) if text.is_empty() => "\"\"".to_owned(),
        Json::String(text) => text.clone(),
        Json::Bool(_) | Json::Number(_) => canonical_json(value).to_string(),
        Json::Array(items) if is_vector(items) => {
            format!("({})", joined(items.iter().map(value_words).collect(), ", "))
        }
        Json::Array(items) => joined(items.iter().map(part_words).collect(), ", "),
        Json::Object(fields) => {
            joined(fields.iter().map(|(name, field)| format!("{name}: {}", part_words(field))).collect(), " · ")
        }
    }
}

fn part_words(part: &Json) -> String {
    if is_compound(part) { format!("[{}]", value_words(part)) } else { value_words(part) }
}

fn is_vector(items: &[Json]) -> bool {
    (2..=3).contains(&items.len()) && items.iter().all(Json::is_number)
}

fn is_compound(value: &Json) -> bool {
    match value {
        Json::Array(items) => !is_vector(items),
        Json::Object(_) => bound_key(value).or(formula_text(value)).or(template_text(value)).is_none(),
        _ => false,
    }
}

/// A parameter as labels with their values. Each record of a list, such as a line of dialogue, gets its own.
pub fn param_lines(name: &str, value: &Json, spec: Option<&ParamSpec>) -> Vec<(String, String)> {
    let label = type_title(name);
    match (value, spec) {
        (Json::Array(items), _) if items.iter().any(|item| item.is_object() && is_compound(item)) => {
            items.iter().zip(1..).map(|(item, number)| (format!("{label} {number}"), value_words(item))).collect()
        }
        (Json::Number(_), Some(spec)) if !spec.unit.is_empty() => {
            vec![(label, format!("{} {}", value_words(value), spec.unit))]
        }
        _ => vec![(label, value_words(value))],
    }
}

/// A type as a catalog writes it: `list of enum (calm, angry)`. A named type gives only its name.
pub fn type_words(written: WrittenType) -> String {
    match written {
        WrittenType::Named(name) => name.to_string(),
        WrittenType::Plain(Type::Enum(values)) => format!("enum ({})", values.join(", ")),
        WrittenType::Plain(Type::List(item)) => format!("list of {}", type_words(item.written_type())),
        WrittenType::Plain(Type::Record(fields)) if !fields.is_empty() => {
            let fields = fields.iter().map(|(name, field)| format!("{name}: {}", type_words(field.written_type())));
            format!("record ({})", fields.collect::<Vec<_>>().join(", "))
        }
        WrittenType::Plain(plain) => plain.word().to_owned(),
    }
}
