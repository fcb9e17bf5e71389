//! Where a line is written, and how to write another value there.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::{Json, Name, Node, Tree};

/// The value that a line is, or is a part of.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Holder {
    Param {
        node: Name,
        param: Name,
    },
    KeyDefault(Name),
    /// In the catalog, so in no tree.
    ParamDefault {
        node_type: Name,
        param: Name,
    },
}

impl Holder {
    pub fn node(&self) -> Option<&Name> {
        if let Self::Param { node, .. } = self { Some(node) } else { None }
    }
}

/// A line as its author wrote it.
#[derive(Clone, Debug, PartialEq)]
pub struct SourceLine {
    /// The path of its tree; empty for a line of the catalog.
    pub file: Name,
    pub holder: Holder,
    /// A JSON pointer into the holder's value.
    pub pointer: String,
    pub id: Name,
    /// The id is not in the file, and was made from the line's place.
    pub is_id_derived: bool,
    /// As a template, so a plain string's braces are doubled.
    pub text: String,
}

impl SourceLine {
    /// Nothing has been written there yet, so its id is not its own: a line that moved away may have it.
    pub fn is_blank(&self) -> bool {
        self.is_id_derived && self.text.is_empty()
    }
}

/// The tree with each value in the place of its line. Branches that have none of them stay shared.
pub fn with_values(tree: &Tree, values: &[(&SourceLine, Json)]) -> Tree {
    let mut tree = tree.clone();
    let mut by_node: ByNode = FxHashMap::default();
    for (line, value) in values {
        match &line.holder {
            Holder::Param { node, param } => by_node.entry(node).or_default().push((param, &line.pointer, value)),
            Holder::KeyDefault(key) => {
                replace(tree.blackboard.get_mut(key).and_then(|key| key.default.as_mut()), &line.pointer, value);
            }
            Holder::ParamDefault { .. } => {}
        }
    }
    tree.root = tree.root.map(|root| rebuilt(&root, &by_node).unwrap_or(root));
    tree
}

pub(super) fn replace(whole: Option<&mut Json>, pointer: &str, value: &Json) {
    if let Some(place) = whole.and_then(|whole| whole.pointer_mut(pointer)) {
        *place = value.clone();
    }
}

/// For each node's id: parameters, pointers into them, and new values.
type ByNode<'a> = FxHashMap<&'a Name, Vec<(&'a Name, &'a String, &'a Json)>>;

/// `None` if nothing in the branch changes.
fn rebuilt(node: &Node, by_node: &ByNode) -> Option<Arc<Node>> {
    let mut copy: Option<Node> = None;
    for (param, pointer, value) in by_node.get(&node.id).into_iter().flatten() {
        replace(copy.get_or_insert_with(|| node.clone()).params.get_mut(param), pointer, value);
    }
    for (at, child) in node.children.iter().enumerate() {
        if let Some(child) = rebuilt(child, by_node) {
            copy.get_or_insert_with(|| node.clone()).children[at] = child;
        }
    }
    copy.map(Arc::new)
}
