//! Expressions: parsed and type-checked once, then evaluated over blackboard slots.

mod building;
mod comparing;
mod error;
mod eval;
mod functions;
mod key_table;
mod lexer;
mod parser;
mod slots;
mod syntax;
mod template;
#[cfg(test)]
mod tests;
mod text;
mod typing;

pub use comparing::equal;
pub use error::{ExpressionError, ExpressionFault, Fault};
pub use functions::{Environment, FUNCTIONS, Function, distance, remap};
pub use key_table::KeyTable;
pub use parser::check_expression;
pub(crate) use parser::check_length;
pub(crate) use slots::{Piece, pieces};
pub use syntax::{Expression, Operator, Term};
pub use template::check_template;
pub(crate) use template::parse_template;
pub use text::{
    escaped_template, expression_keys, expression_texts, is_expression_name, plain_text, quoted, template_keys,
};
