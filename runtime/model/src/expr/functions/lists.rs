//! Functions of lists and text.

use super::function::{Function, Signature};
use crate::expr::error::Fault;
use crate::{Type, Value};

pub const LEN: Function = Function {
    name: "len",
    arguments: "list or text",
    help: "The number of items or characters.",
    needs: "one list or text",
    signature: Signature::Values(|types| match types {
        [only] if only.is_text() || matches!(only, Type::List(_) | Type::Any) => Some(Type::Int),
        _ => None,
    }),
    evaluate: |arguments| match arguments.get(0)? {
        Value::List(items) => Ok(Value::Int(items.len() as i64)),
        Value::Text(text) => Ok(Value::Int(text.chars().count() as i64)),
        _ => Err(Fault::WrongType),
    },
};
