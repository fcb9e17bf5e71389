//! A project's translations into one language.

use std::collections::BTreeSet;
use std::sync::Arc;

use treewright_model::Name;
use treewright_model::format::FileKind;
use treewright_model::lines::{Language, SourceLine, Translation, Translations, Unusable, language_of, language_tag};

use crate::document::{Document, Refusal, WorkingCopy};

/// The languages that the project has files for.
pub fn languages(document: &Document) -> BTreeSet<Name> {
    document.paths().filter_map(language_of).collect()
}

/// A language's tag as someone typed it.
pub fn parse_language(typed: &str) -> Result<Name, Refusal> {
    language_tag(typed).ok_or_else(|| format!("'{typed}' is not the code of a language, such as fr or pt-BR.").into())
}

/// Where a line stands in one language.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Standing {
    Translated,
    /// It has no translation of its own, and players get this one of a more general language.
    Inherited(String),
    Unusable(Unusable),
}

impl Standing {
    /// As sheets and the editor call it.
    pub fn word(&self) -> &'static str {
        match self {
            Self::Translated => "",
            Self::Inherited(_) => "inherited",
            Self::Unusable(Unusable::Missing) => "missing",
            Self::Unusable(Unusable::Stale) => "stale",
            Self::Unusable(Unusable::Draft) => "draft",
            Self::Unusable(Unusable::WrongSlots(_)) => "wrong slots",
        }
    }
}

/// The files of one language. There may be none yet.
#[derive(Clone)]
pub struct LanguageFiles {
    pub tag: Name,
    files: Vec<(String, Arc<Translations>)>,
    /// With the more general languages, as a game reads it.
    as_played: Option<Language>,
}

impl LanguageFiles {
    /// Refuses a language that has a file which cannot be read.
    pub fn of(document: &Document, tag: &Name) -> Result<Self, Refusal> {
        let file = |path: &str| match document.content(path).and_then(|content| content.as_translation()) {
            Some(translations) => Ok((path.to_owned(), translations.clone())),
            None => Err(Refusal(format!("{path} cannot be read. Mend or remove it first."))),
        };
        let files = document.paths().filter(|path| language_of(path).as_ref() == Some(tag)).map(file);
        let as_played = Language::new(tag, document.translations());
        Ok(Self { tag: tag.clone(), files: files.collect::<Result<_, _>>()?, as_played })
    }

    /// Takes in what a working copy has changed in its files.
    pub(super) fn refresh(&mut self, copy: &WorkingCopy) {
        for (path, file) in &mut self.files {
            *file = copy.content(path).and_then(|content| content.as_translation()).unwrap_or(file).clone();
        }
    }

    pub fn get(&self, id: &str) -> Option<&Translation> {
        self.files.iter().find_map(|(_, file)| file.lines.get(id).map(|own| &**own))
    }

    /// Its own translation, usable or not, with the slots' present names.
    pub fn text(&self, line: &SourceLine) -> String {
        self.get(&line.id).map(|own| own.followed(&line.text).unwrap_or_else(|| own.text.clone())).unwrap_or_default()
    }

    pub fn standing(&self, line: &SourceLine) -> Standing {
        match self.get(&line.id).map_or(Err(Unusable::Missing), |own| own.text_for(&line.text)) {
            Ok(_) => Standing::Translated,
            Err(Unusable::Missing)
                if let Some(text) = self.as_played.as_ref().and_then(|all| all.text(&line.id, &line.text)) =>
            {
                Standing::Inherited(text)
            }
            Err(cause) => Standing::Unusable(cause),
        }
    }

    /// An entry stays in the file that has it. One with no text and no note is removed.
    pub fn set(&mut self, id: &Name, translation: Translation) {
        if self.files.is_empty() {
            self.files.push((format!("translations/{}{}", self.tag, FileKind::Translation.ending()), Arc::default()));
        }
        let at = self.files.iter().position(|(_, file)| file.lines.contains_key(id)).unwrap_or(0);
        let lines = &mut Arc::make_mut(&mut self.files[at].1).lines;
        if translation.text.is_empty() && translation.note.is_empty() {
            lines.remove(id);
        } else {
            lines.insert(id.clone(), translation.into());
        }
    }

    pub fn write(self, copy: &mut WorkingCopy) {
        for (path, file) in self.files {
            copy.put(&path, file);
        }
    }
}
