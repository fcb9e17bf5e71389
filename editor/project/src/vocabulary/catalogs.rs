//! Which catalogs are the designer's, and which the game's.

use treewright_model::Catalog;

use super::entry::EntryKind;
use crate::document::{Content, Document, Transaction, WorkingCopy};

/// The game rewrites its own catalog, so a designer's declarations get a file to themselves.
pub const PLACEHOLDER_CATALOG: &str = "placeholders.nodes.json";

/// The catalogs that an edit of this entry goes to: all that declare it, but for a node type only as a placeholder.
pub(super) fn homes<'a>(document: &'a Document, kind: EntryKind, name: &str) -> Vec<&'a str> {
    let has_it = |catalog: &Catalog| match kind {
        EntryKind::NodeType => catalog.nodes.get(name).is_some_and(|spec| spec.placeholder),
        _ => kind.is_in(catalog, name),
    };
    document.catalogs().filter(|(_, catalog)| has_it(catalog)).map(|(path, _)| path).collect()
}

/// The catalog of the game's that declares this entry. A placeholder is the designer's in any file.
pub fn game_catalog_of<'a>(document: &'a Document, kind: EntryKind, name: &str) -> Option<&'a str> {
    let has_it = |path: &str, catalog: &Catalog| match kind {
        EntryKind::NodeType => catalog.nodes.get(name).is_some_and(|spec| !spec.placeholder),
        _ => path != PLACEHOLDER_CATALOG && kind.is_in(catalog, name),
    };
    document.catalogs().find(|(path, catalog)| has_it(path, catalog)).map(|(path, _)| path)
}

/// The catalogs in which `copy` has changed something that the game declares.
pub fn game_catalogs_changed<'a>(document: &'a Document, copy: &WorkingCopy) -> Vec<&'a str> {
    let games_part = |catalog: &Catalog| {
        let mut part = catalog.clone();
        part.nodes.retain(|_, spec| !spec.placeholder);
        part
    };
    let is_changed = |path: &str, before: &Catalog| {
        copy.content(path).and_then(Content::as_catalog).is_none_or(|after| games_part(after) != games_part(before))
    };
    let changed =
        document.catalogs().filter(|(path, catalog)| *path != PLACEHOLDER_CATALOG && is_changed(path, catalog));
    changed.map(|(path, _)| path).collect()
}

impl WorkingCopy<'_> {
    /// A file that does not exist yet starts empty.
    pub(super) fn edit_catalog(&mut self, path: &str, edit: impl FnOnce(&mut Catalog)) {
        let mut catalog =
            self.content(path).and_then(Content::as_catalog).map_or_else(Catalog::default, |own| Catalog::clone(own));
        edit(&mut catalog);
        self.put(path, catalog);
    }
}

/// Adds to `transaction` the declaration of an event with no payload.
pub fn declare_event(document: &Document, name: &str, transaction: Transaction) -> Transaction {
    let mut copy = WorkingCopy::new(document);
    copy.edit_catalog(PLACEHOLDER_CATALOG, |catalog| _ = catalog.events.entry(name.into()).or_default());
    transaction.with_changes(copy)
}
