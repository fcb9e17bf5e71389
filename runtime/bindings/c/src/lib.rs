//! Treewright's runtime for C. `include/treewright.h` is generated from this crate, comments included.
//!
//! Every entry point has one safety contract: each pointer is null or valid for what the header says of it, and a
//! context is used on one thread at a time. All else is checked.

#![allow(unsafe_code, reason = "it is the C boundary")]
#![allow(non_camel_case_types, reason = "the names are the header's")]
#![allow(clippy::missing_safety_doc, reason = "the crate has one contract")]

mod actions;
mod agents;
mod callback;
mod context;
mod inspect;
mod keys;
mod pointers;
mod project;
mod saves;
mod types;
mod values;
