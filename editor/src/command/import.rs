//! Commands of the importer.

use std::path::PathBuf;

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
