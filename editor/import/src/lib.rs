//! Converts the files of other tools into a project.
//!
//! A reader for each tool fills an `ImportedProject`; `types`, `paths`, `keys` and `build` make trees and a catalog of it.
//! The result is a [`Plan`], and nothing is written until that is applied.
//!
//! [`lines`] stands apart: it writes and reads the files of translators and writers.

mod behavior3;
mod btcpp;
mod build;
mod coercion;
mod folder;
mod input;
mod ir;
mod keys;
mod limboai;
pub mod lines;
mod linking;
mod literals;
mod paths;
mod plan;
mod script;
mod stand_ins;
#[cfg(test)]
mod tests;
mod type_inference;
mod types;

pub use input::{ENDINGS, is_importable};
pub use ir::Remark;
pub use plan::{CATALOG, Effect, Plan, PlannedFile, plan};
