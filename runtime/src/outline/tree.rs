//! A tree with its embeddings inlined and its keys resolved to slots: what the indexes in a trace refer to.

#![allow(missing_docs, reason = "hidden from the documented API")]

use std::sync::{Arc, OnceLock};

use rustc_hash::FxHashMap;
use treewright_model::check::{Arg, Resolved};
use treewright_model::expr::Expression;
use treewright_model::{Address, BuiltIn, KeyDecl, Name, Node, NodeType, Role, Sources, Value};

use super::line_table::LineTable;
use crate::ids::ProgramId;
use crate::trace::{KeyIndex, NodeIndex};

/// The enabled nodes of a tree, parents before children. The same sources always give the same indexes.
#[derive(Debug, Default)]
pub struct Outline {
    pub(crate) id: ProgramId,
    /// The catalog and the files that went into it.
    pub(super) sources: Sources,
    pub(crate) nodes: Vec<Placed>,
    pub(crate) keys: Vec<OutlineKey>,
    /// The top file first.
    pub(crate) embeddings: Vec<Embedding>,
    /// Shared and group keys, by `scope:name`.
    pub(super) common_keys: FxHashMap<String, KeyIndex>,
    pub(super) by_id: OnceLock<FxHashMap<(u32, Name), NodeIndex>>,
    /// Made when a game first asks for a line's id.
    pub(crate) lines: OnceLock<LineTable>,
}

#[derive(Debug)]
pub(crate) struct Placed {
    pub resolved: Arc<Resolved>,
    pub parent: Option<NodeIndex>,
    /// One past its last descendant.
    pub end: u32,
    pub depth: u32,
    /// Its place among its parent's children as authored, disabled ones counted.
    pub position: u32,
    pub embedding: u32,
}

/// One use of a tree file.
#[derive(Debug)]
pub(crate) struct Embedding {
    pub file: Arc<str>,
    /// The `EmbeddedTree` node; `None` for the top file.
    pub node: Option<NodeIndex>,
    /// The file's key names in order, and the slot of each.
    pub names: Arc<[Name]>,
    pub slots: Arc<[KeyIndex]>,
    /// The slots that belong to this embedding alone, which it resets as it starts.
    pub own: Vec<KeyIndex>,
}

/// A blackboard slot.
#[derive(Clone, Debug)]
pub struct OutlineKey {
    pub name: Name,
    pub declaration: Arc<KeyDecl>,
    /// The default, or the literal that the embedding node gives.
    pub initial: Option<Value>,
    /// The embedding that declared it first.
    pub(crate) embedding: u32,
}

impl Outline {
    /// The top file.
    pub fn path(&self) -> &str {
        &self.embeddings[0].file
    }

    pub fn sources(&self) -> &Sources {
        &self.sources
    }

    /// Every node. There are none if the root is disabled.
    pub fn nodes(&self) -> impl ExactSizeIterator<Item = NodeIndex> + DoubleEndedIterator + use<> {
        (0..self.nodes.len() as u32).map(NodeIndex)
    }

    pub(crate) fn placed(&self, node: NodeIndex) -> &Placed {
        &self.nodes[node.0 as usize]
    }

    pub(crate) fn embedding_of(&self, node: NodeIndex) -> &Embedding {
        &self.embeddings[self.placed(node).embedding as usize]
    }

    pub fn source(&self, node: NodeIndex) -> &Arc<Node> {
        &self.placed(node).resolved.source
    }

    /// The node's parameters and settings, as the checker read them.
    pub fn resolved(&self, node: NodeIndex) -> &Resolved {
        &self.placed(node).resolved
    }

    /// The slot of each key number in the node's file.
    pub fn slots(&self, node: NodeIndex) -> &Arc<[KeyIndex]> {
        &self.embedding_of(node).slots
    }

    /// Its place among its parent's children as they are written, disabled ones counted.
    pub fn position(&self, node: NodeIndex) -> usize {
        self.placed(node).position as usize
    }

    pub fn node_type(&self, node: NodeIndex) -> &NodeType {
        &self.placed(node).resolved.node_type
    }

    pub fn built_in(&self, node: NodeIndex) -> Option<BuiltIn> {
        self.node_type(node).built_in
    }

    /// A built-in's condition, value or filter, and the slot of each key number in it.
    pub fn expression(&self, node: NodeIndex) -> Option<(Arc<Expression>, &Arc<[KeyIndex]>)> {
        let Resolved { node_type, args, .. } = &*self.placed(node).resolved;
        let expression =
            args[node_type.params.values().position(|spec| spec.role == Role::Expression)?].to_expression()?;
        Some((expression, &self.embedding_of(node).slots))
    }

    /// The slots that an `EmbeddedTree` node resets as it starts.
    pub fn keys_reset(&self, node: NodeIndex) -> &[KeyIndex] {
        let root = self.children(node).next().filter(|root| self.embedded_by(*root) == Some(node));
        root.map_or(&[], |root| &self.embedding_of(root).own)
    }

    /// Whether the node stands for one of the trees that its parent's key chooses between. No file has such a node.
    pub fn is_candidate(&self, node: NodeIndex) -> bool {
        self.parent(node).is_some_and(|parent| self.source(parent).choosing_key().is_some())
    }

    /// The file that the node is written in.
    pub fn file(&self, node: NodeIndex) -> &str {
        &self.embedding_of(node).file
    }

    /// The `EmbeddedTree` node that brought it in.
    pub fn embedded_by(&self, node: NodeIndex) -> Option<NodeIndex> {
        self.embedding_of(node).node
    }

    pub fn parent(&self, node: NodeIndex) -> Option<NodeIndex> {
        self.placed(node).parent
    }

    /// The node, its parent, and so on up to the root.
    pub fn ancestry(&self, node: NodeIndex) -> impl Iterator<Item = NodeIndex> {
        std::iter::successors(Some(node), |node| self.parent(*node))
    }

    /// 0 for the root.
    pub fn depth(&self, node: NodeIndex) -> usize {
        self.placed(node).depth as usize
    }

    /// The enabled children; for an `EmbeddedTree`, its tree's root, or its candidates if a key chooses the tree.
    pub fn children(&self, node: NodeIndex) -> impl Iterator<Item = NodeIndex> {
        let end: u32 = self.placed(node).end;
        let within = move |child: u32| (child < end).then_some(NodeIndex(child));
        std::iter::successors(within(node.0 + 1), move |child| within(self.placed(*child).end))
    }

    /// The indexes of the node and of all below it.
    pub fn branch(&self, node: NodeIndex) -> std::ops::Range<u32> {
        node.0..self.placed(node).end
    }

    /// Whether `inner` is `node` or lies below it.
    pub fn contains(&self, node: NodeIndex, inner: NodeIndex) -> bool {
        self.branch(node).contains(&inner.0)
    }

    /// The node's id, after those of the nodes that embed it: `m2d8/inner`.
    pub fn address(&self, node: NodeIndex) -> String {
        self.address_within(self.embedded_by(node), &self.source(node).id)
    }

    fn address_within(&self, embedded_by: Option<NodeIndex>, name: &str) -> String {
        match embedded_by {
            Some(outer) => Address::new(&self.address(outer)).join(name).into(),
            None => name.to_owned(),
        }
    }

    pub fn find(&self, address: &str) -> Option<NodeIndex> {
        let (embedding, id) = self.split_address(address)?;
        self.find_within(embedding, id)
    }

    fn find_within(&self, embedding: u32, id: &str) -> Option<NodeIndex> {
        let index =
            || self.nodes().map(|node| ((self.placed(node).embedding, self.source(node).id.clone()), node)).collect();
        self.by_id.get_or_init(index).get(&(embedding, Name::from(id))).copied()
    }

    /// The embedding that an address leads into, and its last step.
    fn split_address<'a>(&self, address: &'a str) -> Option<(u32, &'a str)> {
        let address = Address::new(address);
        let Some(outer) = address.embedding() else { return Some((0, address.name())) };
        let enter = |embedding: u32, id: &str| {
            let root: NodeIndex = self.children(self.find_within(embedding, id)?).next()?;
            Some(self.placed(root).embedding).filter(|inner| *inner != embedding)
        };
        Some((outer.steps().try_fold(0, enter)?, address.name()))
    }

    /// Every slot; a [`KeyIndex`] is a position in it.
    pub fn keys(&self) -> &[OutlineKey] {
        &self.keys
    }

    pub fn key(&self, key: KeyIndex) -> &OutlineKey {
        &self.keys[key.0 as usize]
    }

    /// The shortest address that finds the slot: `speed`, or `m2d8/speed` for a local of an embedding.
    pub fn key_address(&self, key: KeyIndex) -> String {
        let OutlineKey { name, declaration, embedding, .. } = self.key(key);
        let common = format!("{}:{name}", declaration.scope.word());
        match self.common_keys.get(&common) {
            Some(_) if self.find_key(name) == Some(key) => name.to_string(),
            Some(_) => common,
            None => self.address_within(self.embeddings[*embedding as usize].node, name),
        }
    }

    /// A bare name is a key of the top file, or else a shared or group key of an embedded one.
    pub fn find_key(&self, address: &str) -> Option<KeyIndex> {
        let (embedding, name) = self.split_address(address)?;
        let common = |scope: &str| self.common_keys.get(&format!("{scope}{address}")).copied();
        self.embeddings[embedding as usize]
            .slot(name)
            .or_else(|| ["shared:", "group:", ""].into_iter().find_map(common))
    }

    /// The slot that `name` means in the file of `node`.
    pub fn key_seen_by(&self, node: NodeIndex, name: &str) -> Option<KeyIndex> {
        self.embedding_of(node).slot(name)
    }

    /// The keys in the node's inputs and expressions.
    pub fn keys_read(&self, node: NodeIndex) -> Vec<KeyIndex> {
        self.keys_of(node, false)
    }

    /// The keys that the node's outputs name.
    pub fn keys_written(&self, node: NodeIndex) -> Vec<KeyIndex> {
        self.keys_of(node, true)
    }

    fn keys_of(&self, node: NodeIndex, outputs: bool) -> Vec<KeyIndex> {
        let Resolved { node_type, args, .. } = &*self.placed(node).resolved;
        let args = node_type.params.values().zip(args).filter(|(spec, _)| spec.output == outputs);
        let numbers = args.flat_map(|(_, arg)| match arg {
            Arg::Key(number) => std::slice::from_ref(number),
            Arg::Expression(expression) => expression.keys.as_slice(),
            _ => &[],
        });
        numbers.map(|number| self.embedding_of(node).slots[*number as usize]).collect()
    }
}

impl Embedding {
    fn slot(&self, name: &str) -> Option<KeyIndex> {
        self.names.binary_search_by(|each| each.as_str().cmp(name)).ok().map(|number| self.slots[number])
    }
}
