//! The enabled nodes of a tree, each with what it may do.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use treewright_model::{BuiltIn, Kind, MAX_LEVELS, Node, NodeType, Sources, Tree};

use super::behaviour::{Behaviour, Opening};

pub struct Branch<'a> {
    pub node: &'a Node,
    /// `None` for a type that the catalog lacks.
    pub kind: Option<Kind>,
    pub built_in: Option<BuiltIn>,
    /// For an embedding, that of its tree.
    pub behaviour: Behaviour<'a>,
    /// Without those that run as if they were absent. If a key chooses its tree, one for each candidate, with the same node.
    pub children: Vec<Branch<'a>>,
    /// For an embedding, its tree. All embeddings of one tree share it.
    pub embedded: Option<Arc<Embedded<'a>>>,
    /// How many branches of its own file it has, with itself.
    pub size: usize,
    /// How many levels it has, with those of embedded trees.
    levels: usize,
}

pub struct Embedded<'a> {
    pub path: &'a str,
    pub tree: &'a Tree,
    pub root: Branch<'a>,
}

impl<'a> Branch<'a> {
    /// `None` if the tree has no enabled root.
    pub fn of_tree(sources: &'a Sources, tree: &'a Tree) -> Option<Self> {
        Analysis { sources, types: FxHashMap::default(), embedded: FxHashMap::default() }.branch(
            tree,
            tree.root.as_ref()?,
            1,
        )
    }

    pub fn is(&self, built_in: BuiltIn) -> bool {
        self.built_in == Some(built_in)
    }

    /// The child that was written at `position`, unless it runs as if it were absent.
    pub fn written_child(&self, position: usize) -> Option<&Self> {
        let written: &Node = self.node.children.get(position)?;
        self.children.iter().find(|child| std::ptr::eq(child.node, written))
    }

    /// For a `Finally`, its body: one branch or none.
    pub fn body(&self) -> &[Self] {
        self.written_child(0).map_or(&[], std::slice::from_ref)
    }

    /// The last child, or none.
    pub fn last_child(&self) -> &[Self] {
        &self.children[self.children.len().saturating_sub(1)..]
    }

    /// The children that come before one that can be running.
    pub fn interrupting_children(&self) -> &[Self] {
        &self.children[..self.children.iter().rposition(|child| child.behaviour.may.run).unwrap_or(0)]
    }

    /// This branch and those of its file below it that `step` leads to, parents first.
    pub fn walk<'b>(&'b self, step: fn(&'b Self) -> &'b [Self]) -> impl Iterator<Item = &'b Self> {
        let mut pending = vec![self];
        std::iter::from_fn(move || {
            let branch = pending.pop()?;
            // A candidate stands in its chooser's place, as an embedded tree does in its embedding's.
            let below = if branch.node.choosing_key().is_some() { &branch.children } else { step(branch) };
            pending.extend(below.iter().rev());
            Some(branch)
        })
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

/// What an embedding leads to.
#[derive(Clone)]
enum Content<'a> {
    /// A tree that is missing, empty, or part of a cycle.
    Unknown,
    /// A tree with nothing enabled.
    Absent,
    Tree(Arc<Embedded<'a>>),
}

struct Analysis<'a> {
    sources: &'a Sources,
    /// The types met so far. A hash lookup is quicker than the catalog's sorted map.
    types: FxHashMap<&'a str, Option<&'a Arc<NodeType>>>,
    /// By path, so that each embedded tree is analysed once.
    embedded: FxHashMap<&'a str, Content<'a>>,
}

impl<'a> Analysis<'a> {
    /// `None` for a branch that runs as if it were absent.
    fn branch(&mut self, tree: &Tree, node: &'a Node, level: usize) -> Option<Branch<'a>> {
        if node.disabled {
            return None;
        }
        let find = || self.sources.catalog.nodes.get(&node.type_name);
        let node_type = *self.types.entry(&node.type_name).or_insert_with(find);
        let (kind, built_in) = (node_type.map(|known| known.kind), node_type.and_then(|known| known.built_in));
        let unknown = || Branch {
            node,
            kind,
            built_in,
            behaviour: Behaviour::UNKNOWN,
            children: Vec::new(),
            embedded: None,
            size: 1,
            levels: 1,
        };
        if level > MAX_LEVELS {
            return Some(unknown());
        }
        if let Some(path) = node.embedded_path() {
            return self.embedding(unknown(), &path, level);
        }
        let candidates: Vec<String> = tree.embedded_paths(node);
        let children: Vec<Branch> = if candidates.is_empty() {
            node.children.iter().filter_map(|child| self.branch(tree, child, level + 1)).collect()
        } else {
            candidates.iter().filter_map(|path| self.embedding(unknown(), path, level + 1)).collect()
        };
        let behaviour = match node_type {
            _ if kind == Some(Kind::Decorator) && children.is_empty() && !node.children.is_empty() => return None,
            // A parent with no children, or an embedding with no tree, is unfinished: no reason to warn of its siblings.
            Some(known) if children.is_empty() && !known.kind.is_leaf() => Behaviour::UNKNOWN,
            Some(known)
                if let Some(key) = node.choosing_key().and_then(|key| tree.blackboard.get(key))
                    && !children.is_empty() =>
            {
                let each: Vec<Behaviour> = children.iter().map(|child| child.behaviour).collect();
                let mut chosen = Behaviour::of(node, known, &each);
                // A candidate with nothing enabled succeeds at once.
                if children.len() < candidates.len() {
                    chosen.may.succeed = true;
                    (chosen.gate, chosen.fleeting, chosen.opening) = (None, None, Opening::Other);
                }
                // A key with a default is taken to hold one of its trees.
                chosen.may.fail &= key.default.is_none() || each.iter().any(|each| each.may.fail);
                chosen
            }
            Some(_) if built_in == Some(BuiltIn::EmbeddedTree) => Behaviour::UNKNOWN,
            Some(known) => {
                let children: Vec<Behaviour> = children.iter().map(|child| child.behaviour).collect();
                Behaviour::of(node, known, &children)
            }
            None => Behaviour::UNKNOWN,
        };
        let size = 1 + children.iter().map(|child| child.size).sum::<usize>();
        let levels = 1 + children.iter().map(|child| child.levels).max().unwrap_or(0);
        Some(Branch { behaviour, children, size, levels, ..unknown() })
    }

    /// Fills in the branch of a node that runs the tree at `path`.
    fn embedding(&mut self, unknown: Branch<'a>, path: &str, level: usize) -> Option<Branch<'a>> {
        match self.embedded(path, level) {
            Content::Absent => None,
            Content::Tree(inner) if level + inner.root.levels <= MAX_LEVELS => {
                let (behaviour, levels) = (inner.root.behaviour, inner.root.levels + 1);
                Some(Branch { behaviour, levels, embedded: Some(inner), ..unknown })
            }
            Content::Tree(_) | Content::Unknown => Some(unknown),
        }
    }

    fn embedded(&mut self, path: &str, level: usize) -> Content<'a> {
        if let Some(known) = self.embedded.get(path) {
            return known.clone();
        }
        let Some((path, tree)) = self.sources.trees.get_key_value(path) else { return Content::Unknown };
        let Some(root) = &tree.root else { return Content::Unknown };
        // A cycle of embeddings finds this entry, and ends.
        self.embedded.insert(path, Content::Unknown);
        let root = self.branch(tree, root, level + 1);
        let content = root.map_or(Content::Absent, |root| Content::Tree(Arc::new(Embedded { path, tree, root })));
        self.embedded.insert(path, content.clone());
        content
    }
}
