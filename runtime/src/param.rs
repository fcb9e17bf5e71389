//! Typed parameters, and the handles by which a node reaches them without a search.

use std::marker::PhantomData;
use std::sync::Arc;

use treewright_model::{Name, ParamSpec, Type};

use crate::ids::NodeTypeId;
use crate::typed::{FromValue, ValueType};

/// Describes a parameter of a node type, or a field of a record. It is required unless it has a default or is optional.
#[derive(Clone, Debug)]
pub struct Param<T> {
    pub(crate) name: Name,
    pub(crate) spec: ParamSpec,
    read_as: PhantomData<fn() -> T>,
}

impl<T: FromValue> Param<T> {
    /// A parameter of the type that `T` stands for.
    pub fn new(name: &str) -> Self {
        Self::of(name, T::declared_type())
    }

    /// A parameter of a narrower type than `T` says by itself, such as text that names an [asset](ValueType::asset).
    pub fn of(name: &str, value_type: ValueType) -> Self {
        let optional = T::from_optional(None).is_some();
        Self { name: name.into(), spec: ParamSpec { optional, ..value_type.0 }, read_as: PhantomData }
    }

    /// The value when the designer gives none, or binds a key that is unset.
    pub fn default(mut self, value: T) -> Self {
        self.spec.default = value.into_optional().map(|value| value.to_json());
        self
    }

    /// Lets the designer leave it out. A parameter that is read as an `Option` is optional already.
    pub fn optional(mut self) -> Self {
        self.spec.optional = true;
        self
    }

    /// The least that a designer can type. Values that come from keys are not held to it.
    pub fn min(mut self, min: f64) -> Self {
        self.spec.min = Some(min);
        self
    }

    /// The most that a designer can type. Values that come from keys are not held to it.
    pub fn max(mut self, max: f64) -> Self {
        self.spec.max = Some(max);
        self
    }

    /// Shown after the number: `s`, `m/s`.
    pub fn unit(mut self, unit: &str) -> Self {
        self.spec.unit = unit.to_owned();
        self
    }

    /// Edits text in a box of several lines.
    pub fn multiline(mut self) -> Self {
        self.spec.multiline = true;
        self
    }

    /// Marks text that players see, which makes it a line for translators. On a list, it marks each item.
    pub fn translate(mut self) -> Self {
        self.spec.translate = true;
        self
    }

    /// What it means, for designers.
    pub fn help(mut self, help: &str) -> Self {
        self.spec.help = help.to_owned();
        self
    }
}

impl ValueType {
    /// Adds a field to a record. Any other type becomes a record of this one field.
    pub fn field<T>(mut self, field: Param<T>) -> Self {
        let Type::Record(fields) = &mut self.0.value_type else { return Self::record().field(field) };
        Arc::make_mut(fields).insert(field.name, field.spec);
        self
    }
}

/// The handle of a parameter to read. A node of another type than the one that declared it fails on it.
#[derive(Debug)]
pub struct Input<T> {
    pub(crate) owner: NodeTypeId,
    pub(crate) position: u32,
    read_as: PhantomData<fn() -> T>,
}

impl<T> Input<T> {
    /// For a type that was declared as a catalog describes it. It must have a parameter at `position`.
    #[doc(hidden)]
    pub fn new(type_name: &str, position: u32) -> Self {
        Self { owner: NodeTypeId::of(type_name), position, read_as: PhantomData }
    }

    #[doc(hidden)]
    #[inline(always)]
    pub fn cast<U>(self) -> Input<U> {
        Input { owner: self.owner, position: self.position, read_as: PhantomData }
    }
}

/// The handle of a parameter to write. A node of another type than the one that declared it fails on it.
#[derive(Debug)]
pub struct Output<T>(pub(crate) Input<T>);

impl<T> Output<T> {
    /// Reads back the key that the output names.
    pub fn input(self) -> Input<T> {
        self.0
    }
}

impl<T> Copy for Input<T> {}

impl<T> Clone for Input<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Output<T> {}

impl<T> Clone for Output<T> {
    fn clone(&self) -> Self {
        *self
    }
}
