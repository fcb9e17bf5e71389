//! Runs every lint over a tree file.

use std::path::Path;

use treewright_model::{Diagnostic, Sources};

use super::LINTS;
use super::assets::asset_uses;
use super::branch::Branch;
use super::definition::{Check, LintedFile, Report};
use crate::keys::key_usage;
use crate::storage::side_by_side;

/// Warnings about the tree at `path`. Assets are looked for in `folder`, if the project is on disk.
pub fn lint_tree(sources: &Sources, path: &str, folder: Option<&Path>) -> Vec<Diagnostic> {
    let Some(tree) = sources.trees.get(path) else { return Vec::new() };
    let keys = || {
        if tree.blackboard.is_empty() {
            Default::default()
        } else {
            key_usage(tree.nodes(), &tree.blackboard, &sources.catalog)
        }
    };
    let (root, (key_usage, assets)) =
        side_by_side(|| Branch::of_tree(sources, tree), || side_by_side(keys, || asset_uses(sources, tree)));
    let file = LintedFile { sources, path, tree, folder, key_usage, assets };

    let mut warnings = Vec::new();
    if let Some(root) = &root {
        check_branch(&file, root, &mut Vec::new(), &mut warnings);
    }
    for lint in LINTS {
        if let Check::Tree(check) = lint.check {
            check(&mut Report { file: &file, lint, warnings: &mut warnings });
        }
    }
    warnings
}

/// Embedded trees are not entered: their warnings are given in their own files.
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
