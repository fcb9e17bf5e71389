//! The list of lints.

mod asset_outside_project;
mod blocking_wait;
mod checked_once;
mod missing_asset;
mod never_set;
mod repeated;
mod unreachable;
mod unused_key;

use treewright_model::Diagnostic;

use super::Lint;

pub const LINTS: &[Lint] = &[
    unreachable::LINT,
    blocking_wait::LINT,
    repeated::LINT,
    checked_once::LINT,
    unused_key::LINT,
    never_set::LINT,
    missing_asset::LINT,
    asset_outside_project::LINT,
];

/// The lint that gave a warning. `None` for a problem that the reader or the checker found.
pub fn lint_of(problem: &Diagnostic) -> Option<&'static Lint> {
    LINTS.iter().find(|lint| lint.code() == problem.code)
}
