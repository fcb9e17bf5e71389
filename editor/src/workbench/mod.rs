//! The editor without its window: the open project, tabs and selection. It alone applies commands.

mod checks;
pub mod debugger;
mod dialogs;
mod editing;
pub mod exchange;
mod files;
pub mod inspector;
pub mod live;
mod notices;
mod opening;
mod project;
mod recovery;
mod saving;
mod session;
mod syncing;
mod tabs;
#[cfg(test)]
mod tests;
mod unsaved;
pub mod view;
mod window;

use std::path::Path;
use std::time::Duration;

pub use dialogs::{Choice, Dialog, Prompt};
pub use notices::Notice;
pub use session::{Layout, Settings};
pub use tabs::Tab;
use treewright_model::Name;
use treewright_project::document::Document;
pub use treewright_project::document::{Located, Outcome, Refusal, Target};
use treewright_project::storage::Home;
pub use treewright_project::storage::Waker;
pub use unsaved::Unsaved;

use crate::command::{Command, Pane, Pick};

/// A message to the panels or the window. It lasts one frame.
#[derive(Clone, Debug, PartialEq)]
pub enum Request {
    /// Scroll to the node at this address.
    Reveal(Name),
    Focus(Pane),
    Pick(Pick),
    Inspector(inspector::Ask),
    /// Put this on the system's clipboard.
    Copy(String),
    /// Send the system's clipboard as a paste.
    Paste,
    Quit,
}

#[derive(Default)]
pub struct Workbench {
    pub exchange: exchange::ExchangeState,
    pub settings: Settings,
    project: project::OpenProject,
    opening: opening::Opening,
    session: session::SessionWriter,
    dialogs: Vec<Dialog>,
    notices: Vec<Notice>,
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

    pub fn view(&self) -> &view::ViewState {
        &self.project.view
    }

    pub fn debugger(&self) -> &debugger::DebuggerState {
        &self.project.debugger
    }

    #[cfg(test)]
    pub fn debugger_mut(&mut self) -> &mut debugger::DebuggerState {
        &mut self.project.debugger
    }

    pub fn live(&self) -> &live::LiveState {
        &self.project.live
    }

    pub fn waker(&self) -> Waker {
        self.waker.clone()
    }

    pub fn requests(&self) -> &[Request] {
        &self.requests
    }

    pub fn request(&mut self, request: Request) {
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
        self.session.touch();
        self.refresh_checks();
        outcome
    }

    fn dispatch(&mut self, command: Command) -> Outcome {
        match command {
            Command::Apply(transaction) => self.commit(transaction)?,
            Command::Undo => self.travel(Document::undo, "Undone"),
            Command::Redo => self.travel(Document::redo, "Redone"),
            Command::Select(addresses) => self.select(addresses),
            Command::ToggleSelected(address) => self.toggle_selected(address),
            Command::Reveal { file, address } => self.reveal(&file, address)?,
            Command::OpenFile(path) => self.open_file(&path)?,
            Command::OpenEmbedded(address) => self.open_embedded(address)?,
            Command::Back => self.go_back()?,
            Command::OpenPath(path) => self.open_path(&path)?,
            Command::Show(pane) => self.show_pane(pane),
            Command::Pick(pick) => self.request(Request::Pick(pick)),
            Command::Node(command) => self.apply_node(command)?,
            Command::File(command) => self.apply_file(command)?,
            Command::Window(command) => self.apply_window(command),
            Command::View(command) => self.apply_view(command)?,
            Command::Inspector(command) => self.apply_inspector(command)?,
            Command::Debugger(command) => self.apply_debugger(command)?,
            Command::Live(command) => self.apply_live(command)?,
            Command::Exchange(command) => self.apply_exchange(command)?,
        }
        Ok(())
    }

    /// Whether a command's menu item is enabled. It is cheap; applying the command may still refuse.
    pub fn can(&self, command: &Command) -> bool {
        match command {
            Command::Undo => self.project.document.undo_label().is_some(),
            Command::Redo => self.project.document.redo_label().is_some(),
            Command::OpenEmbedded(address) => self.embedded_at(address.as_ref()).is_some(),
            Command::Back => self.way_back().is_some(),
            Command::Pick(Pick::Add(_)) => self.active_tree().is_some(),
            Command::Pick(_) => self.primary().is_some(),
            Command::Node(command) => self.can_node(command),
            Command::File(command) => self.can_file(command),
            Command::Window(command) => self.can_window(command),
            Command::View(command) => self.can_view(command),
            Command::Inspector(command) => self.can_inspector(command),
            Command::Debugger(command) => self.can_debugger(command),
            Command::Live(command) => self.can_live(command),
            Command::Exchange(command) => self.can_exchange(command),
            _ => true,
        }
    }

    /// Runs once a frame, `dt` seconds after the last. Gives how soon it must run again, if nothing wakes it.
    pub fn update(&mut self, dt: f64) -> Option<Duration> {
        self.update_opening();
        let waits: [Option<Duration>; 9] = [
            self.update_disk(dt),
            self.update_view(dt),
            self.update_inspector(dt),
            self.update_live(dt),
            self.update_debugger(dt),
            self.update_exchange(dt),
            self.update_notices(dt),
            self.update_recovery(dt),
            self.update_session(dt),
        ];
        self.refresh_checks();
        waits.into_iter().flatten().min()
    }

    /// Waits until the project is loaded and checked.
    pub fn finish_loading(&mut self) {
        self.finish_opening();
        self.finish_checks();
    }
}

/// A delay that frames count down.
#[derive(Default)]
struct Countdown {
    seconds_left: Option<f64>,
}

impl Countdown {
    /// Does nothing if it is running already.
    fn start(&mut self, seconds: f64) {
        self.seconds_left.get_or_insert(seconds);
    }

    /// Whether it has just run out.
    fn advance(&mut self, dt: f64) -> bool {
        self.seconds_left = self.seconds_left.map(|left| left - dt);
        self.seconds_left.take_if(|left| *left <= 0.0).is_some()
    }

    fn remaining(&self) -> Option<Duration> {
        self.seconds_left.map(Duration::from_secs_f64)
    }
}
