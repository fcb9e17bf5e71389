//! Functions of numbers.

use std::cmp::Ordering;

use super::function::{Arguments, Function, Signature};
use crate::expr::error::{Fault, OVERFLOW, number};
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

/// The type that holds all these numbers; `None` if one is no number.
fn widest(types: &[Type]) -> Option<Type> {
    use Type::{Any, Float, Int};
    types.iter().try_fold(Int, |widest, each| match (widest, each) {
        (Any, Any | Int | Float) | (_, Any) => Some(Any),
        (widest, Int) => Some(widest),
        (_, Float) => Some(Float),
        _ => None,
    })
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
