//! Placeholder values for the outputs of stubs, so that a new mission plays without a scenario.

use treewright_model::{ParamSpec, Type};
use treewright_runtime::{Color, Entity, Value};

/// A value that fits `spec`; an entity is number `entity`. Only an enum with no values has none.
pub fn placeholder_value(spec: &ParamSpec, entity: u64) -> Option<Value> {
    let number: f64 = 1.0_f64.max(spec.min.unwrap_or(f64::MIN)).min(spec.max.unwrap_or(f64::MAX));
    spec.default_value().or_else(|| {
        Some(match &spec.value_type {
            Type::Bool => Value::Bool(true),
            Type::Int | Type::Any => Value::Int(if number > 1.0 { number.ceil() } else { number.floor() } as i64),
            Type::Float => Value::Float(number),
            Type::Tree(listed) if let Some(first) = listed.first() => Value::Text(first.as_str().into()),
            Type::String | Type::Asset | Type::Tree(_) => Value::Text("stand-in".into()),
            Type::Vec2 => Value::Vec2([0.0; 2]),
            Type::Vec3 => Value::Vec3([0.0; 3]),
            Type::Entity => Value::Entity(Entity(entity)),
            Type::Enum(names) => Value::Text(names.first()?.as_str().into()),
            Type::Color => Value::Color(Color([255; 4])),
            Type::List(item) => Value::List(placeholder_value(item, entity).into_iter().collect()),
            Type::Record(fields) => Value::record(
                fields.iter().filter_map(|(name, field)| Some((name.as_str(), placeholder_value(field, entity)?))),
            ),
        })
    })
}
