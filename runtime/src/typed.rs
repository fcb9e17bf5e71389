//! The bridge between Rust types and the types that designers see.

use std::mem::ManuallyDrop;
use std::sync::Arc;

use treewright_model::{Color, Entity, Name, ParamSpec, Type, Value};

use crate::slot::{Bits, Repr};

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

    /// How a key of this type is held, if that is quicker to read than a [`Value`].
    #[doc(hidden)]
    const SLOT_REPR: Repr = Repr::Boxed;

    #[doc(hidden)]
    #[inline(always)]
    fn slot_bits(&self) -> Option<Bits> {
        None
    }
}

/// `Rust type: designer's type as its representation, |value| reading, |self| writing;`
macro_rules! typed {
    ($($rust:ty: $value_type:ident $(as $repr:ident)?, $read:pat => $from:expr, |$own:ident| $into:expr;)*) => {$(
        impl Typed for $rust {
            fn value_type() -> ValueType {
                ValueType::plain(Type::$value_type)
            }

            #[inline(always)]
            fn from_value(value: &Value) -> Option<Self> {
                #[allow(irrefutable_let_patterns)]
                if let $read = value { $from } else { None }
            }

            #[inline(always)]
            fn into_value(self) -> Value {
                let $own = self;
                $into
            }

            $(
                const SLOT_REPR: Repr = Repr::$repr;

                #[inline(always)]
                fn slot_bits(&self) -> Option<Bits> {
                    Bits::of(&ManuallyDrop::new(self.into_value()))
                }
            )?
        }
    )*};
}

typed! {
    Value: Any, value => Some(value.clone()), |own| own;
    bool: Bool as Bool, Value::Bool(flag) => Some(*flag), |own| Value::Bool(own);
    i64: Int as Int, value => value.as_whole_number(), |own| Value::Int(own);
    i32: Int as Int, value => value.as_whole_number()?.try_into().ok(), |own| Value::Int(own.into());
    u32: Int as Int, value => value.as_whole_number()?.try_into().ok(), |own| Value::Int(own.into());
    // One too large for an int becomes a float, so that an `int` key refuses it.
    usize: Int as Int, value => value.as_whole_number()?.try_into().ok(),
        |own| own.try_into().map_or(Value::Float(own as f64), Value::Int);
    f64: Float as Float, value => value.as_number(), |own| Value::Float(own);
    f32: Float as Float, value => value.as_number().map(|number| number as f32), |own| Value::Float(own.into());
    Arc<str>: String, Value::Text(text) => Some(text.clone()), |own| Value::Text(own);
    String: String, Value::Text(text) => Some(text.to_string()), |own| Value::Text(own.into());
    [f64; 2]: Vec2 as Vec2, Value::Vec2(axes) => Some(*axes), |own| Value::Vec2(own);
    [f64; 3]: Vec3 as Vec3, Value::Vec3(axes) => Some(*axes), |own| Value::Vec3(own);
    [f32; 2]: Vec2 as Vec2, Value::Vec2(axes) => Some(axes.map(|axis| axis as f32)), |own| Value::Vec2(own.map(f64::from));
    [f32; 3]: Vec3 as Vec3, Value::Vec3(axes) => Some(axes.map(|axis| axis as f32)), |own| Value::Vec3(own.map(f64::from));
    Entity: Entity as Entity, Value::Entity(entity) => Some(*entity), |own| Value::Entity(own);
    Color: Color as Color, Value::Color(color) => Some(*color), |own| Value::Color(own);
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

    #[doc(hidden)]
    #[inline(always)]
    fn optional_slot_bits(&self) -> Option<Bits> {
        None
    }
}

impl<T: Typed> IntoValue for T {
    #[inline]
    fn into_optional(self) -> Option<Value> {
        Some(self.into_value())
    }

    #[inline(always)]
    fn optional_slot_bits(&self) -> Option<Bits> {
        self.slot_bits()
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

    #[inline(always)]
    fn optional_slot_bits(&self) -> Option<Bits> {
        self.as_ref()?.optional_slot_bits()
    }
}

/// What a key or parameter can be read as: a [`Typed`] value, or an `Option` of one, which is `None` while it is unset.
///
/// A parameter that is read as an `Option` is optional.
pub trait FromValue: IntoValue + Sized {
    #[doc(hidden)]
    const READ_FROM: Repr = Repr::Boxed;
    #[doc(hidden)]
    fn declared_type() -> ValueType;
    #[doc(hidden)]
    fn from_optional(value: Option<&Value>) -> Option<Self>;
}

impl<T: Typed> FromValue for T {
    const READ_FROM: Repr = T::SLOT_REPR;

    fn declared_type() -> ValueType {
        T::value_type()
    }

    #[inline(always)]
    fn from_optional(value: Option<&Value>) -> Option<Self> {
        T::from_value(value?)
    }
}

impl<T: Typed> FromValue for Option<T> {
    const READ_FROM: Repr = T::SLOT_REPR;

    fn declared_type() -> ValueType {
        T::value_type()
    }

    #[inline(always)]
    fn from_optional(value: Option<&Value>) -> Option<Self> {
        value.map_or(Some(None), |value| T::from_value(value).map(Some))
    }
}
