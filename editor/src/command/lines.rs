//! Commands about lines and their translations.

use std::path::PathBuf;

use treewright_import::lines::Purpose;
use treewright_model::Name;

#[derive(Clone, Debug, PartialEq)]
pub enum LinesCommand {
    /// The language that the Lines view shows and rehearsals play in. `None` is the one that the trees are written in.
    SetLanguage(Option<Name>),
    /// With no language, the file is for a writer's corrections.
    Export {
        file: PathBuf,
        language: Option<Name>,
    },
    Import(PathBuf, Purpose),
    CloseReport,
}
