//! The places and nodes that a change of shape is about.

use std::sync::Arc;

use treewright_model::{Address, Name, Node};

/// A place for nodes, by address.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Target {
    /// The top of an empty tree.
    Root,
    Before(Name),
    After(Name),
    /// After the node's last child.
    Into(Name),
}

/// A [`Target`] resolved against the document.
pub(super) struct InsertionPoint<'a> {
    pub file: &'a str,
    /// The address of the node that embeds `file`; [`Address::TOP`] for the top tree.
    pub embedding: Name,
    /// `None` at the top of the file.
    pub parent: Option<&'a Arc<Node>>,
    pub position: usize,
}

impl InsertionPoint<'_> {
    /// The address of a node of this file.
    pub fn address_of(&self, id: &str) -> Name {
        Address::new(&self.embedding).join(id)
    }
}

/// An address resolved against the document.
pub struct SelectedNode<'a> {
    pub address: Name,
    pub file: &'a str,
    pub node: &'a Arc<Node>,
    pub parent: Option<&'a Arc<Node>>,
    pub position: usize,
}

impl SelectedNode<'_> {
    /// The address of a node of the same file.
    pub fn address_of(&self, id: &str) -> Name {
        Address::new(&self.address).with_name(id)
    }

    pub fn is_under(&self, file: &str, parent: Option<&Arc<Node>>) -> bool {
        self.file == file && self.parent.map(Arc::as_ptr) == parent.map(Arc::as_ptr)
    }
}
