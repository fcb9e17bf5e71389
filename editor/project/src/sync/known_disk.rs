//! What the editor knows of the files on disk, beside their content.

use std::collections::{BTreeMap, BTreeSet};

use treewright_model::storage::Listing;

use super::snapshot::Snapshot;
use super::unsaved::Unsaved;
use crate::document::{Content, Document};
use crate::storage::{Fingerprint, ReadReport, Reading, SavePlan, Stamp};

/// Describes the versions that the document holds as saved.
#[derive(Default)]
pub struct KnownDisk {
    pub fingerprints: BTreeMap<String, Fingerprint>,
    pub reports: BTreeMap<String, ReadReport>,
    /// For each file that was moved since it was saved: its path on disk.
    pub origins: BTreeMap<String, String>,
    pub listing: Listing,
}

impl KnownDisk {
    /// Records a version that was read or written, and gives its content.
    pub fn record(&mut self, path: &str, reading: Option<Reading>) -> Option<Content> {
        self.origins.remove(path);
        let Some(Reading { fingerprint, content, report }) = reading else {
            self.fingerprints.remove(path);
            self.reports.remove(path);
            return None;
        };
        self.fingerprints.insert(path.to_owned(), fingerprint);
        self.reports.insert(path.to_owned(), report);
        Some(content)
    }

    pub fn restamp(&mut self, stamps: Vec<(String, Stamp)>) {
        for (path, stamp) in stamps {
            self.fingerprints.entry(path).and_modify(|known| known.stamp = stamp);
        }
    }

    pub fn follow_rename(&mut self, from: &str, to: &str) {
        let origin = self.origins.remove(from).unwrap_or_else(|| from.to_owned());
        self.origins.insert(to.to_owned(), origin);
    }

    /// The project as it was last read or saved.
    pub fn snapshot(&self, document: &Document) -> Snapshot {
        let saved = |path: &String| Some((path.clone(), document.saved_content(path)?.clone()));
        let with_made_ids = self.reports.iter().filter(|(_, report)| !report.made_ids.is_empty());
        Snapshot {
            files: self.fingerprints.keys().filter_map(saved).collect(),
            made_ids: with_made_ids.map(|(path, report)| (path.clone(), report.made_ids.clone())).collect(),
            origins: self.origins.clone(),
        }
    }

    /// What saving `paths` would do.
    pub fn unsaved(&self, document: &Document, paths: &BTreeSet<String>) -> Unsaved {
        let (mut gone, present): (BTreeSet<&String>, BTreeSet<&String>) =
            paths.iter().partition(|path| document.content(path).is_none());
        let mut unsaved = Unsaved::default();
        for path in present {
            if document.saved_content(path).is_some() {
                unsaved.changed.push(path.clone());
            } else if let Some(old) = self.origins.get(path).filter(|old| gone.remove(old)) {
                unsaved.moved.push((old.clone(), path.clone()));
            } else {
                unsaved.created.push(path.clone());
            }
        }
        Unsaved { deleted: gone.into_iter().cloned().collect(), ..unsaved }
    }

    pub fn plan(&self, document: &Document, paths: &BTreeSet<String>) -> SavePlan {
        let mut plan = SavePlan { project: document.paths().map(str::to_owned).collect(), ..SavePlan::default() };
        for path in paths {
            match (document.content(path).cloned(), document.saved_content(path)) {
                (Some(content), Some(_)) => _ = plan.changed.insert(path.clone(), content),
                (Some(content), None) => _ = plan.created.insert(path.clone(), content),
                (None, _) => _ = plan.deleted.insert(path.clone()),
            }
            plan.hashes.extend(self.fingerprints.get(path).and_then(|known| Some((path.clone(), known.hash?))));
            if self.reports.get(path).is_some_and(|report| report.is_damaged) {
                plan.damaged.insert(path.clone());
            }
        }
        plan
    }
}
