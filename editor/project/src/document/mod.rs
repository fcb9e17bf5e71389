//! The project's files as the designer has them now, and every change to them.

mod aliasing;
mod branches;
mod compare;
mod content;
mod history;
mod ids;
mod index;
mod line_ids;
#[cfg(test)]
mod named_type_tests;
mod origin;
mod paths;
mod placement;
mod refusal;
mod route;
mod scenario_renames;
mod settings;
mod splicing;
#[cfg(test)]
mod state_tests;
mod store;
mod structure;
mod target;
mod transaction;
mod transfer;
#[cfg(test)]
mod transfer_tests;
mod ways_in;
mod working_copy;

pub(crate) use aliasing::may_restart;
pub use branches::{edit_branch, edit_nodes, replace_node, replace_nodes, retyped};
pub use compare::first_difference;
pub use content::{Content, display_name, list_of_files};
pub use history::{MAX_UNDO_STEPS, Step};
pub use ids::{IdGenerator, renumbered};
pub use index::TreeIndex;
pub use line_ids::{fresh_line_id, with_line_ids};
pub use origin::Origin;
pub use paths::{check_new_path, free_path, is_device_name};
pub use refusal::{Outcome, Refusal};
pub use scenario_renames::{AddressKind, rename_stubs};
pub use store::{Document, Located};
pub use structure::{Direction, Edit, Structure};
pub use target::{SelectedNode, Target};
pub use transaction::Transaction;
pub use treewright_model::format::FileKind;
pub use working_copy::WorkingCopy;
