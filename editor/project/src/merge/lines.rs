//! Merges lines and their translations.

use std::collections::BTreeSet;
use std::sync::Arc;

use treewright_model::expr::escaped_template;
use treewright_model::lines::{Translation, Translations};
use treewright_model::{Json, Name, shortened, template_binding, template_id, template_text};

use super::versions::{Side, Versions};
use super::wording::Wording;

/// Merges a line's text apart from its id, so that giving a line its id never conflicts with rewording it.
/// `None` unless all three are texts and a side has an id.
pub fn merge_line(values: &Versions<&Json>, side: Side) -> Option<Json> {
    let text = |value: &&Json| value.as_str().map(escaped_template).or(template_text(value).map(str::to_owned));
    let (texts, ids) = (values.map(text).transpose()?, values.map(|value| template_id(value)));
    Some(template_binding(texts.preferring(side), Some((*ids.preferring(side))?)))
}

/// An entry is taken whole, since its text is right only for its own source.
pub fn merge_translations(files: &Versions<&Translations>, side: Side) -> (Translations, Vec<Wording>) {
    let extras = files.map(|file| &file.extras);
    let mut merged = Translations { extras: (*extras.preferring(side)).clone(), ..Translations::default() };
    let mut conflicts = Vec::new();
    for id in files.ours.lines.keys().chain(files.theirs.lines.keys()).collect::<BTreeSet<&Name>>() {
        let entries = files.map(|file| file.lines.get(id));
        if entries.agreed().is_none() {
            let said =
                |entry: Option<&Arc<Translation>>| entry.map_or("removed".to_owned(), |entry| entry.text.clone());
            let source = entries.ours.or(entries.theirs).map_or("", |entry| &entry.source);
            let title = format!("The translation of '{}'", shortened(source, 60));
            conflicts.push(Wording { title, ours: said(entries.ours), theirs: said(entries.theirs) });
        }
        merged.lines.extend(entries.preferring(side).map(|entry| (id.clone(), entry.clone())));
    }
    (merged, conflicts)
}

/// For git, which cannot ask. A line that the sides translated differently becomes a draft, with theirs in its note.
pub fn merge_into_drafts(
    base: &Translations,
    ours: &Translations,
    theirs: &Translations,
) -> (Translations, Vec<Wording>) {
    let files = Versions { base, ours, theirs };
    let (mut merged, conflicts) = merge_translations(&files, Side::Ours);
    for (id, other) in merge_translations(&files, Side::Theirs).0.lines {
        let kept = merged.lines.entry(id).or_insert_with(|| other.clone());
        if *kept != other {
            let kept = Arc::make_mut(kept);
            let their_note = if other.note == kept.note { "" } else { &other.note };
            let note = format!("{}\nThe other side of a merge had: {}\n{their_note}", kept.note, other.text);
            (kept.draft, kept.note) = (true, note.trim().to_owned());
        }
    }
    (merged, conflicts)
}
