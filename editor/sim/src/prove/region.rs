//! The part of a graph in which one wait is running, and the graph algorithms that work on it.

use treewright_runtime::NodeIndex;

use super::graph::{Adjacency, Edge, Exit, Graph, VertexId};

/// Where an edge leads that ends the wait.
pub const RELEASED: u32 = u32::MAX;
pub const INTERRUPTED: u32 = u32::MAX - 1;
/// The component of a member that has been left out.
pub const OUTSIDE: u32 = u32::MAX;

/// A member is a position in `vertices`.
pub struct Region<'a> {
    pub vertices: &'a [VertexId],
    /// In the order of the graph's edges.
    pub successors: Adjacency,
    predecessors: Adjacency,
}

impl<'a> Region<'a> {
    /// `vertices` is sorted.
    pub fn new(graph: &Graph, wait: NodeIndex, vertices: &'a [VertexId]) -> Self {
        let target = |edge: &Edge| {
            let ending = graph.exits(edge).iter().find_map(|exit| match *exit {
                Exit::Released(node) if node == wait => Some(RELEASED),
                Exit::Interrupted(node) if node == wait => Some(INTERRUPTED),
                _ => None,
            });
            ending.unwrap_or_else(|| vertices.binary_search(&edge.to).map_or(RELEASED, |member| member as u32))
        };
        let edges = (0..).zip(vertices).flat_map(|(from, id)| graph.edges(*id).iter().map(move |edge| (from, edge)));
        let pairs: Vec<(u32, u32)> = edges.map(|(from, edge)| (from, target(edge))).collect();
        let inner = || pairs.iter().filter(|(_, to)| *to < INTERRUPTED).map(|(from, to)| (*to, *from));
        let successors = Adjacency::new(vertices.len(), || pairs.iter().copied());
        Self { vertices, successors, predecessors: Adjacency::new(vertices.len(), inner) }
    }

    pub fn members(&self) -> std::ops::Range<u32> {
        0..self.vertices.len() as u32
    }

    /// Shrinks `inside` until each member has a good edge, or nothing but good ones if it `needs_all`. An edge is good if
    /// it `is_allowed` and does not lead to a member outside.
    pub fn close(&self, inside: &mut [bool], needs_all: impl Fn(u32) -> bool, is_allowed: impl Fn(u32, u32) -> bool) {
        // How many more good edges each member can lose.
        let mut spare: Vec<i32> = vec![0; inside.len()];
        for from in self.members().filter(|from| inside[*from as usize]) {
            let is_good = |to: &&u32| is_allowed(from, **to) && inside.get(**to as usize) != Some(&false);
            let all: &[u32] = self.successors.of(from);
            let needed: usize = if needs_all(from) { all.len().max(1) } else { 1 };
            spare[from as usize] = all.iter().filter(is_good).count() as i32 - needed as i32;
        }
        let mut dropped: Vec<u32> = self.members().filter(|member| spare[*member as usize] < 0).collect();
        while let Some(to) = dropped.pop() {
            inside[to as usize] = false;
            for from in self.predecessors.of(to).iter().filter(|from| inside[**from as usize] && is_allowed(**from, to))
            {
                spare[*from as usize] -= 1;
                dropped.extend((spare[*from as usize] == -1).then_some(*from));
            }
        }
    }

    /// Adds to `reached` the members of `within` that lead to one in it.
    pub fn extend_backwards(&self, reached: &mut [bool], within: &[bool]) {
        let mut pending: Vec<u32> = self.members().filter(|member| reached[*member as usize]).collect();
        while let Some(to) = pending.pop() {
            for from in self.predecessors.of(to).iter().filter(|from| within[**from as usize]) {
                if !std::mem::replace(&mut reached[*from as usize], true) {
                    pending.push(*from);
                }
            }
        }
    }

    /// The strongly connected components of `inside`, by Kosaraju's algorithm: each member's number, and how many there are.
    pub fn components(&self, inside: &[bool]) -> (Vec<u32>, usize) {
        let mut unseen: Vec<bool> = inside.to_vec();
        let (mut finished, mut path): (Vec<u32>, Vec<(u32, usize)>) = (Vec::new(), Vec::new());
        for start in self.members() {
            path.extend(std::mem::take(&mut unseen[start as usize]).then_some((start, 0)));
            while let Some((member, edge)) = path.pop() {
                let Some(next) = self.successors.of(member).get(edge) else {
                    finished.push(member);
                    continue;
                };
                path.push((member, edge + 1));
                path.extend(unseen.get_mut(*next as usize).is_some_and(std::mem::take).then_some((*next, 0)));
            }
        }
        let (mut components, mut count): (Vec<u32>, u32) = (vec![OUTSIDE; inside.len()], 0);
        let mut pending: Vec<u32> = Vec::new();
        for start in finished.into_iter().rev() {
            if components[start as usize] != OUTSIDE {
                continue;
            }
            pending.push(start);
            while let Some(member) = pending.pop() {
                if inside[member as usize] && components[member as usize] == OUTSIDE {
                    components[member as usize] = count;
                    pending.extend(self.predecessors.of(member));
                }
            }
            count += 1;
        }
        (components, count as usize)
    }
}
