//! A project's files, on disk and in memory, and what is done to them: edits, refactors, lints, searches and merges.
//!
//! This crate serves the editor and the command line, and may change in any version.

pub mod document;
#[cfg(feature = "fixtures")]
pub mod fixtures;
pub mod keys;
pub mod lines;
pub mod lint;
mod manual;
pub mod merge;
pub mod refactor;
pub mod scenario;
pub mod search;
pub mod storage;
pub mod sync;
pub mod text;
pub mod vocabulary;
