//! Between a project's files on disk and their content in the editor.

use std::collections::BTreeMap;
use std::path::Path;
use std::time::SystemTime;

use rayon::prelude::*;
use treewright_model::Diagnostic;
use treewright_model::format::{
    FileKind, Parsed, SourceMap, list_files, read_catalog, read_file, read_tree, write_catalog, write_tree,
};

use super::on_all_cores;
use crate::document::Content;
use crate::scenario::{read_scenario, write_scenario};

/// Tells one version of a file from another without reading it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Stamp {
    modified: Option<SystemTime>,
    length: u64,
}

impl Stamp {
    /// `None` if there is no such file.
    pub fn of(path: &Path) -> Option<Self> {
        let found: std::fs::Metadata = path.metadata().ok().filter(|found| found.is_file())?;
        Some(Self { modified: found.modified().ok(), length: found.len() })
    }
}

/// What reading a file found beside its content.
#[derive(Default)]
pub struct OnDisk {
    pub problems: Vec<Diagnostic>,
    pub lines: SourceMap,
    /// The file holds something that its content lacks, which saving would destroy.
    pub is_damaged: bool,
}

/// One version of a file.
pub struct Reading {
    pub stamp: Stamp,
    pub content: Content,
    pub on_disk: OnDisk,
}

impl Reading {
    /// `None` if there is no such file.
    pub fn of(root: &Path, path: &str) -> Option<Self> {
        let stamp: Stamp = Stamp::of(&root.join(path))?;
        let (content, on_disk): (Content, OnDisk) = match read_file(path, &root.join(path)) {
            Ok(bytes) => parse(path, &bytes),
            Err(problem) => (Content::Unreadable, OnDisk { problems: vec![problem], ..OnDisk::default() }),
        };
        Some(Self { stamp, content, on_disk })
    }
}

pub fn parse(path: &str, bytes: &[u8]) -> (Content, OnDisk) {
    fn split<T: Into<Content>>(Parsed { value, problems, lines, lossy }: Parsed<T>) -> (Content, OnDisk) {
        (value.map_or(Content::Unreadable, T::into), OnDisk { problems, lines, is_damaged: lossy })
    }
    match FileKind::of(path) {
        Some(FileKind::Tree) => split(read_tree(path, bytes)),
        Some(FileKind::Catalog) => split(read_catalog(path, bytes)),
        Some(FileKind::Scenario) => split(read_scenario(path, bytes)),
        None => (Content::Unreadable, OnDisk::default()),
    }
}

/// The canonical text; none for a file that could not be read.
pub fn text_of(content: &Content) -> Option<String> {
    match content {
        Content::Tree(tree) => Some(write_tree(tree)),
        Content::Catalog(catalog) => Some(write_catalog(catalog)),
        Content::Scenario(scenario) => Some(write_scenario(scenario)),
        Content::Unreadable => None,
    }
}

/// Reads, on all cores, each file whose stamp is not the `known` one. A known file that has gone gives `None`.
pub fn scan(root: &Path, mut known: BTreeMap<String, Option<Stamp>>) -> Vec<(String, Option<Reading>)> {
    for path in list_files(root) {
        known.entry(path).or_default();
    }
    let readings = (known.into_par_iter())
        .filter(|(path, stamp)| stamp.is_none() || *stamp != Stamp::of(&root.join(path)))
        .map(|(path, _)| {
            let reading: Option<Reading> = Reading::of(root, &path);
            (path, reading)
        });
    on_all_cores(|| readings.collect())
}
