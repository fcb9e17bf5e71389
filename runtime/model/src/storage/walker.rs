//! Walks a project's folders, all of them or only those on the way to a file.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use super::backend::{Entry, EntryKind, Storage};
use super::kind::FileKind;
use super::listing::{Exclusion, Listing};
use crate::{Code, Diagnostic, Place, ProjectPath};

/// Cargo leaves these in the folder that it builds in.
const BUILD_MARKERS: [&str; 2] = ["CACHEDIR.TAG", ".rustc_info.json"];

/// The files of the project in `storage`. Projects inside it are left out.
pub fn list_project(storage: &dyn Storage) -> Listing {
    Walker::new(storage).finish()
}

/// The files in `storage`, whatever project they belong to.
pub fn list_all_projects(storage: &dyn Storage) -> Listing {
    Walker::start(storage, true).finish()
}

/// Whether a folder with these entries is a project.
pub fn holds_catalog(entries: &[Entry]) -> bool {
    let is_catalog = |name: &str| !name.starts_with('.') && FileKind::of(name) == Some(FileKind::Catalog);
    entries.iter().any(|entry| matches!(entry.kind, EntryKind::File) && entry.name.to_str().is_some_and(is_catalog))
}

/// Paths by their lowercase form. On a disk that tells case apart, several can share one.
type ByLowercase = BTreeMap<String, BTreeSet<String>>;

/// A listing that grows as it is asked for files.
pub struct Walker<'a> {
    storage: &'a dyn Storage,
    enters_projects: bool,
    listing: Listing,
    trees: ByLowercase,
    /// Folders that have been seen but not entered.
    folders: ByLowercase,
    /// Links to folders. They are entered last, so that a folder is listed under its own path if it has one.
    links: ByLowercase,
    /// The real paths of the folders entered, and of those above the project.
    visited: BTreeSet<PathBuf>,
}

impl<'a> Walker<'a> {
    /// Lists only the top folder.
    pub fn new(storage: &'a dyn Storage) -> Self {
        Self::start(storage, false)
    }

    fn start(storage: &'a dyn Storage, enters_projects: bool) -> Self {
        let mut walker = Self {
            storage,
            enters_projects,
            listing: Listing::default(),
            trees: ByLowercase::new(),
            folders: ByLowercase::new(),
            links: ByLowercase::new(),
            visited: storage.real_path("").unwrap_or_default().ancestors().map(Path::to_owned).collect(),
        };
        match storage.list("") {
            Ok(entries) => walker.add_entries("", entries),
            Err(error) => walker.refuse("", format!("is a folder that cannot be read: {error}")),
        }
        walker
    }

    /// What has been found so far.
    pub fn listing(&self) -> &Listing {
        &self.listing
    }

    pub fn into_listing(mut self) -> Listing {
        self.listing.problems.sort_by(|left, right| left.file.cmp(&right.file));
        self.listing
    }

    fn finish(mut self) -> Listing {
        self.enter_all();
        self.into_listing()
    }

    /// The tree at `path`, or else one that differs only in letter case. Enters the folders on the way.
    pub fn find_tree(&mut self, path: &str) -> Option<String> {
        let lowercase = path.to_lowercase();
        for folder in ProjectPath::new(&lowercase).folders() {
            for spelling in self.folders.remove(folder.as_str()).unwrap_or_default() {
                self.enter(&spelling);
            }
            // Whether a link counts depends on all the other folders.
            if self.links.contains_key(folder.as_str()) {
                self.enter_all();
            }
        }
        let spellings = self.trees.get(&lowercase)?;
        spellings.get(path).or(spellings.first()).cloned()
    }

    fn enter_all(&mut self) {
        while let Some((_, spellings)) = self.folders.pop_first().or_else(|| self.links.pop_first()) {
            for folder in spellings {
                self.enter(&folder);
            }
        }
    }

    fn enter(&mut self, folder: &str) {
        let entries = match self.storage.list(folder) {
            Ok(entries) => entries,
            Err(error) => return self.refuse(folder, format!("is a folder that cannot be read: {error}")),
        };
        let is_marker = |entry: &Entry| BUILD_MARKERS.iter().any(|marker| entry.name == *marker);
        if ProjectPath::new(folder).file_name() == "target" && entries.iter().any(is_marker) {
            self.exclude(folder, Exclusion::BuildFolder);
        } else if !self.enters_projects && holds_catalog(&entries) {
            self.exclude(folder, Exclusion::OtherProject);
        } else if self.visited.insert(self.storage.real_path(folder).unwrap_or_else(|_| folder.into())) {
            self.add_entries(folder, entries);
        } else {
            self.exclude(folder, Exclusion::RepeatedFolder);
        }
    }

    fn add_entries(&mut self, folder: &str, entries: Vec<Entry>) {
        let is_crate = entries.iter().any(|entry| entry.name == "Cargo.toml");
        for Entry { name: raw_name, kind, is_link } in entries {
            let name = raw_name.to_string_lossy();
            let path = ProjectPath::new(folder).join(&name);
            let file_kind = FileKind::of(name.to_lowercase());
            match (kind, file_kind) {
                _ if name.starts_with('.') => self.exclude(&path, Exclusion::Hidden),
                (EntryKind::Folder | EntryKind::Unreadable(_), _) if is_crate && name == "target" => {
                    self.exclude(&path, Exclusion::BuildFolder);
                }
                (EntryKind::Folder, _) | (_, Some(_)) if raw_name.to_str().is_none() => {
                    self.refuse(&path, "has a name that is not valid Unicode; rename it".to_owned());
                }
                (EntryKind::Folder, _) => {
                    let pending = if is_link { &mut self.links } else { &mut self.folders };
                    pending.entry(path.to_lowercase()).or_default().insert(path);
                }
                // A link with no ending may stand for a folder of trees. The lint for assets covers the others.
                (EntryKind::Unreadable(error), _) if file_kind.is_some() || !name.contains('.') => {
                    let what = if is_link { "is a link that cannot be followed" } else { "cannot be read" };
                    self.refuse(&path, format!("{what}: {error}"));
                }
                (EntryKind::Other, Some(_)) => self.refuse(&path, "is not a regular file".to_owned()),
                (EntryKind::File, Some(kind)) if !name.ends_with(kind.ending()) => {
                    self.refuse(&path, format!("is not read: its name must end in {}, in lower case", kind.ending()));
                    self.listing.assets.insert(path);
                }
                (EntryKind::File, Some(kind)) => {
                    if kind == FileKind::Tree {
                        self.trees.entry(path.to_lowercase()).or_default().insert(path.clone());
                    }
                    self.listing.files.insert(path);
                }
                (EntryKind::File, None) if raw_name.to_str().is_some() => drop(self.listing.assets.insert(path)),
                (EntryKind::File | EntryKind::Other | EntryKind::Unreadable(_), _) => {}
            }
        }
    }

    fn exclude(&mut self, path: &str, why: fn(String) -> Exclusion) {
        self.listing.excluded.insert(path.to_lowercase(), why(path.to_owned()));
    }

    /// `cause` completes a sentence that begins with the path.
    fn refuse(&mut self, path: &str, cause: String) {
        self.listing.problems.push(Diagnostic::error(Code::Syntax, path, Place::File, format!("this {cause}")));
        self.listing.excluded.insert(path.to_lowercase(), Exclusion::Unreadable { path: path.to_owned(), cause });
    }
}
