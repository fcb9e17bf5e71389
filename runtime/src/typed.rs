//! The bridge between Rust types and the types that designers see.

use std::sync::Arc;

use treewright_model::{Color, Entity, Name, ParamSpec, Type, Value};

/// A type as designers see it. [`Typed::value_type`] gives the plain ones.
#[derive(Clone, Debug, PartialEq)]
pub struct ValueType(pub(crate) ParamSpec);

impl ValueType {
    fn plain(value_type: Type) -> Self {
        Self(ParamSpec::new(value_type))
    }

    /// An `enum`: text that is one of `names`.
    pub fn one_of(names: &[&str]) -> Self {
        Self::plain(Type::Enum(names.iter().copied().map(Name::from).collect()))
    }

    /// An `asset`: the path of a file with one of these endings (`png`), or with any if there are none.
    pub fn asset(extensions: &[&str]) -> Self {
        let extensions: Vec<String> = extensions.iter().map(|extension| (*extension).to_owned()).collect();
        Self(ParamSpec { extensions, ..ParamSpec::new(Type::Asset) })
    }

    /// A `tree`: the path of a tree in the project.
    pub fn tree() -> Self {
        Self::plain(Type::any_tree())
    }

    /// A `list` of `item`.
    pub fn list(item: ValueType) -> Self {
        Self::plain(Type::List(Arc::new(item.0)))
    }

    /// A `record`, to which [`field`](Self::field) adds.
    pub fn record() -> Self {
        Self::plain(Type::Record(Arc::default()))
    }
}

/// A Rust type that parameters and keys can hold. Implement it for a game's own enums and records.
///
/// Reading a `String` or a `Vec` allocates; `Arc<str>` and [`Value`] do not.
pub trait Typed: Sized {
    /// What designers see.
    fn value_type() -> ValueType;
    /// `None` if the value is of another type, or out of this one's range.
    fn from_value(value: &Value) -> Option<Self>;
    /// The value to store.
    fn into_value(self) -> Value;
}

/// `Rust type: designer's type, |value| reading, |self| writing;`
macro_rules! typed {
    ($($rust:ty: $value_type:ident, $read:pat => $from:expr, |$own:ident| $into:expr;)*) => {$(
        impl Typed for $rust {
            fn value_type() -> ValueType {
                ValueType::plain(Type::$value_type)
            }

            #[inline]
            fn from_value(value: &Value) -> Option<Self> {
                #[allow(irrefutable_let_patterns)]
                if let $read = value { $from } else { None }
            }

            #[inline]
            fn into_value(self) -> Value {
                let $own = self;
                $into
            }
        }
    )*};
}

typed! {
    Value: Any, value => Some(value.clone()), |own| own;
    bool: Bool, Value::Bool(flag) => Some(*flag), |own| Value::Bool(own);
    i64: Int, value => value.as_whole_number(), |own| Value::Int(own);
    i32: Int, value => value.as_whole_number()?.try_into().ok(), |own| Value::Int(own.into());
    u32: Int, value => value.as_whole_number()?.try_into().ok(), |own| Value::Int(own.into());
    // One too large for an int becomes a float, so that an `int` key refuses it.
    usize: Int, value => value.as_whole_number()?.try_into().ok(),
        |own| own.try_into().map_or(Value::Float(own as f64), Value::Int);
    f64: Float, value => value.as_number(), |own| Value::Float(own);
    f32: Float, value => value.as_number().map(|number| number as f32), |own| Value::Float(own.into());
    Arc<str>: String, Value::Text(text) => Some(text.clone()), |own| Value::Text(own);
    String: String, Value::Text(text) => Some(text.to_string()), |own| Value::Text(own.into());
    [f64; 2]: Vec2, Value::Vec2(axes) => Some(*axes), |own| Value::Vec2(own);
    [f64; 3]: Vec3, Value::Vec3(axes) => Some(*axes), |own| Value::Vec3(own);
    [f32; 2]: Vec2, Value::Vec2(axes) => Some(axes.map(|axis| axis as f32)), |own| Value::Vec2(own.map(f64::from));
    [f32; 3]: Vec3, Value::Vec3(axes) => Some(axes.map(|axis| axis as f32)), |own| Value::Vec3(own.map(f64::from));
    Entity: Entity, Value::Entity(entity) => Some(*entity), |own| Value::Entity(own);
    Color: Color, Value::Color(color) => Some(*color), |own| Value::Color(own);
}

impl<T: Typed> Typed for Vec<T> {
    fn value_type() -> ValueType {
        ValueType::list(T::value_type())
    }

    fn from_value(value: &Value) -> Option<Self> {
        let Value::List(items) = value else { return None };
        items.iter().map(T::from_value).collect()
    }

    fn into_value(self) -> Value {
        Value::List(self.into_iter().map(T::into_value).collect())
    }
}

/// What a key can be set to: a [`Typed`] value, a `&str`, or an `Option` of either, whose `None` unsets the key.
pub trait IntoValue {
    #[doc(hidden)]
    fn into_optional(self) -> Option<Value>;
}

impl<T: Typed> IntoValue for T {
    #[inline]
    fn into_optional(self) -> Option<Value> {
        Some(self.into_value())
    }
}

impl IntoValue for &str {
    fn into_optional(self) -> Option<Value> {
        Some(Value::Text(self.into()))
    }
}

impl<T: IntoValue> IntoValue for Option<T> {
    #[inline]
    fn into_optional(self) -> Option<Value> {
        self?.into_optional()
    }
}

/// What a key or parameter can be read as: a [`Typed`] value, or an `Option` of one, which is `None` while it is unset.
///
/// A parameter that is read as an `Option` is optional.
pub trait FromValue: IntoValue + Sized {
    #[doc(hidden)]
    fn declared_type() -> ValueType;
    #[doc(hidden)]
    fn from_optional(value: Option<&Value>) -> Option<Self>;
}

impl<T: Typed> FromValue for T {
    fn declared_type() -> ValueType {
        T::value_type()
    }

    #[inline]
    fn from_optional(value: Option<&Value>) -> Option<Self> {
        T::from_value(value?)
    }
}

impl<T: Typed> FromValue for Option<T> {
    fn declared_type() -> ValueType {
        T::value_type()
    }

    #[inline]
    fn from_optional(value: Option<&Value>) -> Option<Self> {
        value.map_or(Some(None), |value| T::from_value(value).map(Some))
    }
}
