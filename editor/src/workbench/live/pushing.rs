//! Keeps the game's trees and the editor's the same.
//!
//! A pushed tree has its named types written out, so a game needs nothing but trees to follow a change to one.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use treewright_model::check::embedded_trees;
use treewright_model::format::{write_translations, write_tree};
use treewright_model::named_types::{Types, has_names, without_names};
use treewright_model::{Catalog, Tree};
use treewright_project::document::{Content, Document, Outcome, Transaction, check_new_path};
use treewright_runtime::outline::Outline;
use treewright_runtime::protocol::ToGame;

use super::link::LiveLink;
use crate::command::Command;
use crate::workbench::context::{EditorContext, Effects};

impl LiveLink {
    pub(super) fn note_saved_trees(&mut self, cx: EditorContext) {
        self.versions.saved = saved_trees(cx.document).map(|(path, tree)| (path.to_owned(), tree.clone())).collect();
        self.versions.saved_types = saved_types(cx.document).cloned().collect();
    }

    /// The saved translation files that have changed since this was last called.
    fn newly_saved_translations(&mut self, cx: EditorContext) -> BTreeMap<String, String> {
        let saved = |path: &str| Some((path.to_owned(), cx.document.saved_content(path)?.as_translation()?.clone()));
        let now = cx.document.translations().filter_map(|(path, _)| saved(path)).collect();
        let Some(known) = self.versions.saved_translations.replace(now) else { return BTreeMap::new() };
        let changed = self.versions.saved_translations.iter().flatten();
        let changed = changed.filter(|(path, file)| known.get(*path).is_none_or(|known| !Arc::ptr_eq(known, file)));
        changed.map(|(path, file)| (path.clone(), write_translations(file))).collect()
    }

    fn push_translations(&mut self, files: BTreeMap<String, String>) -> Outcome {
        if files.is_empty() { Ok(()) } else { self.send(&ToGame::PushTranslations { files }) }
    }

    pub(super) fn update_pushing(&mut self, cx: EditorContext, effects: &mut Effects) {
        self.compare_with_game(cx);
        if !self.is_connected() {
            self.versions.saved_translations = None;
            return;
        }
        let translations = self.newly_saved_translations(cx);
        if self.settings.pushes_on_save
            && let Err(refusal) = self.push_translations(translations)
        {
            effects.warn(refusal.0);
        }
        let is_known =
            |path: &str, tree: &Arc<Tree>| self.versions.saved.get(path).is_some_and(|known| Arc::ptr_eq(known, tree));
        let has_new_types = !saved_types(cx.document).eq(&self.versions.saved_types);
        let changed =
            saved_trees(cx.document).filter(|(path, tree)| !is_known(path, tree) || (has_new_types && has_names(tree)));
        let files: BTreeMap<String, String> =
            changed.map(|(path, tree)| (path.to_owned(), pushed_text(tree, cx.document.catalog()))).collect();
        if files.is_empty() && !has_new_types {
            return;
        }
        self.note_saved_trees(cx);
        if self.settings.pushes_on_save
            && !files.is_empty()
            && let Err(refusal) = self.send(&ToGame::Push { files })
        {
            effects.warn(refusal.0);
        }
    }

    fn compare_with_game(&mut self, cx: EditorContext) {
        let Some(outline) = self.remote().map(|remote| remote.outline.clone()) else {
            (self.versions.differing, self.versions.compared) = Default::default();
            return;
        };
        let revision: u64 = cx.document.revision();
        if self.versions.compared.as_ref().is_some_and(|(at, with)| *at == revision && Arc::ptr_eq(with, &outline)) {
            return;
        }
        let is_same = |path: &str, theirs: &Arc<Tree>| {
            cx.document.tree(path).is_some_and(|ours| {
                (ours == theirs && !has_names(ours))
                    || pushed_text(ours, cx.document.catalog()) == pushed_text(theirs, &outline.sources().catalog)
            })
        };
        let differing = outline.sources().trees.iter().filter(|(path, tree)| !is_same(path, tree));
        self.versions.differing = differing.map(|(path, _)| path.clone()).collect();
        self.versions.compared = Some((revision, outline));
    }

    pub(super) fn push_open_trees(&mut self, cx: EditorContext) -> Outcome {
        let tops = cx.active_path.into_iter().chain(self.differing_trees().iter().map(String::as_str));
        let paths: BTreeSet<String> = tops.flat_map(|path| embedded_trees(cx.document.sources(), path)).collect();
        let text_of =
            |path: String| cx.document.tree(&path).map(|tree| (path, pushed_text(tree, cx.document.catalog())));
        let files: BTreeMap<String, String> = paths.into_iter().filter_map(text_of).collect();
        let translations: BTreeMap<String, String> =
            cx.document.translations().map(|(path, file)| (path.to_owned(), write_translations(file))).collect();
        if files.is_empty() && translations.is_empty() {
            return Err("Open a tree to push it.".into());
        }
        self.push_translations(translations)?;
        self.send(&ToGame::Push { files })
    }

    pub(super) fn take_games_trees(&mut self, cx: EditorContext, effects: &mut Effects) -> Outcome {
        let outline: Arc<Outline> = self.remote().ok_or("Choose an agent first.")?.outline.clone();
        let mut transaction = Transaction::new("Take the game's trees");
        for (path, tree) in outline.sources().trees.iter().filter(|(path, _)| self.differing_trees().contains(path)) {
            // The game chose the path, so it may lead anywhere.
            if cx.document.tree(path).is_none() {
                check_new_path(path, cx.document.paths())?;
            }
            let named = cx.document.tree(path).map(|ours| with_names_of(ours, tree, cx.document.catalog()));
            transaction = transaction.put(path, named.unwrap_or_else(|| tree.clone()));
        }
        effects.apply(transaction);
        effects.apply(Command::OpenFile(outline.path().to_owned()));
        Ok(())
    }
}

fn pushed_text(tree: &Arc<Tree>, catalog: &Catalog) -> String {
    write_tree(&without_names(tree, catalog))
}

/// The game's tree, in which each key whose type a push wrote out has the name that it has in ours.
fn with_names_of(ours: &Arc<Tree>, theirs: &Arc<Tree>, catalog: &Catalog) -> Arc<Tree> {
    let (pushed, mut taken) = (without_names(ours, catalog), Tree::clone(theirs));
    for (name, key) in &mut taken.blackboard {
        if let Some((own, pushed)) = ours.blackboard.get(name).zip(pushed.blackboard.get(name))
            && key.written_type() == pushed.written_type()
        {
            (key.value_type, key.named) = (own.value_type.clone(), own.named.clone());
        }
    }
    Arc::new(taken)
}

fn saved_types(document: &Document) -> impl Iterator<Item = &Types> {
    document.catalogs().filter_map(|(path, _)| Some(&document.saved_content(path)?.as_catalog()?.types))
}

fn saved_trees(document: &Document) -> impl Iterator<Item = (&str, &Arc<Tree>)> {
    document.paths().filter_map(|path| match document.saved_content(path) {
        Some(Content::Tree(tree)) => Some((path, tree)),
        _ => None,
    })
}
