//! Keeps the crash journal current, and reads an orphan back as two versions of the project.

use std::collections::{BTreeMap, BTreeSet};
use std::io;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use super::snapshot::{Files, Snapshot, with_named_trees};
use crate::document::{Content, Document};
use crate::storage::{
    Countdown, Job, Journal, JournalBase, JournalRecord, Orphan, ProjectDisk, Waker, parse_any_size, text_of,
};

const SECONDS_BETWEEN_WRITES: f64 = 1.0;

/// Writes the journal in the background.
#[derive(Default)]
pub struct JournalWriter {
    /// The folder of journals, and the project's. `None` turns the journal off.
    folders: Option<(PathBuf, PathBuf)>,
    journal: Option<Arc<Journal>>,
    /// The document's revision as last written; `None` once the base has changed.
    written: Option<u64>,
    delay: Countdown,
    job: Job<io::Result<()>>,
    is_failing: bool,
    /// The first failure of a run of them, until it is reported.
    new_failure: Option<io::Error>,
}

impl JournalWriter {
    pub fn new(journals: Option<PathBuf>, root: PathBuf) -> Self {
        Self { folders: journals.map(|journals| (journals, root)), ..Self::default() }
    }

    pub fn find_orphan(&self) -> Option<Orphan> {
        self.folders.as_ref().and_then(|(journals, root)| Orphan::of_project(journals, root))
    }

    pub fn base_changed(&mut self) {
        self.written = None;
    }

    /// Whether it is time to call [`write`](Self::write).
    pub fn is_due(&mut self, document: &Document, dt: f64) -> bool {
        if let Some(result) = self.job.poll() {
            self.note_result(result);
        }
        if self.delay.advance(dt) && !self.job.is_running() {
            return true;
        }
        let has_work = self.journal.is_some() || !document.unsaved_paths().is_empty();
        if has_work && self.written != Some(document.revision()) {
            self.delay.start(SECONDS_BETWEEN_WRITES);
        }
        false
    }

    pub fn next_update(&self) -> Option<Duration> {
        self.delay.remaining()
    }

    pub fn take_failure(&mut self) -> Option<io::Error> {
        self.new_failure.take()
    }

    /// Starts writing, or removes the journal if nothing is unsaved.
    pub fn write(&mut self, document: &Document, base: Snapshot, waker: Waker) {
        self.finish();
        self.written = Some(document.revision());
        let Some((journals, root)) = self.folders.clone() else { return };
        let unsaved: BTreeMap<String, Option<Content>> =
            document.unsaved_paths().iter().map(|path| (path.clone(), document.content(path).cloned())).collect();
        if unsaved.is_empty() {
            if let Some(journal) = self.journal.take() {
                journal.discard();
            }
            return;
        }
        match self.journal.clone().map_or_else(|| Journal::create(&journals).map(Arc::new), Ok) {
            Ok(journal) => {
                self.journal = Some(journal.clone());
                self.job = Job::start(waker, move || journal.write(&record(root, &unsaved, base)));
            }
            Err(error) => self.note_result(Err(error)),
        }
    }

    /// Waits for the write in progress. Gives whether there was one, and it worked.
    pub fn finish(&mut self) -> bool {
        let Some(result) = self.job.wait() else { return false };
        self.note_result(result);
        !self.is_failing
    }

    fn note_result(&mut self, result: io::Result<()>) {
        let was_failing = std::mem::replace(&mut self.is_failing, result.is_err());
        if let Err(error) = result {
            log::warn!("cannot write the crash journal: {error}");
            if !was_failing {
                self.new_failure = Some(error);
            }
        }
    }
}

fn record(root: PathBuf, unsaved: &BTreeMap<String, Option<Content>>, base: Snapshot) -> JournalRecord {
    let mut stored =
        JournalBase { paths: base.files.keys().cloned().collect(), origins: base.origins, ..JournalBase::default() };
    // The trees that the work names are stored too, to find them again if they are renamed or deleted.
    let mut wanted: Vec<String> = unsaved.keys().cloned().collect();
    wanted.extend(unsaved.values().flatten().flat_map(Content::named_trees));
    wanted.extend(newly_used_trees(unsaved, &base.files));
    for path in wanted {
        if !stored.texts.contains_key(&path)
            && let Some(text) = base.files.get(&path).and_then(text_of)
        {
            stored.made_ids.extend(base.made_ids.get(&path).map(|ids| (path.clone(), ids.clone())));
            stored.texts.insert(path, text);
        }
    }
    let files = unsaved.iter().map(|(path, content)| (path.clone(), content.as_ref().and_then(text_of))).collect();
    JournalRecord { root, files, base: Some(stored) }
}

/// The trees that the work began to name, and all that those embed. Restoring brings them back if they were deleted.
fn newly_used_trees(unsaved: &BTreeMap<String, Option<Content>>, base: &Files) -> BTreeSet<String> {
    let named = |content: Option<&Content>| content.map(Content::named_trees).unwrap_or_default();
    let added = unsaved.iter().flat_map(|(path, content)| &named(content.as_ref()) - &named(base.get(path)));
    with_named_trees(added.collect(), |path| base.get(path))
}

/// An orphan's work, and the version that it began from.
pub struct Recovered {
    pub base: Snapshot,
    pub mine: Snapshot,
    /// The files whose text in the journal cannot be read.
    pub lost: Vec<String>,
}

impl Recovered {
    /// `saved` is what the disk holds now.
    pub fn read(orphan: &Orphan, saved: &Files, disk: &dyn ProjectDisk) -> Self {
        let mut base = Snapshot::default();
        let mut origins = BTreeMap::new();
        if let Some(stored) = &orphan.record.base {
            let content =
                |path: &String| stored.texts.get(path).map_or(Content::Unreadable, |text| parse_any_size(path, text));
            base.files = stored.paths.iter().map(|path| (path.clone(), content(path))).collect();
            base.made_ids = stored.made_ids.clone();
            origins = stored.origins.clone();
        } else {
            // Without a stored base, a file that is no newer than the journal is its own base.
            let is_older = |path: &str| disk.stamp(path).is_some_and(|stamp| stamp.last_change() <= orphan.written_at);
            let content =
                |path: &str, content: &Content| if is_older(path) { content.clone() } else { Content::Unreadable };
            base.files = saved.iter().map(|(path, saved)| (path.clone(), content(path, saved))).collect();
        }
        let (mut files, mut lost) = (base.files.clone(), Vec::new());
        for (path, text) in &orphan.record.files {
            match text.as_ref().map(|text| parse_any_size(path, text)) {
                Some(Content::Unreadable) => lost.push(path.clone()),
                Some(content) => _ = files.insert(path.clone(), content),
                None => _ = files.remove(path),
            }
        }
        Self { base, mine: Snapshot { files, origins, ..Snapshot::default() }, lost }
    }
}
