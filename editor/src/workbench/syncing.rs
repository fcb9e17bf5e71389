//! Drives the project's [`DiskSync`], and tells the designer what it did.

use std::collections::BTreeSet;
use std::time::Duration;

use treewright_project::document::{Document, list_of_files};
use treewright_project::storage::explain;
use treewright_project::sync::{DiskSync, DocumentUpdate, FileConflict, SyncEvent};

use super::{Choice, Workbench};
use crate::command::FileCommand;

impl Workbench {
    /// Runs `action`, if a project is loaded, and follows up on what it did.
    pub(super) fn with_disk<T: Default>(&mut self, action: impl FnOnce(&mut DiskSync, &mut Document) -> T) -> T {
        let Some(disk) = &mut self.project.disk else { return T::default() };
        let result = action(disk, &mut self.project.document);
        for event in disk.take_events() {
            self.follow_sync(event);
        }
        result
    }

    pub(super) fn update_disk(&mut self, dt: f64) -> Option<Duration> {
        self.with_disk(|disk, document| disk.update(document, dt))
    }

    /// Looks at the disk soon. The window asks for this when it gets the focus, as not every disk can be watched.
    pub fn rescan(&mut self) {
        self.with_disk(|disk, _| disk.rescan());
    }

    /// Takes in the disk's changes now, to these files above all, without waiting for the watcher.
    pub(super) fn rescan_now(&mut self, paths: impl IntoIterator<Item = String>) {
        self.with_disk(|disk, document| disk.rescan_now(document, &BTreeSet::from_iter(paths)));
    }

    /// What both the designer and another program changed, until [`FileCommand::Resolve`].
    pub fn disk_conflicts(&self) -> &[FileConflict] {
        self.project.disk.as_ref().map_or(&[], DiskSync::conflicts)
    }

    /// Brings the journal up to date before it returns. Gives whether the unsaved work is safe.
    pub fn flush_journal(&mut self) -> bool {
        self.with_disk(DiskSync::flush_journal)
    }

    pub(super) fn offer_recovery(&mut self) {
        let Some(paths) = self.with_disk(|disk, _| disk.find_orphan()) else { return };
        let text = format!("Treewright closed with unsaved changes to {}.", list_of_files(paths));
        self.ask(
            Choice::new("Restore unsaved work?", text)
                .option("Restore", [FileCommand::RestoreWork.into()])
                .option("Discard", [FileCommand::DiscardWork.into()]),
        );
    }

    pub(super) fn discard_recovered_work(&mut self) {
        self.with_disk(|disk, _| disk.discard_orphan());
        self.offer_recovery();
    }

    fn follow_sync(&mut self, event: SyncEvent) {
        match event {
            SyncEvent::Reloaded(update) => {
                self.follow_changes(&update.moves, update.paths.iter().cloned());
                for (files, verb) in [(&update.replaced, "changed"), (&update.deleted, "deleted or moved")] {
                    self.notify_of(files, |files| {
                        format!("Another program {verb} {files}. You now see what is on disk.")
                    });
                }
                let (old, new): (Vec<String>, Vec<String>) = update.moves.iter().cloned().unzip();
                self.notify_of(&old, |old| format!("Another program moved {old} to {}.", list_of_files(new)));
                self.report_merge(&update);
            }
            SyncEvent::Restored(update) => self.show_restored(&update),
            SyncEvent::NotRestored(paths, kept) => {
                self.warn(format!(
                    "{} could not be restored. The text is kept in {}.",
                    list_of_files(paths),
                    kept.display()
                ));
            }
            SyncEvent::Reread(paths) => self.republish_problems(&paths),
            SyncEvent::AssetsChanged(assets) => self.project.checks.invalidate_assets(assets),
            SyncEvent::Saved(report) => self.report_save(&report),
            SyncEvent::SaveBlocked => self.warn("Nothing was saved. First choose what to keep in 'Changed on disk'."),
            SyncEvent::JournalFailed(error) => {
                self.warn(format!(
                    "Unsaved work cannot be kept safe from a crash, because {}. Save often.",
                    explain(&error)
                ));
            }
        }
    }

    fn show_restored(&mut self, update: &DocumentUpdate) {
        self.follow_changes(&update.moves, update.paths.iter().cloned());
        self.report_merge(update);
        let is_in_view = self.active_path().is_some_and(|open| update.paths.contains(open));
        if let Some(path) = update.paths.iter().find(|path| !is_in_view && self.document().tree(path).is_some())
            && let Err(refusal) = self.open_file(path)
        {
            self.warn(refusal.0);
        }
        self.offer_recovery();
    }

    fn report_merge(&mut self, update: &DocumentUpdate) {
        self.notify_of(&update.merged, |files| format!("Your changes to {files} are merged with those on disk."));
        self.notify_of(&update.copies, |files| format!("The other version is kept as {files}."));
        self.notify_of(&update.revived, |files| format!("Kept {files}, which one side deleted and the other uses."));
    }

    fn notify_of(&mut self, paths: &[String], sentence: impl FnOnce(String) -> String) {
        if !paths.is_empty() {
            self.notify(sentence(list_of_files(paths)));
        }
    }
}
