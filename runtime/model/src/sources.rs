//! Everything that checking and compiling a tree reads.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::lines::Language;
use super::{Catalog, Tree};

/// A project's node types and trees, from disk or from an editor's unsaved work.
#[derive(Clone, Debug, Default)]
pub struct Sources {
    /// The built-ins merged with the project's or the game's types.
    pub catalog: Arc<Catalog>,
    /// By path relative to the project, with `/`.
    pub trees: BTreeMap<String, Arc<Tree>>,
    /// What a compiled tree has its lines in. `None` leaves them as they are written.
    pub language: Option<Language>,
}
