//! Which keys may still change in a running tree, and how its branches may end.
//!
//! A key may change if a node that may still run writes it, and which nodes may run depends on the keys that may change.
//! This finds the least fixed point with a worklist, over the model's flow rules. When a key turns out to change, only the
//! nodes that read it are evaluated again, and then their parents. Small branches go first, so a large one is evaluated
//! once after a cascade and not at each of its steps.

use std::collections::BTreeSet;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use treewright_model::Node;
use treewright_model::check::ResolvedTransition;
use treewright_model::expr::Term;
use treewright_model::flow::{Branch, May};
use treewright_project::scenario::NodeEvent;
use treewright_runtime::{KeyIndex, NodeIndex, Value};

use super::facts::{BoundExpression, Role, TimelineFacts, TreeFacts};
use crate::messaging::listened_event;

#[cfg(test)]
thread_local! {
    /// How many nodes and children this thread has looked at.
    pub static STEPS: std::cell::Cell<usize> = const { std::cell::Cell::new(0) };
}

/// A run between two ticks.
pub struct RunState<'a> {
    pub tick: u32,
    pub running: FxHashSet<NodeIndex>,
    /// By key index.
    pub values: Vec<Option<Value>>,
    /// By node index, whether the node last ended in success.
    pub last_results: &'a [Option<bool>],
    /// The events that may be waiting for delivery.
    pub recent_events: &'a [Arc<str>],
    /// The tick in which each thing that the timeline counts from first happened.
    pub anchor_ticks: &'a FxHashMap<(NodeIndex, NodeEvent), u32>,
}

/// What is assumed to come from outside the tree.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Inputs {
    /// The rest of the timeline. The game's conditions keep their last answers, unless it brings new stubs.
    Scenario,
    /// The timeline, and all that the game can do.
    Game,
    /// A change of every key, and every event.
    Everything,
}

/// The key that receives what an event carries, and that value.
type Payload<'a> = (KeyIndex, &'a Value);

/// A node, either going on from where it is or from its start.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
struct Visit {
    node: NodeIndex,
    resumes: bool,
}

#[derive(Clone, Copy)]
struct Reached {
    may: May,
    /// The running node whose progress leads here. A root that is not running has none.
    origin: Option<NodeIndex>,
    /// It was found to end before any of its ancestors had changed a key.
    ends_independently: bool,
}

pub struct Reachability<'a> {
    facts: &'a TreeFacts,
    state: &'a RunState<'a>,
    inputs: Inputs,
    /// The keys that the reached nodes may change.
    written: FxHashSet<KeyIndex>,
    /// The events that they may send to their own tree.
    posted: FxHashSet<&'a str>,
    /// The origins of those changes and events.
    writers: FxHashSet<NodeIndex>,
    reached: FxHashMap<Visit, Reached>,
    /// For each key that is not known to change, the visits that read it.
    readers: FxHashMap<KeyIndex, Vec<Visit>>,
    /// For each event that is not known to arrive, the visits that listen for it.
    listeners: FxHashMap<&'a str, Vec<Visit>>,
    /// The reached `End` nodes, each with its origin.
    ends: Vec<(NodeIndex, Option<NodeIndex>)>,
    /// By the size of the branch.
    worklist: BTreeSet<(u32, Visit)>,
}

impl<'a> Reachability<'a> {
    /// What may happen if the branches at `roots` go on, and nothing else does.
    pub fn new(facts: &'a TreeFacts, state: &'a RunState<'a>, inputs: Inputs, roots: &[NodeIndex]) -> Self {
        let mut this = Self {
            facts,
            state,
            inputs,
            written: FxHashSet::default(),
            posted: FxHashSet::default(),
            writers: FxHashSet::default(),
            reached: FxHashMap::default(),
            readers: FxHashMap::default(),
            listeners: FxHashMap::default(),
            ends: Vec::new(),
            worklist: BTreeSet::new(),
        };
        for root in roots {
            this.schedule(this.onwards(*root));
        }
        while let Some((_, visit)) = this.worklist.pop_first() {
            match this.reached.get(&visit) {
                None => _ = this.reach(visit, None),
                Some(&Reached { may: before, .. }) => {
                    if this.evaluate(visit) != before {
                        this.propagate(visit);
                    }
                }
            }
        }
        this
    }

    /// What `node` may do from where it is, or from its start if it is not running. It must lie in one of the roots,
    /// unless the inputs are [`Inputs::Everything`].
    pub fn may(&mut self, node: NodeIndex) -> May {
        self.reach(self.onwards(node), None)
    }

    /// What the running `node` may do, if it was reached.
    pub fn reached(&self, node: NodeIndex) -> Option<May> {
        Some(self.reached.get(&self.onwards(node))?.may)
    }

    pub fn is_reached(&self, node: NodeIndex) -> bool {
        self.may_start(node) || self.reached(node).is_some()
    }

    pub fn may_start(&self, node: NodeIndex) -> bool {
        self.reached.contains_key(&Visit { node, resumes: false })
    }

    /// The `End` nodes that may run while `waiter` still waits.
    pub fn ends_beside(&self, waiter: NodeIndex) -> impl Iterator<Item = NodeIndex> {
        let is_ancestor = move |origin: NodeIndex| origin != waiter && self.facts.outline.contains(origin, waiter);
        self.ends.iter().filter(move |(_, origin)| !origin.is_some_and(is_ancestor)).map(|(end, _)| *end)
    }

    /// What the running `parallel` may do if its child `stuck` never ends.
    pub fn may_without(&mut self, parallel: NodeIndex, stuck: NodeIndex) -> May {
        let (facts, visit) = (self.facts, self.onwards(parallel));
        #[cfg(test)]
        STEPS.set(STEPS.get() + facts.node(parallel).children.len());
        facts.outline.node_type(parallel).flow(&mut VisitBranch {
            analysis: self,
            visit,
            origin: None,
            stuck: Some(stuck),
        })
    }

    /// Whether nothing that was found depends on an ancestor of `node` moving on, which would end or halt `node`.
    pub fn is_independent_of_ancestors(&self, node: NodeIndex) -> bool {
        !self.facts.outline.ancestry(node).skip(1).any(|ancestor| self.writers.contains(&ancestor))
    }

    /// Whether the running `node` may end without any of its ancestors moving on.
    pub fn ends_independently(&self, node: NodeIndex) -> bool {
        self.reached.get(&self.onwards(node)).is_some_and(|reached| reached.ends_independently)
    }

    /// Whether the timeline may yet do what `last_tick` looks up. What an entry counts from is assumed to happen.
    fn is_still_to_come(&self, last_tick: impl Fn(&TimelineFacts) -> Option<u32>) -> bool {
        self.facts.timelines.iter().any(|(from, timeline)| {
            let first: Option<u32> = from.map_or(Some(0), |from| self.state.anchor_ticks.get(&from).copied());
            last_tick(timeline)
                .is_some_and(|tick| first.is_none_or(|first| first.saturating_add(tick) > self.state.tick))
        })
    }

    pub fn may_change(&self, key: KeyIndex) -> bool {
        self.inputs == Inputs::Everything
            || self.written.contains(&key)
            || self.is_still_to_come(|timeline| timeline.last_write.get(&key).copied())
            || (self.inputs == Inputs::Game && self.facts.game_may_write(key))
    }

    /// Whether the event that `node` listens for may arrive. True if it listens for none.
    pub fn may_hear(&self, node: NodeIndex) -> bool {
        listened_event(&self.facts.outline, node).is_none_or(|event| self.may_arrive(event))
    }

    /// Whether the `where` of `node` turns down every event that can come.
    pub fn is_filtered_out(&self, node: NodeIndex) -> bool {
        let facts = self.facts.node(node);
        let Some((BoundExpression { expression, slots }, event)) =
            facts.filter().zip(listened_event(&self.facts.outline, node))
        else {
            return false;
        };
        let rejects = |payload: Option<Payload>| self.truth_with(&expression.root, slots, payload) == Some(false);
        let known =
            self.facts.payloads.get(event).and_then(Option::as_ref).filter(|_| self.inputs != Inputs::Everything);
        let Some((payloads, key)) = known.zip(facts.writes.first()) else { return rejects(None) };
        let key_type = &self.facts.outline.key(*key).declaration.value_type;
        payloads.iter().all(|payload| {
            rejects(payload.clone().and_then(|it| key_type.admit(it)).as_ref().map(|value| (*key, value)))
        })
    }

    pub fn may_arrive(&self, event: &str) -> bool {
        self.inputs == Inputs::Everything
            || self.posted.contains(event)
            || self.is_still_to_come(|timeline| timeline.last_delivery.get(event).copied())
            || (self.inputs == Inputs::Game && self.facts.external_events.contains(event))
            || (self.facts.own_events.contains(event) && self.state.recent_events.iter().any(|it| **it == *event))
    }

    /// Whether a transition of `machine` that does not wait for a result may hold.
    pub fn may_hold(&self, machine: NodeIndex, transition: &ResolvedTransition) -> bool {
        let slots = self.facts.outline.slots(machine);
        transition.event.as_deref().is_none_or(|event| self.may_arrive(event))
            && transition.condition.as_ref().is_none_or(|condition| self.truth(&condition.root, slots) != Some(false))
    }

    /// The score that a child of a `Utility` will always have, if there is one.
    pub fn score(&self, child: NodeIndex) -> Option<f64> {
        let BoundExpression { expression, slots } = self.facts.node(child).score.as_ref()?;
        self.constant(&expression.root, slots)?.as_number()
    }

    /// The value that the node's condition will always have, if there is one.
    pub fn condition(&self, node: NodeIndex) -> Option<bool> {
        let BoundExpression { expression, slots } = self.facts.node(node).condition()?;
        self.truth(&expression.root, slots)
    }

    fn truth(&self, term: &Term, slots: &[KeyIndex]) -> Option<bool> {
        self.truth_with(term, slots, None)
    }

    /// Three-valued logic: `a and b` is false once either is, whatever happens to the other.
    fn truth_with(&self, term: &Term, slots: &[KeyIndex], payload: Option<Payload>) -> Option<bool> {
        let Term::Logic { decisive, operands } = term else {
            return if let Value::Bool(truth) = self.constant_with(term, slots, payload)? { Some(truth) } else { None };
        };
        let mut result = Some(!decisive);
        for operand in operands {
            match self.truth_with(operand, slots, payload) {
                Some(truth) if truth == *decisive => return Some(truth),
                Some(_) => {}
                None => result = None,
            }
        }
        result
    }

    /// The value of a term, if it has one and none of its keys may change. With no clock and no chance given, one that
    /// needs either has none.
    fn constant(&self, term: &Term, slots: &[KeyIndex]) -> Option<Value> {
        self.constant_with(term, slots, None)
    }

    fn constant_with(&self, term: &Term, slots: &[KeyIndex], payload: Option<Payload>) -> Option<Value> {
        let carried = |number: u32| payload.filter(|(key, _)| *key == slots[number as usize]).map(|(_, value)| value);
        if term.keys().into_iter().any(|number| carried(number).is_none() && self.may_change(slots[number as usize])) {
            return None;
        }
        term.evaluate(&|number| carried(number).or(self.state.values[slots[number as usize].0 as usize].as_ref())).ok()
    }

    /// Whether `node` can only write to `key` what it holds already.
    fn leaves_unchanged(&self, node: NodeIndex, key: KeyIndex) -> bool {
        let (facts, current) = (self.facts.node(node), &self.state.values[key.0 as usize]);
        match &facts.expression {
            _ if facts.role != Role::Assignment => false,
            None => current.is_none(),
            Some(BoundExpression { expression, slots }) => {
                let key_type = &self.facts.outline.key(key).declaration.value_type;
                let value = self.constant(&expression.root, slots).and_then(|value| key_type.admit(value));
                value.is_some() && value == *current
            }
        }
    }

    fn onwards(&self, node: NodeIndex) -> Visit {
        Visit { node, resumes: self.state.running.contains(&node) }
    }

    fn schedule(&mut self, visit: Visit) {
        self.worklist.insert((self.facts.node(visit.node).size, visit));
    }

    /// What is known of `visit` so far. It is evaluated if it is new.
    fn reach(&mut self, visit: Visit, origin: Option<NodeIndex>) -> May {
        if let Some(reached) = self.reached.get(&visit) {
            return reached.may;
        }
        let origin = if visit.resumes { Some(visit.node) } else { origin };
        self.reached.insert(visit, Reached { may: May::default(), origin, ends_independently: false });
        for key in &self.facts.node(visit.node).reads {
            if !self.may_change(*key) {
                self.readers.entry(*key).or_default().push(visit);
            }
        }
        let facts = self.facts;
        if let Some(event) = listened_event(&facts.outline, visit.node).filter(|event| !self.may_arrive(event)) {
            self.listeners.entry(event).or_default().push(visit);
        }
        if let Some(event) = &facts.node(visit.node).posts {
            self.note_post(event, origin);
        }
        match facts.node(visit.node).role {
            Role::End => self.ends.push((visit.node, origin)),
            // The place that it remembers may lie past a step that can no longer succeed.
            Role::Resume if !visit.resumes => {
                for node in facts.branch(visit.node).skip(1) {
                    self.reach(Visit { node, resumes: false }, origin);
                }
            }
            _ => {}
        }
        self.evaluate(visit)
    }

    fn evaluate(&mut self, visit: Visit) -> May {
        let (facts, before) = (self.facts, self.reached[&visit]);
        #[cfg(test)]
        STEPS.set(STEPS.get() + 1 + facts.node(visit.node).children.len());
        for key in &facts.node(visit.node).writes {
            if !self.leaves_unchanged(visit.node, *key) {
                self.note_write(*key, before.origin);
            }
        }
        if !visit.resumes {
            for key in facts.outline.keys_reset(visit.node) {
                self.note_write(*key, before.origin);
            }
        }
        let mut branch = VisitBranch { analysis: self, visit, origin: before.origin, stuck: None };
        let mut may = before.may | facts.outline.node_type(visit.node).flow(&mut branch);
        // A queued or latched wait may take an event that came earlier, but only if one can have.
        may.succeed &= self.inputs == Inputs::Everything
            || listened_event(&facts.outline, visit.node).is_none_or(|event| !facts.is_never_sent(event));
        may.succeed &= before.may.succeed || !self.is_filtered_out(visit.node);
        let ends_independently =
            before.ends_independently || (visit.resumes && may.ends() && self.is_independent_of_ancestors(visit.node));
        self.reached.insert(visit, Reached { may, ends_independently, ..before });
        may
    }

    fn note_write(&mut self, key: KeyIndex, origin: Option<NodeIndex>) {
        if self.may_change(key) {
            return;
        }
        self.written.insert(key);
        self.writers.extend(origin);
        for reader in self.readers.remove(&key).unwrap_or_default() {
            self.schedule(reader);
        }
    }

    fn note_post(&mut self, event: &'a str, origin: Option<NodeIndex>) {
        if self.may_arrive(event) {
            return;
        }
        self.posted.insert(event);
        self.writers.extend(origin);
        for listener in self.listeners.remove(event).unwrap_or_default() {
            self.schedule(listener);
        }
    }

    /// Passes a change in what `visit` may do on to its parent.
    fn propagate(&mut self, visit: Visit) {
        let Some(parent) = self.facts.outline.parent(visit.node) else { return };
        // A running node is resumed only by a parent that resumes too.
        let modes: &[bool] = if visit.resumes { &[true] } else { &[false, true] };
        for above in modes.iter().map(|resumes| Visit { node: parent, resumes: *resumes }) {
            if self.reached.contains_key(&above) {
                self.schedule(above);
                if self.facts.node(parent).role == Role::Ordered {
                    self.reach_later_siblings(visit, parent);
                }
            }
        }
    }

    /// Moves a `Sequence` or `Selector` on without waiting for its turn in the worklist, which would cost all its
    /// children for each step that it takes.
    fn reach_later_siblings(&mut self, mut visit: Visit, parent: NodeIndex) {
        let origin = if visit.resumes { Some(parent) } else { self.reached[&visit].origin };
        let inverts = !self.facts.continues_on_success(parent);
        while self.reached[&visit].may.inverted_if(inverts).succeed
            && let Some(node) = self.facts.next_sibling(visit.node)
        {
            visit = Visit { node, resumes: false };
            if self.reached.contains_key(&visit) {
                return;
            }
            self.reach(visit, origin);
        }
    }
}

/// One visit, as the model's flow rules see it.
struct VisitBranch<'a, 'b> {
    analysis: &'a mut Reachability<'b>,
    visit: Visit,
    origin: Option<NodeIndex>,
    /// A child that is taken never to end.
    stuck: Option<NodeIndex>,
}

impl VisitBranch<'_, '_> {
    fn child_index(&self, child: usize) -> NodeIndex {
        self.analysis.facts.node(self.visit.node).children[child]
    }
}

impl Branch for VisitBranch<'_, '_> {
    fn node(&self) -> &Node {
        self.analysis.facts.outline.source(self.visit.node)
    }

    fn child_count(&self) -> usize {
        self.analysis.facts.node(self.visit.node).children.len()
    }

    fn child(&mut self, child: usize) -> May {
        let visit = Visit { node: self.child_index(child), resumes: self.is_running(child) };
        if Some(visit.node) == self.stuck { May::RUN } else { self.analysis.reach(visit, self.origin) }
    }

    fn child_afresh(&mut self, child: usize) -> May {
        self.analysis.reach(Visit { node: self.child_index(child), resumes: false }, self.origin)
    }

    /// An input that is unset, or a formula with no value, fails a node as it starts. A filter only passes events over.
    fn may_fault(&self) -> bool {
        let facts = self.analysis.facts.node(self.visit.node);
        let is_unset = |key: &KeyIndex| self.analysis.state.values[key.0 as usize].is_none();
        let has_filter = facts.role == Role::Wait && facts.filter().is_some();
        let lacks_key = !has_filter && facts.reads.iter().any(is_unset);
        self.stuck.is_none() && facts.condition().is_none() && (lacks_key || facts.has_partial_formula)
    }

    fn resumes(&self) -> bool {
        self.visit.resumes
    }

    fn is_running(&self, child: usize) -> bool {
        self.visit.resumes && self.analysis.state.running.contains(&self.child_index(child))
    }

    fn has_history(&self) -> bool {
        true
    }

    fn has_absent_candidate(&self) -> bool {
        self.child_count() < self.analysis.facts.outline.resolved(self.visit.node).children.len()
    }

    fn condition(&self) -> Option<bool> {
        self.analysis.condition(self.visit.node)
    }

    fn answer(&self) -> Option<bool> {
        let Reachability { state, inputs, .. } = &*self.analysis;
        let is_fixed =
            *inputs == Inputs::Scenario && !self.analysis.is_still_to_come(|timeline| timeline.last_new_stub);
        state.last_results[self.visit.node.0 as usize].filter(|_| is_fixed)
    }

    fn may_hear(&self) -> bool {
        self.analysis.may_hear(self.visit.node)
    }
}
