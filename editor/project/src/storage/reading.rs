//! Between a file's bytes and its content in the editor.

use std::collections::BTreeSet;
use std::hash::{DefaultHasher, Hasher};
use std::sync::Arc;

use treewright_model::format::{
    FileKind, Parsed, SourceMap, read_catalog, read_translations, read_tree, read_tree_text, write_catalog,
    write_translations, write_tree,
};
use treewright_model::{Diagnostic, Name};

use super::disk::Stamp;
use crate::document::Content;
use crate::scenario::{read_scenario, write_scenario};

/// The ids that a tree's file does not hold, which reading made up.
pub type MadeIds = Arc<BTreeSet<Name>>;

/// What reading a file found beside its content.
#[derive(Default)]
pub struct ReadReport {
    pub problems: Vec<Diagnostic>,
    pub lines: SourceMap,
    pub made_ids: MadeIds,
    /// The file holds something that its content lacks, which saving would destroy.
    pub is_damaged: bool,
}

/// Identifies the bytes of one version of a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Fingerprint {
    pub stamp: Stamp,
    /// `None` if the bytes could not be read.
    pub hash: Option<u64>,
}

/// One version of a file on disk.
pub struct Reading {
    pub fingerprint: Fingerprint,
    pub content: Content,
    pub report: ReadReport,
}

/// The same only within one run of the program.
pub(super) fn hash_of(bytes: &[u8]) -> u64 {
    let mut hasher = DefaultHasher::new();
    hasher.write(bytes);
    hasher.finish()
}

pub fn parse(path: &str, bytes: &[u8]) -> (Content, ReadReport) {
    fn split<T: Into<Content>>(Parsed { value, problems, lines, lossy }: Parsed<T>) -> (Content, ReadReport) {
        let made_ids = Arc::new(lines.made_ids().cloned().collect());
        (value.map_or(Content::Unreadable, T::into), ReadReport { problems, lines, made_ids, is_damaged: lossy })
    }
    match FileKind::of(path) {
        Some(FileKind::Tree) => split(read_tree(path, bytes)),
        Some(FileKind::Catalog) => split(read_catalog(path, bytes)),
        Some(FileKind::Scenario) => split(read_scenario(path, bytes)),
        Some(FileKind::Translation) => split(read_translations(path, bytes)),
        None => (Content::Unreadable, ReadReport::default()),
    }
}

/// Reads what [`text_of`] wrote, even a tree that has grown past the limit of a file's size.
pub fn parse_any_size(path: &str, text: &str) -> Content {
    match FileKind::of(path) {
        Some(FileKind::Tree) => read_tree_text(path, text).value.map_or(Content::Unreadable, Content::from),
        _ => parse(path, text.as_bytes()).0,
    }
}

/// The canonical text; none for a file that could not be read.
pub fn text_of(content: &Content) -> Option<String> {
    match content {
        Content::Tree(tree) => Some(write_tree(tree)),
        Content::Catalog(catalog) => Some(write_catalog(catalog)),
        Content::Scenario(scenario) => Some(write_scenario(scenario)),
        Content::Translation(translations) => Some(write_translations(translations)),
        Content::Unreadable => None,
    }
}
