//! Keeps a document and its folder in step.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use treewright_model::ProjectPath;
use treewright_model::storage::{Disk, Listing};

use super::event::{DocumentUpdate, SaveReport, SyncEvent};
use super::known_disk::KnownDisk;
use super::reconcile::{FileConflict, Keep, Reconciled, Sides};
use super::recovery::{JournalWriter, Recovered};
use super::snapshot::{Files, Snapshot, differences, files_of, with_named_trees};
use super::unsaved::Unsaved;
use crate::document::{Content, Document, Transaction};
use crate::storage::{
    Countdown, Job, Orphan, ProjectDisk, ReadReport, Reading, SaveError, SaveResult, Scan, Waker, Watcher,
    remove_leftovers, save, scan,
};

/// Lets a program that writes in several steps finish first.
const SECONDS_TO_SETTLE: f64 = 0.2;
/// No watcher hears of a program letting go of a file.
const SECONDS_TO_READ_AGAIN: f64 = 1.0;
/// How often a save merges what it finds on disk and starts again.
const MAX_SAVE_ATTEMPTS: u32 = 4;

/// Watches, merges, saves and journals one project. Disk access runs in the background, one job at a time.
///
/// Changes on disk enter the document all together or not at all. While any of them conflicts with unsaved work, the
/// document and its base stay as they are, and editing goes on.
pub struct DiskSync {
    disk: Arc<dyn ProjectDisk>,
    known: KnownDisk,
    watcher: Option<Watcher>,
    scan_delay: Countdown,
    /// A scan, and the save that followed it unless the scan found that outdated.
    job: Job<(Scan, Option<SaveResult>)>,
    saving: Option<RunningSave>,
    queued_save: Option<SaveRequest>,
    incoming: Option<Incoming>,
    journal: JournalWriter,
    orphan: Option<Orphan>,
    restoring: Option<(Recovered, Vec<FileConflict>)>,
    events: Vec<SyncEvent>,
    waker: Waker,
}

struct SaveRequest {
    /// One file, which takes along the trees that it names and that the disk lacks. `None` saves every unsaved file.
    only: Option<String>,
    attempt: u32,
}

struct RunningSave {
    request: SaveRequest,
    paths: BTreeSet<String>,
    planned: Unsaved,
}

/// Changes on disk that wait for [`DiskSync::resolve`].
struct Incoming {
    changes: BTreeMap<String, Option<Reading>>,
    conflicts: Vec<FileConflict>,
    /// The document's revision that `conflicts` holds for.
    revision: u64,
}

impl Incoming {
    fn has_unread_file(&self) -> bool {
        self.changes.values().flatten().any(|reading| reading.fingerprint.hash.is_none())
    }
}

impl DiskSync {
    /// Reads the project at `root` and starts to watch it. With no folder for `journals` there is no crash recovery.
    pub fn open(root: &Path, journals: Option<PathBuf>, waker: Waker) -> (Self, Files) {
        let watcher = Watcher::start(root, waker.clone());
        let (sync, files) = Self::open_on(Arc::new(Disk::new(root)), root, journals, waker);
        let folders: BTreeSet<ProjectPath> = files.keys().flat_map(|path| ProjectPath::new(path).folders()).collect();
        for folder in folders.into_iter().chain([ProjectPath::ROOT]) {
            remove_leftovers(&folder.on_disk(root));
        }
        (Self { watcher, ..sync }, files)
    }

    /// Like [`open`](Self::open) on any disk, without watching it.
    pub fn open_on(disk: Arc<dyn ProjectDisk>, root: &Path, journals: Option<PathBuf>, waker: Waker) -> (Self, Files) {
        let Scan { changes, listing, .. } = scan(&*disk, &BTreeMap::new(), &BTreeSet::new());
        let mut known = KnownDisk { listing, ..KnownDisk::default() };
        let files =
            changes.into_iter().filter_map(|(path, reading)| Some((path.clone(), known.record(&path, reading)?)));
        let files = files.collect();
        let sync = Self {
            events: vec![SyncEvent::Reread(
                known.listing.problems.iter().map(|problem| problem.file.clone()).collect(),
            )],
            disk,
            known,
            watcher: None,
            scan_delay: Countdown::default(),
            job: Job::default(),
            saving: None,
            queued_save: None,
            incoming: None,
            journal: JournalWriter::new(journals, root.to_owned()),
            orphan: None,
            restoring: None,
            waker,
        };
        (sync, files)
    }

    /// Runs once a frame, `dt` seconds after the last. Gives how soon it must run again, if nothing wakes it.
    pub fn update(&mut self, document: &mut Document, dt: f64) -> Option<Duration> {
        let result = self.job.poll();
        if !self.job.is_running() {
            self.finish_job(document, result);
        }
        if !self.job.is_running() {
            let is_outdated = self.incoming.as_ref().is_some_and(|incoming| incoming.revision != document.revision());
            if self.scan_delay.advance(dt) {
                let (disk, known) = (self.disk.clone(), self.known.fingerprints.clone());
                self.job = Job::start(self.waker.clone(), move || (scan(&*disk, &known, &BTreeSet::new()), None));
            } else if self.watcher.as_ref().is_some_and(Watcher::take_change) || is_outdated {
                self.rescan();
            } else if self.incoming.as_ref().is_some_and(Incoming::has_unread_file) {
                self.scan_delay.start(SECONDS_TO_READ_AGAIN);
            }
        }
        if self.journal.is_due(document, dt) {
            self.write_journal(document);
        }
        self.events.extend(self.journal.take_failure().map(SyncEvent::JournalFailed));
        let next_scan = self.scan_delay.remaining().filter(|_| !self.job.is_running());
        next_scan.into_iter().chain(self.journal.next_update()).min()
    }

    pub fn take_events(&mut self) -> Vec<SyncEvent> {
        std::mem::take(&mut self.events)
    }

    /// Looks at the disk soon. Not every disk can be watched.
    pub fn rescan(&mut self) {
        self.scan_delay.start(SECONDS_TO_SETTLE);
    }

    /// Takes in the disk's changes before it returns, those of the files to `verify` whatever their stamps say.
    pub fn rescan_now(&mut self, document: &mut Document, verify: &BTreeSet<String>) {
        self.finish_saving(document);
        self.cancel_scan();
        let scan = scan(&*self.disk, &self.known.fingerprints, verify);
        self.take_scan(document, scan);
    }

    /// What reading found in the version that was last read or saved.
    pub fn report(&self, path: &str) -> Option<&ReadReport> {
        self.known.reports.get(path)
    }

    /// The folder as it was last listed.
    pub fn listing(&self) -> &Listing {
        &self.known.listing
    }

    /// Whether a folder holds files that are no catalogs, trees or scenarios.
    pub fn has_assets_in(&self, folder: &str) -> bool {
        let prefix = format!("{folder}/");
        self.known.listing.assets.range(prefix.clone()..).next().is_some_and(|asset| asset.starts_with(&prefix))
    }

    /// Whether the file on disk that a path of the document stands for is read-only.
    pub fn is_read_only(&self, path: &str) -> bool {
        self.known.fingerprints.contains_key(path) && self.disk.stamp(path).is_some_and(|stamp| stamp.is_read_only)
    }

    /// Must be told of every rename in the document.
    pub fn follow_rename(&mut self, from: &str, to: &str) {
        self.known.follow_rename(from, to);
    }

    /// What a save would do.
    pub fn unsaved(&self, document: &Document) -> Unsaved {
        self.known.unsaved(document, document.unsaved_paths())
    }

    /// Starts to save one file, or all. Changes on disk are merged first, and a conflict stops the save.
    pub fn save(&mut self, document: &mut Document, only: Option<String>) {
        document.seal();
        if self.restoring.is_some() {
            self.events.push(SyncEvent::SaveBlocked);
        } else if self.is_saving() {
            let only = only.filter(|_| self.queued_save.is_none());
            self.queued_save = Some(SaveRequest { only, attempt: 1 });
        } else {
            self.start_save(document, SaveRequest { only, attempt: 1 });
        }
    }

    pub fn is_saving(&self) -> bool {
        self.saving.is_some()
    }

    pub fn finish_saving(&mut self, document: &mut Document) {
        while self.is_saving() {
            let result = self.job.wait();
            self.finish_job(document, result);
        }
    }

    /// What waits for [`resolve`](Self::resolve).
    pub fn conflicts(&self) -> &[FileConflict] {
        match (&self.incoming, &self.restoring) {
            (Some(Incoming { conflicts, .. }), _) | (_, Some((_, conflicts))) => conflicts,
            (None, None) => &[],
        }
    }

    /// Settles the conflicts. If edits have changed them since they were listed, it lists them anew instead.
    pub fn resolve(&mut self, document: &mut Document, keep: Keep) {
        let shown = self.conflicts().to_vec();
        self.finish_saving(document);
        self.cancel_scan();
        if let Some(Incoming { changes, .. }) = self.incoming.take() {
            self.merge_disk(document, changes, Some((keep, &shown)));
            self.write_journal(document);
        } else if let Some((recovered, _)) = self.restoring.take() {
            self.merge_recovered(document, recovered, Some((keep, &shown)));
        }
    }

    /// Brings the journal up to date before it returns. Gives whether the unsaved work is safe.
    pub fn flush_journal(&mut self, document: &mut Document) -> bool {
        self.finish_saving(document);
        self.write_journal(document);
        self.journal.finish() || document.unsaved_paths().is_empty()
    }

    /// Looks for the work of an editor that was killed, and gives its files. [`restore`](Self::restore) or
    /// [`discard_orphan`](Self::discard_orphan) follows.
    pub fn find_orphan(&mut self) -> Option<Vec<String>> {
        if self.orphan.is_some() {
            return None;
        }
        self.orphan = self.journal.find_orphan();
        self.orphan.as_ref().map(|orphan| orphan.record.files.keys().cloned().collect())
    }

    pub fn discard_orphan(&mut self) {
        if let Some(orphan) = self.orphan.take() {
            orphan.discard();
        }
    }

    /// Merges the orphan's work into the document as one undo step, at once or after [`resolve`](Self::resolve).
    pub fn restore(&mut self, document: &mut Document) {
        if let Some(orphan) = &self.orphan {
            let recovered = Recovered::read(orphan, &self.known.snapshot(document).files, &*self.disk);
            self.merge_recovered(document, recovered, None);
        }
    }

    fn write_journal(&mut self, document: &Document) {
        self.journal.write(document, self.known.snapshot(document), self.waker.clone());
    }

    /// A scan compares with what was known when it began, so it must not outlast a change to that.
    fn cancel_scan(&mut self) {
        if self.job.is_running() {
            self.job = Job::default();
            self.rescan();
        }
    }

    fn start_save(&mut self, document: &Document, request: SaveRequest) {
        let mut paths = document.unsaved_paths().clone();
        if let Some(only) = &request.only {
            let is_needed = |path: &str| path == only || document.saved_content(path).is_none();
            let needed =
                with_named_trees(vec![only.clone()], |path| document.content(path).filter(|_| is_needed(path)));
            paths.retain(|path| path == only || needed.contains(path));
        }
        let (disk, known, plan) =
            (self.disk.clone(), self.known.fingerprints.clone(), self.known.plan(document, &paths));
        // Any change may bear on the save, as a new use of a tree that it deletes does. But a program that never
        // stops writing some other file must not block the save for ever.
        let (verify, is_last_attempt) = (paths.clone(), request.attempt == MAX_SAVE_ATTEMPTS);
        self.job = Job::start(self.waker.clone(), move || {
            let scan = scan(&*disk, &known, &verify);
            let is_outdated = scan.changes.keys().any(|path| !is_last_attempt || verify.contains(path));
            (scan, (!is_outdated).then(|| save(&*disk, &plan)))
        });
        self.saving = Some(RunningSave { request, planned: self.known.unsaved(document, &paths), paths });
    }

    /// `result` is `None` if there was no job, or it panicked.
    fn finish_job(&mut self, document: &mut Document, result: Option<(Scan, Option<SaveResult>)>) {
        let Some(RunningSave { request, paths, planned }) = self.saving.take() else {
            if let Some((scan, _)) = result {
                self.take_scan(document, scan);
            }
            return;
        };
        let failed = |paths: BTreeSet<String>, error: fn() -> SaveError| {
            let failures = paths.into_iter().map(|path| (path, error())).collect();
            SyncEvent::Saved(SaveReport { failures, ..SaveReport::default() })
        };
        match result {
            None => self.events.push(failed(paths, || SaveError::Interrupted)),
            Some((mut scan, Some(SaveResult { saved, backups, failures }))) => {
                self.known.restamp(std::mem::take(&mut scan.stamps));
                self.events.push(SyncEvent::Reread(saved.iter().map(|(path, _)| path.clone()).collect()));
                for (path, reading) in saved {
                    document.mark_saved(&path, self.known.record(&path, reading));
                }
                self.events.push(SyncEvent::Saved(SaveReport { planned, backups, failures }));
                self.take_scan(document, scan);
                self.write_journal(document);
            }
            Some((scan, None)) => {
                let changing = paths.into_iter().filter(|path| scan.changes.contains_key(path)).collect();
                self.take_scan(document, scan);
                if self.incoming.is_some() {
                    self.events.push(SyncEvent::SaveBlocked);
                } else if request.attempt < MAX_SAVE_ATTEMPTS {
                    return self.start_save(document, SaveRequest { attempt: request.attempt + 1, ..request });
                } else {
                    self.events.push(failed(changing, || SaveError::KeepsChanging));
                }
            }
        }
        if let Some(request) = self.queued_save.take() {
            self.start_save(document, request);
        }
    }

    fn take_scan(&mut self, document: &mut Document, Scan { changes, stamps, listing }: Scan) {
        self.known.restamp(stamps);
        let old = std::mem::replace(&mut self.known.listing, listing);
        let new = &self.known.listing;
        if new.assets != old.assets {
            self.events.push(SyncEvent::AssetsChanged(&new.assets ^ &old.assets));
        }
        if new.problems != old.problems {
            let paths = new.problems.iter().chain(&old.problems).map(|problem| problem.file.clone());
            self.events.push(SyncEvent::Reread(paths.collect()));
        }
        self.incoming = None;
        if !changes.is_empty() {
            self.merge_disk(document, changes, None);
        }
    }

    /// `answer` is a choice, and the conflicts that it was made for.
    fn merge_disk(
        &mut self,
        document: &mut Document,
        changes: BTreeMap<String, Option<Reading>>,
        answer: Option<(Keep, &[FileConflict])>,
    ) {
        let base = self.known.snapshot(document);
        let mine = Snapshot { files: files_of(document), origins: base.origins.clone(), ..Snapshot::default() };
        let mut disk = Snapshot { origins: BTreeMap::new(), ..base.clone() };
        for (path, reading) in &changes {
            disk.files.remove(path);
            if let Some(Reading { content, report, .. }) = reading {
                disk.files.insert(path.clone(), content.clone());
                disk.made_ids.insert(path.clone(), report.made_ids.clone());
            }
        }
        let sides = Sides { base, mine, disk };
        let (keep, shown) = answer.unwrap_or((Keep::Mine, &[]));
        let result = sides.reconcile(keep, document.catalog());
        if !result.conflicts.is_empty() && result.conflicts != shown {
            self.incoming = Some(Incoming { changes, conflicts: result.conflicts, revision: document.revision() });
            return;
        }

        let mut update = describe(document, &result, result.my_moves.clone());
        self.events.push(SyncEvent::Reread(changes.keys().cloned().collect()));
        let on_disk = changes.into_iter().map(|(path, reading)| (path.clone(), self.known.record(&path, reading)));
        let on_disk = on_disk.collect();
        if result.conflicts.is_empty() {
            document.reload(on_disk, differences(document, &result.files));
        } else {
            // The document passes through the other answer, so that Undo takes back the choice.
            let other = sides.reconcile(if keep == Keep::Mine { Keep::Disk } else { Keep::Mine }, document.catalog());
            let to_other = differences(document, &other.files);
            update.paths.extend(to_other.iter().map(|(path, _)| path.clone()));
            document.reload(on_disk, to_other);
            let label = match keep {
                Keep::Mine => "Keep mine",
                Keep::Disk => "Take the disk's",
                Keep::Both => "Keep both",
            };
            commit_files(document, label, &result.files);
        }
        self.known.origins = result.disk_moves.into_iter().map(|(old, new)| (new, old)).collect();
        self.journal.base_changed();
        self.events.push(SyncEvent::Reloaded(update));
    }

    /// The document stands for the disk's side here, so that work done since opening is kept too.
    fn merge_recovered(
        &mut self,
        document: &mut Document,
        recovered: Recovered,
        answer: Option<(Keep, &[FileConflict])>,
    ) {
        let disk = Snapshot { files: files_of(document), ..self.known.snapshot(document) };
        let sides = Sides { base: recovered.base.clone(), mine: recovered.mine.clone(), disk };
        let (keep, shown) = answer.unwrap_or((Keep::Mine, &[]));
        let result = sides.reconcile(keep, document.catalog());
        if !result.conflicts.is_empty() && result.conflicts != shown {
            self.restoring = Some((recovered, result.conflicts));
            return;
        }
        let update = describe(document, &result, result.disk_moves.clone());
        if !commit_files(document, "Restore unsaved work", &result.files) {
            return;
        }
        for (from, to) in &result.disk_moves {
            self.known.follow_rename(from, to);
        }
        // The old journal goes only once the new one holds the work.
        if self.flush_journal(document)
            && let Some(orphan) = self.orphan.take()
        {
            if recovered.lost.is_empty() {
                orphan.discard();
            } else {
                self.events.push(SyncEvent::NotRestored(recovered.lost, orphan.set_aside()));
            }
        }
        self.events.push(SyncEvent::Restored(update));
    }
}

/// What `result` is about to do to the document.
fn describe(document: &Document, result: &Reconciled, moves: Vec<(String, String)>) -> DocumentUpdate {
    let mut update = DocumentUpdate {
        merged: result.merged.clone(),
        copies: result.copies.clone(),
        revived: result.revived.clone(),
        ..DocumentUpdate::default()
    };
    let moved: BTreeSet<&String> = moves.iter().map(|(old, _)| old).collect();
    for (path, content) in differences(document, &result.files) {
        if document.content(&path).is_some() && !document.is_unsaved(&path) && !moved.contains(&path) {
            if content.is_some() { &mut update.replaced } else { &mut update.deleted }.push(path.clone());
        }
        update.paths.insert(path);
    }
    DocumentUpdate { moves, ..update }
}

/// Makes the document hold `files`, as one undo step. Gives whether that worked.
fn commit_files(document: &mut Document, label: &str, files: &Files) -> bool {
    let add = |transaction: Transaction, (path, content): (String, Option<Content>)| match content {
        Some(content) => transaction.put(path, content),
        None => transaction.delete(path),
    };
    let transaction = differences(document, files).into_iter().fold(Transaction::new(label).with_any_names(), add);
    document.commit(transaction).inspect_err(|refusal| log::warn!("cannot apply '{label}': {refusal}")).is_ok()
}
