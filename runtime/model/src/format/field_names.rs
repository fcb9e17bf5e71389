//! The names of the formats' fields, for the test that holds the JSON Schemas to the readers.

use super::catalog_file::{CATALOG_FIELDS, EVENT_FIELDS, TYPE_FIELDS};
use super::specs::{KEY_FIELDS, PARAM_FIELDS, known_fields};
use super::translation_file::{FILE_FIELDS, LINE_FIELDS};
use super::tree_reader::{CONFLICTS_FIELD, NODE_FIELDS, TREE_FIELDS};
use crate::Type;

/// Every name that is a field of some object in a tree, catalog or translation, some of them more than once.
pub fn field_names() -> Vec<&'static str> {
    let of_types = Type::WORDS.into_iter().filter_map(Type::from_word).flat_map(|each| known_fields(&[], &each));
    let of_trees = [&TREE_FIELDS[..], &[CONFLICTS_FIELD], &NODE_FIELDS, &KEY_FIELDS].concat();
    let of_catalogs = [&CATALOG_FIELDS[..], &TYPE_FIELDS, &EVENT_FIELDS, &PARAM_FIELDS].concat();
    of_types.chain(of_trees).chain(of_catalogs).chain(FILE_FIELDS).chain(LINE_FIELDS).collect()
}
