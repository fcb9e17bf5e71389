//! How a literal shows in a field, and what a new one starts as.

use serde_json::json;
use treewright_model::expr::expression_texts;
use treewright_model::{Json, ParamSpec, Type, template_text};

/// A literal as a field shows it: text with no quotes, and 3 for 3.0.
pub fn plain(value: &Json) -> String {
    match value {
        Json::String(text) => text.clone(),
        Json::Number(number) if number.is_f64() => number.as_f64().unwrap_or_default().to_string(),
        other => template_text(other).map_or_else(|| other.to_string(), str::to_owned),
    }
}

/// Whether the editor needs a panel's whole width, under its label.
pub fn is_block(spec: &ParamSpec) -> bool {
    spec.multiline || spec.translate || matches!(&spec.value_type, Type::List(_) | Type::Record(_))
}

/// A valid first value, for a new item of a list.
pub fn initial_value(spec: &ParamSpec) -> Json {
    let number: f64 = 0.0_f64.max(spec.min.unwrap_or(0.0)).min(spec.max.unwrap_or(f64::MAX));
    spec.default.clone().unwrap_or_else(|| match &spec.value_type {
        Type::Bool => json!(false),
        Type::Int | Type::Entity => json!(number.ceil() as i64),
        Type::Float => json!(number),
        Type::Vec2 => json!([0.0, 0.0]),
        Type::Vec3 => json!([0.0, 0.0, 0.0]),
        Type::Enum(values) | Type::Tree(values) => json!(values.first().map_or("", |value| value.as_str())),
        Type::Color => json!("#ffffff"),
        Type::Any | Type::String | Type::Asset => json!(""),
        Type::List(_) => json!([]),
        Type::Record(fields) => fields
            .iter()
            .filter(|(_, field)| field.is_required())
            .map(|(name, field)| (name.as_str(), initial_value(field)))
            .collect(),
    })
}

/// The literal that an expression spells, if it is one text, a vector, or reads as JSON.
pub fn constant(expression: &str) -> Option<Json> {
    let expression = expression.trim();
    if let [(span, text)] = &expression_texts(expression)[..]
        && span.len() == expression.len()
    {
        return Some(text.as_str().into());
    }
    let axes = ["vec2(", "vec3("].iter().find_map(|call| expression.strip_prefix(call)?.strip_suffix(')'));
    serde_json::from_str(&axes.map_or(expression.to_owned(), |axes| format!("[{axes}]"))).ok()
}
