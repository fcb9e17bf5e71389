//! Keeps the ids of lines through any transaction: a line that stays keeps its id, and a new line or a copy gets one.

use std::collections::VecDeque;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use treewright_model::lines::{Holder, LineFinder, SourceLine, line_id, with_values};
use treewright_model::{Json, Name, Node, Sources, Tree, template_binding};

use super::content::Content;
use super::store::Document;
use super::working_copy::WorkingCopy;

pub fn fresh_line_id() -> Name {
    line_id(fastrand::u64(..))
}

/// The branch with the ids of its lines written down, for when it leaves its place.
pub fn with_line_ids(finder: &mut LineFinder, file: &str, branch: &Arc<Node>) -> Arc<Node> {
    let lines: Vec<SourceLine> = branch.descendants().flat_map(|node| finder.in_node(file, node)).collect();
    let unwritten = lines.iter().filter(|line| line.is_id_derived && !line.is_blank());
    let values: Vec<_> = unwritten.map(|line| (line, template_binding(&line.text, Some(&line.id)))).collect();
    let tree = Tree { root: Some(branch.clone()), ..Tree::default() };
    with_values(&tree, &values).root.unwrap_or_else(|| branch.clone())
}

impl WorkingCopy<'_> {
    /// Writes each line's text and id in its place. Those of the catalog are passed over.
    pub fn write_lines<'l>(&mut self, lines: impl IntoIterator<Item = &'l SourceLine>) {
        let mut by_file: FxHashMap<&str, Vec<(&SourceLine, Json)>> = FxHashMap::default();
        for line in lines {
            by_file.entry(&line.file).or_default().push((line, template_binding(&line.text, Some(&line.id))));
        }
        for (file, values) in by_file {
            if let Ok(tree) = self.tree(file) {
                self.put(file, with_values(&tree, &values));
            }
        }
    }

    /// Gives the second id of each pair the translations of the first.
    pub fn copy_translations(&mut self, document: &Document, pairs: &[(Name, Name)]) {
        for (path, _) in document.translations().filter(|_| !pairs.is_empty()) {
            let Some(file) = self.content(path).and_then(Content::as_translation) else { continue };
            let mut file = Arc::unwrap_or_clone(file.clone());
            for (from, to) in pairs {
                let copied = file.lines.get(from).cloned();
                file.lines.extend(copied.map(|translation| (to.clone(), translation)));
            }
            self.put(path, file);
        }
    }
}

/// Writes down the id of each line that the changes in `copy` would otherwise leave with a wrong one.
pub(super) fn keep_line_ids(document: &Document, copy: &mut WorkingCopy) {
    let is_tree = |path: &String| document.tree(path).is_some() || copy.tree(path).is_ok();
    let paths: Vec<String> = copy.changed_paths().filter(|path| is_tree(path)).cloned().collect();
    if paths.is_empty() {
        return;
    }
    let (before, after) = changed_lines(document.sources(), &copy.sources(), &paths);
    let ids = assign_ids(document.sources(), &before, &after);
    let (mut rewritten, mut copies) = (Vec::new(), Vec::new());
    for (line, Assigned { id, is_copy_from_afar }) in after.into_iter().zip(ids) {
        // A file that goes back to what the disk holds is left so.
        if id != line.id && copy.content(&line.file) != document.saved_content(&line.file) {
            copies.extend(is_copy_from_afar.then(|| (line.id.clone(), id.clone())));
            rewritten.push(SourceLine { id, ..line });
        }
    }
    copy.write_lines(&rewritten);
    copy.copy_translations(document, &copies);
}

/// The lines of the nodes and keys that differ, as they were and as they are.
fn changed_lines(before: &Sources, after: &Sources, paths: &[String]) -> (Vec<SourceLine>, Vec<SourceLine>) {
    let mut finders = [before, after].map(LineFinder::new);
    let mut lines = [Vec::new(), Vec::new()];
    for path in paths {
        let trees: [Option<&Arc<Tree>>; 2] = [before, after].map(|sources| sources.trees.get(path));
        let [old_keys, new_keys] = trees.map(|tree| tree.map(|tree| &tree.blackboard));
        let mut level: [Vec<&Arc<Node>>; 2] = trees.map(|tree| tree.iter().flat_map(|tree| &tree.root).collect());
        for side in (0..2).filter(|_| old_keys != new_keys) {
            lines[side].extend(finders[side].in_keys(path));
        }
        while level.iter().any(|nodes| !nodes.is_empty()) {
            let shared: [FxHashSet<*const Node>; 2] =
                level.each_ref().map(|nodes| nodes.iter().map(|node| Arc::as_ptr(node)).collect());
            for side in 0..2 {
                level[side].retain(|node| !shared[1 - side].contains(&Arc::as_ptr(node)));
                lines[side].extend(level[side].iter().flat_map(|node| finders[side].in_node(path, node)));
                level[side] = level[side].iter().flat_map(|node| &node.children).collect();
            }
        }
    }
    lines.into()
}

struct Assigned {
    id: Name,
    /// It is a copy of a line of another file, as when a tree is inlined, and so starts with its translations.
    is_copy_from_afar: bool,
}

/// What two versions of one line may have in common.
#[derive(PartialEq, Eq, Hash)]
enum Likeness<'a> {
    /// Its place, its id and, since a derived id says nothing of which line it is, that one's text.
    Unmoved(&'a Name, &'a Holder, &'a str, &'a Name, Option<&'a str>),
    Id(&'a Name),
    Text(&'a str),
    Place(&'a Name, &'a Holder, &'a str),
}

/// The ways to know a line again, the surest first. Each is told whether the line is the earlier version.
const LIKENESSES: [fn(&SourceLine, bool) -> Option<Likeness<'_>>; 4] = [
    |line, _| {
        let text = line.is_id_derived.then_some(line.text.as_str());
        Some(Likeness::Unmoved(&line.file, &line.holder, &line.pointer, &line.id, text))
    },
    |line, is_old| (is_old && !line.is_blank() || !line.is_id_derived).then_some(Likeness::Id(&line.id)),
    |line, is_old| (!line.text.is_empty() && (is_old || line.is_id_derived)).then_some(Likeness::Text(&line.text)),
    // Two people who each add an item to one list must not get one id.
    |line, is_old| (!is_old || !line.is_blank()).then_some(Likeness::Place(&line.file, &line.holder, &line.pointer)),
];

/// One for each of `after`.
fn assign_ids(project: &Sources, before: &[SourceLine], after: &[SourceLine]) -> Vec<Assigned> {
    let mut ids: Vec<Option<Name>> = vec![None; after.len()];
    let mut is_claimed = vec![false; before.len()];
    let mut files_by_id: Option<FxHashMap<Name, Name>> = None;
    for (round, likeness) in LIKENESSES.iter().enumerate() {
        let mut unclaimed: FxHashMap<Likeness, VecDeque<usize>> = FxHashMap::default();
        for (at, line) in before.iter().enumerate().filter(|(at, _)| !is_claimed[*at]) {
            if let Some(likeness) = likeness(line, true) {
                unclaimed.entry(likeness).or_default().push_back(at);
            }
        }
        for (line, id) in after.iter().zip(&mut ids).filter(|(_, id)| id.is_none()) {
            if let Some(old) = likeness(line, false).and_then(|likeness| unclaimed.get_mut(&likeness)?.pop_front()) {
                (is_claimed[old], *id) = (true, Some(before[old].id.clone()));
            } else if round > 0 && matches!(likeness(line, false), Some(Likeness::Id(_))) {
                // An id that the project does not have is that of a line which was cut, or comes from elsewhere.
                let files = files_by_id.get_or_insert_with(|| files_by_line(project));
                if !files.contains_key(&line.id) {
                    files.insert(line.id.clone(), line.file.clone());
                    *id = Some(line.id.clone());
                }
            }
        }
    }
    let assigned = |(line, id): (&SourceLine, Option<Name>)| {
        let original = files_by_id.as_ref().and_then(|files| files.get(&line.id)).filter(|_| id.is_none());
        let id = id.unwrap_or_else(|| if line.is_blank() { line.id.clone() } else { fresh_line_id() });
        Assigned { id, is_copy_from_afar: original.is_some_and(|file| *file != line.file) }
    };
    after.iter().zip(ids).map(assigned).collect()
}

fn files_by_line(sources: &Sources) -> FxHashMap<Name, Name> {
    let mut finder = LineFinder::new(sources);
    sources.trees.keys().flat_map(|path| finder.in_tree(path)).map(|line| (line.id, line.file)).collect()
}
