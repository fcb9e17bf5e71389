//! `Set`, `Clear` and `Log`.

use super::definition::{Definition, Param, Surroundings};
use crate::expr::check_expression;
use crate::flow::May;
use crate::{Kind, Role, Type, formula_text, template_text};

pub const SET: Definition = Definition {
    category: "Blackboard",
    icon: "pencil-simple",
    help: "Works out a value, stores it in a key, and succeeds.",
    caption: "Set {key} to {value}",
    keywords: &["assign", "variable", "store", "count", "increase", "remember"],
    params: || {
        vec![
            Param::new("key", Type::Any, "The key to write.").output(),
            Param::new("value", Type::Any, "An expression, such as: kills + 1. Text goes in single quotes.")
                .role(Role::Expression),
        ]
    },
    implied_type: |at, param| (param == "value").then(|| at.output_type("key"))?,
    suggested_type: type_of_value,
    evaluates_once: true,
    ..Definition::new(Kind::Command, |_| May::END)
};

pub const CLEAR: Definition = Definition {
    category: "Blackboard",
    icon: "eraser",
    help: "Takes the value out of a key, so that is_set is false for it, and succeeds.",
    caption: "Clear {key}",
    keywords: &["unset", "forget", "reset", "variable"],
    params: || vec![Param::new("key", Type::Any, "The key to unset.").output()],
    ..Definition::new(Kind::Command, |_| May::SUCCEED)
};

pub const LOG: Definition = Definition {
    category: "Blackboard",
    icon: "note-pencil",
    help: "Writes a line to the log, and succeeds. You see it in a rehearsal or when attached; the game prints nothing.",
    caption: "Log {message}",
    keywords: &["print", "debug", "message", "trace"],
    params: || vec![Param::new("message", Type::String, "The text to write.")],
    ..Definition::new(Kind::Command, |_| May::SUCCEED)
};

/// A key that is yet to be declared should hold what the expression gives.
fn type_of_value(at: Surroundings<'_>, param: &str) -> Option<Type> {
    if param != "key" || at.output_type("key").is_some() {
        return None;
    }
    match at.node.param("value")? {
        value if template_text(value).is_some() => Some(Type::String),
        value => check_expression(formula_text(value).or(value.as_str())?, at.keys).ok(),
    }
}
