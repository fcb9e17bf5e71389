//! Godot's variants and a tree's values.

use std::sync::Arc;

use godot::builtin::{AnyArray, AnyDictionary};
use godot::prelude::*;
use treewright_host::model::Type;
use treewright_host::{Entity, Status, Value};

use crate::folder::Folder;

/// An array can hold itself.
const MAX_DEPTH: usize = 64;
/// An object's entity is its instance id with this bit, which Godot leaves clear for its first 2^36 objects. Any other
/// entity is a plain number, such as a tree's literal `7`.
const OBJECT: u64 = 1 << 62;
const OBJECT_MASK: u64 = 7 << 60;
/// Stands for a node that no longer exists.
pub const FREED: Entity = Entity(OBJECT);

pub fn entity_of(id: InstanceId) -> Entity {
    Entity(id.to_i64().cast_unsigned() | OBJECT)
}

pub fn is_object(entity: Entity) -> bool {
    entity.0 & OBJECT_MASK == OBJECT
}

fn instance_id(entity: Entity) -> Option<InstanceId> {
    InstanceId::try_from_i64((entity.0 & !OBJECT).cast_signed()).filter(|_| is_object(entity))
}

/// `None` once it has been freed.
pub fn object_of<T: GodotClass>(entity: Entity) -> Option<Gd<T>> {
    Gd::try_from_instance_id(instance_id(entity)?).ok()
}

pub fn is_freed(value: &Value) -> bool {
    matches!(*value, Value::Entity(entity) if is_object(entity) && !instance_id(entity).is_some_and(InstanceId::lookup_validity))
}

/// The numbers of `Treewright.Status`.
pub fn status_number(status: Status) -> i64 {
    match status {
        Status::Failure => 0,
        Status::Success => 1,
        Status::Running => 2,
    }
}

/// A `bool` will do for a result.
pub fn to_status(variant: &Variant) -> Option<Status> {
    match variant.get_type() {
        VariantType::BOOL => Some(variant.to::<bool>().into()),
        VariantType::INT => {
            [Status::Failure, Status::Success, Status::Running].get(variant.to::<i64>() as usize).copied()
        }
        _ => None,
    }
}

pub fn optional_variant(value: Option<&Value>) -> Variant {
    value.map_or_else(Variant::nil, to_variant)
}

pub fn to_variant(value: &Value) -> Variant {
    match value {
        Value::Bool(flag) => flag.to_variant(),
        Value::Int(number) => number.to_variant(),
        Value::Float(number) => number.to_variant(),
        Value::Text(text) => GString::from(&**text).to_variant(),
        Value::Vec2([x, y]) => Vector2::new(*x as real, *y as real).to_variant(),
        Value::Vec3([x, y, z]) => Vector3::new(*x as real, *y as real, *z as real).to_variant(),
        Value::Entity(entity) if is_object(*entity) => object_of::<Object>(*entity).to_variant(),
        Value::Entity(entity) => entity.0.cast_signed().to_variant(),
        Value::Color(treewright_host::Color([r, g, b, a])) => Color::from_rgba8(*r, *g, *b, *a).to_variant(),
        Value::List(items) => items.iter().map(to_variant).collect::<VarArray>().to_variant(),
        Value::Record(fields) => {
            dictionary(fields.iter().map(|(name, field)| (&**name, to_variant(field)))).to_variant()
        }
        _ => Variant::nil(),
    }
}

pub fn dictionary<'a>(fields: impl IntoIterator<Item = (&'a str, Variant)>) -> VarDictionary {
    let mut dictionary = VarDictionary::new();
    for (name, value) in fields {
        dictionary.set(&name.to_variant(), &value);
    }
    dictionary
}

/// The value of a variant that means the same whatever type is expected.
#[inline]
pub fn plain_value(variant: &Variant) -> Option<Value> {
    Some(match variant.get_type() {
        VariantType::BOOL => Value::Bool(variant.to()),
        VariantType::INT => Value::Int(variant.to()),
        VariantType::FLOAT => Value::Float(variant.to()),
        VariantType::VECTOR2 => Value::Vec2(variant.to::<Vector2>().to_array().map(f64::from)),
        VariantType::VECTOR3 => Value::Vec3(variant.to::<Vector3>().to_array().map(f64::from)),
        VariantType::VECTOR2I => Value::Vec2(variant.to::<Vector2i>().to_array().map(f64::from)),
        VariantType::VECTOR3I => Value::Vec3(variant.to::<Vector3i>().to_array().map(f64::from)),
        VariantType::COLOR => {
            let Color { r, g, b, a } = variant.to();
            Value::Color(treewright_host::Color([r, g, b, a].map(|channel| (channel * 255.0).round() as u8)))
        }
        _ => return None,
    })
}

/// `None` for null and for a freed object. Whether the value fits `expected` is for its taker to say.
pub fn to_value(variant: &Variant, expected: &Type, folder: &Folder) -> Result<Option<Value>, String> {
    convert(variant, expected, folder, 0)
}

fn convert(variant: &Variant, expected: &Type, folder: &Folder, depth: usize) -> Result<Option<Value>, String> {
    if depth > MAX_DEPTH {
        return Err(format!("the value is nested more than {MAX_DEPTH} levels deep"));
    }
    let value: Value = match variant.get_type() {
        VariantType::NIL => return Ok(None),
        VariantType::OBJECT => match variant.try_to::<Gd<Object>>() {
            Ok(object) => from_object(object, folder)?,
            Err(_) => return Ok(None),
        },
        VariantType::STRING | VariantType::STRING_NAME | VariantType::NODE_PATH => {
            let text: String = variant.stringify().to_string();
            let is_path: bool = matches!(expected, Type::Asset | Type::Tree(_));
            Value::Text(if is_path { folder.relative(&text) } else { text }.into())
        }
        VariantType::DICTIONARY => from_dictionary(&variant.to(), expected, folder, depth)?,
        VariantType::ARRAY => from_items(variant.to::<AnyArray>().iter_shared(), expected, folder, depth)?,
        packed if packed.ord() >= VariantType::PACKED_BYTE_ARRAY.ord() => {
            let items: VarArray = variant.try_to_relaxed().map_err(|error| error.to_string())?;
            from_items(items.iter_shared(), expected, folder, depth)?
        }
        other => plain_value(variant).ok_or_else(|| format!("a tree cannot hold a {}", other.godot_type_name()))?,
    };
    // An int becomes the float or entity that is expected.
    Ok(Some(expected.admit(value.clone()).unwrap_or(value)))
}

fn from_object(object: Gd<Object>, folder: &Folder) -> Result<Value, String> {
    match object.try_cast::<Resource>() {
        Ok(resource) if resource.get_path().is_empty() => Err("a resource needs a file to be an asset".to_owned()),
        Ok(resource) => Ok(Value::Text(folder.relative(&resource.get_path().to_string()).into())),
        Err(object) => Ok(Value::Entity(entity_of(object.instance_id()))),
    }
}

/// Numbers are a vector where one is expected, and lose no precision as they would in a `Vector2`.
fn from_items(
    items: impl Iterator<Item = Variant>,
    expected: &Type,
    folder: &Folder,
    depth: usize,
) -> Result<Value, String> {
    let item_type: &Type = if let Type::List(item) = expected { &item.value_type } else { &Type::Any };
    let item = |item: Variant| match convert(&item, item_type, folder, depth + 1)? {
        Some(value) => Ok(value),
        None if item.get_type() == VariantType::OBJECT || *item_type == Type::Entity => Ok(Value::Entity(FREED)),
        None => Err("a list cannot hold null".to_owned()),
    };
    let values: Arc<[Value]> = items.map(item).collect::<Result<_, String>>()?;
    let numbers = || values.iter().map(Value::as_number).collect::<Option<Vec<f64>>>();
    let vector: Option<Value> = match expected {
        Type::Vec2 => numbers().and_then(|axes| axes.try_into().ok()).map(Value::Vec2),
        Type::Vec3 => numbers().and_then(|axes| axes.try_into().ok()).map(Value::Vec3),
        _ => None,
    };
    Ok(vector.unwrap_or(Value::List(values)))
}

fn from_dictionary(given: &AnyDictionary, expected: &Type, folder: &Folder, depth: usize) -> Result<Value, String> {
    let mut fields: Vec<(Arc<str>, Value)> = Vec::new();
    for (name, field) in given.iter_shared() {
        if !matches!(name.get_type(), VariantType::STRING | VariantType::STRING_NAME) {
            return Err(format!("a record's fields have text for names, which {name} is not"));
        }
        let name: String = name.stringify().to_string();
        let declared = if let Type::Record(declared) = expected { declared.get(name.as_str()) } else { None };
        let field_type: &Type = declared.map_or(&Type::Any, |declared| &declared.value_type);
        fields.extend(convert(&field, field_type, folder, depth + 1)?.map(|value| (name.into(), value)));
    }
    Ok(Value::Record(fields.into()))
}
