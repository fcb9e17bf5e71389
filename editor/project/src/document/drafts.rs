//! The nodes that a change of shape is about, and the copies of trees that it works on.

use std::collections::BTreeMap;
use std::sync::Arc;

use rustc_hash::FxHashSet;
use treewright_model::format::Fragment;
use treewright_model::{Name, Node, Tree};

use super::branches::{edit_nodes, replace_nodes};
use super::target::Slot;
use super::{Document, Edit, IdGenerator, Refusal, Transaction, address_prefix};

/// A node that an edit is about.
pub struct Chosen<'a> {
    pub address: Name,
    pub file: &'a str,
    pub node: &'a Arc<Node>,
    pub parent: Option<&'a Arc<Node>>,
    pub position: usize,
}

impl Chosen<'_> {
    /// The address of another node of the same file.
    pub fn neighbour(&self, id: &str) -> Name {
        format!("{}{id}", address_prefix(&self.address)).into()
    }

    pub fn is_under(&self, file: &str, parent: Option<&Arc<Node>>) -> bool {
        self.file == file && self.parent.map(Arc::as_ptr) == parent.map(Arc::as_ptr)
    }
}

/// Working copies of the trees that an edit changes.
pub struct Drafts<'a> {
    document: &'a Document,
    trees: BTreeMap<&'a str, Tree>,
}

impl<'a> Drafts<'a> {
    pub fn new(document: &'a Document) -> Self {
        Self { document, trees: BTreeMap::new() }
    }

    pub fn tree(&mut self, file: &'a str) -> &mut Tree {
        self.trees
            .entry(file)
            .or_insert_with(|| self.document.tree(file).map(|tree| (**tree).clone()).unwrap_or_default())
    }

    pub fn replace(
        &mut self,
        chosen: &[Chosen<'a>],
        mut replacement: impl FnMut(&'a str, Arc<Node>) -> Vec<Arc<Node>>,
    ) {
        let mut ids_by_file: BTreeMap<&str, FxHashSet<&Name>> = BTreeMap::new();
        for each in chosen {
            ids_by_file.entry(each.file).or_default().insert(&each.node.id);
        }
        for (file, ids) in ids_by_file {
            replace_nodes(self.tree(file), |node| ids.contains(&node.id), |node| replacement(file, node));
        }
    }

    /// Gives the addresses of the branches. At the top of a file, a Sequence holds them if one root cannot.
    pub fn insert(&mut self, slot: &Slot<'a>, fragment: Fragment) -> Vec<Name> {
        let tree: &mut Tree = self.tree(slot.file);
        for (name, key) in fragment.blackboard {
            tree.blackboard.entry(name).or_insert(key);
        }
        let splice = |siblings: &mut Vec<Arc<Node>>| {
            let at: usize = slot.position.min(siblings.len());
            siblings.splice(at..at, fragment.nodes.iter().cloned());
        };
        if let Some(parent) = slot.parent {
            edit_nodes(tree, |node| node.id == parent.id, |node| splice(&mut node.children));
        } else {
            let mut children: Vec<Arc<Node>> = tree.root.iter().cloned().collect();
            splice(&mut children);
            tree.root = if children.len() > 1 {
                Some(Arc::new(Node { children, ..Node::new(IdGenerator::for_tree(tree).fresh(), "Sequence") }))
            } else {
                children.pop()
            };
        }
        fragment.nodes.iter().map(|node| format!("{}{}", slot.prefix, node.id).into()).collect()
    }

    pub fn finish(self, label: String, selection: Vec<Name>) -> Result<Edit, Refusal> {
        let put = |transaction: Transaction, (file, tree): (&str, Tree)| transaction.put(file, tree);
        Ok(Edit { transaction: self.trees.into_iter().fold(Transaction::new(label), put), selection })
    }
}
