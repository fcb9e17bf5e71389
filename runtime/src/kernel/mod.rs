//! Expressions compiled to typed operations on an agent's words.
//!
//! A kernel only speeds up the common case. Wherever it gives `None`, as for an unset key or a division by zero, the
//! model's evaluator runs instead, and names the fault. An expression of texts, lists or random draws has no kernel.

mod compiler;
mod condition;
mod functions;
mod operand;
mod operators;
#[cfg(test)]
mod tests;
mod typed;

pub(crate) use compiler::{Budget, compile};
pub(crate) use condition::Condition;
pub(crate) use operand::Inputs;
pub(crate) use typed::Kernel;
