//! When two values are equal, and which comes first.

use std::cmp::Ordering;

use crate::Value;

pub(super) fn order(left: &Value, right: &Value) -> Option<Ordering> {
    match (left, right) {
        (Value::Int(left), Value::Int(right)) => Some(left.cmp(right)),
        (Value::Text(left), Value::Text(right)) => Some(left.cmp(right)),
        _ => left.as_number()?.partial_cmp(&right.as_number()?),
    }
}

/// What `==` says.
pub fn equal(left: &Value, right: &Value) -> bool {
    match (left, right) {
        (Value::Entity(entity), Value::Int(id)) | (Value::Int(id), Value::Entity(entity)) => {
            u64::try_from(*id) == Ok(entity.0)
        }
        _ => order(left, right).map_or_else(|| left == right, Ordering::is_eq),
    }
}

/// Like [`equal`], but item by item for lists, so that `[1]` and `[1.0]` are alike.
pub(super) fn alike(left: &Value, right: &Value) -> bool {
    match (left, right) {
        (Value::List(left), Value::List(right)) => {
            left.len() == right.len() && left.iter().zip(right.iter()).all(|(left, right)| alike(left, right))
        }
        _ => equal(left, right),
    }
}
