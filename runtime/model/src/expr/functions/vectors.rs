//! Functions of vectors.

use super::function::{Function, Signature};
use crate::Type::{Any, Float, Vec2, Vec3};
use crate::Value;
use crate::expr::error::{Fault, finite};
use crate::expr::typing::of_numbers;

pub const DISTANCE: Function = Function {
    name: "distance",
    arguments: "a, b",
    help: "How far apart two positions are.",
    needs: "two vectors of the same kind",
    signature: Signature::Values(|types| {
        matches!(types, [Vec2 | Any, Vec2 | Any] | [Vec3 | Any, Vec3 | Any]).then_some(Float)
    }),
    evaluate: |arguments| match (arguments.get(0)?, arguments.get(1)?) {
        (Value::Vec2(from), Value::Vec2(to)) => distance(&from, &to).map(Value::Float),
        (Value::Vec3(from), Value::Vec3(to)) => distance(&from, &to).map(Value::Float),
        _ => Err(Fault::WrongType),
    },
};

pub const VEC2: Function = Function {
    name: "vec2",
    arguments: "x, y",
    help: "A 2D vector.",
    needs: "two numbers",
    signature: Signature::Values(|types| of_numbers(types, 2, Vec2)),
    evaluate: |arguments| arguments.numbers().map(Value::Vec2),
};

pub const VEC3: Function = Function {
    name: "vec3",
    arguments: "x, y, z",
    help: "A 3D vector.",
    needs: "three numbers",
    signature: Signature::Values(|types| of_numbers(types, 3, Vec3)),
    evaluate: |arguments| arguments.numbers().map(Value::Vec3),
};

pub const LENGTH: Function = Function {
    name: "length",
    arguments: "v",
    help: "How long a vector is.",
    needs: "one vector; for a list or text, use len",
    signature: Signature::Values(|types| matches!(types, [Vec2 | Vec3 | Any]).then_some(Float)),
    evaluate: |arguments| match arguments.get(0)? {
        Value::Vec2(axes) => distance(&axes, &[0.0; 2]).map(Value::Float),
        Value::Vec3(axes) => distance(&axes, &[0.0; 3]).map(Value::Float),
        _ => Err(Fault::WrongType),
    },
};

pub const DIRECTION: Function = Function {
    name: "direction",
    arguments: "from, to",
    help: "The vector of length 1 that points from one position to another. It is zero if they are the same.",
    signature: Signature::Values(|types| match types {
        [Any, Any] => Some(Any),
        [Vec2 | Any, Vec2 | Any] => Some(Vec2),
        [Vec3 | Any, Vec3 | Any] => Some(Vec3),
        _ => None,
    }),
    evaluate: |arguments| match (arguments.get(0)?, arguments.get(1)?) {
        (Value::Vec2(from), Value::Vec2(to)) => direction(from, to).map(Value::Vec2),
        (Value::Vec3(from), Value::Vec3(to)) => direction(from, to).map(Value::Vec3),
        _ => Err(Fault::WrongType),
    },
    ..DISTANCE
};

#[inline]
pub fn distance(from: &[f64], to: &[f64]) -> Result<f64, Fault> {
    finite(from.iter().zip(to).map(|(from, to)| (from - to) * (from - to)).sum::<f64>().sqrt())
}

fn direction<const N: usize>(from: [f64; N], to: [f64; N]) -> Result<[f64; N], Fault> {
    let length = distance(&from, &to)?;
    Ok(std::array::from_fn(|axis| if length == 0.0 { 0.0 } else { (to[axis] - from[axis]) / length + 0.0 }))
}
