//! Functions of vectors.

use super::function::{Function, Signature};
use crate::Type::{Any, Float, Vec2, Vec3};
use crate::Value;
use crate::expr::error::{Fault, finite};

pub const DISTANCE: Function = Function {
    name: "distance",
    arguments: "a, b",
    help: "How far apart two positions are.",
    needs: "two vectors of the same kind",
    signature: Signature::Values(|types| {
        matches!(types, [Vec2 | Any, Vec2 | Any] | [Vec3 | Any, Vec3 | Any]).then_some(Float)
    }),
    evaluate: |arguments| match (arguments.get(0)?, arguments.get(1)?) {
        (Value::Vec2(from), Value::Vec2(to)) => distance(&from, &to),
        (Value::Vec3(from), Value::Vec3(to)) => distance(&from, &to),
        _ => Err(Fault::WrongType),
    },
};

fn distance(from: &[f64], to: &[f64]) -> Result<Value, Fault> {
    finite(from.iter().zip(to).map(|(from, to)| (from - to) * (from - to)).sum::<f64>().sqrt()).map(Value::Float)
}
