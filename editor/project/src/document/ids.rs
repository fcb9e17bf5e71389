//! Random node ids, which keep two designers' additions apart in a merge.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use treewright_model::{Name, Node, Tree};

use super::index::TreeIndex;

const ID_LENGTH: usize = 6;

/// Makes ids that one tree does not have yet.
pub struct IdGenerator<'a> {
    index: Option<&'a TreeIndex>,
    /// Besides those in the index.
    taken: FxHashSet<Name>,
}

impl<'a> IdGenerator<'a> {
    pub fn for_tree(tree: &Tree) -> Self {
        Self { index: None, taken: tree.nodes().map(|node| node.id.clone()).collect() }
    }

    /// Does not walk the tree.
    pub fn for_index(index: &'a TreeIndex) -> Self {
        Self { index: Some(index), taken: FxHashSet::default() }
    }

    pub fn fresh(&mut self) -> Name {
        loop {
            let id: Name = std::iter::repeat_with(|| fastrand::digit(36)).take(ID_LENGTH).collect();
            if self.claim(&id) {
                return id;
            }
        }
    }

    /// Claims `id`, or a fresh one if it is taken.
    pub fn keep_if_free(&mut self, id: &Name) -> Name {
        if self.claim(id) { id.clone() } else { self.fresh() }
    }

    /// Returns whether it was free.
    fn claim(&mut self, id: &Name) -> bool {
        self.index.is_none_or(|index| index.node(id).is_none()) && self.taken.insert(id.clone())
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
