//! Turns a scenario's stubs into one plain list for each node.
//!
//! Players then need know nothing of stubs by type, the catalog's defaults, seconds or placeholder outputs.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::sync::Arc;

use treewright_project::scenario::FinalStatus;
use treewright_runtime::outline::Outline;
use treewright_runtime::{NodeIndex, Status};
use treewright_sim::{ResolvedOutcome, Simulation, StubTarget};
use treewright_suite::{Fields, Outcome, Step};

pub struct StubTable {
    outline: Arc<Outline>,
    /// The run at its end, which knows the number of each placeholder entity.
    finished: Simulation,
    /// The outcomes that each stubbed node has left.
    left: BTreeMap<NodeIndex, VecDeque<ResolvedOutcome>>,
    /// The nodes with a stub of their own, which their type's does not replace.
    overridden: BTreeSet<NodeIndex>,
    /// The nodes whose outcomes the player has yet to be told.
    changed: BTreeSet<NodeIndex>,
    /// The outcome that each node took last.
    taken: BTreeMap<NodeIndex, ResolvedOutcome>,
}

impl StubTable {
    pub fn new(simulation: &Simulation) -> Self {
        let outline = Arc::clone(&simulation.compiled().outline);
        let defaults = simulation.compiled().resolved_defaults(simulation.clock());
        let default = |node| Some((node, defaults.get(&outline.source(node).type_name)?.iter().cloned().collect()));
        let left: BTreeMap<NodeIndex, VecDeque<ResolvedOutcome>> = outline.nodes().filter_map(default).collect();
        let mut finished = simulation.clone();
        while !finished.is_over() {
            finished.step(&mut Vec::new());
        }
        let changed = left.keys().copied().collect();
        Self { outline, finished, left, overridden: BTreeSet::new(), changed, taken: BTreeMap::new() }
    }

    pub fn nodes_of(&self, target: &StubTarget) -> Vec<NodeIndex> {
        match target {
            StubTarget::Node(node) => vec![*node],
            StubTarget::Type(name) => {
                self.outline.nodes().filter(|node| self.outline.source(*node).type_name == *name).collect()
            }
        }
    }

    pub fn set(&mut self, target: &StubTarget, outcomes: &[ResolvedOutcome]) {
        let mut nodes = self.nodes_of(target);
        match target {
            StubTarget::Node(node) => _ = self.overridden.insert(*node),
            StubTarget::Type(_) => nodes.retain(|node| !self.overridden.contains(node)),
        }
        for node in nodes {
            self.left.insert(node, outcomes.iter().cloned().collect());
            self.changed.insert(node);
        }
    }

    /// Counts a start that the player's stub sees too.
    pub fn start(&mut self, node: NodeIndex) {
        let Some(left) = self.left.get_mut(&node) else { return };
        let outcome = if left.len() > 1 { left.pop_front() } else { left.front().cloned() };
        self.taken.extend(outcome.map(|outcome| (node, outcome)));
    }

    /// Counts a start that failed for want of a key. A rehearsal spends an outcome on it, but no stub hears of it.
    pub fn skip(&mut self, node: NodeIndex) {
        if let Some(left) = self.left.get_mut(&node).filter(|left| left.len() > 1) {
            left.pop_front();
            self.changed.insert(node);
        }
    }

    /// The steps that bring the player's stubs up to date.
    pub fn take_changes(&mut self) -> Vec<Step> {
        let mut steps = Vec::new();
        for node in std::mem::take(&mut self.changed) {
            let outcomes = self.left[&node].clone().into_iter().map(|outcome| Outcome {
                result: status(outcome.result),
                ticks: outcome.ticks,
                outputs: self.outputs(node, &outcome),
            });
            let outcomes = outcomes.collect();
            steps.push(Step::Stub { node: self.outline.address(node), outcomes });
        }
        steps
    }

    /// The step that ends the running action `node`. The outputs of `ending` come before its own.
    pub fn finish(&mut self, node: NodeIndex, ending: &ResolvedOutcome) -> Step {
        let mut ending = ending.clone();
        ending.outputs.extend_from_slice(&self.taken[&node].outputs);
        let outputs = self.outputs(node, &ending);
        Step::Finish { node: self.outline.address(node), result: status(ending.result), outputs }
    }

    /// In the order of the parameters, with placeholders where a success gives none.
    fn outputs(&mut self, node: NodeIndex, outcome: &ResolvedOutcome) -> Fields {
        let params = self.outline.node_type(node).params.iter().enumerate().filter(|(_, (_, param))| param.output);
        let outputs = params.filter_map(|(position, (name, _))| {
            let value = match outcome.outputs.iter().find(|(output, _)| output == name) {
                Some((_, given)) => given.clone(),
                None if outcome.result == FinalStatus::Success => self.finished.placeholder(node, position)?,
                None => return None,
            };
            Some((name.to_string(), value))
        });
        outputs.collect()
    }
}

pub fn status(result: FinalStatus) -> Status {
    match result {
        FinalStatus::Success => Status::Success,
        FinalStatus::Failure => Status::Failure,
        FinalStatus::Running => Status::Running,
    }
}
