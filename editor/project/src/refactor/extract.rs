//! Moving a branch into a tree of its own.

use std::collections::BTreeMap;
use std::sync::Arc;

use rustc_hash::FxHashSet;
use treewright_model::{Address, BuiltIn, Catalog, KeyDecl, Name, Node, Scope, Tree, key_binding, renamed_step};

use crate::document::{AddressKind, IdGenerator, Refusal, WorkingCopy, display_name, replace_node};
use crate::keys::{key_usage, set_argument};

impl WorkingCopy<'_> {
    /// Moves the branch at `id` to the new tree `path` and embeds that in its place. Returns the embedding's id.
    ///
    /// The keys that the branch uses become parameters that alias them, so it behaves as before.
    pub fn extract(&mut self, file: &str, id: &str, path: &str) -> Result<Name, Refusal> {
        if self.sources().trees.keys().any(|taken| taken.to_lowercase() == path.to_lowercase()) {
            return Err(format!("There is already a tree '{}'.", display_name(path)).into());
        }
        let (tree, branch): (Arc<Tree>, Arc<Node>) = (self.tree(file)?, self.node(file, id)?);
        // What its parent reads of it stays behind, on the embedding.
        let root =
            Arc::new(Node { weight: None, as_child: Default::default(), disabled: false, ..Node::clone(&branch) });
        let blackboard: BTreeMap<Name, KeyDecl> = as_parameters(&tree, &root, self.catalog());
        let mut embedding = Node {
            name: branch.name.clone(),
            weight: branch.weight.clone(),
            as_child: branch.as_child.clone(),
            disabled: branch.disabled,
            ..Node::new(IdGenerator::for_tree(&tree).fresh(), BuiltIn::EmbeddedTree)
        };
        embedding.params.insert("tree", path);
        for (name, _) in blackboard.iter().filter(|(_, key)| key.scope == Scope::Parameter) {
            set_argument(&mut embedding, name, key_binding(name));
        }

        let moved: FxHashSet<&str> = branch.descendants().map(|node| node.id.as_str()).collect();
        self.readdress(|within, address, kind| {
            let first_node = address.steps().next().filter(|_| address.is_embedded() || kind == AddressKind::Node)?;
            let is_moved = renamed_step(first_node, |id| moved.contains(id).then(|| id.into())).is_some();
            (within == file && is_moved).then(|| Address::new(&embedding.id).join(address.as_str()))
        });
        self.edit_tree(file, |tree| replace_node(tree, id, &embedding))?;
        self.put(path, Tree { blackboard, root: Some(root), ..Tree::default() });
        Ok(embedding.id)
    }
}

/// The keys of `tree` that the branch uses, with its locals turned into parameters.
fn as_parameters(tree: &Tree, branch: &Arc<Node>, catalog: &Catalog) -> BTreeMap<Name, KeyDecl> {
    let declared = |name: &str| {
        let key = tree.blackboard.get(name)?;
        let scope = if key.scope == Scope::Local { Scope::Parameter } else { key.scope };
        Some((Name::from(name), KeyDecl { scope, ..key.clone() }))
    };
    key_usage(branch.descendants(), &tree.blackboard, catalog).into_keys().filter_map(declared).collect()
}
