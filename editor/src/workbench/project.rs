//! All that the editor holds for one project. Opening another project replaces it whole.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use treewright_model::Json;
use treewright_project::document::{Document, Origin};
use treewright_project::storage::{Reading, Waker, Watcher, scan};

use super::checks::Checks;
use super::debugger::DebuggerState;
use super::inspector::InspectorState;
use super::live::LiveState;
use super::recovery::Recovery;
use super::session::Session;
use super::syncing::Disk;
use super::tabs::Tabs;
use super::view::ViewState;

/// The default has no folder and no files, and stands in until a project is opened.
#[derive(Default)]
pub(super) struct OpenProject {
    pub root: Option<PathBuf>,
    pub document: Document,
    pub tabs: Tabs,
    pub checks: Checks,
    pub disk: Disk,
    pub recovery: Recovery,
    pub view: ViewState,
    pub inspector: InspectorState,
    pub debugger: DebuggerState,
    pub live: LiveState,
    /// The text of the last cut or copy, and where its nodes came from.
    pub last_copy: Option<(String, Origin)>,
    pub memory: BTreeMap<String, Json>,
}

/// A project's files as they were read from the disk.
pub(super) struct ProjectFiles {
    watcher: Option<Watcher>,
    readings: Vec<(String, Option<Reading>)>,
}

impl ProjectFiles {
    /// Starts watching before it reads, so that no change falls between the two.
    pub fn read(root: &Path, waker: Waker) -> Self {
        Self { watcher: Watcher::start(root, waker), readings: scan(root, BTreeMap::new()) }
    }
}

impl OpenProject {
    /// A project whose files are still being read. Its revision numbers continue those of `previous`, because the
    /// panels key their caches by them.
    pub fn loading(root: PathBuf, previous: &Self) -> Self {
        Self {
            root: Some(root),
            document: Document::new([], previous.document.revision()),
            checks: Checks::after(&previous.checks),
            ..Self::default()
        }
    }

    /// The project that takes the place of `loading` once its files have been read.
    pub fn loaded(loading: &Self, files: ProjectFiles, session: Session) -> Self {
        let mut disk = Disk::default();
        disk.watcher = files.watcher;
        let readings = files.readings.into_iter();
        let contents = readings.filter_map(|(path, reading)| Some((path.clone(), disk.note(&path, reading)?)));
        let document = Document::new(contents, loading.document.revision());
        let mut checks = Checks::after(&loading.checks);
        checks.invalidate(document.paths().map(str::to_owned));
        let Session { mut tabs, memory } = session;
        tabs.prune(&document);
        Self { root: loading.root.clone(), document, tabs, checks, disk, memory, ..Self::default() }
    }
}
