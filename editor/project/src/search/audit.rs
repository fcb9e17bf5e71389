//! How often a project uses each node type.

use rustc_hash::FxHashMap;
use treewright_model::{Name, Sources};

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct TypeUsage {
    pub name: Name,
    pub nodes: usize,
    pub trees: usize,
}

/// Every type that the catalog declares or a tree uses, the most used first.
pub fn audit(sources: &Sources) -> Vec<TypeUsage> {
    // For each type: its usage, and the last tree that it was counted in.
    let mut counts: FxHashMap<&Name, (TypeUsage, Option<usize>)> =
        sources.catalog.nodes.keys().map(|name| (name, Default::default())).collect();
    for (position, tree) in sources.trees.values().enumerate() {
        for node in tree.nodes() {
            let (usage, last_tree) = counts.entry(&node.type_name).or_default();
            usage.nodes += 1;
            usage.trees += usize::from(last_tree.replace(position) != Some(position));
        }
    }
    let mut usages: Vec<TypeUsage> =
        counts.into_iter().map(|(name, (usage, _))| TypeUsage { name: name.clone(), ..usage }).collect();
    usages.sort_by(|left, right| right.nodes.cmp(&left.nodes).then_with(|| left.name.cmp(&right.name)));
    usages
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::fixtures::sources;

    #[test]
    fn counts_nodes_and_trees_of_used_unused_and_unknown_types() {
        let children = json!([{ "type": "FlyTo" }, { "type": "FlyTo" }, { "type": "Mystery" }]);
        let usages: Vec<TypeUsage> = audit(&sources([
            ("a", json!({ "root": { "type": "Sequence", "children": children } })),
            ("b", json!({ "root": { "type": "FlyTo" } })),
        ]));
        assert_eq!(usages[0], TypeUsage { name: "FlyTo".into(), nodes: 3, trees: 2 });
        let nodes_of = |name: &str| usages.iter().find(|usage| usage.name == name).map(|usage| usage.nodes);
        assert_eq!((nodes_of("Mystery"), nodes_of("FlyAway")), (Some(1), Some(0)));
    }
}
