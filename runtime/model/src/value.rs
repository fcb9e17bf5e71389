//! Typed values, as keys and parameters hold them while a tree runs.

use std::cell::Cell;
use std::fmt;
use std::sync::Arc;

use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize};

use super::Json;
use crate::compact::inserted;

/// The game's handle for a thing in its world. Trees only store and compare it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Entity(pub u64);

/// An sRGB colour: red, green, blue and unmultiplied alpha.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Color(pub [u8; 4]);

impl Color {
    /// Reads `#rrggbb` or `#rrggbbaa`.
    #[doc(hidden)]
    pub fn parse(text: &str) -> Option<Self> {
        let digits: &str = text.strip_prefix('#').filter(|digits| digits.bytes().all(|b| b.is_ascii_hexdigit()))?;
        let number = u32::from_str_radix(digits, 16).ok()?;
        match digits.len() {
            6 => Some(Self((number << 8 | 0xff).to_be_bytes())),
            8 => Some(Self(number.to_be_bytes())),
            _ => None,
        }
    }
}

impl fmt::Display for Color {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [red, green, blue, alpha] = self.0;
        write!(f, "#{red:02x}{green:02x}{blue:02x}")?;
        if alpha == 0xff { Ok(()) } else { write!(f, "{alpha:02x}") }
    }
}

/// The value of a key or parameter. Cloning never allocates.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Value {
    /// A `bool`.
    Bool(bool),
    /// An `int`.
    Int(i64),
    /// A `float`. Keys only ever hold finite ones.
    Float(f64),
    /// A `string`, the chosen name of an `enum`, or the path of an `asset` or `tree`.
    Text(Arc<str>),
    /// A `vec2`.
    Vec2([f64; 2]),
    /// A `vec3`.
    Vec3([f64; 3]),
    /// An `entity`.
    Entity(Entity),
    /// A `color`.
    Color(Color),
    /// A `list`.
    List(#[serde(deserialize_with = "nested")] Arc<[Value]>),
    /// A `record`: its fields by name. Their order does not count in a comparison.
    Record(#[serde(deserialize_with = "nested")] Arc<[(Arc<str>, Value)]>),
}

impl PartialEq for Value {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        match self {
            Self::Bool(own) => matches!(other, Self::Bool(other) if own == other),
            Self::Int(own) => matches!(other, Self::Int(other) if own == other),
            Self::Float(own) => matches!(other, Self::Float(other) if own == other),
            Self::Text(own) => matches!(other, Self::Text(other) if own == other),
            Self::Vec2(own) => matches!(other, Self::Vec2(other) if own == other),
            Self::Vec3(own) => matches!(other, Self::Vec3(other) if own == other),
            Self::Entity(own) => matches!(other, Self::Entity(other) if own == other),
            Self::Color(own) => matches!(other, Self::Color(other) if own == other),
            Self::List(own) => matches!(other, Self::List(other) if own == other),
            Self::Record(own) => matches!(other, Self::Record(other) if same_fields(own, other)),
        }
    }
}

fn same_fields(left: &[(Arc<str>, Value)], right: &[(Arc<str>, Value)]) -> bool {
    let same_names = || left.iter().zip(right).all(|(left, right)| left.0 == right.0);
    let names_within = || right.iter().all(|(name, _)| left.iter().any(|(other, _)| name == other));
    left.len() == right.len()
        && if same_names() { left == right } else { names_within() && left.iter().all(|field| right.contains(field)) }
}

/// Reads a list's items or a record's fields. Binary formats do not limit nesting, so a damaged save could otherwise
/// overflow the stack.
fn nested<'de, D: Deserializer<'de>, T: Deserialize<'de>>(deserializer: D) -> Result<T, D::Error> {
    const MAX_DEPTH: usize = 128;
    thread_local!(static DEPTH: Cell<usize> = const { Cell::new(0) });

    let depth = DEPTH.get();
    if depth == MAX_DEPTH {
        return Err(D::Error::custom(format_args!("a value is nested more than {MAX_DEPTH} levels deep")));
    }
    DEPTH.set(depth + 1);
    let members = T::deserialize(deserializer);
    DEPTH.set(depth);
    members
}

impl Value {
    /// A record with these fields.
    pub fn record<'a>(fields: impl IntoIterator<Item = (&'a str, Value)>) -> Self {
        Self::Record(fields.into_iter().map(|(name, value)| (name.into(), value)).collect())
    }

    /// A field of a record.
    pub fn field(&self, name: &str) -> Option<&Value> {
        let Self::Record(fields) = self else { return None };
        fields.iter().find(|(field, _)| **field == *name).map(|(_, value)| value)
    }

    /// An int or a float, as a float.
    #[inline]
    #[doc(hidden)]
    pub fn as_number(&self) -> Option<f64> {
        match *self {
            Self::Int(number) => Some(number as f64),
            Self::Float(number) => Some(number),
            _ => None,
        }
    }

    /// An int, or a float that is exactly one: `3` and `3.0` are the same whole number.
    #[inline]
    #[doc(hidden)]
    pub fn as_whole_number(&self) -> Option<i64> {
        const LARGEST_EXACT: f64 = (1_u64 << 53) as f64;
        match *self {
            Self::Int(number) => Some(number),
            Self::Float(number) if number.fract() == 0.0 && number.abs() <= LARGEST_EXACT => Some(number as i64),
            _ => None,
        }
    }

    /// The value as tree and scenario files write it.
    pub fn to_json(&self) -> Json {
        match self {
            Self::Bool(flag) => Json::from(*flag),
            Self::Int(number) => Json::from(*number),
            Self::Float(number) => Json::from(*number),
            Self::Text(text) => Json::from(&**text),
            Self::Vec2(axes) => Json::from(axes.as_slice()),
            Self::Vec3(axes) => Json::from(axes.as_slice()),
            Self::Entity(entity) => Json::from(entity.0),
            Self::Color(color) => Json::from(color.to_string()),
            Self::List(items) => items.iter().map(Self::to_json).collect(),
            Self::Record(fields) => {
                Json::Object(inserted(fields.iter().map(|(name, value)| (name.to_string(), value.to_json()))))
            }
        }
    }
}

/// The value as a designer reads it: `3`, `hello`, `(1, 2)`, `#7`.
impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let comma = |position: usize| if position == 0 { "" } else { ", " };
        match self {
            Self::Bool(flag) => write!(f, "{flag}"),
            Self::Int(number) => write!(f, "{number}"),
            Self::Float(number) => write!(f, "{number}"),
            Self::Text(text) => f.write_str(text),
            Self::Vec2([x, y]) => write!(f, "({x}, {y})"),
            Self::Vec3([x, y, z]) => write!(f, "({x}, {y}, {z})"),
            Self::Entity(entity) => write!(f, "#{}", entity.0),
            Self::Color(color) => write!(f, "{color}"),
            Self::List(items) => {
                f.write_str("[")?;
                items.iter().enumerate().try_for_each(|(at, item)| write!(f, "{}{item}", comma(at)))?;
                f.write_str("]")
            }
            Self::Record(fields) => {
                f.write_str("{")?;
                fields
                    .iter()
                    .enumerate()
                    .try_for_each(|(at, (name, item))| write!(f, "{}{name}: {item}", comma(at)))?;
                f.write_str("}")
            }
        }
    }
}
