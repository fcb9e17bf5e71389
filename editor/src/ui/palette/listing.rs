//! What the palette lists: matches for what is typed, or else the categories to browse.

use std::collections::BTreeSet;
use std::hash::{BuildHasher, Hash};

use rustc_hash::{FxBuildHasher, FxHashMap};
use treewright_model::{Kind, Name};
use treewright_project::search::{PaletteHistory, PaletteItem, TypeEntry, TypeIndex};
use treewright_project::vocabulary::type_name_from;

use crate::command::Pick;
use crate::workbench::Workbench;

const FAVOURITES: &str = "Favourites";
const RECENT: &str = "Recent";
const MAX_RECENT_SHOWN: usize = 5;

#[derive(Clone, Debug, PartialEq)]
pub enum Line {
    Category {
        title: String,
        count: usize,
        is_open: bool,
    },
    /// The entry's position in the index, and the position of the keyword that matched.
    Entry(usize, Option<usize>),
    Declare(Name),
}

/// Each part is made again only when what it depends on has changed.
#[derive(Default)]
pub struct Listing {
    pub index: TypeIndex,
    pub lines: Vec<Line>,
    /// The categories that were opened, or for favourites and recent ones, closed.
    toggled: BTreeSet<String>,
    /// The trees that would form a cycle if they were embedded at the selection.
    enclosing: BTreeSet<String>,
    index_stamp: u64,
    lines_stamp: u64,
}

/// Updates `stamp`, and tells whether that changed it.
fn is_stale(stamp: &mut u64, inputs: impl Hash) -> bool {
    let now: u64 = FxBuildHasher.hash_one(inputs);
    std::mem::replace(stamp, now) != now
}

impl Listing {
    pub fn toggle(&mut self, category: &str) {
        if !self.toggled.remove(category) {
            self.toggled.insert(category.to_owned());
        }
    }

    pub fn refresh(&mut self, workbench: &Workbench, pick: &Pick, typed: &str) {
        let (document, history): (_, &PaletteHistory) = (workbench.document(), workbench.palette_history());
        let place = (workbench.active_path(), workbench.primary(), workbench.selection().len(), format!("{pick:?}"));
        if !is_stale(
            &mut self.lines_stamp,
            (document.revision(), workbench.is_checking(), place, typed, history, &self.toggled),
        ) {
            return;
        }
        let trees = &document.sources().trees;
        let described: Vec<(&String, &String)> = trees.iter().map(|(path, tree)| (path, &tree.description)).collect();
        if is_stale(&mut self.index_stamp, (document.catalog_revision(), described)) {
            self.index = TypeIndex::new(document.sources());
        }
        let file: Option<&str> = workbench.primary().and_then(|address| workbench.locate(address)).map(|at| at.file);
        let file: &str = file.or(workbench.active_path()).unwrap_or_default();
        self.enclosing = workbench.file_and_users(file);
        let fitting: Vec<bool> = self.fitting(workbench, pick);
        self.lines = if typed.trim().is_empty() {
            self.browse(&fitting, history)
        } else {
            self.search(typed, &fitting, history)
        };
        let name: Name = type_name_from(typed);
        if matches!(pick, Pick::Add(_) | Pick::Wrap)
            && !name.is_empty()
            && !document.catalog().nodes.contains_key(&name)
        {
            self.lines.push(Line::Declare(name));
        }
    }

    /// For each entry, whether it can be used for `pick` at the selection.
    fn fitting(&self, workbench: &Workbench, pick: &Pick) -> Vec<bool> {
        // Types that take the same number of children fit the same places.
        let mut verdicts: FxHashMap<(Kind, usize), bool> = FxHashMap::default();
        let catalog = workbench.document().catalog();
        let fits = |entry: &TypeEntry| match (&entry.choice, pick) {
            (PaletteItem::Tree(path), _) => matches!(pick, Pick::Add(_)) && !self.enclosing.contains(path),
            (PaletteItem::Type(_), Pick::Add(_)) => true,
            (PaletteItem::Type(name), _) => {
                let most: usize = catalog.nodes.get(name).map_or(0, |spec| *spec.child_count().end());
                *verdicts.entry((entry.kind, most)).or_insert_with(|| match pick {
                    Pick::Wrap => workbench.can_wrap(name).is_ok(),
                    _ => workbench.can_change_type(name).is_ok(),
                })
            }
        };
        self.index.entries.iter().map(fits).collect()
    }

    fn search(&self, typed: &str, fitting: &[bool], history: &PaletteHistory) -> Vec<Line> {
        self.index
            .search(typed, history, |at| fitting[at])
            .into_iter()
            .map(|(at, keyword)| Line::Entry(at, keyword))
            .collect()
    }

    fn browse(&self, fitting: &[bool], history: &PaletteHistory) -> Vec<Line> {
        const MAX_SHOWN_UNFOLDED: usize = 30;
        let entries: &[TypeEntry] = &self.index.entries;
        let offered: Vec<usize> = (0..entries.len()).filter(|at| fitting[*at] && !entries[*at].deprecated).collect();
        let named = |names: &[Name]| -> Vec<usize> {
            names
                .iter()
                .filter_map(|name| offered.iter().copied().find(|at| entries[*at].choice.name() == name))
                .collect()
        };
        let mut recent: Vec<usize> = named(&history.recent);
        recent.retain(|at| !history.is_favourite(&entries[*at].choice));
        recent.truncate(MAX_RECENT_SHOWN);
        let mut lines = Vec::new();
        let mut list = |title: &str, members: &[usize], starts_open: bool| {
            let is_open = starts_open != self.toggled.contains(title);
            lines.extend((!members.is_empty()).then(|| Line::Category {
                title: title.to_owned(),
                count: members.len(),
                is_open,
            }));
            lines.extend(members.iter().filter(|_| is_open).map(|at| Line::Entry(*at, None)));
        };
        list(FAVOURITES, &named(&history.favourites), true);
        list(RECENT, &recent, true);
        for members in offered.chunk_by(|left, right| entries[*left].category == entries[*right].category) {
            list(&entries[members[0]].category, members, offered.len() <= MAX_SHOWN_UNFOLDED);
        }
        lines
    }
}
