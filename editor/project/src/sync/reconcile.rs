//! The three-way merge of a whole project: the designer's version and the disk's, against the one both began from.

use std::collections::{BTreeMap, BTreeSet};

use treewright_model::Catalog;

use super::moves::find_moves;
use super::snapshot::{Files, Snapshot};
use crate::document::{Content, free_path};
use crate::merge::{Side, Version, merge_content, unsafe_place};

/// How to settle every conflict. Changes that do not conflict are kept from both sides in any case.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Keep {
    Mine,
    Disk,
    /// The file gets the disk's side, and the designer's version becomes a copy.
    Both,
}

/// One thing that both sides changed differently, in a designer's words.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FileConflict {
    pub path: String,
    pub subject: String,
    pub mine: String,
    pub disk: String,
}

#[derive(Default)]
pub struct Reconciled {
    pub files: Files,
    pub conflicts: Vec<FileConflict>,
    /// From the designer's paths to those of the result.
    pub my_moves: Vec<(String, String)>,
    /// From the disk's paths to those of the result.
    pub disk_moves: Vec<(String, String)>,
    /// The files that have changes of both sides.
    pub merged: Vec<String>,
    /// The new files that hold the version that was not chosen.
    pub copies: Vec<String>,
    /// The trees that one side deleted, and that stay because the other began to use them.
    pub revived: Vec<String>,
}

/// An unreadable file in `base` stands for one whose content is not known.
pub struct Sides {
    pub base: Snapshot,
    pub mine: Snapshot,
    pub disk: Snapshot,
}

impl Sides {
    pub fn reconcile(&self, keep: Keep, catalog: &Catalog) -> Reconciled {
        let mut result = Reconciled::default();
        let sides = self.with_same_paths(&mut result);
        let paths: BTreeSet<&String> = sides.mine.files.keys().chain(sides.disk.files.keys()).collect();
        let mut to_copy = Vec::new();
        for path in paths {
            let known_conflicts = result.conflicts.len();
            let content = sides.merge_file(path, keep, catalog, &mut result);
            let [base, mine, disk] = [&sides.base, &sides.mine, &sides.disk].map(|side| side.files.get(path));
            if result.conflicts.len() > known_conflicts {
                // A new file may hold nodes that were moved out of another, so neither of two is dropped.
                let keeps_both = keep == Keep::Both || base.is_none();
                to_copy.extend(match keep {
                    Keep::Mine if disk == Some(&Content::Unreadable) => mine.map(|mine| (path, "-mine", mine)),
                    Keep::Mine => disk.filter(|_| keeps_both).map(|disk| (path, "-theirs", disk)),
                    Keep::Disk | Keep::Both => mine.filter(|_| keeps_both).map(|mine| (path, "-mine", mine)),
                });
            }
            result.files.extend(content.map(|content| (path.clone(), content)));
        }
        for (path, suffix, content) in to_copy {
            let is_taken = |path: &str| [&result.files, &sides.disk.files].iter().any(|files| files.contains_key(path));
            let copy = free_path(path, suffix, is_taken);
            result.files.insert(copy.clone(), content.clone());
            result.copies.push(copy);
        }
        sides.revive_used_trees(&mut result);
        result
    }

    /// Applies each side's renames to the other versions. Of two new names for one file, the disk's is taken.
    fn with_same_paths(&self, result: &mut Reconciled) -> Self {
        let [mut mine, mut disk] = [&self.mine, &self.disk].map(|side| find_moves(&self.base.files, side));
        // A move onto another file of the other side, or of an unreadable one, counts as a deletion and a creation.
        let agreed: BTreeSet<String> =
            mine.iter().filter(|(old, new)| disk.get(*old) == Some(new)).map(|(old, _)| old.clone()).collect();
        for (moves, other) in [(&mut mine, &self.disk.files), (&mut disk, &self.mine.files)] {
            moves.retain(|old, new| {
                agreed.contains(old) || !other.contains_key(new) && other.get(old) != Some(&Content::Unreadable)
            });
        }
        let mut moves: BTreeMap<String, String> = mine.clone();
        moves.extend(disk.clone());
        let remaining = |side: &Snapshot, own: &BTreeMap<String, String>| -> Vec<(String, String)> {
            let pairs = moves.iter().map(|(old, new)| (own.get(old).unwrap_or(old).clone(), new.clone()));
            pairs.filter(|(from, to)| from != to && side.files.contains_key(from)).collect()
        };
        (result.my_moves, result.disk_moves) = (remaining(&self.mine, &mine), remaining(&self.disk, &disk));
        Self {
            base: self.base.moved(&Vec::from_iter(moves)),
            mine: self.mine.moved(&result.my_moves),
            disk: self.disk.moved(&result.disk_moves),
        }
    }

    fn merge_file(&self, path: &str, keep: Keep, catalog: &Catalog, result: &mut Reconciled) -> Option<Content> {
        let [base, mine, disk] = [&self.base, &self.mine, &self.disk].map(|side| side.files.get(path));
        if mine == base {
            return disk.cloned();
        } else if disk == mine || disk == base && base != Some(&Content::Unreadable) {
            return mine.cloned();
        }
        let (mine_did, disk_did) = match (base, mine, disk) {
            (_, _, Some(Content::Unreadable)) => {
                ("kept as a copy, if it was changed", "unreadable, so it stays as it is")
            }
            (_, None, _) => ("deleted", "changed"),
            (_, _, None) => ("changed", "deleted"),
            (None, ..) => ("a new file", "another new file. The one not chosen is kept as a copy."),
            (Some(Content::Unreadable), ..) => ("changed", "may have changed since"),
            _ if self.has_unmatched_nodes(path, catalog) => {
                ("changed", "changed, in nodes that have no id to match them by")
            }
            (_, Some(mine), Some(disk)) => {
                let side = if keep == Keep::Mine { Side::Ours } else { Side::Theirs };
                let merged = merge_content(base, mine, disk, side, catalog);
                result.merged.push(path.to_owned());
                result.conflicts.extend(merged.conflicts.into_iter().map(|conflict| FileConflict {
                    path: path.to_owned(),
                    subject: conflict.title,
                    mine: conflict.ours,
                    disk: conflict.theirs,
                }));
                return Some(merged.value);
            }
        };
        result.conflicts.push(FileConflict {
            path: path.to_owned(),
            subject: "The whole file".to_owned(),
            mine: mine_did.to_owned(),
            disk: disk_did.to_owned(),
        });
        if keep == Keep::Mine && disk != Some(&Content::Unreadable) { mine } else { disk }.cloned()
    }

    fn has_unmatched_nodes(&self, path: &str, catalog: &Catalog) -> bool {
        let version = |side: &Snapshot| {
            let made_ids = side.made_ids.get(path).map(|ids| BTreeSet::clone(ids)).unwrap_or_default();
            Some(Version { tree: (**side.files.get(path)?.as_tree()?).clone(), made_ids })
        };
        let [Some(base), Some(mine), Some(disk)] = [&self.base, &self.mine, &self.disk].map(version) else {
            return false;
        };
        unsafe_place(&base, &mine, &disk, catalog).is_some()
    }

    /// A use that the deleting side has too was left dangling on purpose, and revives nothing.
    fn revive_used_trees(&self, result: &mut Reconciled) {
        let mut deleted: BTreeMap<&String, (&Content, &Files)> = BTreeMap::new();
        for (side, other) in [(&self.mine.files, &self.disk.files), (&self.disk.files, &self.mine.files)] {
            let trees =
                side.iter().filter(|(path, content)| content.as_tree().is_some() && !result.files.contains_key(*path));
            deleted.extend(trees.map(|(path, content)| (path, (content, other))));
        }
        let mut users: Vec<String> = result.files.keys().cloned().collect();
        while let Some(user) = users.pop().filter(|_| !deleted.is_empty()) {
            for tree in result.files[&user].named_trees() {
                let Some(&(content, deleter)) = deleted.get(&tree) else { continue };
                if !deleter.get(&user).is_some_and(|theirs| theirs.named_trees().contains(&tree)) {
                    deleted.remove(&tree);
                    result.files.insert(tree.clone(), content.clone());
                    result.revived.push(tree.clone());
                    users.push(tree);
                }
            }
        }
    }
}
