//! Advice beyond the checker's errors, and quick fixes for both.

mod branches;
mod fixes;
mod flow;
#[cfg(test)]
mod tests;
mod values;

use std::path::Path;

pub use fixes::{Fix, FixStep, fixes};
use treewright_model::{Diagnostic, Sources};

use crate::storage::side_by_side;

const UNREACHABLE: &str = "unreachable";
const REPEATED: &str = "repeated";
const BLOCKING_WAIT: &str = "blocking-wait";
const CHECKED_ONCE: &str = "checked-once";
const UNUSED_KEY: &str = "unused-key";
const NEVER_SET: &str = "never-set";
const MISSING_ASSET: &str = "missing-asset";

/// A node whose note holds these words gets no advice on its place in the tree.
const ON_PURPOSE: &str = "on purpose";

/// Warnings about the tree at `path`. Assets are looked for under `root`, if the project is on disk.
pub fn lint_tree(sources: &Sources, path: &str, root: Option<&Path>) -> Vec<Diagnostic> {
    let Some(tree) = sources.trees.get(path) else { return Vec::new() };
    let on_shape = || tree.root.as_ref().map(|node| branches::advise(sources, path, node)).unwrap_or_default();
    let on_keys = || values::advise_on_keys(sources, path, tree);
    let on_assets = || root.map(|root| values::advise_on_assets(sources, path, tree, root)).unwrap_or_default();
    let (shape, (keys, assets)) = side_by_side(on_shape, || side_by_side(on_keys, on_assets));
    shape.into_iter().chain(keys).chain(assets).collect()
}
