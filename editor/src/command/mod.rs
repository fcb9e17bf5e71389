//! Everything that the designer can ask for. One list of entries feeds menus, shortcuts, tooltips and search.

mod debugger;
mod entries;
mod entry;
mod file;
mod fix;
mod import;
mod lines;
mod live;
mod node;
mod pane;
mod panel_request;
mod refactor;
mod shortcut;
mod transition;
mod view;
mod window;

use std::path::PathBuf;

pub use debugger::{DebuggerCommand, ResultsTab};
pub use entries::{entries, entry_of};
pub use entry::{Entry, Menu};
pub use file::{FileCommand, Question};
pub use import::ImportCommand;
pub use lines::LinesCommand;
pub use live::LiveCommand;
pub use node::{NodeCommand, Pick};
pub use pane::{Dock, Pane};
pub use panel_request::PanelRequest;
pub use refactor::RefactorCommand;
pub use shortcut::Shortcut;
pub use transition::TransitionCommand;
use treewright_model::{Name, Node};
use treewright_project::document::Transaction;
use treewright_project::merge::{Conflict, Side};
pub use view::{Arrow, View, ViewCommand};
pub use window::{Theme, WindowCommand};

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
    Panel(PanelRequest),
    /// By the name of a type or the path of a tree.
    ToggleFavourite(Name),
    /// Chooses a side of these merge conflicts of the open tree.
    ResolveConflicts(Vec<Conflict>, Side),
    Node(NodeCommand),
    File(FileCommand),
    Window(WindowCommand),
    View(ViewCommand),
    Transition(TransitionCommand),
    Refactor(RefactorCommand),
    Debugger(DebuggerCommand),
    Live(LiveCommand),
    Import(ImportCommand),
    Lines(LinesCommand),
}

impl Pick {
    /// The command that uses what was picked.
    pub fn answer(self, node: Node) -> Command {
        match self {
            Self::Add(target) => NodeCommand::Add { node: node.into(), target },
            Self::Wrap => NodeCommand::Wrap(node.type_name),
            Self::ChangeType => NodeCommand::ChangeType(node.type_name),
        }
        .into()
    }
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
command_from!(View(ViewCommand), Transition(TransitionCommand), Refactor(RefactorCommand), Debugger(DebuggerCommand));
command_from!(Panel(PanelRequest), Live(LiveCommand), Import(ImportCommand), Lines(LinesCommand));
