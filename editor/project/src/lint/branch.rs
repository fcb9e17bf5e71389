//! The enabled nodes of a tree, each with what it may do.

use rustc_hash::FxHashMap;
use treewright_model::{BuiltIn, Kind, MAX_LEVELS, Node, Sources, Tree};

use super::behaviour::{Behaviour, Opening};

pub struct Branch<'a> {
    pub node: &'a Node,
    /// `None` for a type that the catalog lacks.
    pub kind: Option<Kind>,
    pub built_in: Option<BuiltIn>,
    /// For an embedding, that of its tree.
    pub behaviour: Behaviour<'a>,
    /// Without those that run as if they were absent.
    pub children: Vec<Branch<'a>>,
}

impl<'a> Branch<'a> {
    /// `None` if the tree has no enabled root.
    pub fn of_tree(sources: &'a Sources, tree: &'a Tree) -> Option<Self> {
        Analysis { sources, embedded: FxHashMap::default() }.branch(tree.root.as_ref()?, 1)
    }

    /// For a Priority: each child but the last that begins with a wait, and that wait.
    pub fn blocking_waits(&self) -> impl Iterator<Item = (&Self, &'a Node)> {
        let earlier = self.children.split_last().filter(|_| self.built_in == Some(BuiltIn::Priority));
        earlier.into_iter().flat_map(|(_, earlier)| earlier).filter_map(|child| match child.behaviour.opening {
            Opening::Wait(wait) => Some((child, wait)),
            _ => None,
        })
    }
}

struct Analysis<'a> {
    sources: &'a Sources,
    /// By path, so that each embedded tree is analysed once.
    embedded: FxHashMap<String, Option<Behaviour<'a>>>,
}

impl<'a> Analysis<'a> {
    /// `None` for a branch that runs as if it were absent.
    fn branch(&mut self, node: &'a Node, level: usize) -> Option<Branch<'a>> {
        if node.disabled {
            return None;
        }
        let node_type = self.sources.catalog.nodes.get(&node.type_name);
        let (kind, built_in) = (node_type.map(|known| known.kind), node_type.and_then(|known| known.built_in));
        let unknown = Branch { node, kind, built_in, behaviour: Behaviour::UNKNOWN, children: Vec::new() };
        if level > MAX_LEVELS {
            return Some(unknown);
        }
        if let Some(path) = node.embedded_path() {
            return Some(Branch { behaviour: self.embedded(path, level)?, ..unknown });
        }
        let children: Vec<Branch> = node.children.iter().filter_map(|child| self.branch(child, level + 1)).collect();
        let behaviour = match node_type {
            _ if kind == Some(Kind::Decorator) && children.is_empty() && !node.children.is_empty() => return None,
            // A parent with no children, or an embedding with no tree, is unfinished: no reason to warn of its siblings.
            Some(known) if children.is_empty() && !known.kind.is_leaf() => Behaviour::UNKNOWN,
            Some(_) if built_in == Some(BuiltIn::EmbeddedTree) => Behaviour::UNKNOWN,
            Some(known) => {
                let children: Vec<Behaviour> = children.iter().map(|child| child.behaviour).collect();
                Behaviour::of(node, known, &children)
            }
            None => Behaviour::UNKNOWN,
        };
        Some(Branch { behaviour, children, ..unknown })
    }

    fn embedded(&mut self, path: String, level: usize) -> Option<Behaviour<'a>> {
        if let Some(known) = self.embedded.get(&path) {
            return *known;
        }
        let Some(root) = self.sources.trees.get(&path).and_then(|tree| tree.root.as_ref()) else {
            return Some(Behaviour::UNKNOWN);
        };
        // A cycle of embeddings finds this entry, and ends.
        self.embedded.insert(path.clone(), Some(Behaviour::UNKNOWN));
        let behaviour = self.branch(root, level + 1).map(|root| root.behaviour);
        self.embedded.insert(path, behaviour);
        behaviour
    }
}
