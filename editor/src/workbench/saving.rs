//! Writes unsaved files. Whatever fails stays unsaved here and whole on disk.

use std::fs;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use treewright_model::MAX_FILE_BYTES;
use treewright_model::format::project_path;
use treewright_project::document::{Content, Transaction, display_name};
use treewright_project::storage::{Stamp, explain, text_of, write_atomically};

use super::{Choice, Outcome, Refusal, Workbench};
use crate::command::{FileCommand, Question};

impl Workbench {
    pub(super) fn save(&mut self) -> Outcome {
        self.save_files(self.project.document.unsaved_paths().iter().cloned().collect())
    }

    /// A file that changed on disk meanwhile raises a question first, and nothing is written.
    fn save_files(&mut self, mut paths: Vec<String>) -> Outcome {
        let root: PathBuf = self.project.root.clone().ok_or("Open a project first.")?;
        self.project.document.seal();
        let report: String = self.unsaved_among(&paths.iter().cloned().collect()).report();
        self.match_letter_case(&root, &paths);
        let waiting: usize = self.dialogs.len();
        paths.iter().for_each(|path| self.sync_file(path));
        if self.dialogs.len() > waiting {
            return Ok(());
        }
        // Deletions come last, so that a moved file is never missing from both places.
        paths.sort_by_key(|path| self.project.document.content(path).is_none());
        let mut failures: Vec<String> = Vec::new();
        for path in &paths {
            if (failures.is_empty() || self.project.document.content(path).is_some())
                && let Err(error) = self.write_file(&root, path)
            {
                failures.push(format!("{path}: {}.", explain(&error)));
            }
        }
        self.rescan();
        if failures.is_empty() {
            self.flush_journal();
            self.notify(report);
        } else {
            self.report_failures(&failures);
        }
        Ok(())
    }

    /// Where letter case does not count, writing `Guard` and then deleting `guard` would delete both.
    fn match_letter_case(&mut self, root: &Path, paths: &[String]) {
        let (kept, deleted): (Vec<&String>, Vec<&String>) =
            paths.iter().partition(|path| self.project.document.content(path).is_some());
        for old in deleted {
            let is_renamed = |new: &&&String| {
                new.to_lowercase() == old.to_lowercase() && self.project.document.saved_content(new).is_none()
            };
            let Some(new) = kept.iter().find(is_renamed) else { continue };
            let stamp: Option<Stamp> = Stamp::of(&root.join(old));
            if stamp == Stamp::of(&root.join(new)) && fs::rename(root.join(old), root.join(new)).is_ok() {
                self.project.document.mark_saved(new, self.project.document.saved_content(old).cloned());
                self.project.document.mark_saved(old, None);
                self.project.disk.note_written(new, stamp);
                self.project.disk.note_written(old, stamp);
            }
        }
    }

    fn write_file(&mut self, root: &Path, path: &str) -> io::Result<()> {
        if !self.project.document.is_unsaved(path) {
            self.project
                .disk
                .note_written(path, self.project.document.content(path).and_then(|_| Stamp::of(&root.join(path))));
            return Ok(());
        }
        let (file, content): (PathBuf, Option<Content>) =
            (root.join(path), self.project.document.content(path).cloned());
        if matches!(self.project.document.saved_content(path), Some(Content::Unreadable)) {
            return Err(io::Error::other("the file on disk cannot be read, so it is left as it is"));
        } else if self.project.disk.found(path).is_some_and(|found| found.is_damaged) {
            let backup: PathBuf = back_up(&file)?;
            self.warn(format!("Parts of {path} could not be read. The old file is kept as {}.", backup.display()));
        }
        match &content {
            Some(content) => write_content(&file, content)?,
            None => remove(root, &file)?,
        }
        self.project.disk.note_written(path, Stamp::of(&file));
        self.project.document.mark_saved(path, content);
        Ok(())
    }

    fn report_failures(&mut self, failures: &[String]) {
        const MOST_LISTED: usize = 5;
        let causes: String = failures[..failures.len().min(MOST_LISTED)].join("\n");
        let text: String = format!("{causes}\n\nYour work is still here, and the old files are whole.");
        self.ask(
            Choice::new("Could not save", text)
                .option("Try again", [FileCommand::Save.into()])
                .option("Save elsewhere…", [FileCommand::Ask(Question::CopyProject).into()])
                .option("Close", []),
        );
    }

    /// Within the project, the tab and the unsaved changes go to the new file, and the old one stays as saved.
    pub(super) fn save_as(&mut self, file: &Path) -> Outcome {
        let old: String = self.active_path().ok_or("Open a file first.")?.to_owned();
        let content: Content = self.project.document.content(&old).cloned().ok_or("Open a file first.")?;
        let Some(new) = self.root().and_then(|root| project_path(root, file)) else {
            write_content(file, &content).map_err(|error| could_not_save(file, &error))?;
            self.notify(format!("Saved a copy as {}.", file.display()));
            return Ok(());
        };
        if new != old {
            self.sync_file(&new);
            let label: String = format!("Save as '{}'", display_name(&new));
            let transaction: Transaction = match self.project.document.saved_content(&old).cloned() {
                Some(saved) => Transaction::new(label).delete(&new).rename(&old, &new).put(&old, saved),
                None => Transaction::new(label).delete(&new).rename(&old, &new),
            };
            self.commit(transaction)?;
            self.activate(&new)?;
        }
        self.save_files(vec![new])
    }

    /// Writes the unsaved work into a copy of the project, and leaves this project's files as they were saved.
    pub(super) fn save_into_copy(&mut self, copy: &Path) -> Outcome {
        let unsaved: Vec<String> = self.project.document.unsaved_paths().iter().cloned().collect();
        for (path, file) in unsaved.iter().map(|path| (path, copy.join(path))) {
            let written: io::Result<()> = match self.project.document.content(path) {
                Some(content) => write_content(&file, content),
                None => remove(copy, &file),
            };
            written.map_err(|error| could_not_save(&file, &error))?;
        }
        self.revert(unsaved, "Save project as")
    }
}

fn could_not_save(file: &Path, error: &io::Error) -> Refusal {
    Refusal(format!("Could not save {}: {}.", file.display(), explain(error)))
}

fn write_content(file: &Path, content: &Content) -> io::Result<()> {
    let text: String = text_of(content).ok_or_else(|| io::Error::other("it could not be read"))?;
    if text.len() as u64 > MAX_FILE_BYTES {
        return Err(io::Error::other(format!("a file can be at most {} MiB", MAX_FILE_BYTES >> 20)));
    }
    write_atomically(file, text.as_bytes())
}

/// Also removes the folders that this leaves empty.
fn remove(root: &Path, file: &Path) -> io::Result<()> {
    fs::remove_file(file).or_else(|error| if error.kind() == ErrorKind::NotFound { Ok(()) } else { Err(error) })?;
    file.ancestors().skip(1).take_while(|folder| *folder != root).find(|folder| fs::remove_dir(folder).is_err());
    Ok(())
}

/// Gives the name of the copy, which no earlier copy has.
fn back_up(file: &Path) -> io::Result<PathBuf> {
    let numbered = (2..).map(|number: u32| format!("{number}.bak"));
    let mut names = std::iter::once("bak".to_owned()).chain(numbered).map(|ending| file.with_added_extension(ending));
    let backup: PathBuf = names.find(|name| !name.exists()).ok_or(ErrorKind::AlreadyExists)?;
    write_atomically(&backup, &fs::read(file)?)?;
    Ok(backup.file_name().unwrap_or_default().into())
}
