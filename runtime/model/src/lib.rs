//! What designers author, and the checker for it: values, trees, catalogs, expressions and their files.
//!
//! Games use `treewright-runtime`, which re-exports what they need. The rest of this crate may change in any version.

mod address;
mod aliases;
mod allow;
mod branch_color;
mod built_in;
mod candidates;
mod catalog;
pub mod check;
pub mod clock;
pub mod compact;
mod diagnostic;
pub mod expr;
mod fields;
pub mod flow;
pub mod format;
mod limits;
pub mod lines;
pub mod named_types;
mod project_path;
mod sources;
pub mod storage;
mod suggestion;
mod template;
mod transition;
mod tree;
mod types;
mod value;

pub use address::Address;
pub use aliases::{Json, Name};
pub use allow::{inherit_allowed, remove_allowed};
pub use branch_color::BranchColor;
pub use built_in::{BuiltIn, Surroundings, built_ins};
pub use candidates::renamed_step;
pub use catalog::{Catalog, EventSpec, Kind, NodeType};
pub use diagnostic::{Code, Diagnostic, Place, Severity, shortened};
pub use fields::{Extras, Fields};
pub use limits::{FORMAT_VERSION, MAX_CANDIDATES, MAX_EXPRESSION_LEVELS, MAX_FILE_BYTES, MAX_LEVELS, MAX_NODES};
pub use project_path::{ProjectPath, is_same_path, plain_path};
pub use sources::Sources;
pub use suggestion::{Suggester, closest_name};
pub use template::{has_template, template_binding, template_id, template_text, templates_in, templates_in_mut};
pub use transition::Transition;
pub use tree::{EMBEDDED_TREE, KeyDecl, Node, Scope, Tree, bound_key, formula_text, key_binding, named_key};
pub use types::{NamedType, ParamSpec, Role, Type, WrittenType};
pub use value::{Color, Entity, Value};
