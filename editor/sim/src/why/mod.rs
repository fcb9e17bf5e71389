//! "Why?": one sentence about any node at any moment, derived from the recorded trace.

mod causes;
mod choices;
mod explainer;
mod log_lines;
mod options;
mod resuming;
mod semantics;
mod sentence;
#[cfg(test)]
mod tests;
mod tick;

pub use explainer::{Environment, Explainer};
pub use sentence::{Link, Sentence};
