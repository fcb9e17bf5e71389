//! Looks up a tree's nodes by id, with a stand-in parent for the root, and names them in messages.

use treewright_model::format::node_label;
use treewright_model::{Catalog, EMBEDDED_TREE, Node, Tree};

use crate::document::TreeIndex;

/// Stands for the parent of the root. No node has this id.
pub const TOP: &str = "";

pub struct IndexedTree<'a> {
    pub tree: &'a Tree,
    pub index: TreeIndex,
}

impl<'a> IndexedTree<'a> {
    pub fn of(tree: &'a Tree) -> Self {
        Self { tree, index: TreeIndex::new(tree) }
    }

    /// Parents before children.
    pub fn ids(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        self.tree.nodes().map(|node| node.id.as_str())
    }

    pub fn node(&self, id: &str) -> Option<&Node> {
        self.index.node(id).map(|node| &**node)
    }

    pub fn parent(&self, id: &str) -> Option<&str> {
        match self.index.parent(id) {
            Some(parent) => Some(&parent.id),
            None => self.node(id).map(|_| TOP),
        }
    }

    fn child_nodes(&self, id: &str) -> &[std::sync::Arc<Node>] {
        if id == TOP { self.tree.root.as_slice() } else { self.node(id).map_or(&[], |node| &node.children) }
    }

    pub fn children<'b>(&'b self, id: &str) -> impl DoubleEndedIterator<Item = &'b str> + use<'b> {
        self.child_nodes(id).iter().map(|child| child.id.as_str())
    }

    pub fn previous_sibling(&self, id: &str) -> Option<&str> {
        Some(&self.child_nodes(self.parent(id)?)[self.index.position(id)?.checked_sub(1)?].id)
    }

    /// The node of `new` that stands where `id` stood, if a branch was extracted or inlined there.
    pub fn replacement<'b>(&self, id: &str, new: &'b IndexedTree) -> Option<&'b str> {
        let (node, parent) = (self.node(id).filter(|_| new.node(id).is_none())?, self.parent(id)?);
        let (before, after, at) = (self.child_nodes(parent), new.child_nodes(parent), self.index.position(id)?);
        let place_of =
            |sibling: &Node| new.index.position(&sibling.id).filter(|_| new.parent(&sibling.id) == Some(parent));
        let from_left = at.checked_sub(1).map_or(Some(0), |left| Some(place_of(&before[left])? + 1));
        let from_right =
            before.get(at + 1).map_or(Some(after.len()), |right| place_of(right)).and_then(|end| end.checked_sub(1));
        let is_swap = |other: &Node| {
            self.node(&other.id).is_none() && (node.type_name == EMBEDDED_TREE || other.type_name == EMBEDDED_TREE)
        };
        let mut others = from_left.into_iter().chain(from_right).filter_map(|at| after.get(at));
        others.find(|other| is_swap(other)).map(|other| other.id.as_str())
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
