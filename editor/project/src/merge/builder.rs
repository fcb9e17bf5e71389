//! Assembles a tree from tables of nodes and of their children.

use std::collections::BTreeMap;
use std::sync::Arc;

use treewright_model::{Name, Node, Tree};

use super::indexed::TOP;

#[derive(Default)]
pub struct TreeBuilder {
    /// Without their children.
    pub nodes: BTreeMap<Name, Node>,
    pub children: BTreeMap<Name, Vec<Name>>,
}

impl TreeBuilder {
    pub fn of(tree: &Tree) -> Self {
        let ids = |nodes: &[Arc<Node>]| nodes.iter().map(|node| node.id.clone()).collect::<Vec<Name>>();
        let lists = tree.nodes().map(|node| (node.id.clone(), ids(&node.children)));
        Self {
            nodes: tree.nodes().map(|node| (node.id.clone(), node.without_children())).collect(),
            children: lists.chain([(TOP.into(), ids(tree.root.as_slice()))]).collect(),
        }
    }

    /// The first node at the top, with all below it. Anything else is left out.
    pub fn into_root(mut self) -> Option<Arc<Node>> {
        let root = self.children.get(TOP)?.first()?.clone();
        self.take_branch(&root)
    }

    fn take_branch(&mut self, id: &Name) -> Option<Arc<Node>> {
        let mut node = self.nodes.remove(id)?;
        for child in self.children.remove(id).unwrap_or_default() {
            node.children.extend(self.take_branch(&child));
        }
        Some(Arc::new(node))
    }
}
