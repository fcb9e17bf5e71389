//! Random node ids, which keep two designers' additions apart in a merge.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use treewright_model::{Name, Node, Tree};

const ID_LENGTH: usize = 6;

/// Makes ids that one tree does not have yet.
pub struct IdGenerator {
    taken: FxHashSet<Name>,
}

impl IdGenerator {
    pub fn for_tree(tree: &Tree) -> Self {
        Self { taken: tree.nodes().map(|node| node.id.clone()).collect() }
    }

    pub fn fresh(&mut self) -> Name {
        loop {
            let id: Name = std::iter::repeat_with(|| fastrand::digit(36)).take(ID_LENGTH).collect();
            if self.taken.insert(id.clone()) {
                return id;
            }
        }
    }

    /// Claims `id`, or a fresh one if it is taken.
    pub fn keep_if_free(&mut self, id: &Name) -> Name {
        if self.taken.insert(id.clone()) { id.clone() } else { self.fresh() }
    }
}

/// Copies of the branches, with the id that `new_id` gives for each node. The transitions among them follow.
pub fn renumbered(branches: &[Arc<Node>], new_id: &mut impl FnMut(&Name) -> Name) -> Vec<Arc<Node>> {
    let mut holder = Node { children: branches.to_vec(), ..Node::default() };
    renumber_below(&mut holder, new_id);
    holder.children
}

fn renumber_below(parent: &mut Node, new_id: &mut impl FnMut(&Name) -> Name) {
    let mut new_ids = FxHashMap::default();
    for child in parent.children.iter_mut().map(Arc::make_mut) {
        let id = new_id(&child.id);
        new_ids.entry(std::mem::replace(&mut child.id, id.clone())).or_insert(id);
        renumber_below(child, new_id);
    }
    parent.retarget_states(&|id| Some(new_ids.get(id).cloned().unwrap_or_else(|| id.into())));
}
