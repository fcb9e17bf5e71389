//! A typed value that is constant, lies in a word, or is computed from other such values.

use std::sync::Arc;

use treewright_model::{Entity, Value};

use crate::slot::{floats, word};

/// What a kernel reads.
#[derive(Clone, Copy)]
pub(crate) struct Inputs<'a> {
    pub words: &'a [u64],
    /// In clock units.
    pub now: u64,
}

pub(crate) trait Scalar: Copy + Send + Sync + 'static {
    fn load(words: &[u64], at: u32) -> Option<Self>;
}

impl Scalar for bool {
    #[inline(always)]
    fn load(words: &[u64], at: u32) -> Option<Self> {
        word(words, at).map(|word| word != 0)
    }
}

impl Scalar for i64 {
    #[inline(always)]
    fn load(words: &[u64], at: u32) -> Option<Self> {
        word(words, at).map(|word| word as i64)
    }
}

impl Scalar for u64 {
    #[inline(always)]
    fn load(words: &[u64], at: u32) -> Option<Self> {
        word(words, at)
    }
}

impl Scalar for f64 {
    #[inline(always)]
    fn load(words: &[u64], at: u32) -> Option<Self> {
        word(words, at).map(f64::from_bits)
    }
}

impl<const N: usize> Scalar for [f64; N] {
    #[inline(always)]
    fn load(words: &[u64], at: u32) -> Option<Self> {
        floats(words, at)
    }
}

type Computation<T> = Arc<Box<dyn Fn(&[u64], u64) -> Option<T> + Send + Sync>>;

/// Constants and keys are read in line, so `health < 25` is one call.
#[derive(Clone)]
pub(crate) enum Operand<T> {
    Constant(T),
    Word(u32),
    Computed(Computation<T>),
}

impl<T: Scalar> Operand<T> {
    pub fn computed(compute: impl Fn(Inputs<'_>) -> Option<T> + Send + Sync + 'static) -> Self {
        Self::Computed(Arc::new(Box::new(move |words, now| compute(Inputs { words, now }))))
    }

    #[inline(always)]
    pub fn get(&self, inputs: Inputs<'_>) -> Option<T> {
        match self {
            Self::Constant(value) => Some(*value),
            Self::Word(at) => T::load(inputs.words, *at),
            Self::Computed(compute) => compute(inputs.words, inputs.now),
        }
    }

    /// What is constant is worked out now.
    pub fn map<R: Scalar>(self, apply: impl Fn(T) -> Option<R> + Send + Sync + 'static) -> Operand<R> {
        match self {
            Self::Constant(value) if let Some(result) = apply(value) => Operand::Constant(result),
            Self::Word(at) => Operand::computed(move |inputs| apply(T::load(inputs.words, at)?)),
            _ => Operand::computed(move |inputs| apply(self.get(inputs)?)),
        }
    }

    pub fn zip<U: Scalar, R: Scalar>(
        self,
        other: Operand<U>,
        apply: impl Fn(T, U) -> Option<R> + Send + Sync + 'static,
    ) -> Operand<R> {
        match other {
            Operand::Constant(right) => self.map(move |left| apply(left, right)),
            _ => Operand::computed(move |inputs| apply(self.get(inputs)?, other.get(inputs)?)),
        }
    }
}

#[derive(Clone)]
pub(crate) enum Kernel {
    Bool(Operand<bool>),
    Int(Operand<i64>),
    Float(Operand<f64>),
    Vec2(Operand<[f64; 2]>),
    Vec3(Operand<[f64; 3]>),
    Entity(Operand<u64>),
}

impl Kernel {
    #[inline(always)]
    pub fn test(&self, inputs: Inputs<'_>) -> Option<bool> {
        if let Self::Bool(operand) = self { operand.get(inputs) } else { None }
    }

    #[inline]
    pub fn evaluate(&self, inputs: Inputs<'_>) -> Option<Value> {
        match self {
            Self::Bool(operand) => operand.get(inputs).map(Value::Bool),
            Self::Int(operand) => operand.get(inputs).map(Value::Int),
            Self::Float(operand) => operand.get(inputs).map(Value::Float),
            Self::Vec2(operand) => operand.get(inputs).map(Value::Vec2),
            Self::Vec3(operand) => operand.get(inputs).map(Value::Vec3),
            Self::Entity(operand) => operand.get(inputs).map(|id| Value::Entity(Entity(id))),
        }
    }

    pub(super) fn into_bool(self) -> Option<Operand<bool>> {
        if let Self::Bool(operand) = self { Some(operand) } else { None }
    }

    pub(super) fn into_int(self) -> Option<Operand<i64>> {
        if let Self::Int(operand) = self { Some(operand) } else { None }
    }

    /// An int widens.
    pub(super) fn into_float(self) -> Option<Operand<f64>> {
        match self {
            Self::Int(operand) => Some(operand.map(|number| Some(number as f64))),
            Self::Float(operand) => Some(operand),
            _ => None,
        }
    }
}
