//! Commands of the importer and of merge conflicts.

use std::path::PathBuf;

use treewright_project::merge::{Conflict, Side};

use super::{Entry, FileCommand, Menu, Question};

#[derive(Clone, Debug, PartialEq)]
pub enum ExchangeCommand {
    /// Ask where to import this file to.
    OfferImport(PathBuf),
    Import {
        file: PathBuf,
        folder: PathBuf,
    },
    /// Go on with an import that replaces files.
    ConfirmImport,
    /// Close the import's dialog or its report.
    CloseImport,
    /// Choose a side of these conflicts of the open tree.
    Resolve(Vec<Conflict>, Side),
}

pub fn entries() -> Vec<Entry> {
    vec![Entry::new(FileCommand::Ask(Question::Import), "Import…").menu(Menu::File, 4)]
}
