//! One `*.translation.json` file.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::slots::{follow_slots, slot_mismatch};
use crate::{Extras, Name};

/// The lines of one language, by id.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Translations {
    /// Versions of a file share their entries, since undo keeps a version for each edit.
    pub lines: BTreeMap<Name, Arc<Translation>>,
    pub extras: Extras,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Translation {
    /// What the line said when it was translated.
    pub source: String,
    pub text: String,
    /// The translator is not sure of it yet.
    pub draft: bool,
    /// The translator's own remark.
    pub note: String,
    pub extras: Extras,
}

/// Why players do not get a translation.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Unusable {
    Missing,
    /// The line has been edited since.
    Stale,
    Draft,
    /// With the cause, as [`slot_mismatch`] words it.
    WrongSlots(String),
}

impl Translation {
    /// Its text with the slots of a line that says `source` now. `None` if it is stale.
    pub fn followed(&self, source: &str) -> Option<String> {
        if self.source == source { Some(self.text.clone()) } else { follow_slots(&self.source, source, &self.text) }
    }

    /// The template to show for a line that says `source` now.
    pub fn text_for(&self, source: &str) -> Result<String, Unusable> {
        if self.text.is_empty() {
            return Err(Unusable::Missing);
        }
        let text = self.followed(source).ok_or(Unusable::Stale)?;
        let once_renamed = || (self.source != source).then(|| slot_mismatch(source, &text)).flatten();
        match slot_mismatch(&self.source, &self.text).or_else(once_renamed) {
            Some(cause) => Err(Unusable::WrongSlots(cause)),
            None if self.draft => Err(Unusable::Draft),
            None => Ok(text),
        }
    }
}
