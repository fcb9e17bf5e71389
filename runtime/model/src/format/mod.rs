//! Reading and canonical writing of the authored files.

mod caption;
mod catalog_file;
mod derived_id;
mod field_names;
mod folder;
mod json;
mod loading;
mod merged_catalog;
mod parsed;
mod reader;
mod specs;
mod syntax;
#[cfg(test)]
mod tests;
mod text;
mod translation_file;
mod tree_reader;
mod tree_writer;
mod writer;

pub use caption::{caption, caption_within, node_label, state_label, state_namesake, type_title};
pub use catalog_file::{read_catalog, write_catalog};
pub use derived_id::derived_ids;
pub use field_names::field_names;
pub use folder::{find_files, list_files, project_path, project_root};
pub use json::{JsonDocument, JsonRef};
pub use loading::{Loaded, load_files, load_folder, load_trees, parse_stored};
pub use merged_catalog::merge_catalogs;
pub use parsed::{Parsed, SourceMap};
pub use reader::{FileReader, read_authored};
pub use syntax::read_json;
pub use text::decode_text;
pub use translation_file::{read_translations, write_translations};
pub use tree_reader::{CONFLICTS_FIELD, Fragment, read_fragment, read_tree, read_tree_text};
pub use tree_writer::{write_fragment, write_tree};
pub use writer::{JsonWriter, canonical_json, write_json};

pub use crate::storage::{FileKind, read_file};
