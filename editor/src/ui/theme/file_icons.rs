//! The icon for each kind of file.

use treewright_model::format::FileKind;

use super::icon;

pub fn file_icon(kind: Option<FileKind>) -> &'static str {
    match kind {
        Some(FileKind::Tree) => icon::TREE_STRUCTURE,
        Some(FileKind::Scenario) => icon::FLASK,
        Some(FileKind::Translation) => icon::TRANSLATE,
        Some(FileKind::Catalog) => icon::BOOK_OPEN,
        None => icon::FOLDER,
    }
}
