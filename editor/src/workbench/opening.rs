//! Opens a project, off the window's thread, and leaves the one before it.

use std::path::{Path, PathBuf};
use std::time::Duration;

use treewright_import::is_importable;
use treewright_import::lines::{Format, Purpose};
use treewright_model::format::{FileKind, project_path, project_root};
use treewright_project::storage::{
    CreateError, FIRST_TREE, Home, Job, Orphan, copy_samples, read_json, write_atomically,
};

use super::project::{OpenProject, ProjectFiles};
use super::{Choice, Dialog, Outcome, Refusal, Request, Workbench};
use crate::command::{Command, FileCommand, ImportCommand, Pane};

const SAMPLE_MISSION: &str = "intro.tree.json";

impl Workbench {
    pub fn is_loading(&self) -> bool {
        self.project.loading.is_running()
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

    /// Copies those of the recipes' files that the user's own copy lacks, and opens `path` in it.
    pub(super) fn open_recipe(&mut self, path: &str) -> Outcome {
        let folder = self.home.as_ref().ok_or("There is nowhere to put the recipes.")?.recipes_folder();
        for (name, bytes) in treewright_manual::FILES {
            if let Some(file) =
                name.strip_prefix("recipes/").map(|name| folder.join(name)).filter(|file| !file.exists())
            {
                write_atomically(&file, bytes).map_err(|error| CreateError::Write(folder.clone(), error))?;
            }
        }
        self.open_path(&folder.join(path))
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
            return self.apply_import(ImportCommand::Offer(path.to_owned()));
        } else if path.is_file() && Format::of(path).is_ok() && self.has_project() {
            return self.import_lines(path, &Purpose::AsItSays);
        } else if !path.is_dir() && FileKind::of(path).is_none() {
            let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
            return Err(
                format!("{name} is not a tree, catalog or scenario. For other tools' files, use Import.").into()
            );
        }
        let root: PathBuf = project_root(path);
        let is_open = self.project.root.as_ref() == Some(&root);
        if !is_open && !self.may_leave(Command::OpenPath(path.to_owned())) {
            return Ok(());
        }
        let file = project_path(&root, path).filter(|_| !path.is_dir());
        if !is_open {
            self.begin_loading(root);
        }
        self.project.file_to_show = file;
        if !self.is_loading() {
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
        self.finish_saving();
        let unsaved: String = self.unsaved().listing();
        // A question that cannot be dismissed is answered first.
        let is_deciding = matches!(self.dialog(), Some(Dialog::Choice(open)) if !open.can_be_dismissed());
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
        self.dialogs.clear();
        self.settings.add_recent_project(&root);
        self.project =
            OpenProject::loading(root, self.home.as_ref().map(Home::recovery_folder), self.waker(), &self.project);
    }

    pub(super) fn update_opening(&mut self) {
        self.finish_opening_with(Job::poll);
    }

    pub(super) fn finish_opening(&mut self) {
        self.finish_opening_with(Job::wait);
    }

    fn finish_opening_with(&mut self, result_of: fn(&mut Job<ProjectFiles>) -> Option<ProjectFiles>) {
        if !self.is_loading() {
            return;
        }
        match result_of(&mut self.project.loading) {
            Some(files) => self.take_project(files),
            // The reader panicked. Left open, the empty project would overwrite the stored session.
            None if !self.is_loading() => self.project = OpenProject::empty(&self.project),
            None => {}
        }
    }

    fn take_project(&mut self, files: ProjectFiles) {
        let session = self.session_file().and_then(|file| read_json(&file)).unwrap_or_default();
        self.project = OpenProject::loaded(&self.project, files, session);
        self.show_opened();
        self.write_session();
        self.offer_recovery();
    }

    fn show_opened(&mut self) {
        match self.project.file_to_show.take() {
            Some(file) => {
                if self.document().content(&file).is_none() {
                    self.rescan_now([file.clone()]);
                }
                self.apply(Command::OpenFile(file));
            }
            None => self.show_pane(if self.active_tree().is_some() { Pane::Outline } else { Pane::Files }),
        }
    }

    fn session_file(&self) -> Option<PathBuf> {
        Some(self.home.as_ref()?.session_file(self.root().filter(|_| !self.is_loading())?))
    }

    pub(super) fn update_session(&mut self, dt: f64) -> Option<Duration> {
        if self.session_writer.advance(dt) {
            self.write_session();
        }
        self.session_writer.time_to_next_write()
    }

    fn write_session(&mut self) {
        let Some(home) = &self.home else { return };
        let files = [
            (Some(home.settings_file()), serde_json::to_value(&self.settings)),
            (self.session_file(), serde_json::to_value(self.project.session())),
        ];
        self.session_writer.write(files.into_iter().filter_map(|(file, value)| file.zip(value.ok())).collect());
    }

    /// Writes the settings, the session and the crash journal, as the editor ends.
    pub fn close(&mut self) {
        self.finish_export();
        self.write_session();
        self.session_writer.wait();
        self.flush_journal();
    }
}
