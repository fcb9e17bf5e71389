//! Applies the commands that save and revert.

use std::path::Path;

use treewright_model::format::project_path;
use treewright_project::document::{Transaction, WorkingCopy, display_name};
use treewright_project::storage::{copy_project, save_copy};
use treewright_project::sync::{DiskSync, SaveReport, Unsaved};

use super::{Choice, Outcome, Workbench};
use crate::command::{FileCommand, Question};

impl Workbench {
    /// What a save would do.
    pub fn unsaved(&self) -> Unsaved {
        self.project.disk.as_ref().map(|disk| disk.unsaved(self.document())).unwrap_or_default()
    }

    #[cfg(test)]
    pub fn is_saving(&self) -> bool {
        self.project.disk.as_ref().is_some_and(DiskSync::is_saving)
    }

    /// Waits for the save that runs in the background.
    pub fn finish_saving(&mut self) {
        self.with_disk(DiskSync::finish_saving);
    }

    /// Starts to save one file, or all.
    pub(super) fn save(&mut self, only: Option<String>) -> Outcome {
        self.project.disk.as_ref().ok_or("Open a project first.")?;
        self.with_disk(|disk, document| disk.save(document, only));
        Ok(())
    }

    pub(super) fn report_save(&mut self, SaveReport { planned, backups, failures }: &SaveReport) {
        const MAX_LISTED: usize = 5;
        for (path, backup) in backups {
            self.warn(format!("Parts of {path} could not be read. The old file is kept as {backup}."));
        }
        if failures.is_empty() {
            return self.notify(planned.report());
        }
        let mut causes: String =
            failures.iter().take(MAX_LISTED).map(|(path, error)| format!("{path}: {error}.\n")).collect();
        if failures.len() > MAX_LISTED {
            causes += &format!("And {} more.\n", failures.len() - MAX_LISTED);
        }
        log::warn!("could not save {}", causes.trim_end());
        self.ask(
            Choice::new("Could not save", format!("{causes}\nYour work is still here, and no file is half written."))
                .option("Try again", [FileCommand::Save.into()])
                .option("Save elsewhere…", [FileCommand::Ask(Question::CopyProject).into()])
                .option("Close", []),
        );
    }

    /// Within the project, the tab and the unsaved changes go to the new file, and the old one stays as saved.
    /// A file that was never saved is renamed, and its uses follow.
    pub(super) fn save_as(&mut self, file: &Path) -> Outcome {
        let new = self.root().and_then(|root| project_path(root, file));
        self.rescan_now(new.clone());
        let old = self.active_path().ok_or("Open a file first.")?.to_owned();
        let Some(new) = new else {
            let content = self.document().content(&old).ok_or("Open a file first.")?;
            save_copy(file, content).map_err(|error| format!("Could not save {}: {error}.", file.display()))?;
            self.notify(format!("Saved a copy as {}.", file.display()));
            return Ok(());
        };
        if new != old {
            let saved = self.document().saved_content(&old).cloned();
            let mut copy = WorkingCopy::new(self.document());
            if saved.is_none() {
                copy.redirect(&[(old.as_str(), new.as_str())].into());
            }
            let label = format!("Save as '{}'", display_name(&new));
            let transaction = Transaction::new(label).with_changes(copy).delete(&new).rename(&old, &new);
            self.commit(match saved {
                Some(saved) => transaction.put(&old, saved),
                None => transaction,
            })?;
            self.activate(&new)?;
        }
        self.save(Some(new))
    }

    /// Opens a copy of the project with the unsaved work, and leaves this project's files as they were saved.
    pub(super) fn save_project_as(&mut self, folder: &Path) -> Outcome {
        self.rescan_now([]);
        let (root, document) = (self.root().ok_or("Open a project first.")?, self.document());
        let unsaved = document.unsaved_paths().iter().map(|path| (path.clone(), document.content(path).cloned()));
        copy_project(root, folder, &unsaved.collect())?;
        let open = self.active_path().map(|path| folder.join(path));
        self.revert(None, "Save project as")?;
        self.open_path(open.as_deref().unwrap_or(folder))
    }

    /// Returns one file, or all, to how it was last saved.
    pub(super) fn revert(&mut self, only: Option<&str>, label: &str) -> Outcome {
        self.finish_saving();
        let document = self.document();
        let paths = document.unsaved_paths().iter().filter(|path| only.is_none_or(|only| only == *path));
        let transaction = paths.fold(Transaction::new(label), |transaction, path| match document.saved_content(path) {
            Some(saved) => transaction.put(path, saved.clone()),
            None => transaction.delete(path),
        });
        self.commit(transaction)
    }
}
