//! What translators and writers are sent, whatever the file's format.

use treewright_model::Name;
use treewright_model::lines::{Unusable, slots_of};

use super::language_files::{LanguageFiles, Standing};
use super::naming::name_lines;
use super::script::{ScriptLine, script};
use crate::document::{Content, Document, FileKind, Refusal, Transaction, WorkingCopy};

pub struct Export {
    /// `None` is for a writer, who corrects the lines themselves.
    pub language: Option<Name>,
    pub lines: Vec<ExportedLine>,
    /// Writes the ids of `newly_named` lines into their trees, so that they stay whatever is edited meanwhile.
    pub naming: Transaction,
    pub newly_named: usize,
}

pub struct ExportedLine {
    /// Its notes include those about its slots and its translation.
    pub script: ScriptLine,
    pub translation: String,
    pub standing: Standing,
    pub translator_note: String,
    /// It comes back with the line, and tells a translation that nobody touched from new work.
    pub checksum: String,
}

/// Of a translation and whether players get it. Files that are out with translators have it, so it must never change.
pub(super) fn checksum(translation: &str, is_approved: bool) -> String {
    let text = translation.trim_matches('\n');
    let letter = if is_approved { 't' } else { 'u' };
    if text.is_empty() { String::new() } else { format!("{letter}{:08x}", crc32fast::hash(text.as_bytes())) }
}

/// Every line that is not empty, in story order.
pub fn export(document: &Document, language: Option<&Name>) -> Result<Export, Refusal> {
    let is_unread = |path: &&str| {
        matches!(FileKind::of(path), Some(FileKind::Tree | FileKind::Catalog))
            && document.content(path) == Some(&Content::Unreadable)
    };
    if let Some(path) = document.paths().find(is_unread) {
        return Err(format!("{path} cannot be read, so lines would be missing. Mend or remove it first.").into());
    }
    let mut files = language.map(|tag| LanguageFiles::of(document, tag)).transpose()?;
    let (mut lines, mut copy) = (script(document.sources()), WorkingCopy::new(document));
    lines.retain(|each| !each.line.text.is_empty());
    if lines.is_empty() {
        return Err("The project has no lines. Mark the parameters that players see with \"translate\" first.".into());
    }
    let newly_named = name_lines(document, &mut lines, &mut copy);
    files.iter_mut().for_each(|files| files.refresh(&copy));
    Ok(Export {
        language: language.cloned(),
        lines: lines.into_iter().map(|line| exported(line, files.as_ref())).collect(),
        naming: Transaction::new("Give the lines ids").with_changes(copy),
        newly_named,
    })
}

fn exported(mut script: ScriptLine, files: Option<&LanguageFiles>) -> ExportedLine {
    let (line, notes) = (&script.line, &mut script.notes);
    let standing = files.map_or(Standing::Translated, |files| files.standing(line));
    let known = files.and_then(|files| files.get(&line.id)).cloned().unwrap_or_default();
    let slots = slots_of(&line.text);
    notes.extend((!slots.is_empty()).then(|| format!("The game fills in {}. Keep each as it is.", slots.join(", "))));
    let has_brace = line.text.contains("{{") || line.text.contains("}}");
    notes.extend(has_brace.then(|| "A doubled brace shows as one.".to_owned()));
    notes.extend(script.is_disabled.then(|| "This line is disabled for now.".to_owned()));
    notes.extend(match &standing {
        Standing::Inherited(text) => Some(format!("If left empty, players get: {text}")),
        Standing::Unusable(Unusable::Stale) => Some(format!("When it was translated, it said: {}", known.source)),
        Standing::Unusable(Unusable::WrongSlots(cause)) => Some(format!("The translation {cause}.")),
        Standing::Translated | Standing::Unusable(Unusable::Missing | Unusable::Draft) => None,
    });
    let translation = files.map(|files| files.text(line)).unwrap_or_default();
    let checksum = checksum(&translation, standing == Standing::Translated);
    ExportedLine { script, translation, standing, translator_note: known.note, checksum }
}
