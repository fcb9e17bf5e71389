//! "Why?": one sentence about any node at any moment, derived from the recorded trace.

mod causes;
mod explainer;
mod log_lines;
mod semantics;
mod sentence;
#[cfg(test)]
mod tests;

pub use explainer::{Environment, Explainer};
pub use sentence::{Link, Sentence};
