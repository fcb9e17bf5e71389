//! Commands of the importer.

use std::path::PathBuf;

use super::{Entry, FileCommand, Menu, Question};

#[derive(Clone, Debug, PartialEq)]
pub enum ImportCommand {
    /// Ask where to import this file to.
    Offer(PathBuf),
    Start {
        file: PathBuf,
        folder: PathBuf,
    },
    /// Go on with an import that replaces files.
    Confirm,
    /// Close the import's dialog or its report.
    Close,
}

pub fn entries() -> Vec<Entry> {
    vec![Entry::new(FileCommand::Ask(Question::Import), "Import…").menu(Menu::File, 4)]
}
