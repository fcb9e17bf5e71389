//! A typed value that is constant, lies in a word, or is computed from other such values.

use std::sync::Arc;

use treewright_model::compact::IS_WEB;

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

impl Scalar for i64 {
    #[inline(always)]
    fn load(words: &[u64], at: u32) -> Option<Self> {
        word(words, at).map(|word| word as i64)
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

/// Constants and keys are read in line.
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
            Self::Word(at) if !IS_WEB => Operand::computed(move |inputs| apply(T::load(inputs.words, at)?)),
            _ => Operand::computed(move |inputs| apply(self.get(inputs)?)),
        }
    }

    pub fn zip<U: Scalar, R: Scalar>(
        self,
        other: Operand<U>,
        apply: impl Fn(T, U) -> Option<R> + Send + Sync + 'static,
    ) -> Operand<R> {
        match (&self, &other) {
            (_, &Operand::Constant(right)) if !IS_WEB => self.map(move |left| apply(left, right)),
            (&Self::Word(left), &Operand::Word(right)) if !IS_WEB => {
                Operand::computed(move |inputs| apply(T::load(inputs.words, left)?, U::load(inputs.words, right)?))
            }
            _ => Operand::computed(move |inputs| apply(self.get(inputs)?, other.get(inputs)?)),
        }
    }
}
