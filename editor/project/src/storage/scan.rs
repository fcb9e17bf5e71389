//! Finds what has changed in a project's folder.

use std::collections::{BTreeMap, BTreeSet};

use rayon::prelude::*;
use treewright_model::ProjectPath;
use treewright_model::storage::{Listing, list_project, read_stored};

use super::disk::{ProjectDisk, Stamp};
use super::job::on_all_cores;
use super::reading::{Fingerprint, ReadReport, Reading, hash_of, parse};
use crate::document::Content;

#[derive(Default)]
pub struct Scan {
    /// The files whose bytes are not the known ones. `None` is a known file that has gone.
    pub changes: BTreeMap<String, Option<Reading>>,
    /// Known files that were read again, and are the same.
    pub stamps: Vec<(String, Stamp)>,
    pub listing: Listing,
}

enum Found {
    Same(Stamp),
    Changed(Option<Box<Reading>>),
}

/// Reads, on all cores, each file whose stamp is not the `known` one. The files to `verify` are read in any case,
/// as are those that could not be read before: another program may have held them open.
pub fn scan(disk: &dyn ProjectDisk, known: &BTreeMap<String, Fingerprint>, verify: &BTreeSet<String>) -> Scan {
    let listing = list_project(disk);
    let paths: BTreeSet<&String> = listing.files.iter().chain(known.keys()).chain(verify).collect();
    let look = |path: &String| {
        let known = known.get(path);
        let trusted_stamp =
            known.filter(|known| known.hash.is_some() && !verify.contains(path)).map(|known| known.stamp);
        match disk.stamp(path).filter(|_| listing.files.contains(path) || is_real_name(disk, path)) {
            None => known.map(|_| Found::Changed(None)),
            Some(stamp) if trusted_stamp == Some(stamp) => None,
            Some(stamp) => Some(read(disk, path, stamp, known)),
        }
    };
    let found: Vec<(String, Found)> =
        on_all_cores(|| paths.into_par_iter().filter_map(|path| Some((path.clone(), look(path)?))).collect());
    let mut scan = Scan { listing, ..Scan::default() };
    for (path, found) in found {
        match found {
            Found::Same(stamp) => scan.stamps.push((path, stamp)),
            Found::Changed(reading) => _ = scan.changes.insert(path, reading.map(|reading| *reading)),
        }
    }
    scan
}

fn read(disk: &dyn ProjectDisk, path: &str, stamp: Stamp, known: Option<&Fingerprint>) -> Found {
    let bytes = read_stored(disk, path);
    let hash = bytes.as_deref().ok().map(hash_of);
    // A file that is only held open has not changed. A save that needs it says that it is in use.
    if known.is_some_and(|known| known.hash == hash || hash.is_none() && known.stamp == stamp) {
        return Found::Same(stamp);
    }
    let (content, report) = match bytes {
        Ok(bytes) => parse(path, &bytes),
        Err(problem) => (Content::Unreadable, ReadReport { problems: vec![problem], ..ReadReport::default() }),
    };
    Found::Changed(Some(Box::new(Reading { fingerprint: Fingerprint { stamp, hash }, content, report })))
}

/// Whether a path that the listing leaves out, such as one in a hidden folder, is a file's own name. Another letter
/// case or a link would show one file twice, and deleting either would delete both.
fn is_real_name(disk: &dyn ProjectDisk, path: &str) -> bool {
    let path = ProjectPath::new(path);
    path.folders().chain([path]).all(|step| {
        let mut entries = disk.list(step.folder().as_str()).into_iter().flatten();
        entries.any(|entry| entry.name == step.file_name() && !entry.is_link)
    })
}
