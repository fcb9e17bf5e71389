//! Commands that search and refactor.

use treewright_model::Name;
use treewright_project::refactor::Declaration;

#[derive(Clone, Debug, PartialEq)]
pub enum RefactorCommand {
    /// Finds the uses of the selected node's type, or of the tree that it embeds.
    FindUsesOfSelected,
    FindUsesOfTree,
    /// Moves the selected branch to a new tree with this path.
    Extract(String),
    Inline,
    RenameKey {
        file: String,
        old: Name,
        new: Name,
    },
    /// First asks, if nodes use it.
    DeleteKey {
        file: String,
        key: Name,
    },
    ReplaceType {
        old: Name,
        new: Name,
    },
    Declare(Box<Declaration>),
}
