//! Commands that change a tree's shape.

use treewright_model::{Name, Node};
use treewright_project::document::Target;

use super::{Command, Entry, Menu, Shortcut};

/// Those that name no nodes act on the selection.
#[derive(Clone, Debug, PartialEq)]
pub enum NodeCommand {
    /// The node and its children get fresh ids. With no target it goes in or after the selection.
    Add {
        node: Node,
        target: Option<Target>,
    },
    /// Asks the palette for a node to follow the selection, even if that could hold it.
    AddAfter,
    Move {
        nodes: Vec<Name>,
        target: Target,
    },
    MoveEarlier,
    MoveLater,
    Indent,
    Outdent,
    Delete,
    Duplicate,
    ToggleDisabled,
    Wrap(Name),
    Unwrap,
    ChangeType(Name),
    Cut,
    Copy,
    Paste,
    /// What the system's clipboard holds.
    PasteText(String),
    SelectAll,
}

/// What a node type is being chosen for.
#[derive(Clone, Debug, PartialEq)]
pub enum Pick {
    Add(Option<Target>),
    Wrap,
    ChangeType,
}

pub fn entries() -> Vec<Entry> {
    let (ctrl, plain) = (Shortcut::ctrl, Shortcut::plain);
    // The key that a Mac calls Delete.
    let backspace: Shortcut = Shortcut { ctrl: !cfg!(target_os = "macos"), ..plain("Backspace") };
    vec![
        Entry::new(Command::Undo, "Undo").menu(Menu::Edit, 0).key(ctrl("Z")),
        Entry::new(Command::Redo, "Redo").menu(Menu::Edit, 0).key(ctrl("Z").shift()).key(ctrl("Y")),
        Entry::new(NodeCommand::Cut, "Cut").menu(Menu::Edit, 1).key(ctrl("X")),
        Entry::new(NodeCommand::Copy, "Copy").menu(Menu::Edit, 1).key(ctrl("C")),
        Entry::new(NodeCommand::Paste, "Paste").menu(Menu::Edit, 1).key(ctrl("V")),
        Entry::new(NodeCommand::Duplicate, "Duplicate").menu(Menu::Edit, 1).key(ctrl("D")),
        Entry::new(NodeCommand::Delete, "Delete").menu(Menu::Edit, 1).key(plain("Delete")).key(backspace),
        Entry::new(NodeCommand::SelectAll, "Select all").menu(Menu::Edit, 1).key(ctrl("A")),
        Entry::new(Pick::Add(None), "Add node…").menu(Menu::Node, 0).key(plain("Space")),
        Entry::new(NodeCommand::AddAfter, "Add node after…").menu(Menu::Node, 0).key(plain("Space").shift()),
        Entry::new(Pick::Wrap, "Wrap in…").menu(Menu::Node, 1).key(ctrl("G")),
        Entry::new(NodeCommand::Unwrap, "Unwrap").menu(Menu::Node, 1).key(ctrl("G").shift()),
        Entry::new(Pick::ChangeType, "Change type…").menu(Menu::Node, 1).key(ctrl("T")),
        Entry::new(NodeCommand::ToggleDisabled, "Disable or enable").menu(Menu::Node, 1).key(ctrl("E")),
        Entry::new(NodeCommand::MoveEarlier, "Move earlier").menu(Menu::Node, 2).key(ctrl("ArrowUp")),
        Entry::new(NodeCommand::MoveLater, "Move later").menu(Menu::Node, 2).key(ctrl("ArrowDown")),
        Entry::new(NodeCommand::Indent, "Move into the node before").menu(Menu::Node, 2).key(ctrl("ArrowRight")),
        Entry::new(NodeCommand::Outdent, "Move out of its parent").menu(Menu::Node, 2).key(ctrl("ArrowLeft")),
        Entry::new(Command::OpenEmbedded(None), "Open embedded tree").menu(Menu::Node, 3).key(plain("Enter")),
        Entry::new(Command::Back, "Go back").menu(Menu::Node, 3).key(plain("ArrowLeft").alt()),
    ]
}
