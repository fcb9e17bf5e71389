//! One run of a scenario on the real runtime. A clone is a snapshot, with the stubs' and the timeline's state.

use std::collections::VecDeque;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use treewright_model::Diagnostic;
use treewright_project::scenario::{FinalStatus, NodeEvent, ScenarioFile};
use treewright_runtime::outline::Outline;
use treewright_runtime::{
    Entity, Instance, KeyIndex, NodeIndex, Reason, RestoreReport, SavedInstance, Status, TraceEvent, Value,
};

use super::check::resolve;
use super::clock::Clock;
use super::compiled_tree::CompiledTree;
use super::recording::{lifecycle, renumbered};
use super::resolved::{ResolvedEntry, ResolvedOutcome, ResolvedScenario};
use super::stubs::{StubGame, StubWorld};

const AGENT: Entity = Entity(0);

#[derive(Clone)]
pub struct Simulation {
    compiled: Arc<CompiledTree>,
    scenario: Arc<ResolvedScenario>,
    instance: Instance<StubGame>,
    stubs: StubWorld,
    /// The halts, starts and writes that an edit of the tree caused. They are reported with the next tick.
    reload_events: Vec<TraceEvent>,
    /// The tick in which each thing that the timeline counts from first happened.
    anchor_ticks: FxHashMap<(NodeIndex, NodeEvent), u32>,
}

impl Simulation {
    /// A run before its first tick. Fails with the errors of the scenario, whose path is `file`.
    pub fn of(compiled: Arc<CompiledTree>, file: &str, source: &ScenarioFile) -> Result<Self, Vec<Diagnostic>> {
        let (scenario, mut problems): (ResolvedScenario, Vec<Diagnostic>) =
            resolve(&compiled.outline, &compiled.sources, file, source);
        problems.retain(Diagnostic::is_error);
        if problems.is_empty() { Ok(Self::new(compiled, scenario)) } else { Err(problems) }
    }

    pub fn new(compiled: Arc<CompiledTree>, scenario: ResolvedScenario) -> Self {
        let scenario: Arc<ResolvedScenario> = Arc::new(scenario);
        let instance: Instance<StubGame> = Instance::new(&compiled.program, scenario.seed);
        let stubs = StubWorld::new(Arc::clone(&compiled.outline), compiled.resolved_defaults(scenario.clock));
        let mut simulation = Self {
            compiled,
            scenario: Arc::clone(&scenario),
            instance,
            stubs,
            reload_events: Vec::new(),
            anchor_ticks: FxHashMap::default(),
        };
        simulation.apply(&scenario.initial, &mut Vec::new());
        simulation
    }

    pub fn compiled(&self) -> &Arc<CompiledTree> {
        &self.compiled
    }

    pub fn scenario(&self) -> &Arc<ResolvedScenario> {
        &self.scenario
    }

    pub fn clock(&self) -> Clock {
        self.scenario.clock
    }

    /// The last tick that was run.
    pub fn tick(&self) -> u32 {
        self.stubs.tick
    }

    pub fn result(&self) -> FinalStatus {
        match self.instance.status() {
            Status::Success => FinalStatus::Success,
            Status::Failure => FinalStatus::Failure,
            Status::Running => FinalStatus::Running,
        }
    }

    /// The outcome of the `End` that has ended the tree.
    pub fn outcome(&self) -> Option<&str> {
        self.instance.outcome()
    }

    /// Whether the tree has finished, or has had the scenario's `max_ticks`.
    pub fn is_over(&self) -> bool {
        self.result() != FinalStatus::Running || self.tick() >= self.scenario.max_ticks
    }

    pub fn value(&self, key: KeyIndex) -> Option<Value> {
        self.instance.get(key)
    }

    pub fn values(&self) -> Vec<Option<Value>> {
        (0..self.compiled.outline.keys().len() as u32).map(|key| self.value(KeyIndex(key))).collect()
    }

    pub fn save(&self) -> SavedInstance {
        self.instance.save()
    }

    /// Parents before children.
    pub fn running_nodes(&self) -> Vec<NodeIndex> {
        self.instance.running_nodes()
    }

    /// The tick in which each thing that the timeline counts from first happened.
    pub fn anchor_ticks(&self) -> &FxHashMap<(NodeIndex, NodeEvent), u32> {
        &self.anchor_ticks
    }

    /// From now on, the start of a game's condition that has parameters is followed by its call, as an action's is.
    pub fn trace_condition_calls(&mut self) {
        self.stubs.condition_calls = Some(VecDeque::new());
    }

    /// What `node` will do if it starts in the next tick; `None` for a built-in.
    pub fn next_outcome(mut self, node: NodeIndex) -> Option<ResolvedOutcome> {
        self.apply_timeline(&mut Vec::new());
        self.stubs.next_outcome(node)
    }

    /// What the leaf `node` writes to its output at `position` when it succeeds and its stub gives no value.
    pub fn placeholder(&mut self, node: NodeIndex, position: usize) -> Option<Value> {
        let (name, param) = self.compiled.outline.node_type(node).params.get_index(position)?;
        self.stubs.placeholder_for(node, position, name, param)
    }

    /// Runs one tick, and replaces `events` with what happened in it.
    pub fn step(&mut self, events: &mut Vec<TraceEvent>) {
        events.clear();
        events.append(&mut self.reload_events);
        self.apply_timeline(events);
        let dt: f64 = if self.tick() == 0 { 0.0 } else { self.scenario.clock.dt() };
        self.stubs.tick += 1;
        self.instance.tick_observed(&mut self.stubs, AGENT, dt, events);
        if let Some(calls) = self.stubs.condition_calls.as_mut().filter(|calls| !calls.is_empty()) {
            insert_calls(events, calls);
        }
        for event in events.iter() {
            if let Some(happened) = lifecycle(event).filter(|happened| self.scenario.anchored.contains_key(happened)) {
                self.anchor_ticks.entry(happened).or_insert(self.stubs.tick);
            }
            if let TraceEvent::Failure { node, reason: Some(Reason::Unset(_)) } = event {
                self.stubs.skip_outcome(*node);
            }
        }
    }

    /// The timeline's entries for the next tick, in the file's order.
    pub fn due<'a>(&self, scenario: &'a ResolvedScenario) -> Vec<&'a ResolvedEntry> {
        let at = |entries: &'a [ResolvedEntry], tick: u32| {
            &entries[entries.partition_point(|it| it.tick < tick)..entries.partition_point(|it| it.tick <= tick)]
        };
        let next = self.tick() + 1;
        let mut due: Vec<&ResolvedEntry> = at(&scenario.timeline, next).iter().collect();
        for (anchor, first) in &self.anchor_ticks {
            due.extend(scenario.anchored.get(anchor).into_iter().flat_map(|entries| at(entries, next - first)));
        }
        due.sort_by_key(|entry| entry.position);
        due
    }

    /// Whether the timeline does something before the next tick.
    pub fn has_due_entries(&self) -> bool {
        !self.due(&self.scenario).is_empty()
    }

    fn apply_timeline(&mut self, events: &mut Vec<TraceEvent>) {
        if self.has_due_entries() {
            let scenario = Arc::clone(&self.scenario);
            for entry in self.due(&scenario) {
                self.apply(entry, events);
            }
        }
    }

    /// Saves the instance as a game would, and restores it into `compiled`, which may be an edited version of the tree.
    pub fn restored(&self, compiled: Arc<CompiledTree>) -> Result<(Self, RestoreReport), treewright_runtime::Error> {
        let (instance, report) = Instance::restore(&compiled.program, &self.instance.save())?;
        let mut restored = Self { compiled, instance, reload_events: Vec::new(), ..self.clone() };
        restored.renumber(&self.compiled.outline);
        Ok((restored, report))
    }

    /// Carries what is kept by node number over from the tree `old`.
    fn renumber(&mut self, old: &Outline) {
        let new = &self.compiled.outline;
        self.stubs.move_to(StubWorld::new(Arc::clone(new), self.compiled.resolved_defaults(self.scenario.clock)));
        let anchors = std::mem::take(&mut self.anchor_ticks).into_iter();
        self.anchor_ticks =
            anchors.filter_map(|((node, event), tick)| Some(((new.find(&old.address(node))?, event), tick))).collect();
    }

    /// The resolver has checked the values' types, and warned of any post that a full queue refuses.
    fn apply(&mut self, entry: &ResolvedEntry, events: &mut Vec<TraceEvent>) {
        for (key, value) in &entry.writes {
            if self.value(*key) != *value {
                _ = match value {
                    Some(value) => self.instance.set(*key, value.clone()),
                    None => self.instance.clear(*key),
                };
                events.push(TraceEvent::Write { node: None, key: *key, value: self.value(*key) });
            }
        }
        if let Some((event, payload)) = &entry.event {
            _ = self.instance.post(event, payload.clone());
        }
        for (target, outcomes) in &entry.stubs {
            self.stubs.set_stub(target, outcomes);
        }
        for (target, outcome) in &entry.finish {
            self.stubs.finish(target, outcome);
        }
    }

    /// Goes on with another scenario, and with `compiled`, which may be an edited version of the tree.
    pub fn switch_to(&mut self, compiled: Arc<CompiledTree>, scenario: Arc<ResolvedScenario>) {
        self.scenario = scenario;
        if Arc::ptr_eq(&self.compiled, &compiled) {
            return;
        }
        let old: Arc<CompiledTree> = std::mem::replace(&mut self.compiled, Arc::clone(&compiled));
        let (from, to): (&Outline, &Outline) = (&old.outline, &compiled.outline);
        let new_node = |node: NodeIndex| to.find(&from.address(node));
        let new_key = |key: KeyIndex| to.find_key(&from.key_address(key));
        let mut were_running: Vec<NodeIndex> = self.running_nodes().into_iter().filter_map(new_node).collect();
        were_running.sort_unstable();
        let mut old_values: Vec<Option<Value>> = to.keys().iter().map(|key| key.initial.clone()).collect();
        for key in (0..from.keys().len() as u32).map(KeyIndex) {
            if let Some(new) = new_key(key) {
                old_values[new.0 as usize] = self.value(key);
            }
        }
        // It fails only for an instance in a group.
        _ = self.instance.reload(&compiled.program, &mut self.stubs, AGENT);
        self.renumber(from);

        let running: Vec<NodeIndex> = self.running_nodes();
        let earlier =
            std::mem::take(&mut self.reload_events).into_iter().filter_map(|it| renumbered(it, &new_node, &new_key));
        let stopped = were_running.iter().rev().filter(|node| running.binary_search(node).is_err());
        let joined = running.iter().filter(|node| were_running.binary_search(node).is_err());
        let changed =
            (0..).map(KeyIndex).zip(self.values()).filter(|(key, value)| old_values[key.0 as usize] != *value);
        self.reload_events = earlier
            .chain(stopped.map(|node| TraceEvent::Halt { node: *node, by: None }))
            .chain(joined.map(|node| TraceEvent::Start { node: *node }))
            .chain(changed.map(|(key, value)| TraceEvent::Write { node: None, key, value }))
            .collect();
    }
}

/// Moves each of `calls` to after the start that made it.
fn insert_calls(events: &mut Vec<TraceEvent>, calls: &mut VecDeque<TraceEvent>) {
    let mut traced = std::mem::take(events).into_iter().peekable();
    while let Some(event) = traced.next() {
        // A node that lacks an input fails with a reason, before it is called.
        let is_refused = matches!(traced.peek(), Some(TraceEvent::Failure { reason: Some(_), .. }));
        let is_its_call = |call: &TraceEvent| matches!((&event, call), (TraceEvent::Start { node }, TraceEvent::Call { node: called, .. }) if node == called);
        let at = if is_refused { None } else { calls.iter().position(is_its_call) };
        events.push(event);
        events.extend(at.and_then(|at| calls.remove(at)));
    }
    calls.clear();
}
