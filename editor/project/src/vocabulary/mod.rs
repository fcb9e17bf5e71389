//! The words that a project defines: placeholder types, events, named types, the values of enums, and shared keys.

mod catalogs;
mod declaration;
mod declared_types;
mod entry;
mod events;
mod expression_scan;
mod global_keys;
mod named_types;
mod reference;
mod rename_value;
mod scanner;
#[cfg(test)]
mod tests;
mod value_scan;

pub use catalogs::{PLACEHOLDER_CATALOG, declare_event, game_catalog_of, game_catalogs_changed};
pub use declaration::{Declaration, catalog_stub, type_name_from};
pub use entry::{Entry, EntryKind};
pub use events::{event_references, scenario_names_event};
pub use global_keys::{GlobalKey, KeyInTree, global_keys};
pub use named_types::type_references;
pub use reference::{EnumSite, Location, Owner, Reference};
pub use rename_value::{ValueRename, value_references};
