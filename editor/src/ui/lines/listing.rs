//! The lines that the Lines view shows, kept from frame to frame.

use std::sync::Arc;

use egui::Id;
use rustc_hash::FxHashSet;
use treewright_model::lines::SourceLine;
use treewright_model::{Name, Sources};
use treewright_project::document::{Document, Transaction, WorkingCopy};
use treewright_project::lines::{LanguageFiles, ScriptLine, Search, Standing, script, set_translation};
use treewright_project::text;

/// What narrows the list.
#[derive(Clone, Default, PartialEq)]
pub struct Filter {
    pub search: Search,
    /// Only the lines that players do not get in the language.
    pub only_to_do: bool,
    /// The row that is being typed in stays, whatever it comes to say.
    pub kept: Option<Id>,
}

#[derive(Default)]
pub struct Listing {
    made_for: Option<(u64, Option<Name>)>,
    read_from: Option<Sources>,
    pub lines: Vec<ScriptLine>,
    /// The error says why the language cannot be shown.
    pub language: Option<Result<LanguageFiles, String>>,
    pub to_do: usize,
    pub repeated_ids: usize,
    filtered_by: Option<Filter>,
    /// Positions in `lines`.
    pub shown: Vec<usize>,
    /// How many of those a replacement can change.
    pub matching: usize,
}

/// By its place, since a new line's id changes with its first letter.
pub fn row_id(line: &SourceLine) -> Id {
    Id::new((&line.file, &line.holder, &line.pointer))
}

impl Listing {
    pub fn refresh(&mut self, document: &Document, language: Option<&Name>, filter: &Filter) {
        let wanted = Some((document.revision(), language.cloned()));
        if self.made_for != wanted {
            (self.made_for, self.filtered_by) = (wanted, None);
            self.read_lines(document.sources());
            self.language = language.map(|tag| LanguageFiles::of(document, tag).map_err(|refusal| refusal.0));
            self.to_do = self.lines.iter().filter(|each| self.is_to_do(&each.line)).count();
        }
        if self.filtered_by.as_ref() != Some(filter) {
            self.shown = (0..self.lines.len()).filter(|at| self.passes(&self.lines[*at], filter)).collect();
            self.matching = self.replaced(&filter.search, "").count();
            self.filtered_by = Some(filter.clone());
        }
    }

    /// Does nothing after an edit of a translation, which changes no line.
    fn read_lines(&mut self, sources: &Sources) {
        let same_trees = |known: &Sources| {
            known.trees.keys().eq(sources.trees.keys())
                && known.trees.values().map(Arc::as_ptr).eq(sources.trees.values().map(Arc::as_ptr))
        };
        if self
            .read_from
            .as_ref()
            .is_some_and(|known| Arc::ptr_eq(&known.catalog, &sources.catalog) && same_trees(known))
        {
            return;
        }
        (self.read_from, self.lines) = (Some(sources.clone()), script(sources));
        let (written, mut seen) = (self.lines.iter().filter(|each| !each.line.is_blank()), FxHashSet::default());
        self.repeated_ids = written.filter(|each| !seen.insert(&each.line.id)).count();
    }

    pub fn files(&self) -> Option<&LanguageFiles> {
        self.language.as_ref()?.as_ref().ok()
    }

    fn is_to_do(&self, line: &SourceLine) -> bool {
        !line.text.is_empty() && self.files().is_some_and(|files| matches!(files.standing(line), Standing::Unusable(_)))
    }

    fn passes(&self, each: &ScriptLine, filter: &Filter) -> bool {
        let is_found = || {
            let translation = self.files().map(|files| files.text(&each.line)).unwrap_or_default();
            let texts = [&each.line.text, &translation, &each.speaker, each.tree(), &each.branch];
            each.line.id == filter.search.words || texts.iter().any(|text| !filter.search.find(text).is_empty())
        };
        filter.kept == Some(row_id(&each.line))
            || (filter.search.words.is_empty() || is_found())
                && (!filter.only_to_do || self.files().is_none() || self.is_to_do(&each.line))
    }

    /// Each shown line that has a match, with its new text. In a language, that is its approved translation.
    fn replaced<'a>(&'a self, search: &'a Search, new: &'a str) -> impl Iterator<Item = (&'a SourceLine, String)> {
        let shown = self.shown.iter().map(|at| &self.lines[*at].line).filter(|_| !search.words.is_empty());
        shown.filter_map(|line| {
            let text = match self.files() {
                Some(files) => (files.standing(line) == Standing::Translated).then(|| files.text(line)),
                None => (!line.file.is_empty()).then(|| line.text.clone()),
            };
            Some((line, search.replace(&text?, new)?))
        })
    }

    pub fn replace_all(&self, document: &Document, search: &Search, new: &str) -> Transaction {
        let replaced: Vec<(&SourceLine, String)> = self.replaced(search, new).collect();
        let label = format!("Replace in {}", text::count(replaced.len(), "line"));
        let mut copy = WorkingCopy::new(document);
        match self.files() {
            Some(files) => set_translation(&mut copy, files.clone(), replaced),
            None => {
                let reworded = replaced.into_iter().map(|(line, text)| SourceLine { text, ..line.clone() });
                copy.write_lines(&reworded.collect::<Vec<_>>());
            }
        }
        Transaction::new(label).with_changes(copy)
    }
}
