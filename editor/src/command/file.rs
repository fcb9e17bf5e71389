//! Commands about files and projects.

use std::path::PathBuf;

use treewright_project::sync::Keep;

#[derive(Clone, Debug, PartialEq)]
pub enum FileCommand {
    /// Opens a dialog that asks for a name or a path.
    Ask(Question),
    /// What was typed into that dialog.
    Answer(String),
    /// Turns that dialog into another, with this text in it.
    AskInstead(Question, String),
    /// Takes a dialog's option, by position.
    Choose(usize),
    /// Closes the dialog and does nothing.
    Dismiss,
    /// Writes every unsaved file of the project.
    Save,
    /// Writes the open file under another name, even over an existing file.
    SaveAs(PathBuf),
    /// Writes the open tree or catalog in the format of this ending, even over an existing file.
    Export(PathBuf),
    /// Returns every file to what the disk holds. It can be undone.
    Revert,
    /// Lists what that would drop, and asks.
    OfferRevert,
    /// Returns one changed or deleted file to what the disk holds.
    Restore(String),
    /// Deletes a file or a folder; first asks, if other files use it.
    Delete(String),
    Duplicate(String),
    /// Moves a file or a folder, and updates every use.
    Move {
        from: String,
        to: String,
    },
    /// Settles all that was changed both here and on disk.
    Resolve(Keep),
    /// Takes in the unsaved work of an editor that did not close properly.
    RestoreWork,
    DiscardWork,
    /// Opens the sample mission, in the user's own copy of the samples.
    OpenSamples,
    /// Opens a file of the manual's recipes, in the user's own copy of them.
    OpenRecipe(String),
    Quit,
}

/// What a name or a path is asked for.
#[derive(Clone, Debug, PartialEq)]
pub enum Question {
    /// In this folder of the project, which is empty or ends in `/`.
    NewTree(String),
    /// This file or folder; by default, the open file.
    Rename(Option<String>),
    Open,
    SaveAs,
    NewProject,
    /// A new project with placeholders for a typical mission.
    NewMission,
    CopySamples,
    /// Which of another tool's files to import.
    Import,
    Export,
    /// Which file of a translator or writer to import.
    ImportLines,
    CopyProject,
}
