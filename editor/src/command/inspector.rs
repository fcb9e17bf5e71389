//! Commands of the palette, search and refactoring.

use treewright_model::{Name, Node};
use treewright_project::refactor::Declaration;
use treewright_project::search::Symbol;

use super::{Command, Entry, Menu, NodeCommand, Pick, Shortcut};

#[derive(Clone, Debug, PartialEq)]
pub enum InspectorCommand {
    Ask(Ask),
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
    /// By the name of a type or the path of a tree.
    ToggleFavourite(Name),
}

/// Something for a panel to do, which changes no file by itself.
#[derive(Clone, Debug, PartialEq)]
pub enum Ask {
    SearchAnything,
    FindInTree,
    FindNext,
    FindPrevious,
    Uses(Symbol),
    /// Gives the keyboard to this parameter of the selection, or else to the first that needs a value.
    EditParam(Option<Name>),
    NewKey,
    /// Opens the blackboard at a key of the open tree.
    ShowKey(Name),
    ExtractName,
    /// Opens the form for a placeholder type, and afterwards uses the type as `then` says.
    Declare {
        name: Name,
        then: Option<Pick>,
    },
}

impl From<Ask> for Command {
    fn from(ask: Ask) -> Self {
        InspectorCommand::Ask(ask).into()
    }
}

impl Pick {
    /// The command that uses what was picked.
    pub fn answer(self, node: Node) -> Command {
        match self {
            Self::Add(target) => NodeCommand::Add { node, target },
            Self::Wrap => NodeCommand::Wrap(node.type_name),
            Self::ChangeType => NodeCommand::ChangeType(node.type_name),
        }
        .into()
    }
}

pub fn entries() -> Vec<Entry> {
    let (ctrl, plain) = (Shortcut::ctrl, Shortcut::plain);
    vec![
        Entry::new(Ask::SearchAnything, "Search anything").menu(Menu::Edit, 2).key(ctrl("P")),
        Entry::new(Ask::FindInTree, "Find in this tree").menu(Menu::Edit, 2).key(ctrl("F")),
        Entry::new(Ask::FindNext, "Find next").key(plain("F3")),
        Entry::new(Ask::FindPrevious, "Find previous").key(plain("F3").shift()),
        Entry::new(InspectorCommand::FindUsesOfSelected, "Find uses").menu(Menu::Edit, 2).key(ctrl("U")),
        Entry::new(InspectorCommand::FindUsesOfTree, "Find uses of this tree").menu(Menu::Edit, 2),
        Entry::new(Ask::NewKey, "New key").menu(Menu::Edit, 3).key(ctrl("K")),
        Entry::new(Ask::Declare { name: Name::default(), then: None }, "Declare a node type…").menu(Menu::Edit, 3),
        Entry::new(Ask::EditParam(None), "Edit parameters").menu(Menu::Node, 0).key(ctrl("Enter")),
        Entry::new(Ask::ExtractName, "Extract to a new tree…").menu(Menu::Node, 3).key(ctrl("M")),
        Entry::new(InspectorCommand::Inline, "Inline embedded tree").menu(Menu::Node, 3).key(ctrl("M").shift()),
    ]
}
