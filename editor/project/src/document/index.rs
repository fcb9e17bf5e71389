//! Finds a tree's nodes, and their parents, by id.

use std::hash::BuildHasher;
use std::sync::Arc;

use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;
use treewright_model::{Node, Tree};

struct Entry {
    node: Arc<Node>,
    /// Of its id. Keeping it spares a second visit to every node, which is what an index of a large tree costs.
    hash: u64,
    parent: Option<u32>,
    position: u32,
}

/// One version of one tree, flattened with parents before children. It holds the candidates of an embedding
/// whose tree is chosen by a key as that node's children.
#[derive(Default)]
pub struct TreeIndex {
    entries: Vec<Entry>,
    by_id: HashTable<u32>,
    candidate_count: usize,
}

impl TreeIndex {
    pub fn new(tree: &Tree) -> Self {
        let mut index = Self::default();
        if let Some(root) = &tree.root {
            index.add(tree, root, None, 0);
        }
        let Self { entries, by_id, .. } = &mut index;
        let hash_at = |at: &u32| entries[*at as usize].hash;
        by_id.reserve(entries.len(), hash_at);
        for (entry, at) in entries.iter().zip(0..) {
            let is_same =
                |other: &u32| hash_at(other) == entry.hash && entries[*other as usize].node.id == entry.node.id;
            by_id.entry(entry.hash, is_same, hash_at).insert(at);
        }
        index
    }

    fn add(&mut self, tree: &Tree, node: &Arc<Node>, parent: Option<u32>, position: u32) {
        let at = self.entries.len() as u32;
        self.entries.push(Entry {
            node: node.clone(),
            hash: FxBuildHasher.hash_one(node.id.as_str()),
            parent,
            position,
        });
        let candidates: Vec<Arc<Node>> = tree.candidates(node);
        self.candidate_count += candidates.len();
        for (child, position) in node.children.iter().chain(&candidates).zip(0..) {
            self.add(tree, child, Some(at), position);
        }
    }

    fn entry(&self, id: &str) -> Option<&Entry> {
        self.order(id).map(|at| &self.entries[at])
    }

    /// How many nodes the file has.
    pub fn node_count(&self) -> usize {
        self.entries.len() - self.candidate_count
    }

    /// For a candidate, the embedding whose key can choose it.
    pub fn chooser_of(&self, id: &str) -> Option<&Arc<Node>> {
        self.parent(id).filter(|parent| parent.choosing_key().is_some() && parent.children.iter().all(|it| it.id != id))
    }

    pub fn node(&self, id: &str) -> Option<&Arc<Node>> {
        self.entry(id).map(|entry| &entry.node)
    }

    pub fn parent(&self, id: &str) -> Option<&Arc<Node>> {
        self.ancestors(id).next()
    }

    /// Where the node stands among its parent's children.
    pub fn position(&self, id: &str) -> Option<usize> {
        self.entry(id).map(|entry| entry.position as usize)
    }

    /// Where the node stands in the whole tree, read from the top.
    pub fn order(&self, id: &str) -> Option<usize> {
        self.by_id
            .find(FxBuildHasher.hash_one(id), |at| self.entries[*at as usize].node.id == id)
            .map(|at| *at as usize)
    }

    /// From the parent up to the root.
    pub fn ancestors<'a>(&'a self, id: &str) -> impl Iterator<Item = &'a Arc<Node>> + use<'a> {
        let above = |entry: &Entry| entry.parent.map(|at| &self.entries[at as usize]);
        std::iter::successors(self.entry(id).and_then(above), move |entry| above(entry)).map(|entry| &entry.node)
    }
}
