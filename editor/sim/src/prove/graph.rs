//! The states that a search has found, and the choices that lead from one to another.

use std::hash::BuildHasher;
use std::ops::Range;

use hashbrown::HashTable;
use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;
use treewright_runtime::NodeIndex;

use super::model::TimerId;
use super::precision::Doubt;

pub type VertexId = u32;

/// The distance of a vertex from which no target can be reached.
pub const UNREACHABLE: u32 = u32::MAX;
const UNEXPANDED: u32 = u32::MAX;

/// Who answers a question.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Chooser {
    Game,
    /// The game, which must end this action sooner or later. The first answer keeps it running.
    Action(NodeIndex),
    /// The game, in a way that no stub can play: all but the first answer end an action in the tick of its takeover.
    Takeover,
    Draw,
    /// A timer that is not counted. The first answer keeps it running.
    Timer(TimerId),
    /// How far past its limit a counter or a backlog is.
    Count,
}

impl Chooser {
    /// Whether a real run leaves the answer to the engine.
    pub fn is_engine(self) -> bool {
        self == Self::Draw || self.is_unknown()
    }

    /// Whether a real run has only one answer, which the search does not know.
    pub fn is_unknown(self) -> bool {
        matches!(self, Self::Timer(_) | Self::Count)
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    /// Between two ticks.
    Tick,
    Choice(Chooser),
    /// The tree has finished, by this `End` if any.
    Ended {
        succeeded: bool,
        end: Option<NodeIndex>,
    },
    /// The rule at this position is false.
    Broken(u32),
}

/// Something that was running at the start of an edge, and stopped on it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Exit {
    Released(NodeIndex),
    /// A wait was halted in a way that is a release only if the game cannot prevent it.
    Interrupted(NodeIndex),
    /// A timer or an action, by its number, ended or began again.
    Over(u32),
}

pub struct Vertex {
    key_end: u32,
    edges: Range<u32>,
    waits: u32,
    pub kind: Kind,
    /// Its answers, or the ways into it, are not all that there are.
    pub is_partial: bool,
}

#[derive(Clone, Copy)]
pub struct Edge {
    pub to: VertexId,
    exits: u32,
}

/// The first vertex is the start. A choice has one edge for each answer, in order.
#[derive(Default)]
pub struct Graph {
    keys: Vec<u8>,
    table: HashTable<VertexId>,
    vertices: Vec<Vertex>,
    edges: Vec<Edge>,
    wait_lists: IndexSet<Box<[NodeIndex]>, FxBuildHasher>,
    exit_lists: IndexSet<Box<[Exit]>, FxBuildHasher>,
    list_bytes: usize,
}

fn key_of<'a>(keys: &'a [u8], vertices: &[Vertex], id: VertexId) -> &'a [u8] {
    let start: u32 = id.checked_sub(1).map_or(0, |before| vertices[before as usize].key_end);
    &keys[start as usize..vertices[id as usize].key_end as usize]
}

fn intern<T: Copy + Eq + std::hash::Hash>(
    lists: &mut IndexSet<Box<[T]>, FxBuildHasher>,
    list: &[T],
    bytes: &mut usize,
) -> u32 {
    lists.get_index_of(list).unwrap_or_else(|| {
        *bytes += size_of_val(list) + 48;
        lists.insert_full(list.into()).0
    }) as u32
}

impl Graph {
    pub fn ids(&self) -> Range<VertexId> {
        0..self.vertices.len() as u32
    }

    pub fn bytes(&self) -> usize {
        let table: usize = self.table.capacity() * (size_of::<VertexId>() + 1);
        self.keys.len() + size_of_val(&*self.vertices) + size_of_val(&*self.edges) + table + self.list_bytes
    }

    pub fn vertex(&self, id: VertexId) -> &Vertex {
        &self.vertices[id as usize]
    }

    pub fn find(&self, key: &[u8]) -> Option<VertexId> {
        self.table.find(FxBuildHasher.hash_one(key), |id| key_of(&self.keys, &self.vertices, *id) == key).copied()
    }

    /// `key` must be new.
    pub fn add(&mut self, key: &[u8], kind: Kind, waits: &[NodeIndex]) -> VertexId {
        let id: VertexId = self.ids().end;
        let waits: u32 = intern(&mut self.wait_lists, waits, &mut self.list_bytes);
        let edges: Range<u32> =
            if matches!(kind, Kind::Tick | Kind::Choice(_)) { UNEXPANDED..UNEXPANDED } else { 0..0 };
        self.keys.extend_from_slice(key);
        self.vertices.push(Vertex { key_end: self.keys.len() as u32, edges, waits, kind, is_partial: false });
        let rehash = |id: &VertexId| FxBuildHasher.hash_one(key_of(&self.keys, &self.vertices, *id));
        self.table.insert_unique(FxBuildHasher.hash_one(key), id, rehash);
        id
    }

    /// The edges of one vertex must be added together.
    pub fn add_edge(&mut self, from: VertexId, to: VertexId, exits: &[Exit]) {
        let (edges, at): (&mut Range<u32>, u32) = (&mut self.vertices[from as usize].edges, self.edges.len() as u32);
        *edges = edges.start.min(at)..at + 1;
        self.edges.push(Edge { to, exits: intern(&mut self.exit_lists, exits, &mut self.list_bytes) });
    }

    pub fn mark_partial(&mut self, id: VertexId) {
        self.vertices[id as usize].is_partial = true;
    }

    pub fn is_expanded(&self, id: VertexId) -> bool {
        self.vertex(id).edges.start != UNEXPANDED
    }

    pub fn edges(&self, id: VertexId) -> &[Edge] {
        let Range { start, end } = self.vertex(id).edges;
        self.edges.get(start as usize..end as usize).unwrap_or_default()
    }

    /// The edges that a scenario can take.
    pub fn playable_edges(&self, id: VertexId) -> &[Edge] {
        let edges: &[Edge] = self.edges(id);
        if self.vertex(id).kind == Kind::Choice(Chooser::Takeover) { &edges[..edges.len().min(1)] } else { edges }
    }

    pub fn exits(&self, edge: &Edge) -> &[Exit] {
        &self.exit_lists[edge.exits as usize]
    }

    /// The waits that are running at a vertex.
    pub fn waits(&self, id: VertexId) -> &[NodeIndex] {
        &self.wait_lists[self.vertex(id).waits as usize]
    }

    /// The number of playable edges from each vertex to the nearest target.
    pub fn distances(&self, targets: impl IntoIterator<Item = VertexId>) -> Vec<u32> {
        let pairs = || self.ids().flat_map(|from| self.playable_edges(from).iter().map(move |edge| (edge.to, from)));
        let sources = Adjacency::new(self.vertices.len(), pairs);
        let mut distances: Vec<u32> = vec![UNREACHABLE; self.vertices.len()];
        let mut level: Vec<VertexId> = targets.into_iter().collect();
        for distance in 0.. {
            level.retain(|id| {
                let known: &mut u32 = &mut distances[*id as usize];
                let is_new: bool = *known == UNREACHABLE;
                *known = distance.min(*known);
                is_new
            });
            if level.is_empty() {
                break;
            }
            level = level.iter().flat_map(|id| sources.of(*id)).copied().collect();
        }
        distances
    }

    /// What is left open at these vertices.
    pub fn doubt(&self, vertices: impl IntoIterator<Item = VertexId>) -> Doubt {
        let mut doubt = Doubt::default();
        for id in vertices {
            match self.vertex(id).kind {
                Kind::Choice(Chooser::Timer(timer)) => _ = doubt.timers.insert(timer),
                Kind::Choice(Chooser::Count) => doubt.has_counts = true,
                _ => {}
            }
        }
        doubt
    }
}

/// A list of numbers for each number, in one block.
pub struct Adjacency {
    starts: Vec<u32>,
    items: Vec<u32>,
}

impl Adjacency {
    /// Each pair is a list's number and an item. Items keep their order.
    pub fn new<I: Iterator<Item = (u32, u32)>>(count: usize, pairs: impl Fn() -> I) -> Self {
        let mut starts: Vec<u32> = vec![0; count + 2];
        for (list, _) in pairs() {
            starts[list as usize + 2] += 1;
        }
        for at in 1..starts.len() {
            starts[at] += starts[at - 1];
        }
        let mut items: Vec<u32> = vec![0; starts[count + 1] as usize];
        for (list, item) in pairs() {
            let next: &mut u32 = &mut starts[list as usize + 1];
            items[*next as usize] = item;
            *next += 1;
        }
        Self { starts, items }
    }

    pub fn of(&self, list: u32) -> &[u32] {
        &self.items[self.starts[list as usize] as usize..self.starts[list as usize + 1] as usize]
    }
}
