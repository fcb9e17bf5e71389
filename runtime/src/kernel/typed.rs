//! A compiled expression, by the type of its value.

use treewright_model::{Entity, Value};

use super::condition::Condition;
use super::operand::{Inputs, Operand};

#[derive(Clone)]
pub(crate) enum Kernel {
    Bool(Condition),
    Int(Operand<i64>),
    Float(Operand<f64>),
    Vec2(Operand<[f64; 2]>),
    Vec3(Operand<[f64; 3]>),
    /// Its number, with the same bits.
    Entity(Operand<i64>),
}

impl Kernel {
    pub fn test(&self, inputs: Inputs<'_>) -> Option<bool> {
        if let Self::Bool(condition) = self { condition.test(inputs) } else { None }
    }

    /// An int widens.
    #[inline(always)]
    pub fn number(&self, inputs: Inputs<'_>) -> Option<f64> {
        match self {
            Self::Float(operand) => operand.get(inputs),
            Self::Int(operand) => operand.get(inputs).map(|number| number as f64),
            _ => None,
        }
    }

    #[inline]
    pub fn evaluate(&self, inputs: Inputs<'_>) -> Option<Value> {
        match self {
            Self::Bool(condition) => condition.test(inputs).map(Value::Bool),
            Self::Int(operand) => operand.get(inputs).map(Value::Int),
            Self::Float(operand) => operand.get(inputs).map(Value::Float),
            Self::Vec2(operand) => operand.get(inputs).map(Value::Vec2),
            Self::Vec3(operand) => operand.get(inputs).map(Value::Vec3),
            Self::Entity(operand) => operand.get(inputs).map(|id| Value::Entity(Entity(id as u64))),
        }
    }

    pub fn into_bool(self) -> Option<Condition> {
        if let Self::Bool(condition) = self { Some(condition) } else { None }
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
