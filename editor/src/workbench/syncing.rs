//! Follows what other programs do to the project's files.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::Duration;

use treewright_project::document::{Content, Transaction, display_name};
use treewright_project::storage::{Job, OnDisk, Reading, Stamp, Watcher, scan};

use super::dialogs::list_of_files;
use super::{Choice, Countdown, Dialog, Outcome, Workbench};
use crate::command::{Command, FileCommand};

/// Lets a program that writes in several steps finish first.
const SECONDS_TO_SETTLE: f64 = 0.2;

/// What is known of the files on disk.
#[derive(Default)]
pub(super) struct Disk {
    pub watcher: Option<Watcher>,
    stamps: BTreeMap<String, Stamp>,
    /// Missing for a file that was saved here and has not been read back yet.
    found: BTreeMap<String, OnDisk>,
    /// Where the files that were moved since they were saved still are on disk.
    origins: BTreeMap<String, String>,
    delay: Countdown,
    job: Job<Vec<(String, Option<Reading>)>>,
}

impl Disk {
    pub fn found(&self, path: &str) -> Option<&OnDisk> {
        self.found.get(path)
    }

    pub fn origin(&self, path: &str) -> Option<&String> {
        self.origins.get(path)
    }

    pub fn follow_rename(&mut self, from: &str, to: &str) {
        let origin: String = self.origins.remove(from).unwrap_or_else(|| from.to_owned());
        self.origins.insert(to.to_owned(), origin);
    }

    /// Records a version that was read, and gives its content.
    pub fn note(&mut self, path: &str, reading: Option<Reading>) -> Option<Content> {
        self.note_written(path, reading.as_ref().map(|reading| reading.stamp));
        let Reading { content, on_disk, .. } = reading?;
        self.found.insert(path.to_owned(), on_disk);
        Some(content)
    }

    pub fn note_written(&mut self, path: &str, stamp: Option<Stamp>) {
        self.found.remove(path);
        self.origins.remove(path);
        match stamp {
            Some(stamp) => self.stamps.insert(path.to_owned(), stamp),
            None => self.stamps.remove(path),
        };
    }
}

impl Workbench {
    /// Looks at the disk soon. The window asks for this when it gets the focus, as not every disk can be watched.
    pub fn rescan(&mut self) {
        self.project.disk.delay.start(SECONDS_TO_SETTLE);
    }

    pub(super) fn update_disk(&mut self, dt: f64) -> Option<Duration> {
        let root: PathBuf = self.project.root.clone().filter(|_| !self.is_loading())?;
        if let Some(mut files) = self.project.disk.job.poll() {
            // A file that has changed again since is left for the next scan.
            files.retain(|(path, reading)| reading.as_ref().map(|read| read.stamp) == Stamp::of(&root.join(path)));
            self.take_readings(files);
            // An asset may have come or gone.
            self.project.checks.invalidate(self.project.document.sources().trees.keys().cloned());
        }
        if self.project.disk.job.is_running() {
            return None;
        }
        if self.project.disk.delay.advance(dt) {
            let known =
                |(path, stamp): (&String, &Stamp)| (path.clone(), self.project.disk.found(path).map(|_| *stamp));
            let stamps: BTreeMap<String, Option<Stamp>> = self.project.disk.stamps.iter().map(known).collect();
            self.project.disk.job = Job::start(self.waker(), move || scan(&root, stamps));
        } else if self.project.disk.watcher.as_ref().is_some_and(Watcher::take_touch) {
            self.rescan();
        }
        self.project.disk.delay.remaining()
    }

    /// Takes in a change to one file now, without waiting for the watcher.
    pub(super) fn sync_file(&mut self, path: &str) {
        let Some(root) = &self.project.root else { return };
        if Stamp::of(&root.join(path)) != self.project.disk.stamps.get(path).copied() {
            self.take_readings(vec![(path.to_owned(), Reading::of(root, path))]);
        }
    }

    fn take_readings(&mut self, files: Vec<(String, Option<Reading>)>) {
        let mut reloads: Vec<(String, Option<Content>)> = Vec::new();
        for (path, reading) in files {
            let is_known: bool =
                reading.as_ref().map(|read| read.stamp) == self.project.disk.stamps.get(&path).copied();
            let theirs: Option<Content> = self.project.disk.note(&path, reading);
            if is_known || theirs.as_ref() == self.project.document.saved_content(&path) {
                self.publish_problems(&path);
            } else if self.project.document.is_unsaved(&path) && theirs.as_ref() != self.project.document.content(&path)
            {
                self.ask_whose_version(&path, theirs);
            } else {
                reloads.push((path, theirs));
            }
        }
        for (is_gone, verb) in [(false, "changed"), (true, "deleted or moved")] {
            let paths = reloads.iter().filter(|(_, theirs)| theirs.is_none() == is_gone).map(|(path, _)| path.as_str());
            let files: String = list_of_files(paths.filter(|path| self.project.document.content(path).is_some()));
            if !files.is_empty() {
                self.notify(format!("Another program {verb} {files}. You now see what is on disk."));
            }
        }
        self.reload(reloads);
    }

    fn reload(&mut self, files: Vec<(String, Option<Content>)>) {
        if !files.is_empty() {
            self.project.checks.invalidate(files.iter().map(|(path, _)| path.clone()));
            self.project.document.reload(files);
            self.project.tabs.prune(&self.project.document);
        }
    }

    fn ask_whose_version(&mut self, path: &str, theirs: Option<Content>) {
        let settle = |keep_mine: bool, keep_theirs: bool| -> [Command; 1] {
            [FileCommand::Settle { path: path.to_owned(), keep_mine, keep_theirs }.into()]
        };
        let title: String = format!("{path} changed on disk");
        let ask = |what: &str, then: &str| {
            Choice::new(&title, format!("Another program {what}, and you have unsaved changes to it. {then}"))
        };
        let choice: Choice = match (&theirs, self.project.document.content(path)) {
            (Some(Content::Unreadable), _) => ask("left this file unreadable", "Treewright will not write over it.")
                .option("Keep mine as a copy", settle(true, true))
                .option("Drop mine", settle(false, true)),
            (None, _) => ask("deleted this file", "If you keep yours, the next save brings it back.")
                .option("Keep mine", settle(true, false))
                .option("Drop mine", settle(false, true)),
            (Some(_), mine) => {
                let choice: Choice =
                    ask("changed this file", "If you keep only yours, the next save writes over the disk's.")
                        .option("Keep mine", settle(true, false))
                        .option("Take the disk's", settle(false, true));
                if mine.is_some() { choice.option("Keep both", settle(true, true)) } else { choice }
            }
        };
        self.project.document.mark_saved(path, theirs);
        self.dialogs.retain(|open| !matches!(open, Dialog::Choice(earlier) if earlier.title == title));
        self.ask(choice);
    }

    /// Taking the disk's version can be undone, unless that version is unreadable.
    pub(super) fn settle(&mut self, path: &str, keep_mine: bool, keep_theirs: bool) -> Outcome {
        if !keep_theirs {
            return Ok(());
        }
        if let Some(mine) = self.project.document.content(path).filter(|_| keep_mine).cloned() {
            let copy: String = self.free_path(path, "-mine");
            self.commit(Transaction::new(format!("Keep a copy of '{}'", display_name(path))).put(&copy, mine))?;
            self.notify(format!("Your version is now '{}'.", display_name(&copy)));
        }
        self.revert([path.to_owned()], "Take the disk's version")
    }

    pub(super) fn revert(&mut self, paths: impl IntoIterator<Item = String>, label: &str) -> Outcome {
        let mut transaction: Transaction = Transaction::new(label);
        for path in paths {
            match self.project.document.saved_content(&path).cloned() {
                Some(Content::Unreadable) => self.reload(vec![(path, Some(Content::Unreadable))]),
                Some(saved) => transaction = transaction.put(path, saved),
                None => transaction = transaction.delete(path),
            }
        }
        self.commit(transaction)
    }
}
