//! What can be wrong with an expression, as it is read and as it is evaluated.

use std::ops::Range;

use crate::Value;

/// Why a text is not a valid expression.
#[derive(Clone, Debug, PartialEq)]
pub struct ExpressionError {
    /// The bytes at fault.
    pub span: Range<usize>,
    pub message: String,
    pub fault: ExpressionFault,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ExpressionFault {
    Syntax,
    Type,
    TooDeep,
}

/// Why an expression has no value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fault {
    /// This key of the expression's file is unset.
    Unset(u32),
    /// Only a key of type `any` gets this far with the wrong type.
    WrongType,
    /// An index that is out of range for a list of `count` items.
    NoItem {
        index: i64,
        count: u32,
    },
    Other(&'static str),
}

impl Fault {
    /// The reason for [`Fault::NoItem`].
    pub fn no_item_reason(index: i64, count: u32) -> String {
        match count.checked_sub(1) {
            Some(last) => format!("the index {index} is out of range: the list's items go from 0 to {last}"),
            None => format!("the index {index} is out of range: the list is empty"),
        }
    }
}

pub(super) const OVERFLOW: Fault = Fault::Other("the result is too large (overflow)");
pub(super) const DIVISION_BY_ZERO: Fault = Fault::Other("division by zero");
pub(super) const LOW_ABOVE_HIGH: Fault = Fault::Other("the low end of the range is above its high end");

pub(super) fn items(value: &Value) -> Result<&[Value], Fault> {
    if let Value::List(items) = value { Ok(items) } else { Err(Fault::WrongType) }
}

pub(super) fn number(value: &Value) -> Result<f64, Fault> {
    value.as_number().ok_or(Fault::WrongType)
}

/// Adding zero turns -0 into 0, which is what a designer expects to read.
#[inline]
pub(super) fn finite(number: f64) -> Result<f64, Fault> {
    if number.is_finite() { Ok(number + 0.0) } else { Err(OVERFLOW) }
}
