//! Writes a set of files, in an order that leaves the project usable wherever it stops.

use std::collections::{BTreeMap, BTreeSet};
use std::io;
use std::path::Path;

use treewright_model::ProjectPath;

use super::atomic::{explain, write_atomically};
use super::disk::ProjectDisk;
use super::reading::{Fingerprint, ReadReport, Reading, hash_of, parse, text_of};
use super::retry::retry_while_in_use;
use crate::document::Content;

/// Each reads as the end of "Could not save the file: …".
#[derive(Debug, thiserror::Error)]
pub enum SaveError {
    #[error("{}", explain(.0))]
    Io(#[from] io::Error),
    #[error("{0}")]
    PastLimit(String),
    #[error("this disk already has '{0}', and ignores letter case; use that spelling")]
    Spelling(String),
    #[error("another file on disk answers to that name")]
    NameTaken,
    #[error("it uses {0}, which could not be saved")]
    NeedsUnsaved(String),
    #[error("{0} names it, and is read-only")]
    NamedByReadOnly(String),
    #[error("another program has just changed it; save again to merge that")]
    JustChanged,
    #[error("another program keeps changing it")]
    KeepsChanging,
    #[error("saving stopped unexpectedly")]
    Interrupted,
}

/// What to make of a project's folder.
#[derive(Default)]
pub struct SavePlan {
    pub created: BTreeMap<String, Content>,
    pub changed: BTreeMap<String, Content>,
    pub deleted: BTreeSet<String>,
    /// The hash of the version that each changed or deleted file is expected to have on disk.
    pub hashes: BTreeMap<String, u64>,
    /// The files that were read only in part. Each is copied before it is replaced or deleted.
    pub damaged: BTreeSet<String>,
    /// Every file that the project has afterwards.
    pub project: BTreeSet<String>,
}

#[derive(Default)]
pub struct SaveResult {
    /// What the disk now holds. `None` is a deleted file.
    pub saved: Vec<(String, Option<Reading>)>,
    /// Each damaged file, and its copy.
    pub backups: Vec<(String, String)>,
    pub failures: BTreeMap<String, SaveError>,
}

/// Writes new files, then changed ones, and deletes only if all of that worked. So nothing on disk names a tree that
/// is not there, and a moved file is never missing from both places.
pub fn save(disk: &dyn ProjectDisk, plan: &SavePlan) -> SaveResult {
    let mut saver =
        Saver { disk, plan, names: BTreeMap::new(), replaced: BTreeSet::new(), result: SaveResult::default() };
    for (path, content) in plan.created.iter().chain(&plan.changed) {
        let written = saver.write(path, content);
        saver.record(path, written.map(Some));
    }
    if saver.result.failures.is_empty() {
        for path in &plan.deleted {
            let deleted = saver.delete(path);
            saver.record(path, deleted.map(|()| None));
        }
    }
    saver.result
}

/// Writes one file anywhere.
pub fn save_copy(file: &Path, content: &Content) -> Result<(), SaveError> {
    let (text, _) = encode(&file.to_string_lossy(), content)?;
    Ok(write_atomically(file, text.as_bytes())?)
}

/// The text, and what reading it back finds. Text that the reader would refuse is never written.
fn encode(path: &str, content: &Content) -> Result<(String, ReadReport), SaveError> {
    let text = text_of(content).unwrap_or_default();
    match parse(path, text.as_bytes()) {
        (Content::Unreadable, report) => {
            let cause = report.problems.into_iter().find(|problem| problem.is_error()).map(|problem| problem.message);
            Err(SaveError::PastLimit(cause.unwrap_or_else(|| "it could not be read back".to_owned())))
        }
        (_, report) => Ok((text, report)),
    }
}

struct Saver<'a> {
    disk: &'a dyn ProjectDisk,
    plan: &'a SavePlan,
    /// The names in each folder that was listed, and those written since, by their lowercase form.
    names: BTreeMap<String, BTreeMap<String, Vec<String>>>,
    /// Deleted paths whose file lives on under another letter case.
    replaced: BTreeSet<&'a str>,
    result: SaveResult,
}

impl Saver<'_> {
    fn record(&mut self, path: &str, outcome: Result<Option<Reading>, SaveError>) {
        match outcome {
            Ok(reading) => self.result.saved.push((path.to_owned(), reading)),
            Err(error) => _ = self.result.failures.insert(path.to_owned(), error),
        }
    }

    fn write(&mut self, path: &str, content: &Content) -> Result<Reading, SaveError> {
        let is_missing =
            |tree: &String| self.result.failures.contains_key(tree) && self.plan.created.contains_key(tree);
        if !self.result.failures.is_empty()
            && let Some(tree) = content.named_trees().into_iter().find(is_missing)
        {
            return Err(SaveError::NeedsUnsaved(tree));
        }
        let (text, report) = encode(path, content)?;
        let hash = Some(hash_of(text.as_bytes()));
        if self.plan.created.contains_key(path) {
            self.make_room_for(path)?;
        }
        self.prepare_to_replace(path, hash)?;
        self.disk.write(path, text.as_bytes())?;
        let stamp = self.disk.stamp(path).ok_or(SaveError::KeepsChanging)?;
        Ok(Reading { fingerprint: Fingerprint { stamp, hash }, content: content.clone(), report })
    }

    fn delete(&mut self, path: &str) -> Result<(), SaveError> {
        if !self.replaced.contains(path) {
            self.prepare_to_replace(path, None)?;
            self.disk.remove(path)?;
        }
        Ok(())
    }

    /// Makes sure that a new file gets exactly its name, and overwrites nothing but its own former self.
    fn make_room_for(&mut self, path: &str) -> Result<(), SaveError> {
        for step in ProjectPath::new(path).folders().chain([ProjectPath::new(path)]) {
            self.respell(step)?;
        }
        if self.disk.stamp(path).is_some() {
            let lowercase = path.to_lowercase();
            let old =
                self.plan.deleted.iter().find(|old| old.to_lowercase() == lowercase).ok_or(SaveError::NameTaken)?;
            self.prepare_to_replace(old, None)?;
            self.replaced.insert(old);
        }
        Ok(())
    }

    /// On a disk that ignores case, renames `ai` to `AI` if the plan gives up the old spelling, and fails otherwise.
    fn respell(&mut self, wanted: ProjectPath) -> Result<(), SaveError> {
        let (disk, folder, name) = (self.disk, wanted.folder(), wanted.file_name());
        let names = self.names.entry(folder.to_string()).or_insert_with(|| names_by_lowercase(disk, folder));
        let spellings = names.entry(name.to_lowercase()).or_default();
        if spellings.iter().any(|spelling| spelling == name) {
            return Ok(());
        }
        let exists = || disk.stamp(wanted.as_str()).is_some() || disk.list(wanted.as_str()).is_ok();
        let Some(actual) = spellings.first_mut().filter(|_| exists()) else {
            spellings.push(name.to_owned());
            return Ok(());
        };
        let (depth, lowercase) = (wanted.folders().count(), wanted.as_str().to_lowercase());
        let has_old_spelling = |path: &String| {
            ProjectPath::new(path).steps().nth(depth) == Some(actual.as_str())
                && ProjectPath::new(&path.to_lowercase()).starts_with(ProjectPath::new(&lowercase))
        };
        if !self.plan.deleted.iter().any(has_old_spelling) || self.plan.project.iter().any(has_old_spelling) {
            return Err(SaveError::Spelling(folder.join(actual)));
        }
        // This takes the old spelling away at once, so the files that change with it must be able to.
        let is_stuck = |(path, content): &(&String, &Content)| {
            disk.stamp(path).is_some_and(|stamp| stamp.is_read_only)
                && content.named_trees().iter().any(|tree| ProjectPath::new(tree).starts_with(wanted))
        };
        if let Some((path, _)) = self.plan.changed.iter().find(is_stuck) {
            return Err(SaveError::NamedByReadOnly(path.clone()));
        }
        disk.rename(&folder.join(actual), wanted.as_str())?;
        name.clone_into(actual);
        Ok(())
    }

    /// Refuses a file that has changed since the save began, unless it has become what is about to be written.
    /// Saving many files takes a while, and one of them may be a link to another.
    fn prepare_to_replace(&mut self, path: &str, new_hash: Option<u64>) -> Result<(), SaveError> {
        if let Some(expected) = self.plan.hashes.get(path) {
            match retry_while_in_use(|| self.disk.read(path)).map(|bytes| hash_of(&bytes)) {
                Ok(found) if found != *expected && Some(found) != new_hash => return Err(SaveError::JustChanged),
                Err(error) if self.disk.stamp(path).is_some() => return Err(error.into()),
                _ => {}
            }
        }
        Ok(self.back_up_if_damaged(path)?)
    }

    fn back_up_if_damaged(&mut self, path: &str) -> io::Result<()> {
        // A read-only file is not about to be replaced.
        if self.plan.damaged.contains(path) && self.disk.stamp(path).is_some_and(|stamp| !stamp.is_read_only) {
            let numbered = (2_u32..).map(|number| format!("{path}.{number}.bak"));
            let mut names = std::iter::once(format!("{path}.bak")).chain(numbered);
            let backup = names.find(|name| self.disk.stamp(name).is_none()).unwrap_or_default();
            self.disk.write(&backup, &self.disk.read(path)?)?;
            self.result.backups.push((path.to_owned(), backup));
        }
        Ok(())
    }
}

fn names_by_lowercase(disk: &dyn ProjectDisk, folder: ProjectPath) -> BTreeMap<String, Vec<String>> {
    let mut names: BTreeMap<String, Vec<String>> = BTreeMap::new();
    for name in disk.list(folder.as_str()).into_iter().flatten().filter_map(|entry| entry.name.into_string().ok()) {
        names.entry(name.to_lowercase()).or_default().push(name);
    }
    names
}
