//! What a command can ask of a panel. It changes no file by itself.

use treewright_model::Name;
use treewright_project::search::Symbol;
use treewright_project::vocabulary::EntryKind;

use super::node::Pick;

#[derive(Clone, Debug, PartialEq)]
pub enum PanelRequest {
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
    ExportLines,
    ShowEditorLog,
    /// Asks which event to send to the run.
    SendEvent,
    /// Opens the manual at a page, such as `nodes.md#finally`.
    Help(Name),
    /// Opens the form for an entry of a catalog, which is new if no catalog has the name.
    EditEntry(EntryKind, Name),
    /// Opens the form for a placeholder type, and afterwards uses the type as `then` says.
    Declare {
        name: Name,
        then: Option<Pick>,
    },
}
