//! Trees as tables by node id.

use std::collections::BTreeMap;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use treewright_model::format::node_label;
use treewright_model::{Catalog, Name, Node, Tree};

/// Stands for the parent of the root. No node has this id.
pub const TOP: &str = "";

/// A tree to look things up in.
pub struct Flat<'a> {
    pub tree: &'a Tree,
    /// Each node, and its parent's id.
    entries: FxHashMap<&'a str, (&'a Node, &'a str)>,
}

impl<'a> Flat<'a> {
    pub fn of(tree: &'a Tree) -> Self {
        let root = tree.root.iter().map(|root| (root.id.as_str(), (&**root, TOP)));
        let below = |parent: &'a Arc<Node>| parent.children.iter().map(|child| (&*child.id, (&**child, &*parent.id)));
        Self { tree, entries: root.chain(tree.nodes().flat_map(below)).collect() }
    }

    /// Parents before children.
    pub fn ids(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        self.tree.nodes().map(|node| node.id.as_str())
    }

    pub fn node(&self, id: &str) -> Option<&'a Node> {
        Some(self.entries.get(id)?.0)
    }

    pub fn parent(&self, id: &str) -> Option<&'a str> {
        Some(self.entries.get(id)?.1)
    }

    pub fn children(&self, id: &str) -> impl DoubleEndedIterator<Item = &'a str> + use<'a> {
        let children: &[Arc<Node>] = match self.node(id) {
            _ if id == TOP => self.tree.root.as_slice(),
            node => node.map_or(&[], |node| &node.children),
        };
        children.iter().map(|child| child.id.as_str())
    }

    /// `'Wait 2 s'`
    pub fn quoted(&self, id: &str, catalog: &Catalog) -> String {
        format!("'{}'", self.node(id).map_or(id.to_owned(), |node| node_label(node, catalog)))
    }

    /// `'Wait 2 s' [x7a2]`
    pub fn tagged(&self, id: &str, catalog: &Catalog) -> String {
        format!("{} [{id}]", self.quoted(id, catalog))
    }

    /// "under 'Ambush'"
    pub fn position(&self, id: &str, catalog: &Catalog) -> String {
        match self.parent(id) {
            None | Some(TOP) => "at the top".to_owned(),
            Some(parent) => format!("under {}", self.quoted(parent, catalog)),
        }
    }
}

pub fn childless(node: &Node) -> Node {
    Node { children: Vec::new(), ..node.clone() }
}

/// A tree that is being put together.
#[derive(Default)]
pub struct Draft {
    /// Without their children.
    pub nodes: BTreeMap<Name, Node>,
    pub children: BTreeMap<Name, Vec<Name>>,
}

impl Draft {
    pub fn of(tree: &Tree) -> Self {
        let ids = |nodes: &[Arc<Node>]| nodes.iter().map(|node| node.id.clone()).collect::<Vec<Name>>();
        let lists = tree.nodes().map(|node| (node.id.clone(), ids(&node.children)));
        Self {
            nodes: tree.nodes().map(|node| (node.id.clone(), childless(node))).collect(),
            children: lists.chain([(TOP.into(), ids(tree.root.as_slice()))]).collect(),
        }
    }

    /// The first node at the top, with all below it. Anything else is left out.
    pub fn into_root(mut self) -> Option<Arc<Node>> {
        let root: Name = self.children.get(TOP)?.first()?.clone();
        self.take_branch(&root)
    }

    fn take_branch(&mut self, id: &Name) -> Option<Arc<Node>> {
        let mut node: Node = self.nodes.remove(id)?;
        for child in self.children.remove(id).unwrap_or_default() {
            node.children.extend(self.take_branch(&child));
        }
        Some(Arc::new(node))
    }
}
