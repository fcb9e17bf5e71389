//! The editor without its window: the open project, tabs and selection. It alone applies commands.

mod appearance;
mod asking;
mod checks;
mod context;
pub mod debugger;
mod dialogs;
mod editing;
mod exporting;
mod files;
mod importer;
mod importing;
mod lines;
mod live;
mod navigation;
mod notices;
mod opening;
mod problems;
mod project;
mod refactoring;
mod saving;
mod session;
mod settings;
mod subsystems;
mod syncing;
mod tabs;
#[cfg(test)]
mod tests;
mod transitions;
mod uses;
pub mod view;
mod vocabulary;
mod window;

use std::path::Path;
use std::time::Duration;

pub use context::Request;
pub use dialogs::{Choice, Dialog, Prompt};
pub use importer::{ImportStage, Importer};
pub use notices::Notice;
pub use settings::{Settings, WindowLayout};
pub use tabs::{Tab, TabId};
use treewright_project::document::Document;
pub use treewright_project::document::{Located, Outcome, Refusal, Target};
use treewright_project::search::PaletteHistory;
pub use treewright_project::storage::Waker;
use treewright_project::storage::{Home, Job};
pub use treewright_project::sync::Unsaved;
pub use uses::symbol_of;

use crate::command::{Command, ImportCommand, LiveCommand, Pick};

#[derive(Default)]
pub struct Workbench {
    pub settings: Settings,
    project: project::OpenProject,
    importer: Importer,
    /// Gives the notice of a finished export, or the cause of its failure.
    export: Job<Result<String, String>>,
    session_writer: session::SessionWriter,
    dialogs: Vec<Dialog>,
    notices: notices::Notices,
    requests: Vec<Request>,
    /// What was last copied here, while it is known to be on the system's clipboard.
    clipboard: Option<String>,
    /// Per-user folders. `None` turns off settings, sessions and crash recovery.
    home: Option<Home>,
    waker: Waker,
}

impl Workbench {
    pub fn new(home: Home, waker: Waker) -> Self {
        Self { settings: Settings::load(&home), home: Some(home), waker, ..Self::default() }
    }

    /// The project's folder.
    pub fn root(&self) -> Option<&Path> {
        self.project.root.as_deref()
    }

    /// The name of the project's folder.
    pub fn project_name(&self) -> Option<String> {
        Some(self.root()?.file_name()?.to_string_lossy().into_owned())
    }

    pub fn document(&self) -> &Document {
        &self.project.document
    }

    pub fn palette_history(&self) -> &PaletteHistory {
        &self.project.palette_history
    }

    pub fn importer(&self) -> &Importer {
        &self.importer
    }

    /// Oldest first.
    pub fn notices(&self) -> &[Notice] {
        self.notices.all()
    }

    pub fn notify(&mut self, text: impl Into<String>) {
        self.notices.notify(text.into());
    }

    /// The warning is logged too.
    pub fn warn(&mut self, text: impl Into<String>) {
        self.notices.warn(text.into());
    }

    pub fn home(&self) -> Option<&Home> {
        self.home.as_ref()
    }

    pub fn waker(&self) -> Waker {
        self.waker.clone()
    }

    pub fn requests(&self) -> &[Request] {
        &self.requests
    }

    pub fn request(&mut self, request: Request) {
        self.settings.layout.hides_panels &= !request.needs_panels();
        self.requests.push(request);
    }

    /// Ends the frame in which the panels saw the requests.
    pub fn take_requests(&mut self) -> Vec<Request> {
        std::mem::take(&mut self.requests)
    }

    /// Carries out a command. If it is refused, a notice says why.
    pub fn apply(&mut self, command: impl Into<Command>) {
        if let Err(refusal) = self.try_apply(command) {
            self.warn(refusal.0);
        }
    }

    pub fn try_apply(&mut self, command: impl Into<Command>) -> Outcome {
        let outcome: Outcome = self.dispatch(command.into());
        self.session_writer.schedule();
        self.refresh_checks();
        outcome
    }

    fn dispatch(&mut self, command: Command) -> Outcome {
        match command {
            Command::Apply(transaction) => self.commit(transaction)?,
            Command::Undo => self.undo_or_redo(Document::undo, "Undone"),
            Command::Redo => self.undo_or_redo(Document::redo, "Redone"),
            Command::Select(addresses) => self.select(addresses),
            Command::ToggleSelected(address) => self.toggle_selected(address),
            Command::Reveal { file, address } => self.reveal(&file, address)?,
            Command::OpenFile(path) => self.open_file(&path)?,
            Command::OpenEmbedded(address) => self.open_embedded(address)?,
            Command::Back => self.go_back()?,
            Command::OpenPath(path) => self.open_path(&path)?,
            Command::Show(pane) => self.show_pane(pane),
            Command::Pick(pick) => self.request(Request::Pick(pick)),
            Command::Panel(request) => self.ask_panels(request),
            Command::ToggleFavourite(name) => self.project.palette_history.toggle_favourite(name),
            Command::ResolveConflicts(conflicts, side) => self.resolve_conflicts(&conflicts, side)?,
            Command::Node(command) => self.apply_node(command)?,
            Command::File(command) => self.apply_file(command)?,
            Command::Window(command) => self.apply_window(command),
            Command::View(command) => self.apply_view(command),
            Command::Transition(command) => self.apply_transition(command)?,
            Command::Refactor(command) => self.apply_refactor(command)?,
            Command::Debugger(command) => self.apply_debugger(command)?,
            Command::Live(command) => self.apply_live(command)?,
            Command::Import(command) => self.apply_import(command)?,
            Command::Lines(command) => self.apply_lines(command)?,
        }
        Ok(())
    }

    /// Whether a command's menu item is enabled. It is cheap; applying the command may still refuse.
    pub fn can(&self, command: &Command) -> bool {
        match command {
            Command::Undo => self.project.document.undo_label().is_some(),
            Command::Redo => self.project.document.redo_label().is_some(),
            Command::OpenEmbedded(address) => self.embedded_at(address.as_ref()).is_some(),
            Command::Back => self.back_target().is_some(),
            Command::Pick(Pick::Add(_)) => self.active_tree().is_some(),
            Command::Pick(_) => self.primary().is_some(),
            Command::Node(command) => self.can_node(command),
            Command::File(command) => self.can_file(command),
            Command::Window(command) => self.can_window(command),
            Command::View(command) => self.view().can(self.document(), self.tab(), command),
            Command::Panel(request) => self.can_ask_panels(request),
            Command::Refactor(command) => self.can_refactor(command),
            Command::Debugger(command) => self.debugger().can(self.context(), command),
            Command::Live(LiveCommand::ToggleWindow | LiveCommand::SetPushOnSave(_)) => self.root().is_some(),
            Command::Live(command) => self.live().can(self.context(), self.debugger(), command),
            Command::Import(ImportCommand::Start { .. }) => !self.importer.is_importing(),
            _ => true,
        }
    }

    /// Runs once a frame, `dt` seconds after the last. Returns how soon it must run again, if nothing wakes it.
    pub fn update(&mut self, dt: f64) -> Option<Duration> {
        self.update_opening();
        self.update_export();
        let waits = [
            self.update_disk(dt),
            self.update_live(),
            self.update_debugger(dt),
            self.update_import(),
            self.notices.update(dt),
            self.update_session(dt),
        ];
        self.project.view.end_stale_rename(&self.project.document, self.project.tabs.active_path());
        self.refresh_checks();
        waits.into_iter().flatten().min()
    }

    /// Waits until the project is loaded, saved, exported and checked.
    pub fn finish_loading(&mut self) {
        self.finish_opening();
        self.finish_saving();
        self.finish_export();
        self.finish_checks();
    }
}
