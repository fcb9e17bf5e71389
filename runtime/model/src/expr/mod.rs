//! Expressions: parsed and type-checked once, then evaluated over blackboard slots.

mod error;
mod eval;
mod functions;
mod key_table;
mod lexer;
mod parser;
mod slots;
mod syntax;
#[cfg(test)]
mod tests;
mod text;
mod typing;

pub use error::{ExpressionError, ExpressionFault, Fault};
pub use eval::equal;
pub use functions::{Environment, FUNCTIONS, Function};
pub use key_table::KeyTable;
pub use parser::check_expression;
pub use syntax::{Expression, Operator, Term};
pub use text::{escaped_template, expression_keys, expression_texts, is_expression_name, quoted, template_keys};
