//! What the debugger, the live link and the views may read of the editor, and what they may ask of it.

use std::sync::Arc;

use treewright_model::{Name, Tree};
use treewright_project::document::Document;
use treewright_project::storage::Waker;

use super::tabs::Tabs;
use crate::command::{Command, Pane, PanelRequest, Pick};
use crate::layout::TransitionId;

#[derive(Clone, Copy)]
pub struct EditorContext<'a> {
    pub document: &'a Document,
    pub active_path: Option<&'a str>,
    /// Addresses in the active tab.
    pub selection: &'a [Name],
    pub waker: &'a Waker,
}

impl<'a> EditorContext<'a> {
    pub fn new(document: &'a Document, tabs: &'a Tabs, waker: &'a Waker) -> Self {
        Self { document, active_path: tabs.active_path(), selection: tabs.selection(), waker }
    }

    pub fn active_tree(self) -> Option<&'a Arc<Tree>> {
        self.document.tree(self.active_path?)
    }

    /// The open tree, or the tree of the open scenario.
    pub fn tree_to_play(self) -> Option<String> {
        let path = self.active_path?;
        let tree = self.document.scenario(path).map_or_else(|| path.to_owned(), |scenario| scenario.tree_path());
        self.document.tree(&tree).is_some().then_some(tree)
    }
}

/// A message to the panels or the window. It lasts one frame.
#[derive(Clone, Debug, PartialEq)]
pub enum Request {
    /// Scroll to the node at this address.
    Reveal(Name),
    /// Show this transition's controls. A new one takes the keyboard.
    OpenTransition {
        id: TransitionId,
        is_new: bool,
    },
    Focus(Pane),
    Pick(Pick),
    Panel(PanelRequest),
    /// Put this on the system's clipboard.
    Copy(String),
    /// Send the system's clipboard as a paste.
    Paste,
    Quit,
}

impl Request {
    /// Whether it is for a panel that may have been hidden to make room for the graph.
    pub fn needs_panels(&self) -> bool {
        matches!(
            self,
            Self::Focus(_)
                | Self::Pick(_)
                | Self::Panel(PanelRequest::EditParam(_))
                | Self::OpenTransition { is_new: true, .. }
        )
    }
}

pub enum Effect {
    Apply(Command),
    Notify(String),
    Warn(String),
    Request(Request),
    BringForward(Pane),
    EndUndoStep,
}

/// What a part of the editor wants done outside its own state. The workbench does it in order once the part has
/// returned, and stops at a command that is refused.
#[derive(Default)]
pub struct Effects(pub Vec<Effect>);

impl Effects {
    pub fn apply(&mut self, command: impl Into<Command>) {
        self.0.push(Effect::Apply(command.into()));
    }

    pub fn notify(&mut self, text: impl Into<String>) {
        self.0.push(Effect::Notify(text.into()));
    }

    pub fn warn(&mut self, text: impl Into<String>) {
        self.0.push(Effect::Warn(text.into()));
    }

    pub fn request(&mut self, request: Request) {
        self.0.push(Effect::Request(request));
    }

    /// Shows a panel, and leaves the keyboard where it is.
    pub fn bring_forward(&mut self, pane: Pane) {
        self.0.push(Effect::BringForward(pane));
    }

    pub fn end_undo_step(&mut self) {
        self.0.push(Effect::EndUndoStep);
    }
}
