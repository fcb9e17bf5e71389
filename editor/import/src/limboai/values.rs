//! Turns Godot's types and values into Treewright's.

use treewright_model::expr::{equal, quoted};
use treewright_model::format::canonical_json;
use treewright_model::{Diagnostic, Json, Type, shortened};

use super::variant::{Resource, Variant};

/// The names of Godot 4's types, by their numbers.
const TYPE_NAMES: [&str; 39] = [
    "Nil",
    "bool",
    "int",
    "float",
    "String",
    "Vector2",
    "Vector2i",
    "Rect2",
    "Rect2i",
    "Vector3",
    "Vector3i",
    "Transform2D",
    "Vector4",
    "Vector4i",
    "Plane",
    "Quaternion",
    "AABB",
    "Basis",
    "Transform3D",
    "Projection",
    "Color",
    "StringName",
    "NodePath",
    "RID",
    "Object",
    "Callable",
    "Signal",
    "Dictionary",
    "Array",
    "PackedByteArray",
    "PackedInt32Array",
    "PackedInt64Array",
    "PackedFloat32Array",
    "PackedFloat64Array",
    "PackedStringArray",
    "PackedVector2Array",
    "PackedVector3Array",
    "PackedColorArray",
    "PackedVector4Array",
];

/// The name of the type whose number is in this property.
pub fn type_name(resource: &Resource, property: &str) -> Result<&'static str, Diagnostic> {
    resource.choice(property, &TYPE_NAMES)
}

/// The type that a name means in GDScript or C#, or as a blackboard parameter such as `BBFloat`.
pub fn type_named(name: &str) -> Type {
    if let Some(item) = name.strip_prefix("Array").and_then(|rest| rest.strip_prefix(['[', '<'])) {
        let item: &str = item.trim_end_matches([']', '>']);
        return Type::list_of(if item.contains(['[', '<']) { Type::Any } else { type_named(item) });
    }
    let bare: &str = ["BB", "Packed", "Pool"].iter().find_map(|start| name.strip_prefix(start)).unwrap_or(name);
    let lower: String = bare.to_lowercase();
    let item: Option<&str> = lower.strip_suffix("array").or(lower.strip_suffix("[]"));
    let single: Type = match item.unwrap_or(&lower) {
        "bool" => Type::Bool,
        "int" | "int32" | "int64" | "long" | "byte" => Type::Int,
        "float" | "float32" | "float64" | "double" | "real" => Type::Float,
        "string" | "stringname" | "nodepath" => Type::String,
        "vector2" | "vector2i" => Type::Vec2,
        "vector3" | "vector3i" => Type::Vec3,
        "color" => Type::Color,
        "dictionary" => Type::Record(Default::default()),
        "node" if name == "BBNode" => Type::String,
        "object" | "node" | "node2d" | "node3d" | "spatial" => Type::Entity,
        class if ["body2d", "body3d", "area2d", "area3d"].iter().any(|end| class.ends_with(end)) => Type::Entity,
        _ => Type::Any,
    };
    if item.is_some() { Type::list_of(single) } else { single }
}

/// The narrowest type that holds the values of both.
pub fn common_type(left: Type, right: Type) -> Type {
    match (&left, &right) {
        _ if left == right => left,
        _ if left.is_number() && right.is_number() => Type::Float,
        (Type::List(_), Type::List(_)) => Type::list_of(Type::Any),
        _ => Type::Any,
    }
}

/// A value of Godot's, as a tree's file holds it.
#[derive(Clone, Debug, Default)]
pub struct Literal {
    pub value_type: Type,
    /// `None` for null, and for what cannot be written at all.
    pub json: Option<Json>,
    /// Says what could not be kept.
    pub loss: Option<String>,
}

impl Literal {
    pub fn of(value: &Variant) -> Self {
        let mut is_exact = true;
        let (value_type, json) = convert(value, &mut is_exact);
        let loss = (!is_exact).then(|| {
            let now: String = json.as_ref().map_or("left out".to_owned(), Json::to_string);
            format!("{} has no exact equal, and is {} here.", shortened(&value.to_string(), 80), shortened(&now, 80))
        });
        Self { value_type, json, loss }
    }

    /// What Godot gives a variable of this type before anything sets it.
    pub fn zero(value_type: Type) -> Self {
        let json: Option<Json> = match value_type {
            Type::Bool => Some(false.into()),
            Type::Int | Type::Float => Some(0.into()),
            Type::String => Some("".into()),
            Type::Vec2 => Some(vec![0; 2].into()),
            Type::Vec3 => Some(vec![0; 3].into()),
            Type::Color => Some("#000000".into()),
            Type::List(_) => Some(Json::Array(Vec::new())),
            Type::Record(_) => Some(Json::Object(Default::default())),
            _ => None,
        };
        Self { value_type, json, loss: None }
    }

    /// Whether `wanted` reads it as the same value. To `any`, a vector's literal is a list.
    pub fn fits(&self, wanted: &Type) -> bool {
        let values = self.json.as_ref().map(|json| (self.value_type.read(json), wanted.read(json)));
        matches!(values, Some((Ok(own), Ok(other))) if equal(&own, &other))
    }

    /// The literal in an expression, if one can say it.
    pub fn expression(&self) -> Option<String> {
        expression(&self.value_type, self.json.as_ref()?)
    }
}

fn expression(value_type: &Type, json: &Json) -> Option<String> {
    let listed = |item: &Type| {
        let items = json.as_array()?.iter().map(|each| expression(item, each));
        Some(items.collect::<Option<Vec<String>>>()?.join(", "))
    };
    match (value_type, json) {
        (Type::Vec2 | Type::Vec3, _) => Some(format!("{}({})", value_type.word(), listed(&Type::Any)?)),
        (Type::List(item), _) => Some(format!("[{}]", listed(&item.value_type)?)),
        (Type::Color, _) => None,
        // With its point, so that what it multiplies becomes a float too.
        (Type::Float, _) => Some(format!("{:?}", json.as_f64()?)),
        (_, Json::String(text)) => Some(quoted(text)),
        (_, Json::Bool(_) | Json::Number(_)) => Some(json.to_string()),
        _ => None,
    }
}

fn convert(value: &Variant, is_exact: &mut bool) -> (Type, Option<Json>) {
    match value {
        Variant::Null => (Type::Any, None),
        Variant::Bool(flag) => (Type::Bool, Some((*flag).into())),
        Variant::Int(number) => (Type::Int, Some((*number).into())),
        Variant::Float(number) => {
            *is_exact &= number.is_finite();
            let finite: f64 = if number.is_infinite() { 1e300_f64.copysign(*number) } else { *number };
            (Type::Float, (!number.is_nan()).then(|| canonical_json(&finite.into())))
        }
        Variant::Text(text) => (Type::String, Some(text.as_str().into())),
        Variant::Link(link) => (Type::String, Some(link.path.as_str().into())),
        Variant::Array(items) => list(items, is_exact),
        Variant::Dictionary(entries) => {
            *is_exact &= entries.iter().all(|(key, _)| key.as_text().is_some());
            let name = |key: &Variant| key.as_text().map_or_else(|| key.to_string(), str::to_owned);
            record(entries.iter().map(|(key, item)| (name(key), item)), is_exact)
        }
        Variant::Constructed(class, arguments) => constructed(class, arguments, is_exact),
        Variant::Resource(resource) => {
            *is_exact = false;
            let plain = resource.properties.iter().filter(|(_, inner)| !matches!(inner.value, Variant::Resource(_)));
            let scalars = plain.filter(|(_, inner)| !matches!(inner.value, Variant::Array(_) | Variant::Dictionary(_)));
            record(scalars.map(|(name, inner)| (name.clone(), &inner.value)), is_exact)
        }
    }
}

/// An item or a field, which is read as `wanted`.
fn part((value_type, json): (Type, Option<Json>), wanted: &Type, is_exact: &mut bool) -> Option<Json> {
    let literal = Literal { value_type, json, loss: None };
    *is_exact &= literal.fits(wanted);
    literal.json
}

fn list(items: &[Variant], is_exact: &mut bool) -> (Type, Option<Json>) {
    let items: Vec<(Type, Option<Json>)> = items.iter().map(|item| convert(item, is_exact)).collect();
    let item_type: Type = items.iter().map(|(own, _)| own.clone()).reduce(common_type).unwrap_or_default();
    let json: Json = items.into_iter().filter_map(|item| part(item, &item_type, is_exact)).collect();
    (Type::list_of(item_type), Some(json))
}

fn record<'a>(fields: impl Iterator<Item = (String, &'a Variant)>, is_exact: &mut bool) -> (Type, Option<Json>) {
    let mut json = serde_json::Map::new();
    for (name, value) in fields {
        // A field such as `$key` would be taken for the format's own.
        *is_exact &= !name.starts_with('$');
        if let Some(value) = part(convert(value, is_exact), &Type::Any, is_exact) {
            json.insert(name.trim_start_matches('$').to_owned(), value);
        }
    }
    (Type::Record(Default::default()), Some(json.into()))
}

fn constructed(class: &str, arguments: &[Variant], is_exact: &mut bool) -> (Type, Option<Json>) {
    let value_type: Type = type_named(class);
    let json: Option<Json> = match &value_type {
        Type::String => arguments.first().and_then(Variant::as_text).map(Json::from),
        Type::Color => color(arguments, is_exact),
        // A packed array of vectors or colours is one long run of numbers.
        Type::List(item) if let Some((item_class, width)) = packed_item(&item.value_type) => {
            arguments.chunks(width).map(|item| constructed(item_class, item, is_exact).1).collect()
        }
        Type::Any if arguments.is_empty() => return (Type::Any, None),
        // A `Rect2`, a `Transform3D` or the like keeps its numbers.
        Type::Any => {
            *is_exact = false;
            return list(arguments, is_exact);
        }
        _ => list(arguments, is_exact).1,
    };
    let json: Option<Json> = json.filter(|json| value_type.read(json).is_ok());
    *is_exact &= json.is_some();
    (value_type, json)
}

fn packed_item(item: &Type) -> Option<(&'static str, usize)> {
    match item {
        Type::Vec2 => Some(("Vector2", 2)),
        Type::Vec3 => Some(("Vector3", 3)),
        Type::Color => Some(("Color", 4)),
        _ => None,
    }
}

fn color(channels: &[Variant], is_exact: &mut bool) -> Option<Json> {
    let channels: Vec<f64> = channels.iter().map(Variant::as_number).collect::<Option<_>>()?;
    *is_exact &= channels.iter().all(|channel| (0.0..=1.0).contains(channel));
    let digits: String = channels.iter().map(|channel| format!("{:02x}", (channel * 255.0).round() as u8)).collect();
    Some(format!("#{}", digits.strip_suffix("ff").filter(|opaque| opaque.len() == 6).unwrap_or(&digits)).into())
}

/// What a task is given for an input: a `BBParam`, or a plain value.
#[derive(Clone, Debug)]
pub enum Argument {
    Value(Literal),
    /// A blackboard variable, and the type that the parameter expects of it.
    Variable(String, Type),
}

impl Argument {
    pub fn of(value: &Variant) -> Result<Self, Diagnostic> {
        let param: &Resource = match value {
            Variant::Resource(param) if param.class.starts_with("BB") => param,
            plain => return Ok(Self::Value(Literal::of(plain))),
        };
        let expected: Type =
            type_named(if param.class == "BBVariant" { type_name(param, "type")? } else { &param.class });
        if param.choice("value_source", &[false, true])? {
            let expected: Type = if param.class == "BBNode" { Type::Entity } else { expected };
            return Ok(Self::Variable(param.text("variable")?.to_owned(), expected));
        }
        Ok(Self::Value(param.get("saved_value").map_or_else(|| Literal::zero(expected), Literal::of)))
    }

    /// The argument in a property, unless there is none or it names no variable.
    pub fn in_property(task: &Resource, name: &str) -> Result<Option<Self>, Diagnostic> {
        let argument: Option<Self> = task.get(name).map(Self::of).transpose()?;
        Ok(argument.filter(|argument| !matches!(argument, Self::Variable(name, _) if name.is_empty())))
    }
}
