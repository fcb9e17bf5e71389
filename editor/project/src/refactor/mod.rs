//! Changes that reach across a project. Each edits a working copy, which then becomes one undoable transaction.

#[cfg(test)]
mod candidate_tests;
mod extract;
mod inline;
mod move_files;
mod node_param;
mod rename_key;
mod replace_type;

pub use move_files::move_files;
pub use node_param::{NodeParam, spec_of};
