//! Runs every lint over a tree file.

use std::path::Path;

use rustc_hash::FxHashMap;
use treewright_model::{BuiltIn, Diagnostic, Sources, remove_allowed};

use super::LINTS;
use super::assets::asset_uses;
use super::branch::Branch;
use super::definition::{Check, LintedFile, Report};
use super::key_usage::key_usage;
use crate::storage::side_by_side;

/// Warnings about the tree at `path`. Assets are looked for in `folder`, if the project is on disk.
pub fn lint_tree(sources: &Sources, path: &str, folder: Option<&Path>) -> Vec<Diagnostic> {
    let Some(tree) = sources.trees.get(path) else { return Vec::new() };
    let keys = || key_usage(tree, &sources.catalog);
    let (root, (key_usage, assets)) =
        side_by_side(|| Branch::of_tree(sources, tree), || side_by_side(keys, || asset_uses(sources, tree)));
    let mut built_ins: FxHashMap<BuiltIn, Vec<&Branch>> = FxHashMap::default();
    for branch in root.iter().flat_map(|root| root.walk(|branch| &branch.children)) {
        if let Some(built_in) = branch.built_in {
            built_ins.entry(built_in).or_default().push(branch);
        }
    }
    let file =
        LintedFile { sources, path, tree, folder, key_usage, assets, lints: LINTS, root: root.as_ref(), built_ins };

    let mut warnings = Vec::new();
    if let Some(root) = &root {
        check_branch(&file, root, &mut Vec::new(), &mut warnings);
    }
    for lint in LINTS {
        if let Check::Tree(check) = lint.check {
            check(&mut Report { file: &file, lint, warnings: &mut warnings });
        }
    }
    remove_allowed(tree, &mut warnings);
    warnings
}

/// Embedded trees are not entered: what is wrong within one is reported in its own file.
fn check_branch<'a>(
    file: &LintedFile,
    branch: &'a Branch<'a>,
    ancestors: &mut Vec<&'a Branch<'a>>,
    warnings: &mut Vec<Diagnostic>,
) {
    ancestors.push(branch);
    for child in &branch.children {
        check_branch(file, child, ancestors, warnings);
    }
    ancestors.pop();
    for lint in LINTS {
        if let Check::Branch(check) = lint.check {
            check(&mut Report { file, lint, warnings }, branch, ancestors);
        }
    }
}
