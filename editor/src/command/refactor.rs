//! Commands that search and refactor.

use treewright_model::Name;
use treewright_project::vocabulary::{Declaration, EntryKind, Owner, ValueRename};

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
    /// This and the next two first ask, if they would change what the game declares.
    Declare(Box<Declaration>),
    /// Also asks if it is in use.
    DeleteEntry(EntryKind, Name),
    RenameValue(Owner, ValueRename),
    /// Lists the texts that may have meant these values, which were renamed, if there are any.
    ReportUnsure(Vec<Name>),
}
