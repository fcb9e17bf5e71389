//! Blackboard keys: where nodes name them, which trees share them, and what they may be called.

mod names;
mod scope;
mod sites;
mod visit;

pub use names::{check_key_name, key_name_from, unused_key_name};
pub use scope::{arguments, is_global, set_argument, trees_sharing};
pub use sites::{Site, is_computed, setting_spec, values_of, visit_events};
pub use visit::{Access, key_usage, rename_in_expression, rename_keys, visit_keys, visit_keys_at};
