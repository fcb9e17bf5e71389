//! `if`, and the functions that read the clock or draw from the seed.

use super::function::{Arguments, Function, Signature};
use crate::expr::error::{Fault, LOW_ABOVE_HIGH, finite, items, number};
use crate::expr::typing::{common, item_of, widest};
use crate::{Type, Value};

pub const IF: Function = Function {
    name: "if",
    arguments: "condition, a, b",
    help: "a if the condition is true, and b if not. Only that side is worked out.",
    needs: "a condition and two values of one kind",
    signature: Signature::Values(|types| match types {
        [Type::Bool | Type::Any, yes, no] => common(yes, no),
        _ => None,
    }),
    evaluate: |arguments| match arguments.get(0)? {
        Value::Bool(holds) => arguments.get(if holds { 1 } else { 2 }),
        _ => Err(Fault::WrongType),
    },
};

pub const TIME: Function = Function {
    name: "time",
    arguments: "",
    help: "The agent's clock, in seconds.",
    needs: "nothing between its brackets",
    signature: Signature::Clock,
    evaluate: |arguments| arguments.environment.seconds.map(Value::Float).ok_or(Fault::Other("there is no clock here")),
};

pub const RANDOM: Function = Function {
    name: "random",
    arguments: "low, high",
    help: "A random number from low to high. Two whole numbers give a whole number, which can be either of them.",
    needs: "two numbers",
    signature: Signature::Draw(|types| widest(types).filter(|_| types.len() == 2)),
    evaluate: |arguments| match (arguments.get(0)?, arguments.get(1)?) {
        (Value::Int(low), Value::Int(high)) => whole_number(arguments, low, high).map(Value::Int),
        (low, high) => match (number(&low)?, number(&high)?) {
            (low, high) if low > high => Err(LOW_ABOVE_HIGH),
            (low, high) => Ok(Value::Float(finite(low + (high - low) * draw(arguments)?)?.min(high))),
        },
    },
};

pub const PICK: Function = Function {
    name: "pick",
    arguments: "list",
    help: "A random item of the list.",
    needs: "one list",
    signature: Signature::Draw(|types| if let [list] = types { item_of(list).cloned() } else { None }),
    evaluate: |arguments| match items(&arguments.get(0)?)? {
        [] => Err(Fault::Other("there is nothing to pick from an empty list")),
        items => Ok(items[whole_number(arguments, 0, items.len() as i64 - 1)? as usize].clone()),
    },
};

fn draw(arguments: Arguments<'_>) -> Result<f64, Fault> {
    arguments.environment.random.map(|draw| draw()).ok_or(Fault::Other("nothing can be drawn at random here"))
}

/// One draw from `low` to `high`, both included.
fn whole_number(arguments: Arguments<'_>, low: i64, high: i64) -> Result<i64, Fault> {
    if low > high {
        return Err(LOW_ABOVE_HIGH);
    }
    let last = high.abs_diff(low);
    let offset = (draw(arguments)? * (last as f64 + 1.0)) as u64;
    Ok(low.saturating_add_unsigned(offset.min(last)))
}
