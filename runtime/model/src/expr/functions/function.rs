//! What the file of a function says about it.

use crate::expr::error::{Fault, number};
use crate::{Type, Value};

#[derive(Debug)]
pub struct Function {
    pub name: &'static str,
    /// What the manual and completion show between the brackets.
    pub arguments: &'static str,
    pub help: &'static str,
    /// Completes "min needs …" when the arguments do not fit.
    pub(crate) needs: &'static str,
    pub(crate) signature: Signature,
    pub(crate) evaluate: fn(Arguments<'_>) -> Result<Value, Fault>,
}

#[derive(Debug)]
pub(crate) enum Signature {
    /// It takes the name of one key, or of a field in one, and gives this type.
    Key(Type),
    /// The type of the result, if the arguments' types fit.
    Values(fn(&[Type]) -> Option<Type>),
    /// The same, for a function that draws from the seed.
    Draw(fn(&[Type]) -> Option<Type>),
    /// It takes nothing, and reads the clock.
    Clock,
}

/// The arguments of one call. Each is evaluated only when it is asked for.
#[derive(Clone, Copy)]
pub(crate) struct Arguments<'a> {
    pub count: usize,
    pub get: &'a dyn Fn(usize) -> Result<Value, Fault>,
    pub environment: Environment<'a>,
}

/// What an expression can read beside keys.
#[derive(Clone, Copy, Default)]
pub struct Environment<'a> {
    /// The agent's clock.
    pub seconds: Option<f64>,
    /// Draws from the agent's seed: a number from 0 up to, but not including, 1.
    pub random: Option<&'a dyn Fn() -> f64>,
}

impl Arguments<'_> {
    pub fn get(self, position: usize) -> Result<Value, Fault> {
        (self.get)(position)
    }

    /// The first arguments, each as a float.
    pub fn numbers<const N: usize>(self) -> Result<[f64; N], Fault> {
        let mut numbers = [0.0; N];
        for (position, each) in numbers.iter_mut().enumerate() {
            *each = number(&self.get(position)?)?;
        }
        Ok(numbers)
    }
}
