//! Commands that search and refactor.

use treewright_model::Name;
use treewright_project::refactor::Declaration;

use super::{Entry, Menu, PanelRequest, Shortcut};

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

pub fn entries() -> Vec<Entry> {
    let (ctrl, plain) = (Shortcut::ctrl, Shortcut::plain);
    vec![
        Entry::new(PanelRequest::SearchAnything, "Search anything").menu(Menu::Edit, 2).key(ctrl("P")),
        Entry::new(PanelRequest::FindInTree, "Find in this tree").menu(Menu::Edit, 2).key(ctrl("F")),
        Entry::new(PanelRequest::FindNext, "Find next").key(plain("F3")),
        Entry::new(PanelRequest::FindPrevious, "Find previous").key(plain("F3").shift()),
        Entry::new(RefactorCommand::FindUsesOfSelected, "Find uses").menu(Menu::Edit, 2).key(ctrl("U")),
        Entry::new(RefactorCommand::FindUsesOfTree, "Find uses of this tree").menu(Menu::Edit, 2),
        Entry::new(PanelRequest::NewKey, "New key").menu(Menu::Edit, 3).key(ctrl("K")),
        Entry::new(PanelRequest::Declare { name: Name::default(), then: None }, "Declare a node type…")
            .menu(Menu::Edit, 3),
        Entry::new(PanelRequest::EditParam(None), "Edit parameters").menu(Menu::Node, 0).key(ctrl("Enter")),
        Entry::new(PanelRequest::ExtractName, "Extract to a new tree…").menu(Menu::Node, 3).key(ctrl("M")),
        Entry::new(RefactorCommand::Inline, "Inline embedded tree").menu(Menu::Node, 3).key(ctrl("M").shift()),
    ]
}
