//! Everything that the designer can ask for. One list of entries feeds menus, shortcuts, tooltips and search.

pub mod debugger;
mod entry;
pub mod exchange;
mod file;
mod fix;
pub mod inspector;
pub mod live;
mod node;
mod shortcut;
pub mod view;
mod window;

use std::path::PathBuf;

pub use debugger::*;
pub use entry::{Entry, Menu, entries, entry_of};
pub use exchange::*;
pub use file::{FileCommand, Question};
pub use inspector::*;
pub use live::*;
pub use node::{NodeCommand, Pick};
pub use shortcut::Shortcut;
use treewright_model::Name;
use treewright_project::document::Transaction;
pub use view::*;
pub use window::{Pane, Theme, WindowCommand};

#[derive(Clone, Debug, PartialEq)]
pub enum Command {
    /// Any change to any files, as one undo step.
    Apply(Transaction),
    Undo,
    Redo,
    /// By address. The last one is the primary selection.
    Select(Vec<Name>),
    ToggleSelected(Name),
    /// Opens a file, then unfolds to, selects and scrolls to the node.
    Reveal {
        file: String,
        address: Option<Name>,
    },
    OpenFile(String),
    /// Opens the tree that a node embeds; by default, the selected node.
    OpenEmbedded(Option<Name>),
    /// Returns to the node that the last embedded tree was opened from.
    Back,
    /// Opens a project, or a file in its project.
    OpenPath(PathBuf),
    Show(Pane),
    /// Asks the palette for a node type.
    Pick(Pick),
    Node(NodeCommand),
    File(FileCommand),
    Window(WindowCommand),
    View(ViewCommand),
    Inspector(InspectorCommand),
    Debugger(DebuggerCommand),
    Live(LiveCommand),
    Exchange(ExchangeCommand),
}

macro_rules! command_from {
    ($($variant:ident($inner:ty)),*) => {$(
        impl From<$inner> for Command {
            fn from(inner: $inner) -> Self {
                Self::$variant(inner)
            }
        }
    )*};
}

command_from!(Apply(Transaction), Pick(Pick), Node(NodeCommand), File(FileCommand), Window(WindowCommand));
command_from!(View(ViewCommand), Inspector(InspectorCommand), Debugger(DebuggerCommand));
command_from!(Live(LiveCommand), Exchange(ExchangeCommand));
