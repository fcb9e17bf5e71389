//! Expressions compiled to typed operations on an agent's words.
//!
//! A kernel only speeds up the common case. Wherever it gives `None`, as for an unset key or a division by zero, the
//! model's evaluator runs instead, and names the fault. An expression of texts, lists or random draws has no kernel.

mod compiler;
mod functions;
mod operand;
mod operators;
#[cfg(test)]
mod tests;

pub(crate) use compiler::compile;
pub(crate) use operand::{Inputs, Kernel};
