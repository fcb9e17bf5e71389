//! Keeps a journal of unsaved work, and offers the journal of an editor that was killed.

use std::io;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use treewright_project::document::{Content, Transaction};
use treewright_project::storage::{Job, Journal, Orphan, explain};

use super::dialogs::list_of_files;
use super::{Choice, Countdown, Outcome, Waker, Workbench};
use crate::command::FileCommand;

const SECONDS_BETWEEN_WRITES: f64 = 1.0;

#[derive(Default)]
pub(super) struct Recovery {
    journal: Option<Arc<Journal>>,
    /// The document's revision and number of unsaved files, as last written.
    written: (u64, usize),
    delay: Countdown,
    job: Job<io::Result<()>>,
    has_failed: bool,
    offered: Option<Orphan>,
}

impl Workbench {
    fn journal_state(&self) -> (u64, usize) {
        (self.project.document.revision(), self.project.document.unsaved_paths().len())
    }

    pub(super) fn update_recovery(&mut self, dt: f64) -> Option<Duration> {
        if let Some(result) = self.project.recovery.job.poll() {
            self.note_journal_result(result);
        }
        if self.project.recovery.delay.advance(dt) && !self.project.recovery.job.is_running() {
            self.write_journal(self.waker());
        }
        let has_work: bool =
            self.project.recovery.journal.is_some() || !self.project.document.unsaved_paths().is_empty();
        if has_work && self.project.recovery.written != self.journal_state() {
            self.project.recovery.delay.start(SECONDS_BETWEEN_WRITES);
        }
        self.project.recovery.delay.remaining()
    }

    /// Brings the journal up to date before it returns. Gives whether the unsaved work is safe.
    pub fn flush_journal(&mut self) -> bool {
        self.project.recovery.job.wait();
        self.write_journal(Waker::default());
        self.project.recovery.job.wait().is_some_and(|result| result.is_ok())
            || self.project.document.unsaved_paths().is_empty()
    }

    fn write_journal(&mut self, waker: Waker) {
        self.project.recovery.written = self.journal_state();
        let Some((home, root)) = self.home.as_ref().zip(self.project.root.clone()) else { return };
        let paths = self.project.document.unsaved_paths().iter();
        let unsaved: Vec<(String, Option<Content>)> =
            paths.map(|path| (path.clone(), self.project.document.content(path).cloned())).collect();
        if unsaved.is_empty() {
            self.project.recovery.journal.take().inspect(|journal| journal.discard());
            return;
        }
        let folder: PathBuf = home.recovery_folder();
        match self.project.recovery.journal.clone().map_or_else(|| Journal::create(&folder).map(Arc::new), Ok) {
            Ok(journal) => {
                self.project.recovery.journal = Some(journal.clone());
                self.project.recovery.job = Job::start(waker, move || journal.write(root, &unsaved));
            }
            Err(error) => self.note_journal_result(Err(error)),
        }
    }

    fn note_journal_result(&mut self, result: io::Result<()>) {
        if let (Err(error), false) = (&result, self.project.recovery.has_failed) {
            self.warn(format!(
                "Unsaved work cannot be kept safe from a crash, because {}. Save often.",
                explain(error)
            ));
        }
        self.project.recovery.has_failed = result.is_err();
    }

    pub(super) fn offer_recovery(&mut self) {
        let mut orphans = self.home.iter().flat_map(|home| Orphan::all(&home.recovery_folder()));
        let Some(orphan) = orphans.find(|orphan| Some(orphan.root()) == self.root()) else { return };
        let files: String = list_of_files(orphan.paths());
        self.project.recovery.offered = Some(orphan);
        self.ask(
            Choice::new("Restore unsaved work?", format!("Treewright closed with unsaved changes to {files}."))
                .option("Restore", [FileCommand::Recover(true).into()])
                .option("Discard", [FileCommand::Recover(false).into()]),
        );
    }

    /// Restoring is one undo step, and writes nothing to the project.
    pub(super) fn recover(&mut self, is_wanted: bool) -> Outcome {
        let Some(orphan) = self.project.recovery.offered.take() else { return Ok(()) };
        if is_wanted {
            let mut transaction: Transaction = Transaction::new("Restore unsaved work");
            for (path, content) in orphan.files() {
                let is_locked: bool = matches!(self.project.document.content(path), Some(Content::Unreadable));
                transaction = match content {
                    Some(content) if is_locked => transaction.put(self.free_path(path, "-restored"), content),
                    Some(content) => transaction.put(path, content),
                    None if is_locked => transaction,
                    None => transaction.delete(path),
                };
            }
            self.commit(transaction)?;
            let restored: Option<&str> = orphan.paths().find(|path| self.project.document.tree(path).is_some());
            if let Some(path) =
                restored.filter(|_| !self.active_path().is_some_and(|open| self.project.document.is_unsaved(open)))
            {
                self.open_file(path)?;
            }
            if !self.flush_journal() {
                return Ok(());
            }
        }
        orphan.discard();
        self.offer_recovery();
        Ok(())
    }
}
