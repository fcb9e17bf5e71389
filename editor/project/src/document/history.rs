//! Undo and redo. A step holds whole versions of files, which share all that it did not touch.

use std::collections::{BTreeMap, BTreeSet};

use super::content::Content;

/// Beyond this many steps, the oldest is forgotten.
pub const MAX_UNDO_STEPS: usize = 1_000;

/// One file's versions around a step. `None` is no file.
#[derive(Clone, Debug)]
pub struct Change {
    pub before: Option<Content>,
    pub after: Option<Content>,
}

/// What a transaction did.
#[derive(Clone, Debug)]
pub struct Step {
    pub label: String,
    pub changes: BTreeMap<String, Change>,
    /// Old and new paths, in order, so that tabs can follow their files.
    pub renames: Vec<(String, String)>,
    pub(super) merge_key: Option<String>,
}

impl Step {
    pub(super) fn results(&self) -> impl Iterator<Item = (String, Option<Content>)> {
        self.changes.iter().map(|(path, change)| (path.clone(), change.after.clone()))
    }

    fn reversed(&self) -> Self {
        let mut step = self.clone();
        step.changes.values_mut().for_each(|change| std::mem::swap(&mut change.before, &mut change.after));
        step.renames = step.renames.into_iter().rev().map(|(from, to)| (to, from)).collect();
        step
    }

    fn absorb(&mut self, later: Self) {
        for (path, change) in later.changes {
            self.changes.entry(path).and_modify(|known| known.after = change.after.clone()).or_insert(change);
        }
        self.changes.retain(|_, change| change.before != change.after);
        self.renames.extend(later.renames);
    }
}

#[derive(Default)]
pub struct History {
    done: Vec<Step>,
    undone: Vec<Step>,
    /// Whether the last step may still absorb another with its merge key.
    is_open: bool,
}

impl History {
    pub fn record(&mut self, step: Step) {
        self.undone.clear();
        match self.done.last_mut() {
            Some(last) if self.is_open && step.merge_key.is_some() && last.merge_key == step.merge_key => {
                last.absorb(step);
            }
            _ => self.done.push(step),
        }
        // A value that was dragged back to where it began leaves no step.
        self.is_open = self.done.pop_if(|last| last.changes.is_empty()).is_none();
        if self.done.len() > MAX_UNDO_STEPS {
            self.done.remove(0);
        }
    }

    pub fn seal(&mut self) {
        self.is_open = false;
    }

    pub fn undo(&mut self) -> Option<Step> {
        self.seal();
        self.undone.push(self.done.pop()?);
        self.undone.last().map(Step::reversed)
    }

    pub fn redo(&mut self) -> Option<Step> {
        self.seal();
        self.done.push(self.undone.pop()?);
        self.done.last().cloned()
    }

    pub fn undo_label(&self) -> Option<&str> {
        self.done.last().map(|step| step.label.as_str())
    }

    pub fn redo_label(&self) -> Option<&str> {
        self.undone.last().map(|step| step.label.as_str())
    }

    /// Drops each step that could no longer be undone or redone whole, now that another program has changed some
    /// files. `changed` has their present content.
    pub fn drop_steps_affected_by(&mut self, changed: &[(&str, Option<&Content>)]) {
        let steps_before = self.done.len();
        self.done = applicable_steps(std::mem::take(&mut self.done), changed, Step::reversed);
        self.undone = applicable_steps(std::mem::take(&mut self.undone), changed, Step::clone);
        if self.done.len() != steps_before {
            self.seal();
        }
    }
}

/// Walks a stack from its top. A step that is dropped pins its own files in turn, since the steps below it expect it
/// to have been applied.
fn applicable_steps(
    stack: Vec<Step>,
    changed: &[(&str, Option<&Content>)],
    as_applied: fn(&Step) -> Step,
) -> Vec<Step> {
    let mut pinned = PinnedFiles::default();
    for (path, content) in changed {
        pinned.add(path, *content);
    }
    let mut kept = Vec::new();
    for step in stack.into_iter().rev() {
        let changes = as_applied(&step).changes;
        if changes.iter().all(|(path, change)| pinned.allows(path, change)) {
            kept.push(step);
        } else {
            changes.iter().for_each(|(path, change)| pinned.add(path, change.before.as_ref()));
        }
    }
    kept.reverse();
    kept
}

/// Files that undo and redo must leave as they are, and in working order.
#[derive(Default)]
struct PinnedFiles {
    paths: BTreeSet<String>,
    /// On some disks, another letter case is the same file.
    lowercase_paths: BTreeSet<String>,
    missing: BTreeSet<String>,
    /// The trees that pinned files name.
    needed: BTreeSet<String>,
    /// Contents that `needed` does not cover yet. Few steps delete a file, so most are never searched.
    unsearched: Vec<Content>,
}

impl PinnedFiles {
    fn add(&mut self, path: &str, content: Option<&Content>) {
        if self.paths.insert(path.to_owned()) {
            self.lowercase_paths.insert(path.to_lowercase());
            match content {
                Some(content) => self.unsearched.push(content.clone()),
                None => _ = self.missing.insert(path.to_owned()),
            }
        }
    }

    /// A change may not touch a pinned file, delete a tree that one names, or begin to name a missing one.
    fn allows(&mut self, path: &str, change: &Change) -> bool {
        if self.lowercase_paths.contains(&path.to_lowercase()) {
            return false;
        }
        let Some(after) = &change.after else {
            self.needed.extend(self.unsearched.drain(..).flat_map(|content| content.named_trees()));
            return !self.needed.contains(path);
        };
        let was_named =
            |tree: &String| change.before.as_ref().is_some_and(|before| before.named_trees().contains(tree));
        self.missing.is_empty() || after.named_trees().intersection(&self.missing).all(was_named)
    }
}
