//! How the panels show a file.

use treewright_model::format::FileKind;

use super::theme::icon;

pub fn icon_of(kind: Option<FileKind>) -> &'static str {
    match kind {
        Some(FileKind::Tree) => icon::TREE_STRUCTURE,
        Some(FileKind::Scenario) => icon::FLASK,
        Some(FileKind::Catalog) => icon::BOOK_OPEN,
        None => icon::FOLDER,
    }
}
