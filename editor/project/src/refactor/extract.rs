//! Moving a branch into a tree of its own.

use std::collections::BTreeMap;
use std::sync::Arc;

use rustc_hash::FxHashSet;
use treewright_model::{EMBEDDED_TREE, Json, KeyDecl, Name, Node, Scope, Tree, key_binding};

use super::scenarios::Named;
use super::{WorkingCopy, replace_node};
use crate::document::{IdGenerator, display_name};
use crate::search::visit_keys;

impl WorkingCopy {
    /// Moves the branch at `id` to the new tree `path` and embeds that in its place. Returns the embedding's id.
    ///
    /// The keys that the branch uses become parameters that alias them, so it behaves as before.
    pub fn extract(&mut self, file: &str, id: &str, path: &str) -> Result<Name, String> {
        if self.sources.trees.keys().any(|taken| taken.to_lowercase() == path.to_lowercase()) {
            return Err(format!("There is already a tree '{}'.", display_name(path)));
        }
        let (tree, branch): (Arc<Tree>, Arc<Node>) = (self.tree(file)?, self.node(file, id)?);
        let blackboard: BTreeMap<Name, KeyDecl> = self.keys_for(&tree, &branch);
        let mut embedding: Node = Node {
            name: branch.name.clone(),
            weight: branch.weight,
            disabled: branch.disabled,
            ..Node::new(IdGenerator::for_tree(&tree).fresh(), EMBEDDED_TREE)
        };
        embedding.params.insert("tree", path);
        let parameters = blackboard.iter().filter(|(_, key)| key.scope == Scope::Parameter);
        let aliases: serde_json::Map<String, Json> =
            parameters.map(|(name, _)| (name.to_string(), key_binding(name))).collect();
        if !aliases.is_empty() {
            embedding.params.insert("keys", aliases);
        }

        let moved: FxHashSet<&str> = branch.descendants().map(|node| node.id.as_str()).collect();
        self.readdress(|within, rest, named| {
            let first_node: &str =
                rest.split_once('/').map(|(step, _)| step).or((named == Named::Node).then_some(rest))?;
            (within == file && moved.contains(first_node)).then(|| format!("{}/{rest}", embedding.id))
        });
        self.edit_tree(file, |tree| replace_node(tree, id, &embedding));
        let root: Node = Node { weight: None, disabled: false, ..Node::clone(&branch) };
        self.sources
            .trees
            .insert(path.to_owned(), Arc::new(Tree { blackboard, root: Some(root.into()), ..Tree::default() }));
        Ok(embedding.id)
    }

    fn keys_for(&self, tree: &Tree, branch: &Arc<Node>) -> BTreeMap<Name, KeyDecl> {
        let mut keys: BTreeMap<Name, KeyDecl> = BTreeMap::new();
        for node in branch.descendants() {
            visit_keys(node, &self.sources.catalog, |name, _| {
                if let Some(declared) = tree.blackboard.get(name) {
                    let scope: Scope = if declared.scope == Scope::Local { Scope::Parameter } else { declared.scope };
                    keys.entry(name.into()).or_insert_with(|| KeyDecl { scope, ..declared.clone() });
                }
            });
        }
        keys
    }
}
