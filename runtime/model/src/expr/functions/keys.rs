//! Functions of keys.

use super::function::{Function, Signature};
use crate::{Type, Value};

pub const IS_SET: Function = Function {
    name: "is_set",
    arguments: "key",
    help: "Whether the key, or a field of it, has a value.",
    needs: "the name of one key",
    signature: Signature::Key(Type::Bool),
    evaluate: |arguments| Ok(Value::Bool(arguments.get(0).is_ok())),
};
