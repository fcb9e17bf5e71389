//! Commands of the link to a running game.

use treewright_runtime::Entity;

#[derive(Clone, Debug, PartialEq)]
pub enum LiveCommand {
    /// Opens or closes the link's window. The link itself stays as it is.
    ToggleWindow,
    /// Looks for a game on this port of this machine, until told to stop.
    Attach(u16),
    Detach,
    Watch(Entity),
    /// For a game that is paused while the debugger shows none of its agents.
    Resume,
    /// Sends the open tree, and the watched agent's trees that differ, as they are in the editor.
    Push,
    SetPushOnSave(bool),
    /// Replaces the editor's trees with those that the watched agent runs.
    TakeGamesTrees,
}
