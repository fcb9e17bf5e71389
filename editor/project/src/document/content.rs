//! What one file of a project holds.

use std::collections::BTreeSet;
use std::sync::Arc;

use treewright_model::format::FileKind;
use treewright_model::lines::Translations;
use treewright_model::{Catalog, Tree};

use super::compare::same_tree;
use crate::scenario::ScenarioFile;

/// A path without its ending: `ai/guard`.
pub fn display_name(path: &str) -> &str {
    FileKind::of(path).and_then(|kind| path.strip_suffix(kind.ending())).unwrap_or(path)
}

/// `'a', 'b' and 3 more`
pub fn list_of_files(paths: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    const MAX_NAMED: usize = 4;
    let mut names: Vec<String> = paths.into_iter().map(|path| format!("'{}'", display_name(path.as_ref()))).collect();
    if names.len() > MAX_NAMED {
        let more = names.drain(MAX_NAMED - 1..).count();
        names.push(format!("{more} more"));
    }
    match names.pop() {
        Some(last) if !names.is_empty() => format!("{} and {last}", names.join(", ")),
        only => only.unwrap_or_default(),
    }
}

#[derive(Clone, Debug)]
pub enum Content {
    Tree(Arc<Tree>),
    Catalog(Arc<Catalog>),
    Scenario(Arc<ScenarioFile>),
    Translation(Arc<Translations>),
    /// It could not be parsed, so the editor never changes it.
    Unreadable,
}

impl Content {
    pub fn kind(&self) -> Option<FileKind> {
        match self {
            Self::Tree(_) => Some(FileKind::Tree),
            Self::Catalog(_) => Some(FileKind::Catalog),
            Self::Scenario(_) => Some(FileKind::Scenario),
            Self::Translation(_) => Some(FileKind::Translation),
            Self::Unreadable => None,
        }
    }

    /// The trees that a tree embeds, or the one that a scenario plays, whether they exist or not.
    pub fn named_trees(&self) -> BTreeSet<String> {
        match self {
            Self::Tree(tree) => tree.all_embedded_paths().collect(),
            Self::Scenario(scenario) => [scenario.tree_path()].into(),
            Self::Catalog(_) | Self::Translation(_) | Self::Unreadable => BTreeSet::new(),
        }
    }

    pub fn as_tree(&self) -> Option<&Arc<Tree>> {
        if let Self::Tree(tree) = self { Some(tree) } else { None }
    }

    pub fn as_catalog(&self) -> Option<&Arc<Catalog>> {
        if let Self::Catalog(catalog) = self { Some(catalog) } else { None }
    }

    pub fn as_scenario(&self) -> Option<&Arc<ScenarioFile>> {
        if let Self::Scenario(scenario) = self { Some(scenario) } else { None }
    }

    pub fn as_translation(&self) -> Option<&Arc<Translations>> {
        if let Self::Translation(translations) = self { Some(translations) } else { None }
    }
}

/// By content, but shared branches are not entered, so comparing two versions costs what was edited.
impl PartialEq for Content {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Tree(left), Self::Tree(right)) => Arc::ptr_eq(left, right) || same_tree(left, right),
            (Self::Catalog(left), Self::Catalog(right)) => Arc::ptr_eq(left, right) || left == right,
            (Self::Scenario(left), Self::Scenario(right)) => Arc::ptr_eq(left, right) || left == right,
            (Self::Translation(left), Self::Translation(right)) => Arc::ptr_eq(left, right) || left == right,
            (Self::Unreadable, Self::Unreadable) => true,
            _ => false,
        }
    }
}

macro_rules! content_from {
    ($variant:ident, $held:ty) => {
        impl From<Arc<$held>> for Content {
            fn from(held: Arc<$held>) -> Self {
                Self::$variant(held)
            }
        }

        impl From<$held> for Content {
            fn from(held: $held) -> Self {
                Self::$variant(Arc::new(held))
            }
        }
    };
}

content_from!(Tree, Tree);
content_from!(Catalog, Catalog);
content_from!(Scenario, ScenarioFile);
content_from!(Translation, Translations);
