//! One version of a whole project.

use std::collections::{BTreeMap, BTreeSet};

use crate::document::{Content, Document};
use crate::refactor::move_files;
use crate::storage::MadeIds;

pub type Files = BTreeMap<String, Content>;

#[derive(Clone, Default)]
pub struct Snapshot {
    pub files: Files,
    pub made_ids: BTreeMap<String, MadeIds>,
    /// For each file that is known to have been moved: its former path.
    pub origins: BTreeMap<String, String>,
}

pub fn files_of(document: &Document) -> Files {
    document.paths().filter_map(|path| Some((path.to_owned(), document.content(path)?.clone()))).collect()
}

/// What turns the document into `files`. `None` is a file to delete.
pub fn differences(document: &Document, files: &Files) -> Vec<(String, Option<Content>)> {
    let deleted = document.paths().filter(|path| !files.contains_key(*path)).map(|path| (path.to_owned(), None));
    let changed = files.iter().filter(|(path, content)| document.content(path) != Some(content));
    changed.map(|(path, content)| (path.clone(), Some(content.clone()))).chain(deleted).collect()
}

/// These paths and the trees that they name, however indirectly, as far as `content_of` has them.
pub fn with_named_trees<'a>(
    mut pending: Vec<String>,
    content_of: impl Fn(&str) -> Option<&'a Content>,
) -> BTreeSet<String> {
    let mut found = BTreeSet::new();
    while let Some(path) = pending.pop() {
        if let Some(content) = content_of(&path)
            && found.insert(path)
        {
            pending.extend(content.named_trees());
        }
    }
    found
}

impl Snapshot {
    /// The project after these moves, with everything that names a moved tree following it.
    pub fn moved(&self, moves: &[(String, String)]) -> Self {
        let mut moved = self.clone();
        if moves.is_empty() {
            return moved;
        }
        let mut document = Document::new(moved.files, 0);
        if let Err(refusal) = document.commit(move_files(&document, String::new(), moves).with_any_names()) {
            log::warn!("cannot follow renamed files while merging: {refusal}");
        }
        moved.files = files_of(&document);
        for (old, new) in moves {
            moved.made_ids.extend(self.made_ids.get(old).map(|ids| (new.clone(), ids.clone())));
        }
        moved
    }
}
