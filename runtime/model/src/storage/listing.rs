//! The files of a project, and why the other paths in its folder are left out.

use std::collections::{BTreeMap, BTreeSet};

use super::kind::FileKind;
use crate::compact::lowercase;
use crate::{Code, Diagnostic, ProjectPath};

/// What a project's folder holds, by project path.
#[derive(Clone, Debug, Default)]
pub struct Listing {
    /// Catalogs, trees, scenarios and translations.
    pub files: BTreeSet<String>,
    /// Every other file.
    pub assets: BTreeSet<String>,
    /// An error for each path that may hold part of the project and cannot be read.
    pub problems: Vec<Diagnostic>,
    /// By lowercase path.
    pub(super) excluded: BTreeMap<String, Exclusion>,
}

/// Why a file is not one of its project's trees. It displays as the end of "the tree … ".
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Exclusion {
    #[error("is left out of the project: '{0}' is hidden")]
    Hidden(String),
    #[error("is left out of the project: '{0}' is a build folder")]
    BuildFolder(String),
    #[error("is in another project: '{0}' has a catalog of its own")]
    OtherProject(String),
    #[error("is left out of the project: '{0}' is a link to a folder that the project reaches by another path")]
    RepeatedFolder(String),
    #[error("is left out of the project: its name does not end in .tree.json")]
    NotATree,
    #[error("is not available: '{path}' {cause}")]
    Unreadable { path: String, cause: String },
}

impl Listing {
    /// Why there is no tree at `path`, unless there is simply no such file.
    pub fn exclusion(&self, path: &str) -> Option<&Exclusion> {
        if self.files.contains(path) {
            return (FileKind::of(path) != Some(FileKind::Tree)).then_some(&Exclusion::NotATree);
        }
        let lowercase: String = lowercase(path);
        let key = ProjectPath::new(&lowercase);
        let excluded = key.folders().chain([key]).find_map(|prefix| self.excluded.get(prefix.as_str()));
        excluded.or(self.assets.contains(path).then_some(&Exclusion::NotATree))
    }

    /// Gives a "missing tree" problem its real cause, if the file exists but is left out.
    pub fn explain(&self, problem: &mut Diagnostic) {
        if let (Code::MissingTree, Some(tree)) = (problem.code, &problem.subject)
            && let Some(exclusion) = self.exclusion(tree)
        {
            problem.message = format!("the tree '{tree}' {exclusion}");
        }
    }
}
