//! Finds the files that were renamed between two versions of a project.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashMap;
use treewright_model::{Node, ProjectPath, Tree};

use super::snapshot::{Files, Snapshot};
use crate::document::Content;
use crate::scenario::ScenarioFile;

/// With more pairs of deleted and created files than this, only files of the same name are compared.
const MAX_PAIRS: usize = 10_000;

/// From each old path to its new one. Moves that the editor made are known; the rest are found by likeness.
pub fn find_moves(base: &Files, side: &Snapshot) -> BTreeMap<String, String> {
    let only_in = |files: &'_ Files, other: &Files| -> BTreeSet<String> {
        let readable = files.iter().filter(|(path, content)| content.kind().is_some() && !other.contains_key(*path));
        readable.map(|(path, _)| path.clone()).collect()
    };
    let (mut deleted, mut created) = (only_in(base, &side.files), only_in(&side.files, base));
    let mut moves = BTreeMap::new();
    for (new, old) in &side.origins {
        if created.contains(new) && deleted.remove(old) {
            created.remove(new);
            moves.insert(old.clone(), new.clone());
        }
    }
    let name = |path: &str| ProjectPath::new(path).file_name().to_lowercase();
    let compares_all = deleted.len() * created.len() <= MAX_PAIRS;
    let group = |path: &str| if compares_all { String::new() } else { name(path) };
    let mut groups: BTreeMap<String, Vec<&String>> = BTreeMap::new();
    created.iter().for_each(|new| groups.entry(group(new)).or_default().push(new));
    let mut candidates = Vec::new();
    for old in &deleted {
        for new in groups.get(&group(old)).into_iter().flatten() {
            let has_same_name = name(old) == name(new);
            if let Some(likeness) = likeness(&base[old], &side.files[*new], has_same_name) {
                candidates.push((has_same_name, likeness, old, *new));
            }
        }
    }
    candidates.sort_unstable();
    let mut taken = BTreeSet::new();
    for (_, _, old, new) in candidates.into_iter().rev() {
        if !moves.contains_key(old) && taken.insert(new) {
            moves.insert(old.clone(), new.clone());
        }
    }
    moves
}

/// In percent, if one may be the other after a rename and a few edits.
fn likeness(old: &Content, new: &Content, has_same_name: bool) -> Option<usize> {
    match (old, new) {
        _ if old == new => Some(100),
        (Content::Tree(old), Content::Tree(new)) => tree_likeness(old, new, has_same_name),
        (Content::Scenario(old), Content::Scenario(new)) => {
            let follows_its_tree = **old == ScenarioFile { tree: old.tree.clone(), ..ScenarioFile::clone(new) };
            (has_same_name && (follows_its_tree || old.tree == new.tree)).then_some(50)
        }
        _ => None,
    }
}

/// The share of the nodes that are the same. Ids alone prove little, since many trees have a `root`.
fn tree_likeness(old: &Tree, new: &Tree, has_same_name: bool) -> Option<usize> {
    let old_nodes: FxHashMap<&str, &Node> = old.nodes().map(|node| (node.id.as_str(), &**node)).collect();
    let is_same =
        |old: &Node, new: &Node| if has_same_name { old.type_name == new.type_name } else { old.same_fields(new) };
    let same = new.nodes().filter(|node| old_nodes.get(node.id.as_str()).is_some_and(|old| is_same(old, node))).count();
    let likeness = 99 * same / old_nodes.len().max(new.nodes().count()).max(1);
    (likeness >= 49 && (same > 1 || has_same_name)).then_some(likeness)
}
