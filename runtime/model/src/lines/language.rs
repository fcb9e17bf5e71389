//! The translations that a player gets.

use std::sync::Arc;

use super::translating::translated;
use super::translation::Translations;
use crate::Sources;
use crate::compact::sort_by_key;
use crate::storage::FileKind;
use crate::{Name, ProjectPath};

/// A tag in its usual spelling: `FR_ca` is `fr-CA`. `None` if it is not shaped like one.
pub fn language_tag(written: &str) -> Option<Name> {
    let subtag = |(at, part): (usize, &str)| {
        let is_valid = match at {
            0 => (2..=3).contains(&part.len()) && part.bytes().all(|byte| byte.is_ascii_alphabetic()),
            _ => (1..=8).contains(&part.len()) && part.bytes().all(|byte| byte.is_ascii_alphanumeric()),
        };
        is_valid.then(|| match part.len() {
            2 if at > 0 => part.to_ascii_uppercase(),
            4 => part[..1].to_ascii_uppercase() + &part[1..].to_ascii_lowercase(),
            _ => part.to_ascii_lowercase(),
        })
    };
    // A POSIX locale ends in its encoding.
    let tag = written.trim().split('.').next()?;
    Some(tag.split(['-', '_']).enumerate().map(subtag).collect::<Option<Vec<_>>>()?.join("-").into())
}

/// The language of a translation file, which is its name up to the first dot.
pub fn language_of(path: &str) -> Option<Name> {
    language_tag(ProjectPath::new(path).file_name().strip_suffix(FileKind::Translation.ending())?)
}

/// The files of one language, then those of the more general ones: `fr-CA`, then `fr`.
#[derive(Clone, Debug)]
pub struct Language {
    files: Vec<Arc<Translations>>,
    /// A pointer, so that a game that never makes a `Language` is linked without the code.
    pub(super) translator: fn(&Self, &Sources, &[String]) -> Sources,
}

/// Equal if made of the very same files.
impl PartialEq for Language {
    fn eq(&self, other: &Self) -> bool {
        self.files.iter().map(Arc::as_ptr).eq(other.files.iter().map(Arc::as_ptr))
    }
}

impl Language {
    /// Chooses among `files`, each with its path. `None` if none of them serves `tag`.
    pub fn new<'a>(tag: &str, files: impl IntoIterator<Item = (&'a str, &'a Arc<Translations>)>) -> Option<Self> {
        let wanted = format!("{}-", language_tag(tag)?);
        let serving = |(path, file): (&str, &Arc<Translations>)| {
            language_of(path).filter(|own| wanted.starts_with(&format!("{own}-"))).map(|own| (own.len(), file.clone()))
        };
        let mut files: Vec<_> = files.into_iter().filter_map(serving).collect();
        sort_by_key(&mut files, |(length, _)| std::cmp::Reverse(*length));
        (!files.is_empty())
            .then(|| Self { files: files.into_iter().map(|(_, file)| file).collect(), translator: translated })
    }

    /// The first usable translation of the line `id`, which says `source`.
    pub fn text(&self, id: &str, source: &str) -> Option<String> {
        self.files.iter().find_map(|file| file.lines.get(id)?.text_for(source).ok())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tags_are_spelled_one_way() {
        for (written, tag) in
            [("FR_ca", "fr-CA"), ("zh-hans-cn", "zh-Hans-CN"), ("de_DE.UTF-8", "de-DE"), ("es-419", "es-419")]
        {
            assert_eq!(language_tag(written).unwrap(), tag);
        }
        for written in ["", "French", "fr-", "../fr", "fr/x", "é"] {
            assert_eq!(language_tag(written), None, "{written}");
        }
        assert_eq!(language_of("dlc/fr.part-2.translation.json").unwrap(), "fr");
    }
}
