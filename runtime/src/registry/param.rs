//! Typed parameters, and the handles by which a node reaches them without a search.

use std::marker::PhantomData;

use treewright_model::{Name, ParamSpec};

use super::{Typed, ValueType};

/// Describes a parameter of a node type, or a field of a record. It is required unless it has a default or is optional.
#[derive(Clone, Debug)]
pub struct Param<T> {
    pub(super) name: Name,
    pub(super) spec: ParamSpec,
    read_as: PhantomData<fn() -> T>,
}

impl<T: Typed> Param<T> {
    /// A parameter of the type that `T` stands for.
    pub fn new(name: &str) -> Self {
        Self::of(name, T::value_type())
    }

    /// A parameter of a narrower type than `T` says by itself, such as text that names an [asset](ValueType::asset).
    pub fn of(name: &str, value_type: ValueType) -> Self {
        Self { name: name.into(), spec: value_type.0, read_as: PhantomData }
    }

    /// The value when the designer gives none, or binds a key that is unset.
    pub fn default(mut self, value: T) -> Self {
        self.spec.default = Some(value.into_value().to_json());
        self
    }

    /// Lets the designer leave it out. Read it with `cx.get(input).ok()`.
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

    /// What it means, for designers.
    pub fn help(mut self, help: &str) -> Self {
        self.spec.help = help.to_owned();
        self
    }
}

/// The handle of a parameter to read. It is valid only in the node type that declared it.
#[derive(Debug)]
pub struct Input<T> {
    pub(crate) position: u32,
    pub(super) read_as: PhantomData<fn() -> T>,
}

/// The handle of a parameter to write. It is valid only in the node type that declared it.
#[derive(Debug)]
pub struct Output<T>(pub(super) Input<T>);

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
