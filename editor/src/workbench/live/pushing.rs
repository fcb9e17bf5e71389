//! Keeps the game's trees and the editor's the same.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use treewright_model::Tree;
use treewright_model::check::embedded_trees;
use treewright_model::format::write_tree;
use treewright_project::document::{Content, Outcome, Transaction, check_new_path};
use treewright_runtime::outline::Outline;
use treewright_runtime::protocol::ToGame;

use super::{LiveState, Workbench};

/// The name under which the user's choice is remembered.
const PUSH_ON_SAVE: &str = "push on save";

#[derive(Default)]
pub struct Pushing {
    /// Each tree as it was on disk when last looked at.
    saved: BTreeMap<String, Arc<Tree>>,
    /// The watched agent's trees that are not as the editor has them.
    differing: Vec<String>,
    /// The revision and the outline that `differing` was found for.
    compared: Option<(u64, Arc<Outline>)>,
}

impl LiveState {
    pub fn differing_trees(&self) -> &[String] {
        &self.pushing.differing
    }
}

impl Workbench {
    pub fn pushes_on_save(&self) -> bool {
        self.recall::<Option<bool>>(PUSH_ON_SAVE).unwrap_or(true)
    }

    pub(super) fn set_push_on_save(&mut self, is_on: bool) {
        self.remember(PUSH_ON_SAVE, &is_on);
    }

    fn saved_trees(&self) -> impl Iterator<Item = (&str, &Arc<Tree>)> {
        self.document().paths().filter_map(|path| match self.document().saved_content(path) {
            Some(Content::Tree(tree)) => Some((path, tree)),
            _ => None,
        })
    }

    pub(super) fn note_saved_trees(&mut self) {
        self.project.live.pushing.saved =
            self.saved_trees().map(|(path, tree)| (path.to_owned(), tree.clone())).collect();
    }

    pub(super) fn update_pushing(&mut self) {
        self.compare_with_game();
        if !self.project.live.is_connected() || self.is_loading() {
            return;
        }
        let is_known = |path: &str, tree: &Arc<Tree>| {
            self.project.live.pushing.saved.get(path).is_some_and(|known| Arc::ptr_eq(known, tree))
        };
        let changed = self.saved_trees().filter(|(path, tree)| !is_known(path, tree));
        let files: BTreeMap<String, String> = changed.map(|(path, tree)| (path.to_owned(), write_tree(tree))).collect();
        if files.is_empty() {
            return;
        }
        self.note_saved_trees();
        if self.pushes_on_save()
            && let Err(refusal) = self.project.live.send(&ToGame::Push { files })
        {
            self.warn(refusal.0);
        }
    }

    fn compare_with_game(&mut self) {
        let Some(outline) = self.project.live.mirror().map(|mirror| mirror.outline.clone()) else {
            (self.project.live.pushing.differing, self.project.live.pushing.compared) = Default::default();
            return;
        };
        let revision: u64 = self.document().revision();
        if self
            .project
            .live
            .pushing
            .compared
            .as_ref()
            .is_some_and(|(at, with)| *at == revision && Arc::ptr_eq(with, &outline))
        {
            return;
        }
        let is_same = |path: &str, theirs: &Arc<Tree>| {
            self.document().tree(path).is_some_and(|ours| ours == theirs || write_tree(ours) == write_tree(theirs))
        };
        let differing = outline.sources().trees.iter().filter(|(path, tree)| !is_same(path, tree));
        self.project.live.pushing.differing = differing.map(|(path, _)| path.clone()).collect();
        self.project.live.pushing.compared = Some((revision, outline));
    }

    pub(super) fn push_open_trees(&mut self) -> Outcome {
        let tops = self.active_path().into_iter().chain(self.project.live.differing_trees().iter().map(String::as_str));
        let paths: BTreeSet<String> = tops.flat_map(|path| embedded_trees(self.document().sources(), path)).collect();
        let text_of = |path: String| self.document().tree(&path).map(|tree| (path, write_tree(tree)));
        let files: BTreeMap<String, String> = paths.into_iter().filter_map(text_of).collect();
        if files.is_empty() {
            return Err("Open a tree to push it.".into());
        }
        self.project.live.send(&ToGame::Push { files })
    }

    pub(super) fn take_games_trees(&mut self) -> Outcome {
        let outline: Arc<Outline> = self.project.live.mirror().ok_or("Choose an agent first.")?.outline.clone();
        let mut transaction: Transaction = Transaction::new("Take the game's trees");
        for (path, tree) in
            outline.sources().trees.iter().filter(|(path, _)| self.project.live.differing_trees().contains(path))
        {
            // The game chose the path, so it may lead anywhere.
            if self.document().tree(path).is_none() {
                check_new_path(path, self.document().paths())?;
            }
            transaction = transaction.put(path, tree.clone());
        }
        self.commit(transaction)?;
        self.open_file(outline.path())
    }
}
