//! Functions of lists and text.

use super::function::{Function, Signature};
use crate::expr::building::{list_of, text_of};
use crate::expr::comparing::alike;
use crate::expr::error::{Fault, items};
use crate::expr::typing::{can_equal, common, item_of};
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

pub const APPEND: Function = Function {
    name: "append",
    arguments: "list, item",
    help: "The list with the item added at its end.",
    needs: "a list, and an item of the kind that it holds",
    signature: Signature::Values(|types| match types {
        [list, item] => common(item_of(list)?, item).map(Type::list_of),
        _ => None,
    }),
    evaluate: |arguments| list_of(items(&arguments.get(0)?)?.iter().cloned().chain([arguments.get(1)?])),
};

pub const WITHOUT: Function = Function {
    name: "without",
    help: "The list with every copy of the item taken out.",
    signature: Signature::Values(|types| match types {
        [list, item] => can_equal(item_of(list)?, item).then(|| list.clone()),
        _ => None,
    }),
    evaluate: |arguments| {
        let (list, unwanted) = (arguments.get(0)?, arguments.get(1)?);
        Ok(Value::List(items(&list)?.iter().filter(|item| !alike(item, &unwanted)).cloned().collect()))
    },
    ..APPEND
};

pub const TEXT: Function = Function {
    name: "text",
    arguments: "value",
    help: "The value as text.",
    needs: "one value",
    signature: Signature::Values(|types| (types.len() == 1).then_some(Type::String)),
    evaluate: |arguments| text_of(&[&arguments.get(0)?]),
};
