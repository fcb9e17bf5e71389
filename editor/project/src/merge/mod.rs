//! Compares and merges versions of a file: trees by node id, everything else by field and item.

mod builder;
mod clashes;
mod conflict;
mod content;
mod diff;
mod difference;
mod element;
mod files;
mod git;
mod identity;
mod indexed;
mod lines;
mod lists;
mod order;
mod parts;
mod placement;
mod resolve;
mod states;
#[cfg(test)]
mod tests;
mod transition_words;
mod trees;
mod versions;
mod wording;

pub use clashes::new_errors;
pub use conflict::{Conflict, conflicts_in};
pub use diff::diff;
pub use files::{Merged, merge_content};
pub use git::{KEEP_LF, write_git_attributes};
pub use identity::{Version, may_mistake_nodes, unsafe_place};
pub use lines::merge_into_drafts;
pub use resolve::resolve;
pub use trees::merge;
pub use versions::Side;
pub use wording::Wording;
