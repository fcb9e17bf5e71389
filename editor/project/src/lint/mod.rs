//! Warnings beyond the checker's, and quick fixes for both.
//!
//! Each lint is one file in `rules/`, and one line in the list of `rules/mod.rs`.

mod assets;
mod behaviour;
mod branch;
mod definition;
mod fixer;
mod fixes;
mod key_usage;
mod names;
mod param_fixes;
mod rules;
mod run;
mod search;
mod setting_fixes;
#[cfg(test)]
mod tests;
#[cfg(test)]
mod trap_tests;

pub use assets::assets_of;
pub use definition::Lint;
pub use fixer::{Fix, FixStep};
pub use fixes::fixes;
pub use names::CHECKER_WARNINGS;
pub use rules::{LINTS, lint_of};
pub use run::lint_tree;
