//! Commands that change a tree's shape.

use treewright_model::{BranchColor, Name, Node};
use treewright_project::document::Target;

/// Those that name no nodes act on the selection.
#[derive(Clone, Debug, PartialEq)]
pub enum NodeCommand {
    /// The node and its children get fresh ids. With no target it goes in or after the selection.
    Add {
        node: Box<Node>,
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
    SetColor(Option<BranchColor>),
    /// Shows or hides the note as a comment on the graph.
    ToggleNote,
    Wrap(Name),
    Unwrap,
    ChangeType(Name),
    Cut,
    Copy,
    /// Copies the outline of the selected branches, for people to read.
    CopyAsText,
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
