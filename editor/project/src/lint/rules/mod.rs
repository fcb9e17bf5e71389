//! The list of lints.

mod asset_outside_project;
mod blocking_wait;
mod chance_every_tick;
mod checked_once;
mod empty_condition;
mod failing_interrupt;
mod finally_restarts;
mod halted_after_one_tick;
mod latched_in_loop;
mod missing_asset;
mod missing_case;
mod never_set;
mod once_blocks;
mod once_keeps_failure;
mod plain_braces;
mod read_before_set;
mod repeated;
mod timeout_restarts;
mod undone_write;
mod unheard_event;
mod unknown_warning;
mod unreachable;
mod unreachable_state;
mod untranslated_text;
mod unused_key;

use treewright_model::Diagnostic;

use super::Lint;

pub const LINTS: &[Lint] = &[
    unreachable::LINT,
    blocking_wait::LINT,
    repeated::LINT,
    checked_once::LINT,
    once_blocks::LINT,
    once_keeps_failure::LINT,
    chance_every_tick::LINT,
    timeout_restarts::LINT,
    halted_after_one_tick::LINT,
    failing_interrupt::LINT,
    finally_restarts::LINT,
    undone_write::LINT,
    unheard_event::LINT,
    latched_in_loop::LINT,
    read_before_set::LINT,
    plain_braces::LINT,
    untranslated_text::LINT,
    unreachable_state::LINT,
    empty_condition::LINT,
    missing_case::LINT,
    unused_key::LINT,
    never_set::LINT,
    missing_asset::LINT,
    asset_outside_project::LINT,
    unknown_warning::LINT,
];

/// The lint that gave a warning. `None` for a problem that the reader or the checker found.
pub fn lint_of(problem: &Diagnostic) -> Option<&'static Lint> {
    LINTS.iter().find(|lint| lint.code() == problem.code)
}
