//! Which trees of a project embed which, disabled branches included.

use std::collections::BTreeMap;
use std::sync::Arc;

use rustc_hash::FxHashSet;
use treewright_model::{Sources, Tree};

/// The tree at `path` and all that it embeds, however indirectly.
pub fn reachable_trees<'a>(sources: &'a Sources, path: &str) -> BTreeMap<&'a String, &'a Arc<Tree>> {
    let mut found = BTreeMap::new();
    let mut pending = vec![path.to_owned()];
    while let Some(path) = pending.pop() {
        if let Some((path, tree)) = sources.trees.get_key_value(&path)
            && found.insert(path, tree).is_none()
        {
            pending.extend(tree.nodes().filter_map(|node| node.embedded_path()));
        }
    }
    found
}

/// The trees of a project that some tree embeds.
#[derive(Default)]
pub struct EmbeddedTrees(FxHashSet<String>);

impl EmbeddedTrees {
    pub fn of(sources: &Sources) -> Self {
        Self(sources.trees.values().flat_map(|tree| tree.nodes()).filter_map(|node| node.embedded_path()).collect())
    }

    pub fn contains(&self, path: &str) -> bool {
        self.0.contains(path)
    }
}
