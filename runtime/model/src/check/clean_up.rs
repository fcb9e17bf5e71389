//! Finds what cannot stand in the clean-up of a `Finally`, which must finish at once.

use rustc_hash::FxHashMap;

use crate::format::node_label;
use crate::{BuiltIn, Kind, MAX_LEVELS, Node, Sources, Tree};

/// Remembers the first such node of each embedded file, so that each is walked once.
#[derive(Default)]
pub(super) struct CleanUps<'a>(FxHashMap<String, Option<&'a Node>>);

impl<'a> CleanUps<'a> {
    /// Each node of the clean-up's own file that is at fault, with the cause.
    pub fn faults(&mut self, sources: &'a Sources, tree: &Tree, clean_up: &'a Node) -> Vec<(&'a Node, String)> {
        let mut faults = Vec::new();
        let mut pending: Vec<&Node> = vec![clean_up];
        while let Some(node) = pending.pop() {
            if node.disabled {
                continue;
            }
            let embedded = || tree.embedded_paths(node).into_iter().find_map(|path| self.in_file(sources, path, 0));
            let Some(culprit) = Some(node).filter(|node| is_at_fault(sources, node)).or_else(embedded) else {
                // The clean-up of an inner `Finally` has its own check.
                let count = if sources.catalog.built_in(node) == Some(BuiltIn::Finally) { 1 } else { usize::MAX };
                pending.extend(node.children.iter().take(count).rev().map(|child| &**child));
                continue;
            };
            let label: String = node_label(culprit, &sources.catalog);
            faults.push((
                node,
                match sources.catalog.built_in(culprit) {
                    Some(BuiltIn::End) => format!("a clean-up cannot end the tree, as '{label}' does"),
                    _ => format!("a clean-up must finish at once, but '{label}' can take time"),
                },
            ));
        }
        faults
    }

    fn in_file(&mut self, sources: &'a Sources, path: String, level: usize) -> Option<&'a Node> {
        if let Some(known) = self.0.get(&path) {
            return *known;
        }
        let tree: &Tree = sources.trees.get(&path)?;
        let root: &Node = tree.root.as_ref()?;
        // What a cycle finds when it comes round.
        self.0.insert(path.clone(), None);
        let found: Option<&Node> = self.in_branch(sources, tree, root, level + 1);
        self.0.insert(path, found);
        found
    }

    fn in_branch(&mut self, sources: &'a Sources, tree: &Tree, node: &'a Node, level: usize) -> Option<&'a Node> {
        if node.disabled || level > MAX_LEVELS {
            return None;
        }
        if is_at_fault(sources, node) {
            return Some(node);
        }
        let embedded = tree.embedded_paths(node).into_iter().find_map(|path| self.in_file(sources, path, level));
        embedded.or_else(|| node.children.iter().find_map(|child| self.in_branch(sources, tree, child, level + 1)))
    }
}

fn is_at_fault(sources: &Sources, node: &Node) -> bool {
    sources.catalog.nodes.get(&node.type_name).is_some_and(|node_type| match node_type.built_in {
        Some(built_in) => built_in.outlasts_tick() || built_in == BuiltIn::End,
        None => !matches!(node_type.kind, Kind::Condition | Kind::Command),
    })
}
