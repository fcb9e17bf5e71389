//! Whether a tree writes one of its keys.

use rustc_hash::FxHashSet;

use crate::{Json, Role, Sources, bound_key, named_key};

/// Whether a node of the tree at `path` has `key` as an output, or passes it on to an embedded tree that writes it.
pub(super) fn writes_key<'a>(sources: &'a Sources, path: &str, key: &'a str) -> bool {
    let mut pending = vec![(path.to_owned(), key)];
    let mut seen = FxHashSet::default();
    while let Some((path, key)) = pending.pop() {
        let Some(tree) = sources.trees.get(&path) else { continue };
        if !seen.insert((path, key)) {
            continue;
        }
        for node in tree.nodes() {
            let Some(node_type) = sources.catalog.nodes.get(&node.type_name) else { continue };
            for (param, spec) in &node_type.params {
                let given = node.param(param);
                if spec.output && given.and_then(named_key) == Some(key) {
                    return true;
                }
                let aliases = given.filter(|_| spec.role == Role::Keys).and_then(Json::as_object).into_iter().flatten();
                let inner_keys = aliases.filter(|(_, outer)| bound_key(outer) == Some(key));
                for (inner, _) in inner_keys {
                    pending.extend(tree.embedded_paths(node).into_iter().map(|path| (path, inner.as_str())));
                }
            }
        }
    }
    false
}
