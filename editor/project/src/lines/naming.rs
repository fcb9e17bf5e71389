//! Gives every line an id of its own, written in its file.

use rustc_hash::FxHashMap;
use treewright_model::lines::{Holder, LineFinder, SourceLine};
use treewright_model::{Code, Diagnostic, Name, Place, Sources, remove_allowed};

use super::script::ScriptLine;
use crate::document::{Document, WorkingCopy, display_name, fresh_line_id};

/// Writes down derived ids, and gives new ones to the lines that repeat one. Returns how many it wrote.
pub fn name_lines(document: &Document, script: &mut [ScriptLine], copy: &mut WorkingCopy) -> usize {
    let is_translated = |line: &SourceLine| {
        document.translations().any(|(_, file)| file.lines.get(&line.id).is_some_and(|it| it.source == line.text))
    };
    // Of the lines with one id, the one that was translated keeps it, or else the first that has it in writing.
    let mut order: Vec<&mut SourceLine> = script.iter_mut().map(|each| &mut each.line).collect();
    order.retain(|line| !line.file.is_empty() && !line.is_blank());
    order.sort_by_cached_key(|line| (!is_translated(line), line.is_id_derived));
    let mut texts: FxHashMap<Name, String> = FxHashMap::default();
    let (mut named, mut copies) = (Vec::new(), Vec::new());
    for line in order {
        if let Some(text) = texts.get(&line.id) {
            let repeated = std::mem::replace(&mut line.id, fresh_line_id());
            copies.extend((*text == line.text).then(|| (repeated, line.id.clone())));
        } else {
            texts.insert(line.id.clone(), line.text.clone());
            if !line.is_id_derived {
                continue;
            }
        }
        line.is_id_derived = false;
        named.push(&*line);
    }
    copy.write_lines(named.iter().copied());
    copy.copy_translations(document, &copies);
    named.len()
}

/// A warning for each line that has the id of an earlier one.
pub fn repeated_ids(sources: &Sources) -> Vec<Diagnostic> {
    let (mut finder, mut first_files) = (LineFinder::new(sources), FxHashMap::<Name, &str>::default());
    let mut warnings = Vec::new();
    for (path, tree) in &sources.trees {
        let mut found = Vec::new();
        for SourceLine { id, holder, .. } in finder.in_tree(path).into_iter().filter(|line| !line.is_blank()) {
            let Some(other) = first_files.get(&id) else {
                first_files.insert(id, display_name(path));
                continue;
            };
            let place = match holder {
                Holder::Param { node, param } => Place::Param(node, param),
                Holder::KeyDefault(key) => Place::Key(key),
                Holder::ParamDefault { .. } => Place::File,
            };
            let message = format!("a line in '{other}' has the id '{id}' too; exporting the lines gives each its own");
            found.push(Diagnostic::warning(Code::Advice("repeated-line-id"), path, place, message));
        }
        remove_allowed(tree, &mut found);
        warnings.append(&mut found);
    }
    warnings
}
