//! One run of a scenario on the real runtime. A clone is a snapshot, with the stubs' and the timeline's state.

use std::sync::Arc;

use treewright_model::Diagnostic;
use treewright_project::scenario::{FinalStatus, ScenarioFile};
use treewright_runtime::outline::Outline;
use treewright_runtime::{Entity, Instance, KeyIndex, NodeIndex, Reason, Status, TraceEvent, Value};

use super::check::resolve;
use super::compiled::CompiledTree;
use super::recording::renumbered;
use super::script::{Act, Cue, Script};
use super::stubs::{Pretend, Stubs};

const AGENT: Entity = Entity(0);

#[derive(Clone)]
pub struct Simulation {
    compiled: Arc<CompiledTree>,
    script: Arc<Script>,
    instance: Instance<Pretend>,
    stubs: Stubs,
    /// What an edit of the tree did, to be reported with the next tick.
    carried_over: Vec<TraceEvent>,
}

impl Simulation {
    /// Before its first tick. Fails with the errors of the scenario, which problems call `file`.
    pub fn of(compiled: Arc<CompiledTree>, file: &str, scenario: &ScenarioFile) -> Result<Self, Vec<Diagnostic>> {
        let (script, mut problems): (Script, Vec<Diagnostic>) =
            resolve(&compiled.outline, &compiled.sources, file, scenario);
        problems.retain(Diagnostic::is_error);
        if problems.is_empty() { Ok(Self::new(compiled, script)) } else { Err(problems) }
    }

    pub fn new(compiled: Arc<CompiledTree>, script: Script) -> Self {
        let script: Arc<Script> = Arc::new(script);
        let instance: Instance<Pretend> = Instance::new(&compiled.program, script.seed);
        let stubs: Stubs = Stubs::new(Arc::clone(&compiled.outline), compiled.usual_acts(script.clock));
        let mut simulation: Self =
            Self { compiled, script: Arc::clone(&script), instance, stubs, carried_over: Vec::new() };
        simulation.apply(&script.opening, &mut Vec::new());
        simulation
    }

    pub fn compiled(&self) -> &Arc<CompiledTree> {
        &self.compiled
    }

    pub fn script(&self) -> &Arc<Script> {
        &self.script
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

    /// Whether the tree has finished, or has had the scenario's `max_ticks`.
    pub fn is_over(&self) -> bool {
        self.result() != FinalStatus::Running || self.tick() >= self.script.max_ticks
    }

    pub fn value(&self, key: KeyIndex) -> Option<Value> {
        self.instance.get(key)
    }

    pub fn values(&self) -> Vec<Option<Value>> {
        (0..self.compiled.outline.keys().len() as u32).map(|key| self.value(KeyIndex(key))).collect()
    }

    /// Parents before children.
    pub fn running_nodes(&self) -> Vec<NodeIndex> {
        self.instance.running_nodes()
    }

    /// What `node` will do if it starts in the next tick; `None` for a built-in.
    pub fn next_act(mut self, node: NodeIndex) -> Option<Act> {
        self.apply_cues(&mut Vec::new());
        self.stubs.next_act(node)
    }

    /// Runs one tick, and replaces `events` with what happened in it.
    pub fn step(&mut self, events: &mut Vec<TraceEvent>) {
        events.clear();
        events.append(&mut self.carried_over);
        self.apply_cues(events);
        let dt: f64 = if self.tick() == 0 { 0.0 } else { self.script.clock.dt() };
        self.stubs.tick += 1;
        self.instance.tick_observed(&mut self.stubs, AGENT, dt, events);
        for event in events.iter() {
            if let TraceEvent::Failure { node, reason: Some(Reason::Unset(_)) } = event {
                self.stubs.skip_turn(*node);
            }
        }
    }

    /// Does what the timeline says for the next tick.
    fn apply_cues(&mut self, events: &mut Vec<TraceEvent>) {
        let first: usize = self.script.cues.partition_point(|cue| cue.tick <= self.tick());
        let end: usize = self.script.cues.partition_point(|cue| cue.tick <= self.tick() + 1);
        if first < end {
            Arc::clone(&self.script).cues[first..end].iter().for_each(|cue| self.apply(cue, events));
        }
    }

    /// The script's values have their types checked already, so the instance refuses none.
    fn apply(&mut self, cue: &Cue, events: &mut Vec<TraceEvent>) {
        for (key, value) in &cue.writes {
            if self.value(*key) != *value {
                _ = match value {
                    Some(value) => self.instance.set(*key, value.clone()),
                    None => self.instance.clear(*key),
                };
                events.push(TraceEvent::Write { node: None, key: *key, value: self.value(*key) });
            }
        }
        if let Some((event, payload)) = &cue.event {
            _ = self.instance.post(event, payload.clone());
        }
        cue.stubs.iter().for_each(|(target, acts)| self.stubs.give(target, acts));
        cue.finish.iter().for_each(|(target, result)| self.stubs.finish(target, *result));
    }

    /// Goes on with another script, and with `compiled`, which may be an edited version of the tree.
    pub fn switch_to(&mut self, compiled: Arc<CompiledTree>, script: Arc<Script>) {
        self.script = script;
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
            new_key(key).into_iter().for_each(|new| old_values[new.0 as usize] = self.value(key));
        }
        // It fails only for an instance in a group.
        _ = self.instance.reload(&compiled.program, &mut self.stubs, AGENT);
        self.stubs.move_to(Stubs::new(Arc::clone(&compiled.outline), compiled.usual_acts(self.script.clock)));

        let running: Vec<NodeIndex> = self.running_nodes();
        let earlier =
            std::mem::take(&mut self.carried_over).into_iter().filter_map(|it| renumbered(it, &new_node, &new_key));
        let stopped = were_running.iter().rev().filter(|node| running.binary_search(node).is_err());
        let joined = running.iter().filter(|node| were_running.binary_search(node).is_err());
        let changed =
            (0..).map(KeyIndex).zip(self.values()).filter(|(key, value)| old_values[key.0 as usize] != *value);
        self.carried_over = earlier
            .chain(stopped.map(|node| TraceEvent::Halt { node: *node, by: None }))
            .chain(joined.map(|node| TraceEvent::Start { node: *node }))
            .chain(changed.map(|(key, value)| TraceEvent::Write { node: None, key, value }))
            .collect();
    }
}
