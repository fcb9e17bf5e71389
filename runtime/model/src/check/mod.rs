//! The one checker behind the editor, the command line and the game.
//!
//! Checking a file also resolves it: the compiler starts from what the checker read, so the two cannot disagree.

mod arguments;
mod children;
mod clean_up;
mod embedding;
mod key_writes;
mod nodes;
mod params;
mod resolved;
mod templates;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use nodes::Output;
pub use resolved::{Arg, File, Resolved, ResolvedTransition};

use crate::compact::inserted;
use crate::{Diagnostic, Node, Sources};

/// The problems of one tree file, with those that its embeddings cause: cycles, limits and clashing shared keys.
pub fn check_tree(sources: &Sources, path: &str) -> Vec<Diagnostic> {
    let mut problems: Vec<Diagnostic> = nodes::resolve_file(sources, path, Output::ProblemsOnly).1;
    problems.extend(embedding::check_embeddings(sources, path));
    problems
}

/// The problems of a tree and of every tree that it embeds. It can run if none is an error.
pub fn check_with_embedded(sources: &Sources, path: &str) -> Vec<Diagnostic> {
    resolve_with_embedded(sources, path).1
}

/// `path` and every tree that it embeds in an enabled branch, however indirectly, that `sources` has.
pub fn embedded_trees(sources: &Sources, path: &str) -> Vec<String> {
    let mut found = vec![path.to_owned()];
    let mut seen: BTreeSet<String> = inserted(found.clone());
    let mut next: usize = 0;
    while let Some(file) = found.get(next) {
        let tree = sources.trees.get(file);
        let mut pending: Vec<&Node> = tree.and_then(|tree| tree.root.as_deref()).into_iter().collect();
        while let Some((tree, node)) = tree.zip(pending.pop()) {
            if !node.disabled {
                let embedded = tree.embedded_paths(node).into_iter();
                found.extend(embedded.filter(|inner| sources.trees.contains_key(inner) && seen.insert(inner.clone())));
                pending.extend(node.children.iter().rev().map(Arc::as_ref));
            }
        }
        next += 1;
    }
    found
}

/// Like [`check_with_embedded`], with each file as the checker read it. Its nodes have their lines in the language of
/// `sources`, and its tree is as written.
pub fn resolve_with_embedded(sources: &Sources, path: &str) -> (BTreeMap<String, File>, Vec<Diagnostic>) {
    let mut files: BTreeMap<String, File> = BTreeMap::new();
    let mut problems: Vec<Diagnostic> = Vec::new();
    let paths = embedded_trees(sources, path);
    let translated = sources.language.as_ref().map(|language| language.translate(sources, &paths));
    for each in paths {
        let (mut file, found) =
            nodes::resolve_file(translated.as_ref().unwrap_or(sources), &each, Output::ResolvedNodes);
        file.tree = sources.trees.get(&each).cloned().unwrap_or_default();
        problems.extend(found);
        files.insert(each, file);
    }
    problems.extend(embedding::check_embeddings(sources, path));
    (files, problems)
}
