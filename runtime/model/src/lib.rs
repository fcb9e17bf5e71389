//! What designers author, and the checker for it: values, trees, catalogs, expressions and their files.
//!
//! Games use `treewright-runtime`, which re-exports what they need. The rest of this crate may change in any version.

mod address;
mod built_in;
mod catalog;
pub mod check;
pub mod clock;
mod diagnostic;
pub mod expr;
mod fields;
pub mod flow;
pub mod format;
mod project_path;
mod sources;
mod tree;
mod types;
mod value;

pub use address::Address;
pub use built_in::{BuiltIn, Surroundings, built_ins};
pub use catalog::{Catalog, EventSpec, Kind, NodeType, ParamSpec, Role};
pub use diagnostic::{Code, Diagnostic, Place, Severity, closest_name, shortened};
pub use fields::{Extras, Fields};
pub use project_path::ProjectPath;
pub use sources::Sources;
pub use tree::{EMBEDDED_TREE, KeyDecl, Node, Scope, Tree, bound_key, key_binding, named_key, plain_path};
pub use types::Type;
pub use value::{Color, Entity, Value};

/// A short name that is cheap to clone: a node id, a type, a parameter or a key.
pub type Name = smol_str::SmolStr;
/// A value as a file holds it, before a type gives it meaning.
pub type Json = serde_json::Value;

/// The `"format"` of the authored files that this version reads and writes.
pub const FORMAT_VERSION: u64 = 1;
/// The largest file that is read.
pub const MAX_FILE_BYTES: u64 = 64 << 20;
/// The deepest tree, embedded trees included. The root is level 1.
pub const MAX_LEVELS: usize = 200;
/// The most nodes in a tree, embedded trees included. Keys have the same limit.
pub const MAX_NODES: usize = 1_000_000;
/// The deepest nesting in an expression.
pub const MAX_EXPRESSION_LEVELS: usize = 64;
