//! Changes to one line or its translation.

use treewright_model::lines::{SourceLine, Translation};

use super::language_files::LanguageFiles;
use crate::document::WorkingCopy;

/// Rewords a line.
pub fn set_line(copy: &mut WorkingCopy, line: &SourceLine, text: String) {
    copy.write_lines([&SourceLine { text, ..line.clone() }]);
}

/// Makes each text the translation of what its line says now. An empty one takes the translation away.
pub fn set_translation<'l>(
    copy: &mut WorkingCopy,
    mut language: LanguageFiles,
    texts: impl IntoIterator<Item = (&'l SourceLine, String)>,
) {
    let mut unnamed = Vec::new();
    for (line, text) in texts.into_iter().filter(|(line, _)| !line.is_blank()) {
        let known = language.get(&line.id).cloned().unwrap_or_default();
        language.set(&line.id, Translation { source: line.text.clone(), text, draft: false, ..known });
        unnamed.extend(line.is_id_derived.then_some(line));
    }
    copy.write_lines(unnamed);
    language.write(copy);
}
