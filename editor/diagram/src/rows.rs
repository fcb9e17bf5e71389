//! A tree flattened to the nodes that are not folded away, parents before children. Where a key chooses an embedded
//! tree, each candidate is a row below that node, and opens like any embedding.

use std::collections::BTreeSet;
use std::hash::BuildHasher;
use std::ops::Index;
use std::sync::Arc;

use hashbrown::HashTable;
use rustc_hash::{FxBuildHasher, FxHashMap};
use serde::{Deserialize, Serialize};
use treewright_model::{Address, BuiltIn, Catalog, Kind, MAX_LEVELS, MAX_NODES, Name, Node, Sources};

/// What the designer has opened and closed, by address.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Folds {
    /// Branches are open unless they are here.
    pub closed: BTreeSet<Name>,
    /// Embedded trees, and the branches of states, are closed unless they are here.
    pub expanded: BTreeSet<Name>,
    /// The branches of states are open like any other.
    pub states_open: bool,
}

impl Folds {
    /// Whether the node has children, or candidate trees in their place.
    pub fn is_branch(node: &Node) -> bool {
        !node.children.is_empty() || node.choosing_key().is_some()
    }

    /// Every node of the tree's own file shows.
    pub fn all_open() -> Self {
        Self { states_open: true, ..Self::default() }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fold {
    /// There is nothing below the node.
    Leaf,
    Open,
    Closed,
}

pub struct Row {
    pub node: Arc<Node>,
    pub parent: Option<usize>,
    /// The row after its last descendant.
    pub end: usize,
    pub depth: usize,
    pub fold: Fold,
    /// It or an ancestor is disabled.
    pub disabled: bool,
    /// Which of the shown files it is in; 0 is the tab's own.
    part: usize,
    /// Of its part and its id. Keeping it spares a second visit to every node.
    hash: u64,
}

impl Row {
    fn is(&self, part: usize, id: &str) -> bool {
        self.part == part && self.node.id == id
    }
}

/// The tab's own tree, or one expanded embedding.
struct ShownFile {
    file: String,
    /// The address of the node that embeds it; the top for the tab's own.
    embedding: Name,
}

#[derive(Default)]
pub struct Rows {
    rows: Vec<Row>,
    max_depth: usize,
    parts: Vec<ShownFile>,
    part_by_embedding: FxHashMap<Name, usize>,
    row_by_id: HashTable<u32>,
}

impl Rows {
    pub fn new(sources: &Sources, path: &str, folds: &Folds) -> Self {
        let mut rows = Self::default();
        rows.parts.push(ShownFile { file: path.to_owned(), embedding: Address::TOP.into() });
        if let Some(root) = root_of(sources, path) {
            rows.add(sources, folds, root, None, 0);
        }
        rows.part_by_embedding = rows.parts.iter().zip(0..).map(|(part, at)| (part.embedding.clone(), at)).collect();
        rows.index_by_id();
        rows
    }

    fn index_by_id(&mut self) {
        let row_at = |at: &u32| &self.rows[*at as usize];
        self.row_by_id.reserve(self.rows.len(), |at| row_at(at).hash);
        for (row, at) in self.rows.iter().zip(0..) {
            let is_same = |other: &u32| row_at(other).hash == row.hash && row_at(other).is(row.part, &row.node.id);
            self.row_by_id.entry(row.hash, is_same, |at| row_at(at).hash).insert(at);
        }
    }

    fn add(&mut self, sources: &Sources, folds: &Folds, node: &Arc<Node>, parent: Option<usize>, part: usize) {
        let at = self.rows.len();
        let depth: usize = parent.map_or(0, |parent| self.rows[parent].depth + 1);
        self.max_depth = self.max_depth.max(depth);
        let disabled = node.disabled || parent.is_some_and(|parent| self.rows[parent].disabled);
        let hash = FxBuildHasher.hash_one((part, node.id.as_str()));
        self.rows.push(Row { node: node.clone(), parent, end: at + 1, depth, fold: Fold::Leaf, disabled, part, hash });
        let candidates: Vec<Arc<Node>> = match node.choosing_key() {
            Some(_) if at < MAX_NODES => sources.trees[&self.parts[part].file].candidates(node),
            _ => Vec::new(),
        };
        if !node.children.is_empty() || !candidates.is_empty() {
            self.rows[at].fold = Fold::Closed;
            let is_closed = (!folds.closed.is_empty() && folds.closed.contains(&self.address(at)))
                || (!folds.states_open
                    && self.is_body_of_state(at, &sources.catalog)
                    && !folds.expanded.contains(&self.address(at)));
            if !is_closed {
                for child in node.children.iter().chain(&candidates) {
                    self.add(sources, folds, child, Some(at), part);
                }
            }
        } else if let Some(file) = node.embedded_path().filter(|_| depth < MAX_LEVELS && at < MAX_NODES)
            && let Some(root) = root_of(sources, &file)
        {
            self.rows[at].fold = Fold::Closed;
            let address: Name = self.address(at);
            if folds.expanded.contains(&address) {
                self.parts.push(ShownFile { file, embedding: address });
                self.add(sources, folds, root, Some(at), self.parts.len() - 1);
            }
        }
        if self.rows.len() > at + 1 {
            (self.rows[at].fold, self.rows[at].end) = (Fold::Open, self.rows.len());
        }
    }

    /// Whether a row is a state, or the node that a state's decorators wrap, and is no such decorator itself.
    fn is_body_of_state(&self, row: usize, catalog: &Catalog) -> bool {
        let mut above = self.ancestors(row).map(|above| &self.rows[above].node);
        above.find(|node| !is_wrapper(node, catalog)).is_some_and(|node| {
            node.type_name == BuiltIn::StateMachine.name() && catalog.built_in(node) == Some(BuiltIn::StateMachine)
        }) && !is_wrapper(&self.rows[row].node, catalog)
    }

    pub fn len(&self) -> usize {
        self.rows.len()
    }

    pub fn max_depth(&self) -> usize {
        self.max_depth
    }

    pub fn is_empty(&self) -> bool {
        self.rows.is_empty()
    }

    pub fn address(&self, row: usize) -> Name {
        let Row { node, part, .. } = &self.rows[row];
        if *part == 0 { node.id.clone() } else { Address::new(&self.parts[*part].embedding).join(&node.id) }
    }

    /// The file that holds the row's node.
    pub fn file(&self, row: usize) -> &str {
        &self.parts[self.rows[row].part].file
    }

    /// Whether the row belongs to an embedded tree.
    pub fn is_embedded(&self, row: usize) -> bool {
        self.rows[row].part != 0
    }

    /// Each file that is shown, with the address of its embedding.
    pub fn files(&self) -> impl Iterator<Item = (&str, Address<'_>)> {
        self.parts.iter().map(|part| (part.file.as_str(), Address::new(&part.embedding)))
    }

    pub fn find(&self, address: &str) -> Option<usize> {
        let address = Address::new(address);
        let part = self.part_by_embedding.get(address.embedding().unwrap_or(Address::TOP).as_str())?;
        self.find_in(*part, address.name())
    }

    fn find_in(&self, part: usize, id: &str) -> Option<usize> {
        let found = self.row_by_id.find(FxBuildHasher.hash_one((part, id)), |at| self.rows[*at as usize].is(part, id));
        found.map(|at| *at as usize)
    }

    /// The row with this id and the same parent as `row`.
    pub(crate) fn sibling(&self, row: usize, id: &str) -> Option<usize> {
        self.find_in(self.rows[row].part, id).filter(|found| self.rows[*found].parent == self.rows[row].parent)
    }

    pub fn children(&self, row: usize) -> impl Iterator<Item = usize> {
        let inside = move |child: usize| (child < self.rows[row].end).then_some(child);
        std::iter::successors(inside(row + 1), move |child| inside(self.rows[*child].end))
    }

    /// From the parent up to the root.
    pub fn ancestors(&self, row: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(self.rows[row].parent, |above| self.rows[*above].parent)
    }
}

impl Index<usize> for Rows {
    type Output = Row;

    fn index(&self, row: usize) -> &Row {
        &self.rows[row]
    }
}

/// Whether a node is a decorator with its one child.
pub(crate) fn is_wrapper(node: &Node, catalog: &Catalog) -> bool {
    node.children.len() == 1 && catalog.nodes.get(&node.type_name).is_some_and(|known| known.kind == Kind::Decorator)
}

fn root_of<'a>(sources: &'a Sources, path: &str) -> Option<&'a Arc<Node>> {
    sources.trees.get(path)?.root.as_ref()
}
