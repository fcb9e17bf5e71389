//! Undo and redo. A step holds whole versions of files, which share all that it did not touch.

use std::collections::BTreeMap;

use super::Content;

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
        let mut step: Self = self.clone();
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

    /// Takes a file out of every step, so that an undo cannot wipe out what another program wrote.
    pub fn forget(&mut self, path: &str) {
        for steps in [&mut self.done, &mut self.undone] {
            for step in steps.iter_mut() {
                step.changes.remove(path);
                step.renames.retain(|(from, to)| from != path && to != path);
            }
            steps.retain(|step| !step.changes.is_empty());
        }
    }
}
