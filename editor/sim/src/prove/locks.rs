//! Finds the states of a graph in which a wait is locked.
//!
//! A wait is locked where no path releases it, and the game can keep it running for ever though timers run out, actions
//! end and every draw comes up. So an interruption releases it only if the game cannot prevent that.

use std::collections::BTreeMap;

use rayon::prelude::*;
use rustc_hash::FxHashSet;
use treewright_runtime::NodeIndex;

use super::graph::{Chooser, Exit, Graph, Kind, VertexId};
use super::model::Model;
use super::region::{INTERRUPTED, OUTSIDE, RELEASED, Region};

/// What is assumed of the timers and counts that the search has left open.
#[derive(Clone, Copy, PartialEq)]
pub enum Certainty {
    /// Locked whatever they do. If a real run gets there, it is stuck.
    Certain,
    /// Locked if they do their worst. If there is no such state, no real run is stuck.
    Possible,
}

/// For each wait that has any, the sorted vertices at which it is locked.
pub type Locks = BTreeMap<NodeIndex, Vec<VertexId>>;

/// What has not been expanded, or has answers left out, counts as a release.
pub fn find_locks(graph: &Graph, certainty: Certainty) -> Locks {
    let locked = |(wait, vertices): (NodeIndex, Vec<VertexId>)| {
        let analysis = Analysis { graph, region: Region::new(graph, wait, &vertices), certainty };
        let locked: Vec<bool> = analysis.locked()?;
        Some((wait, vertices.iter().zip(locked).filter_map(|(id, is_locked)| is_locked.then_some(*id)).collect()))
    };
    running(graph).into_par_iter().filter_map(locked).collect()
}

/// Of the waits that are locked at a vertex, the one to tell of.
pub fn locked_at(model: &Model, locks: &Locks, id: VertexId) -> Option<NodeIndex> {
    let locked = locks.iter().filter(|(_, vertices)| vertices.binary_search(&id).is_ok()).map(|(wait, _)| *wait);
    model.waits.most_telling(&model.outline, locked)
}

/// Whether the graph already has a path from its start to a release, for each wait that is running there.
pub fn releases_first_waits(graph: &Graph) -> bool {
    let running: Locks = running(graph);
    graph.waits(0).iter().all(|wait| {
        let region = Region::new(graph, *wait, &running[wait]);
        let mut reached: Vec<bool> = region.members().map(|it| region.successors.of(it).contains(&RELEASED)).collect();
        region.extend_backwards(&mut reached, &vec![true; region.vertices.len()]);
        reached[0]
    })
}

/// For each wait, the vertices at which it is running.
pub fn running(graph: &Graph) -> Locks {
    let mut running = Locks::new();
    for id in graph.ids() {
        for wait in graph.waits(id) {
            running.entry(*wait).or_default().push(id);
        }
    }
    running
}

struct Analysis<'a> {
    graph: &'a Graph,
    region: Region<'a>,
    certainty: Certainty,
}

impl Analysis<'_> {
    /// By member. `None` if it is locked nowhere.
    fn locked(&self) -> Option<Vec<bool>> {
        let mut trap: Vec<bool> = self.hopeless()?;
        let is_forced = |member: u32| {
            self.chooser(member) == Some(Chooser::Draw)
                || (self.is_unknown(member) && self.certainty == Certainty::Certain)
        };
        self.region.close(&mut trap, is_forced, |_, to| to < INTERRUPTED);
        // What is left of this are the cycles that the game can stay in.
        let mut locked: Vec<bool> = trap.clone();
        loop {
            let (components, count) = self.region.components(&locked);
            let before: Vec<bool> = locked.clone();
            let is_unfair: Vec<bool> = self.unfair(&components, count, true);
            drop_components(&mut locked, &components, &is_unfair);
            self.region.close(&mut locked, is_forced, |from, to| {
                components.get(to as usize) == Some(&components[from as usize])
            });
            if locked == before {
                break;
            }
        }
        self.region.extend_backwards(&mut locked, &trap);
        locked.contains(&true).then_some(locked)
    }

    /// By member, whether no path from it releases the wait. `None` if there is no such member.
    fn hopeless(&self) -> Option<Vec<bool>> {
        let is_whole = |id: &VertexId| self.graph.is_expanded(*id) && !self.graph.vertex(*id).is_partial;
        let mut hopeless: Vec<bool> = self.region.vertices.iter().map(is_whole).collect();
        let is_hostile = |member: u32| self.is_unknown(member) && self.certainty == Certainty::Possible;
        loop {
            self.region.close(&mut hopeless, |member| !is_hostile(member), |_, to| to != RELEASED);
            hopeless.contains(&true).then_some(())?;
            if self.certainty == Certainty::Certain {
                return Some(hopeless);
            }
            // A helpful game stays in a cycle until some timer has to leave it. If each way out has hope, so has the cycle.
            let (components, count) = self.region.components(&hopeless);
            let mut has_hope: Vec<bool> = self.unfair(&components, count, false);
            let mut is_cycle: Vec<bool> = vec![false; count];
            for from in self.region.members().filter(|from| hopeless[*from as usize]) {
                let own: u32 = components[from as usize];
                for to in self.region.successors.of(from) {
                    let stays: bool = components.get(*to as usize) == Some(&own);
                    let is_hopeless: bool = *to == INTERRUPTED || hopeless.get(*to as usize) == Some(&true);
                    is_cycle[own as usize] |= stays;
                    has_hope[own as usize] &= stays || !is_hopeless || !is_hostile(from);
                }
            }
            has_hope.iter_mut().zip(is_cycle).for_each(|(has_hope, is_cycle)| *has_hope &= is_cycle);
            if !has_hope.contains(&true) {
                return Some(hopeless);
            }
            drop_components(&mut hopeless, &components, &has_hope);
        }
    }

    /// By component, whether some timer, or `with_actions` some action, runs all through it and never ends.
    fn unfair(&self, components: &[u32], count: usize, with_actions: bool) -> Vec<bool> {
        // Each is a component, and the number of a timer or an action.
        let mut running: FxHashSet<(u32, u32)> = FxHashSet::default();
        let mut ending: FxHashSet<(u32, u32)> = FxHashSet::default();
        for (member, id) in self.region.members().zip(self.region.vertices) {
            let own: u32 = components[member as usize];
            match self.chooser(member) {
                _ if own == OUTSIDE => continue,
                Some(Chooser::Timer(timer)) => _ = running.insert((own, timer)),
                Some(Chooser::Action(node)) if with_actions => _ = running.insert((own, node.0)),
                _ => {}
            }
            let edges = self.graph.edges(*id).iter().zip(self.region.successors.of(member));
            for (edge, _) in edges.filter(|(_, to)| components.get(**to as usize) == Some(&own)) {
                let over = |exit: &Exit| if let Exit::Over(number) = exit { Some((own, *number)) } else { None };
                ending.extend(self.graph.exits(edge).iter().filter_map(over));
            }
        }
        let mut is_unfair: Vec<bool> = vec![false; count];
        for (component, _) in running.difference(&ending) {
            is_unfair[*component as usize] = true;
        }
        is_unfair
    }

    fn chooser(&self, member: u32) -> Option<Chooser> {
        let kind: Kind = self.graph.vertex(self.region.vertices[member as usize]).kind;
        if let Kind::Choice(chooser) = kind { Some(chooser) } else { None }
    }

    fn is_unknown(&self, member: u32) -> bool {
        self.chooser(member).is_some_and(Chooser::is_unknown)
    }
}

fn drop_components(inside: &mut [bool], components: &[u32], is_dropped: &[bool]) {
    for (is_inside, component) in inside.iter_mut().zip(components) {
        *is_inside &= is_dropped.get(*component as usize) != Some(&true);
    }
}
