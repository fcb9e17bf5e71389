//! Saves where the running nodes stand, and fits that onto a tree that may have been patched since.

use rustc_hash::{FxHashMap, FxHashSet};
use treewright_model::Name;
use treewright_model::compact::inserted;

use super::data::{Memory, RunningNode};
use crate::plan::{Origin, Plan, Step};
use crate::state::{State, Strand};
use crate::trace::NodeIndex;

/// How one type of node is saved and restored.
pub(crate) trait Persist: Sync {
    /// Adds what a running node keeps in its words.
    fn save(&self, _running: Running<'_>, _saved: &mut RunningNode) {}

    /// Restores the node and returns its tip, or `None` if it has to start afresh.
    fn restore(&self, restorer: &mut Restorer<'_>, found: Found<'_>) -> Option<u32>;

    /// Puts the node back where a `Resume` remembers it, with no child running yet. If false, it starts as ever.
    fn reenter(&self, restorer: &mut Restorer<'_>, found: Found<'_>) -> bool {
        self.restore(restorer, found).is_some()
    }

    /// What the node remembers while it is not running.
    fn memory(&self, _plan: &Plan, _state: &State, _node: u32) -> Option<Memory> {
        None
    }

    /// `None` if the node has no use for it.
    fn remember(&self, _plan: &Plan, _state: &mut State, _node: u32, _memory: Memory) -> Option<()> {
        None
    }
}

pub(crate) type Rules = fn(Origin) -> &'static dyn Persist;

/// A node that is being saved.
#[derive(Clone, Copy)]
pub(crate) struct Running<'a> {
    pub plan: &'a Plan,
    pub state: &'a State,
    pub node: u32,
    /// The first child that is running.
    pub child: Option<u32>,
    /// The child that an earlier restore told it to start next.
    pub next_child: Option<u32>,
}

impl<'a> Running<'a> {
    /// `running` holds every running node, in order.
    pub fn new(plan: &'a Plan, state: &'a State, node: u32, running: &[NodeIndex]) -> Self {
        let next = running.get(running.partition_point(|each| each.0 <= node));
        let child = next.map(|next| next.0).filter(|next| plan.branch(node).contains(next));
        let mut continuations = state.cold.iter().flat_map(|cold| &cold.continuations);
        let next_child = continuations.find(|(parent, _)| *parent == node).map(|(_, child)| *child);
        Self { plan, state, node, child, next_child }
    }

    pub fn word(self, offset: u32) -> u64 {
        self.state.word(self.plan.step(self.node).word + offset)
    }

    pub fn save(self, rules: Rules) -> RunningNode {
        let params = &self.plan.outline.node_type(NodeIndex(self.node)).params;
        let input = |(position, slot, _)| {
            Some((params.get_index(position)?.0.clone(), self.state.owned_value(self.plan, slot)?))
        };
        let mut saved = RunningNode {
            inputs: inserted(self.plan.captures(self.node).filter_map(input)),
            type_name: self.plan.outline.source(NodeIndex(self.node)).type_name.clone(),
            upcoming: self.next_child.iter().map(|child| self.plan.id(*child).clone()).collect(),
            ..RunningNode::default()
        };
        rules(self.plan.step(self.node).origin).save(self, &mut saved);
        saved
    }
}

/// A node that was running, or that has something below it that was.
#[derive(Clone, Copy)]
pub(crate) struct Found<'a> {
    pub node: u32,
    /// `None` if the node is new or has a new type. One with no state of its own can still carry a running child.
    pub saved: Option<&'a RunningNode>,
    /// The child that was running, or else one that something running has been moved into.
    pub child: Option<u32>,
}

pub(crate) struct Restorer<'a> {
    pub plan: &'a Plan,
    pub state: &'a mut State,
    /// The saved running nodes that the tree still has.
    saved: FxHashMap<u32, &'a RunningNode>,
    /// Those, and their ancestors.
    involved: FxHashSet<u32>,
    rules: Rules,
}

impl<'a> Restorer<'a> {
    pub fn new(plan: &'a Plan, state: &'a mut State, saved: FxHashMap<u32, &'a RunningNode>, rules: Rules) -> Self {
        let involved =
            saved.keys().flat_map(|node| plan.outline.ancestry(NodeIndex(*node))).map(|node| node.0).collect();
        Self { plan, state, saved, involved, rules }
    }

    pub fn word(&mut self, node: u32, offset: u32) -> &mut u64 {
        self.state.word_mut(self.plan.step(node).word + offset)
    }

    /// Restores a branch and returns its tip, or `None` if it has to start afresh.
    pub fn restore(&mut self, node: u32) -> Option<u32> {
        if !self.involved.contains(&node) {
            return None;
        }
        let (plan, step): (&Plan, &Step) = (self.plan, self.plan.step(node));
        let type_name: &Name = &plan.outline.source(NodeIndex(node)).type_name;
        let saved = self.saved.get(&node).copied().filter(|saved| saved.type_name == *type_name);
        let children = plan.children(node).iter().copied();
        let direct = children.clone().find(|child| self.saved.contains_key(child));
        let child = direct.or_else(|| children.clone().find(|child| self.involved.contains(child)));
        // A watcher's code never looks for a running child where none can be.
        let child = child.filter(|child| !step.watches || plan.step(*child).can_run);
        self.restore_inputs(node, saved)?;
        (self.rules)(step.origin).restore(self, Found { node, saved, child })
    }

    /// See [`Persist::reenter`].
    pub fn reenter(&mut self, node: u32, saved: &RunningNode) -> bool {
        self.restore_inputs(node, Some(saved)).is_some()
            && (self.rules)(self.plan.step(node).origin).reenter(self, Found { node, saved: Some(saved), child: None })
    }

    /// `None` if the node has a formula for which the save has no value that fits.
    fn restore_inputs(&mut self, node: u32, saved: Option<&RunningNode>) -> Option<()> {
        for (position, slot, _) in self.plan.captures(node) {
            let (name, spec) = self.plan.outline.node_type(NodeIndex(node)).params.get_index(position)?;
            self.state.capture(self.plan, slot, spec.value_type.admit(saved?.inputs.get(name)?.clone())?);
        }
        Some(())
    }

    /// For a fork that runs one child at a time: restores that one, and leaves the others idle.
    pub fn restore_one_strand(&mut self, node: u32, running: Option<u32>) {
        for (word, child) in self.plan.step(node).strands().zip(self.plan.children(node)) {
            let tip: Option<u32> = running.filter(|running| running == child).and_then(|child| self.restore(child));
            self.state.set_strand(word, tip.map_or(Strand::IDLE, Strand));
        }
    }

    /// For a decorator that is a fork, and has no words of its own.
    pub fn restore_wrapper(&mut self, found: Found<'_>) -> Option<u32> {
        found.saved?;
        self.restore_one_strand(found.node, found.child);
        Some(found.node)
    }

    /// For a node that chose one child as it started. If that cannot go on, it starts again.
    pub fn restore_choice(&mut self, found: Found<'_>) -> Option<u32> {
        self.restore_child(found).or_else(|| {
            let child: u32 = self.interrupted_child(found)?;
            Some(self.continue_at(found.node, Some(child)))
        })
    }

    pub fn restore_child(&mut self, found: Found<'_>) -> Option<u32> {
        self.restore(found.child?)
    }

    /// For a node that only passes control on. If its child cannot go on, it stays running and starts that child
    /// again, or else the one after those that had finished.
    pub fn restore_or_continue(&mut self, found: Found<'_>) -> Option<u32> {
        self.restore_child(found).or_else(|| {
            let (plan, children): (&Plan, &[u32]) = (self.plan, self.plan.children(found.node));
            let finished: FxHashSet<&Name> = found.saved?.finished.iter().map(|(id, _)| id).collect();
            let done: usize =
                children.iter().rposition(|child| finished.contains(plan.id(*child))).map_or(0, |at| at + 1);
            Some(self.continue_at(found.node, self.interrupted_child(found).or(children.get(done).copied())))
        })
    }

    /// The child that was running, or that was about to start.
    pub fn interrupted_child(&self, found: Found<'_>) -> Option<u32> {
        let named: Option<&Name> = found.saved?.upcoming.first();
        found.child.or(self.plan.children(found.node).iter().copied().find(|child| named == Some(self.plan.id(*child))))
    }

    /// Makes `node` a tip that starts `child` on its next turn.
    pub fn continue_at(&mut self, node: u32, child: Option<u32>) -> u32 {
        self.state.cold().continuations.extend(child.map(|child| (node, child)));
        node
    }

    pub fn restore_strands(&mut self, node: u32, saved: &RunningNode) {
        let results: FxHashMap<&Name, bool> = saved.finished.iter().map(|(id, succeeded)| (id, *succeeded)).collect();
        for (word, child) in self.plan.step(node).strands().zip(self.plan.children(node)) {
            let strand: Strand = match results.get(self.plan.id(*child)) {
                Some(succeeded) => Strand::finished(*succeeded),
                None => self.restore(*child).map_or(Strand::IDLE, Strand),
            };
            self.state.set_strand(word, strand);
        }
    }
}
