//! Plays a scenario, and notes what its game does (the script) and what its game and stubs see (the calls).

use std::collections::BTreeMap;
use std::sync::Arc;

use treewright_model::{Kind, Scope};
use treewright_runtime::outline::Outline;
use treewright_runtime::{KeyIndex, NodeIndex, Reason, TraceEvent, Value};
use treewright_sim::{ResolvedEntry, Simulation};
use treewright_suite::{Line, Step};

use crate::stub_table::{StubTable, status};

pub struct Rehearsal {
    simulation: Simulation,
    outline: Arc<Outline>,
    stubs: StubTable,
    script: Vec<Step>,
    calls: Vec<Line>,
}

impl Rehearsal {
    /// Gives the case's script, and the untraced transcript that a player must make of it.
    pub fn play(name: &str, mut simulation: Simulation) -> (Vec<Step>, Vec<Line>) {
        let (scenario, outline) = (Arc::clone(simulation.scenario()), Arc::clone(&simulation.compiled().outline));
        let mut script =
            vec![Step::Case { name: name.to_owned(), tree: outline.path().to_owned(), seed: scenario.seed }];
        for (key, value) in &scenario.initial.writes {
            script.push(Step::Init { key: outline.key_address(*key), value: value.clone() });
        }
        let mut stubs = StubTable::new(&simulation);
        for (target, outcomes) in &scenario.initial.stubs {
            stubs.set(target, outcomes);
        }
        simulation.trace_condition_calls();
        let mut rehearsal = Self { simulation, outline, stubs, script, calls: vec![Line::Case(name.to_owned())] };
        while !rehearsal.simulation.is_over() {
            rehearsal.apply(&rehearsal.simulation.due(&scenario));
            rehearsal.tick();
        }
        // The player finds out for itself when the tree has finished.
        rehearsal.add_ticks(scenario.max_ticks - rehearsal.simulation.tick(), scenario.clock.dt());
        rehearsal.end()
    }

    fn apply(&mut self, entries: &[&ResolvedEntry]) {
        self.write_keys(entries.iter().flat_map(|entry| &entry.writes));
        for entry in entries {
            if let Some((event, payload)) = &entry.event {
                self.script.push(Step::Post { event: event.to_string(), payload: payload.clone() });
            }
            for (target, outcomes) in &entry.stubs {
                self.stubs.set(target, outcomes);
            }
            for (target, ending) in &entry.finish {
                let running = self.simulation.running_nodes();
                for node in self.stubs.nodes_of(target).into_iter().filter(|node| running.contains(node)) {
                    self.script.push(self.stubs.finish(node, ending));
                }
            }
        }
        self.script.extend(self.stubs.take_changes());
    }

    /// A write that changes nothing is not in the trace, so it is left out.
    fn write_keys<'a>(&mut self, writes: impl Iterator<Item = &'a (KeyIndex, Option<Value>)>) {
        let mut current: BTreeMap<KeyIndex, Option<Value>> = BTreeMap::new();
        let changes = writes.filter(|(key, value)| {
            current.insert(*key, value.clone()).unwrap_or_else(|| self.simulation.value(*key)) != *value
        });
        let changes: Vec<(KeyIndex, Option<Value>)> = changes.cloned().collect();
        for (position, (index, value)) in changes.iter().cloned().enumerate() {
            let key = self.outline.key_address(index);
            // The tick itself traces a write to the group, so only the last keeps its place in the trace.
            if position + 1 == changes.len() && self.outline.key(index).declaration.scope == Scope::Group {
                self.script.push(Step::Share { key: self.outline.key(index).name.to_string(), value });
            } else {
                self.calls.push(Line::Wrote { key: key.clone(), value: value.clone() });
                self.script.push(Step::Set { key, value });
            }
        }
    }

    fn add_ticks(&mut self, more: u32, seconds: f64) {
        match self.script.last_mut() {
            Some(Step::Tick { count, dt }) if *dt == seconds => *count += more,
            _ if more > 0 => self.script.push(Step::Tick { count: more, dt: seconds }),
            _ => {}
        }
    }

    fn tick(&mut self) {
        self.add_ticks(1, if self.simulation.tick() == 0 { 0.0 } else { self.simulation.clock().dt() });
        self.calls.push(Line::Tick);
        let mut events = Vec::new();
        self.simulation.step(&mut events);
        for event in &events {
            self.note(event);
        }
        for event in &events {
            if let TraceEvent::Failure { node, reason: Some(Reason::Unset(_)) } = event {
                self.stubs.skip(*node);
            }
        }
    }

    fn note(&mut self, event: &TraceEvent) {
        let is_stubbed = |node: &NodeIndex| self.simulation.compiled().is_stubbed(*node);
        match event {
            // A condition with no parameters has no call in the trace.
            TraceEvent::Start { node } if is_stubbed(node) && self.is_bare_condition(*node) => self.call(*node, &[]),
            TraceEvent::Call { node, inputs } => self.call(*node, inputs),
            TraceEvent::Begin { node } => self.calls.push(Line::Began(self.outline.address(*node))),
            TraceEvent::Halt { node, .. } if is_stubbed(node) => {
                self.calls.push(Line::Halted(self.outline.address(*node)));
            }
            TraceEvent::Emit { node, event, payload }
                if self.outline.source(*node).param("to").is_none_or(|to| to == "game") =>
            {
                self.calls.push(Line::Heard { event: event.to_string(), payload: payload.clone() });
            }
            _ => {}
        }
    }

    fn is_bare_condition(&self, node: NodeIndex) -> bool {
        let spec = self.outline.node_type(node);
        spec.kind == Kind::Condition && spec.params.is_empty()
    }

    fn call(&mut self, node: NodeIndex, inputs: &[(Arc<str>, Value)]) {
        self.stubs.start(node);
        let inputs = inputs.iter().map(|(name, value)| (name.to_string(), value.clone())).collect();
        self.calls.push(Line::Saw { node: self.outline.address(node), inputs });
    }

    fn end(mut self) -> (Vec<Step>, Vec<Line>) {
        for (index, value) in (0..).map(KeyIndex).zip(self.simulation.values()) {
            let key = self.outline.key_address(index);
            self.script.push(Step::Read { key: key.clone() });
            self.calls.push(Line::Key { key, value });
        }
        self.script.push(Step::End);
        let outcome = self.simulation.outcome().map(|outcome| Value::Text(outcome.into()));
        self.calls.push(Line::Result { status: status(self.simulation.result()), outcome });
        (self.script, self.calls)
    }
}
