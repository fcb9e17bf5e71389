//! Which nodes a set of runs reached. A node counts as reached through any tree that embeds it.

use std::collections::BTreeMap;
use std::sync::Arc;

use rustc_hash::FxHashSet;
use treewright_model::{Name, Node, Sources};
use treewright_project::text;
use treewright_runtime::outline::Outline;

#[derive(Clone, Debug, Default)]
pub struct Coverage {
    /// Node ids by file.
    reached: BTreeMap<String, FxHashSet<Name>>,
}

/// The coverage of one tree file. Disabled branches do not count.
pub struct FileCoverage {
    pub file: String,
    pub total: usize,
    pub missed: Vec<Arc<Node>>,
}

impl FileCoverage {
    /// "47 of 50 nodes reached", and that in per cent. It is rounded down, so 100 means all.
    pub fn summary(files: &[Self]) -> (String, usize) {
        let total: usize = files.iter().map(|file| file.total).sum();
        let reached: usize = total - files.iter().map(|file| file.missed.len()).sum::<usize>();
        (
            format!("{reached} of {} reached", text::count(total, "node")),
            (100 * reached).checked_div(total).unwrap_or(100),
        )
    }
}

impl Coverage {
    /// Adds a run; `started` is by node index.
    pub fn add(&mut self, outline: &Outline, started: &[bool]) {
        for node in outline.nodes().filter(|node| started[node.0 as usize]) {
            self.reached.entry(outline.file(node).to_owned()).or_default().insert(outline.source(node).id.clone());
        }
    }

    pub fn merge(&mut self, other: Self) {
        for (file, ids) in other.reached {
            self.reached.entry(file).or_default().extend(ids);
        }
    }

    pub fn is_reached(&self, file: &str, id: &str) -> bool {
        self.reached.get(file).is_some_and(|ids| ids.contains(id))
    }

    /// Every tree of the project, also those that no run touched.
    pub fn by_file(&self, sources: &Sources) -> Vec<FileCoverage> {
        let of_file = |file: &str, root: Option<&Arc<Node>>| {
            let nodes: Vec<&Arc<Node>> = root.map(enabled_nodes).unwrap_or_default();
            let missed = nodes.iter().filter(|node| !self.is_reached(file, &node.id)).map(|node| Arc::clone(node));
            FileCoverage { file: file.to_owned(), total: nodes.len(), missed: missed.collect() }
        };
        sources.trees.iter().map(|(file, tree)| of_file(file, tree.root.as_ref())).collect()
    }
}

fn enabled_nodes(root: &Arc<Node>) -> Vec<&Arc<Node>> {
    let mut nodes = Vec::new();
    let mut pending: Vec<&Arc<Node>> = vec![root];
    while let Some(node) = pending.pop() {
        if !node.disabled {
            nodes.push(node);
            pending.extend(node.children.iter().rev());
        }
    }
    nodes
}
