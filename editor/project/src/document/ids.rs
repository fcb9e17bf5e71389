//! Random node ids, which keep two designers' additions apart in a merge.

use std::sync::Arc;

use rustc_hash::FxHashSet;
use treewright_model::{Name, Node, Tree};

use super::branches::edit_branch;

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

    /// A copy of a branch with a fresh id for every node.
    pub fn copy(&mut self, branch: &Arc<Node>) -> Arc<Node> {
        edit_branch(branch, |node| node.id = self.fresh())
    }
}
