//! All that the editor holds for one project. Opening another project replaces it whole.

use std::path::PathBuf;

use treewright_project::document::{Document, Origin};
use treewright_project::lines::ImportReport;
use treewright_project::search::{PaletteHistory, Symbol};
use treewright_project::storage::{Job, Waker};
use treewright_project::sync::{DiskSync, Files};

use super::checks::Checks;
use super::debugger::Debugger;
use super::live::LiveLink;
use super::session::{ProjectSettings, Session};
use super::tabs::Tabs;
use super::view::ViewState;

/// The default has no folder and no files, and stands in until a project is opened.
#[derive(Default)]
pub(super) struct OpenProject {
    pub root: Option<PathBuf>,
    pub loading: Job<ProjectFiles>,
    /// The file to show once the project is loaded.
    pub file_to_show: Option<String>,
    pub document: Document,
    pub tabs: Tabs,
    pub checks: Checks,
    /// `None` until the project is loaded.
    pub disk: Option<DiskSync>,
    pub view: ViewState,
    pub palette_history: PaletteHistory,
    /// What the Uses tab lists, under each name that it has had since, the latest last.
    pub uses_of: Vec<Symbol>,
    pub debugger: Debugger,
    pub live: LiveLink,
    pub lines_report: Option<ImportReport>,
    /// The text of the last cut or copy, and where its nodes came from.
    pub last_copy: Option<(String, Origin)>,
}

/// A project's files as they were read from the disk.
pub(super) type ProjectFiles = (DiskSync, Files);

impl OpenProject {
    /// No project. Its revision numbers continue those of `previous`, because the panels key their caches by them.
    pub fn empty(previous: &Self) -> Self {
        let document = Document::new([], previous.document.revision());
        Self { document, checks: Checks::after(&previous.checks), ..Self::default() }
    }

    /// A project whose files are being read in the background.
    pub fn loading(root: PathBuf, journals: Option<PathBuf>, waker: Waker, previous: &Self) -> Self {
        let folder = root.clone();
        let loading = Job::start(waker.clone(), move || DiskSync::open(&folder, journals, waker));
        Self { root: Some(root), loading, ..Self::empty(previous) }
    }

    /// The project that takes the place of `loading` once its files have been read.
    pub fn loaded(loading: &Self, (disk, files): ProjectFiles, session: Session) -> Self {
        let document = Document::new(files, loading.document.revision());
        let mut checks = Checks::after(&loading.checks);
        checks.invalidate(document.paths().map(str::to_owned));
        let Session { mut tabs, settings } = session;
        tabs.prune(&document);
        Self {
            root: loading.root.clone(),
            file_to_show: loading.file_to_show.clone(),
            document,
            tabs,
            checks,
            disk: Some(disk),
            view: ViewState::new(settings.graph),
            palette_history: settings.palette,
            debugger: Debugger::new(settings.breakpoints),
            live: LiveLink::new(settings.live),
            ..Self::default()
        }
    }

    pub fn session(&self) -> Session {
        let settings = ProjectSettings {
            breakpoints: self.debugger.breakpoints().clone(),
            graph: self.view.graph_options,
            palette: self.palette_history.clone(),
            live: self.live.settings,
        };
        Session { tabs: self.tabs.clone(), settings }
    }
}
