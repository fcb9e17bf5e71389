//! Functions of numbers.

use std::cmp::Ordering;

use super::function::{Arguments, Function, Signature};
use crate::expr::comparing::order;
use crate::expr::error::{Fault, LOW_ABOVE_HIGH, OVERFLOW, finite, number};
use crate::expr::typing::{of_numbers, widest};
use crate::{Type, Value};

pub const MIN: Function = Function {
    name: "min",
    arguments: "a, b, …",
    help: "The smallest of the numbers.",
    needs: "two or more numbers",
    signature: Signature::Values(|types| widest(types).filter(|_| types.len() > 1)),
    evaluate: |arguments| extreme(arguments, Ordering::Less),
};

pub const MAX: Function = Function {
    name: "max",
    help: "The largest of the numbers.",
    evaluate: |arguments| extreme(arguments, Ordering::Greater),
    ..MIN
};

pub const ABS: Function = Function {
    name: "abs",
    arguments: "a",
    help: "The number without its sign.",
    needs: "one number",
    signature: Signature::Values(|types| widest(types).filter(|_| types.len() == 1)),
    evaluate: |arguments| match arguments.get(0)? {
        Value::Int(number) => number.checked_abs().map(Value::Int).ok_or(OVERFLOW),
        Value::Float(number) => Ok(Value::Float(number.abs())),
        _ => Err(Fault::WrongType),
    },
};

pub const FLOOR: Function = Function {
    name: "floor",
    arguments: "x",
    help: "The number rounded down to a whole number.",
    needs: "one number",
    signature: Signature::Values(|types| of_numbers(types, 1, Type::Int)),
    evaluate: |arguments| rounded(arguments, f64::floor),
};

pub const CEIL: Function = Function {
    name: "ceil",
    help: "The number rounded up to a whole number.",
    evaluate: |arguments| rounded(arguments, f64::ceil),
    ..FLOOR
};

pub const ROUND: Function = Function {
    name: "round",
    help: "The nearest whole number. A half rounds away from zero.",
    evaluate: |arguments| rounded(arguments, f64::round),
    ..FLOOR
};

pub const SQRT: Function = Function {
    name: "sqrt",
    help: "The square root.",
    signature: Signature::Values(|types| of_numbers(types, 1, Type::Float)),
    evaluate: |arguments| match arguments.numbers()? {
        [number] if number < 0.0 => Err(Fault::Other("a negative number has no square root")),
        [number] => finite(number.sqrt()).map(Value::Float),
    },
    ..FLOOR
};

pub const CLAMP: Function = Function {
    name: "clamp",
    arguments: "x, low, high",
    help: "The number, kept from going below low or above high.",
    needs: "three numbers",
    signature: Signature::Values(|types| widest(types).filter(|_| types.len() == 3)),
    evaluate: |arguments| match (arguments.get(0)?, arguments.get(1)?, arguments.get(2)?) {
        (_, low, high) if order(&low, &high) == Some(Ordering::Greater) => Err(LOW_ABOVE_HIGH),
        (Value::Int(x), Value::Int(low), Value::Int(high)) => Ok(Value::Int(x.clamp(low, high))),
        (x, low, high) => finite(number(&x)?.max(number(&low)?).min(number(&high)?)).map(Value::Float),
    },
};

pub const REMAP: Function = Function {
    name: "remap",
    arguments: "x, from_low, from_high, to_low, to_high",
    help: "The number carried from one range to the same place in another, and kept within that one.",
    needs: "five numbers",
    signature: Signature::Values(|types| of_numbers(types, 5, Type::Float)),
    evaluate: |arguments| remap(arguments.numbers()?).map(Value::Float),
};

#[inline]
pub fn remap([x, from_low, from_high, to_low, to_high]: [f64; 5]) -> Result<f64, Fault> {
    if from_low == from_high {
        return Err(Fault::Other("remap's first range is empty (division by zero)"));
    }
    let share = finite(x - from_low)? / finite(from_high - from_low)?;
    finite(if share >= 1.0 { to_high } else { to_low + (to_high - to_low) * share.max(0.0) })
}

fn rounded(arguments: Arguments<'_>, round: fn(f64) -> f64) -> Result<Value, Fault> {
    match arguments.get(0)? {
        whole @ Value::Int(_) => Ok(whole),
        other => i64::try_from(round(number(&other)?) as i128).map(Value::Int).map_err(|_| OVERFLOW),
    }
}

/// The argument that stands in the `wanted` order to all the others. It is an int only if they all are.
fn extreme(arguments: Arguments<'_>, wanted: Ordering) -> Result<Value, Fault> {
    (1..arguments.count).try_fold(arguments.get(0)?, |best, position| match (best, arguments.get(position)?) {
        (Value::Int(best), Value::Int(next)) => Ok(Value::Int(if next.cmp(&best) == wanted { next } else { best })),
        (best, next) => {
            let (best, next): (f64, f64) = (number(&best)?, number(&next)?);
            Ok(Value::Float(if next.partial_cmp(&best) == Some(wanted) { next } else { best }))
        }
    })
}
