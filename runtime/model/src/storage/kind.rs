//! The kinds of authored file.

use std::path::Path;

/// The authored formats, told apart by how a file's name ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum FileKind {
    Catalog,
    Tree,
    Scenario,
    Translation,
}

impl FileKind {
    pub fn ending(self) -> &'static str {
        match self {
            Self::Catalog => ".nodes.json",
            Self::Tree => ".tree.json",
            Self::Scenario => ".scenario.json",
            Self::Translation => ".translation.json",
        }
    }

    pub fn of(path: impl AsRef<Path>) -> Option<Self> {
        let name: &[u8] = path.as_ref().as_os_str().as_encoded_bytes();
        [Self::Catalog, Self::Tree, Self::Scenario, Self::Translation]
            .into_iter()
            .find(|kind| name.ends_with(kind.ending().as_bytes()))
    }
}
