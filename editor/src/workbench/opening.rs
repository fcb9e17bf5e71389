//! Opens a project, off the window's thread, and leaves the one before it.

use std::path::{Path, PathBuf};

use treewright_import::is_importable;
use treewright_model::format::{FileKind, project_path, project_root};
use treewright_project::storage::{FIRST_TREE, Job, Orphan, copy_samples};

use super::project::{OpenProject, ProjectFiles};
use super::{Choice, Dialog, Outcome, Refusal, Request, Workbench};
use crate::command::{Command, ExchangeCommand, FileCommand, Pane};

const MAX_RECENT_PROJECTS: usize = 8;
const SAMPLE_MISSION: &str = "intro.tree.json";

#[derive(Default)]
pub(super) struct Opening {
    job: Job<ProjectFiles>,
    /// The file to show once the project is loaded.
    file: Option<String>,
}

impl Workbench {
    pub fn is_loading(&self) -> bool {
        self.opening.job.is_running()
    }

    /// Opens `path`; failing that, a project with work to recover, the last project, or the samples.
    pub fn start(&mut self, path: Option<PathBuf>) {
        let orphans = self.home.iter().flat_map(|home| Orphan::all(&home.recovery_folder()));
        let known = orphans.map(|orphan| orphan.root().to_owned()).chain(self.settings.recent_projects.iter().cloned());
        let usual: Option<PathBuf> = known.into_iter().find(|root| root.is_dir());
        if let Some(path) = path {
            self.apply(Command::OpenPath(path));
        }
        if self.project.root.is_none() {
            match usual.map_or_else(|| self.samples(), Ok) {
                Ok(root) => self.apply(Command::OpenPath(root)),
                Err(refusal) => self.warn(refusal.0),
            }
        }
    }

    /// The folder of the user's own copy of the samples, made on first use.
    fn samples(&self) -> Result<PathBuf, Refusal> {
        let folder: PathBuf = self.home.as_ref().ok_or("There is nowhere to put the samples.")?.samples_folder();
        if !folder.read_dir().is_ok_and(|mut entries| entries.next().is_some()) {
            copy_samples(&folder)?;
        }
        Ok(folder)
    }

    pub(super) fn open_samples(&mut self) -> Outcome {
        self.open_first_tree(&self.samples()?)
    }

    /// Opens a project that the editor made, at the tree that it starts with.
    pub(super) fn open_first_tree(&mut self, folder: &Path) -> Outcome {
        let first: Option<PathBuf> =
            [SAMPLE_MISSION, FIRST_TREE].map(|name| folder.join(name)).into_iter().find(|tree| tree.exists());
        self.open_path(first.as_deref().unwrap_or(folder))
    }

    pub(super) fn open_path(&mut self, path: &Path) -> Outcome {
        if !path.exists() {
            return Err(format!("There is nothing at {}.", path.display()).into());
        } else if path.is_file() && is_importable(path) {
            return self.apply_exchange(ExchangeCommand::OfferImport(path.to_owned()));
        } else if !path.is_dir() && FileKind::of(path).is_none() {
            let name: String = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
            return Err(
                format!("{name} is not a tree, catalog or scenario. For other tools' files, use Import.").into()
            );
        }
        let root: PathBuf = project_root(path);
        let is_open: bool = self.project.root.as_ref() == Some(&root);
        if !is_open && !self.may_leave(Command::OpenPath(path.to_owned())) {
            return Ok(());
        }
        self.opening.file = project_path(&root, path).filter(|_| !path.is_dir());
        if !is_open {
            self.begin_loading(root);
        } else if !self.is_loading() {
            self.show_opened();
        }
        Ok(())
    }

    pub(super) fn quit(&mut self) {
        if self.may_leave(FileCommand::Quit.into()) {
            self.request(Request::Quit);
        }
    }

    /// With unsaved work it asks first, and gives `again` once that is saved or dropped.
    fn may_leave(&mut self, again: Command) -> bool {
        let unsaved: String = self.unsaved().listing();
        // Saving must not get ahead of an open question about whose version of a file to keep.
        let is_deciding: bool = matches!(self.dialog(), Some(Dialog::Choice(open)) if !open.can_be_dismissed());
        if !unsaved.is_empty() && !is_deciding {
            self.ask(
                Choice::new("Save your changes?", format!("None of this is on disk yet.\n\n{unsaved}"))
                    .option("Save", [FileCommand::Save.into(), again.clone()])
                    .option("Don't save", [FileCommand::Revert.into(), again])
                    .option("Cancel", []),
            );
        }
        unsaved.is_empty()
    }

    fn begin_loading(&mut self, root: PathBuf) {
        self.write_session();
        self.flush_journal();
        self.project = OpenProject::loading(root.clone(), &self.project);
        self.dialogs.clear();
        self.settings.recent_projects.retain(|recent| *recent != root);
        self.settings.recent_projects.insert(0, root.clone());
        self.settings.recent_projects.truncate(MAX_RECENT_PROJECTS);
        let waker = self.waker();
        self.opening.job = Job::start(self.waker(), move || ProjectFiles::read(&root, waker));
    }

    pub(super) fn update_opening(&mut self) {
        if let Some(opened) = self.opening.job.poll() {
            self.take_project(opened);
        }
    }

    pub(super) fn finish_opening(&mut self) {
        if let Some(opened) = self.opening.job.wait() {
            self.take_project(opened);
        }
    }

    fn take_project(&mut self, files: ProjectFiles) {
        self.project = OpenProject::loaded(&self.project, files, self.read_session());
        self.show_opened();
        self.write_session();
        self.offer_recovery();
    }

    fn show_opened(&mut self) {
        match self.opening.file.take() {
            Some(file) => {
                self.sync_file(&file);
                self.apply(Command::OpenFile(file));
            }
            None => self.show_pane(if self.active_tree().is_some() { Pane::Outline } else { Pane::Files }),
        }
    }
}
