//! Whether a returned file holds translations or corrections.

use treewright_model::Name;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Purpose {
    /// Whatever the file says that it is.
    AsItSays,
    Translations(Name),
    Corrections,
}

impl Purpose {
    pub(super) fn language(&self) -> Option<&Name> {
        if let Self::Translations(language) = self { Some(language) } else { None }
    }
}

/// Why a file cannot be imported. It completes "Cannot import the file: …".
#[derive(Debug, thiserror::Error)]
pub enum ReadError {
    /// Poedit asks a writer for a language, but a translator may have taken the writer's file for a template.
    #[error("it was exported for corrections, but now names the language {0}")]
    UnclearPurpose(Name),
    #[error("{0}")]
    Invalid(String),
}

impl From<String> for ReadError {
    fn from(cause: String) -> Self {
        Self::Invalid(cause)
    }
}
