//! Looks up what a scenario names in its tree, and reports what is missing or does not fit.

use std::cell::OnceCell;
use std::collections::BTreeSet;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use treewright_model::{
    Address, Code, Diagnostic, Fields, Json, Kind, Name, Node, NodeType, Severity, Sources, Type, closest_name,
};
use treewright_project::keys::visit_events;
use treewright_project::scenario::{
    Assertion, Expectation, NodeEvent, Occurrences, Outcome, ScenarioFile, ScenarioPart, Stubs, TimelineEntry,
};
use treewright_runtime::outline::Outline;
use treewright_runtime::{KeyIndex, MAX_WAITING_EVENTS, NodeIndex, Value};

use super::clock::Clock;
use super::condition::{Condition, Suggest};
use super::embedding::reachable_trees;
use super::inputs::has_inputs_to_expect;
use super::messaging::listened_events;
use super::outcomes::outcome_names;
use super::resolved::{
    ExpectedInputs, ResolvedAssertion, ResolvedEntry, ResolvedOutcome, ResolvedScenario, ResolvedStep, StubTarget,
    resolve_outcome, resolve_outcomes,
};
use super::words;

/// Searching for "did you mean" reads the whole tree, so only this many problems of a scenario get a suggestion.
const MAX_SUGGESTIONS: usize = 20;

pub struct Resolver<'a> {
    sources: &'a Sources,
    outline: &'a Outline,
    file: &'a str,
    clock: Clock,
    /// The part that is being resolved, which its problems point to.
    part: ScenarioPart,
    used_types: FxHashSet<&'a str>,
    event_names: OnceCell<BTreeSet<Name>>,
    outcome_names: OnceCell<BTreeSet<Name>>,
    /// Every node of `sources` that an address can name, disabled ones included, by file and id.
    written_nodes: OnceCell<FxHashMap<(&'a str, &'a str), &'a Node>>,
    pub problems: Vec<Diagnostic>,
}

impl<'a> Resolver<'a> {
    pub fn new(outline: &'a Outline, sources: &'a Sources, file: &'a str, clock: Clock) -> Self {
        let used_types = outline.nodes().map(|node| outline.source(node).type_name.as_str()).collect();
        Self {
            sources,
            outline,
            file,
            clock,
            part: ScenarioPart::Tree,
            used_types,
            event_names: OnceCell::new(),
            outcome_names: OnceCell::new(),
            written_nodes: OnceCell::new(),
            problems: Vec::new(),
        }
    }

    pub fn scenario(&mut self, scenario: &ScenarioFile) -> ResolvedScenario {
        let mut initial = ResolvedEntry::default();
        for (key, literal) in scenario.blackboard.iter() {
            self.part = ScenarioPart::Key(key.clone());
            let write: Option<(KeyIndex, Option<Value>)> = self.write(key, literal);
            if write.as_ref().is_some_and(|(slot, _)| self.is_reset(*slot)) {
                let advice = "set it in the timeline, once that tree runs";
                self.warning::<()>(format!("the key '{key}' is reset when its embedded tree starts; {advice}"));
            }
            initial.writes.extend(write);
        }
        for (name, outcomes) in &scenario.stubs {
            self.part = ScenarioPart::Stub(name.clone());
            initial.stubs.extend(self.stub(name, outcomes));
        }
        let mut timeline: Vec<ResolvedEntry> = Vec::new();
        let mut anchored: FxHashMap<(NodeIndex, NodeEvent), Vec<ResolvedEntry>> = FxHashMap::default();
        for (position, entry) in scenario.timeline.iter().enumerate() {
            self.part = ScenarioPart::TimelineEntry(position);
            let resolved = ResolvedEntry { position, ..self.entry(entry) };
            match &entry.from {
                None => timeline.push(resolved),
                Some(from) => {
                    if let Some(node) = self.node(&from.node).flatten() {
                        // The tick in which it happens is over before anything can answer it.
                        let tick = self.clock.ticks_for(entry.at).max(1);
                        anchored.entry((node, from.event)).or_default().push(ResolvedEntry { tick, ..resolved });
                    }
                }
            }
        }
        for entries in anchored.values_mut() {
            entries.sort_by_key(|entry| entry.tick);
        }
        self.check_queues(&timeline);
        timeline.sort_by_key(|entry| entry.tick);
        let mut assertions: Vec<ResolvedAssertion> = Vec::new();
        for (index, expectation) in scenario.expect.iter().enumerate() {
            self.part = ScenarioPart::Expectation(index);
            assertions.extend(self.assertion(expectation, scenario));
        }
        ResolvedScenario {
            clock: self.clock,
            seed: scenario.seed(),
            max_ticks: scenario.max_ticks(),
            initial,
            timeline,
            anchored,
            assertions,
        }
    }

    pub fn entry(&mut self, entry: &TimelineEntry) -> ResolvedEntry {
        let writes = |this: &mut Self, set: &Fields| set.iter().filter_map(|(key, to)| this.write(key, to)).collect();
        let stubs =
            |this: &mut Self, all: &Stubs| all.iter().filter_map(|(name, each)| this.stub(name, each)).collect();
        ResolvedEntry {
            tick: self.clock.ticks_for(entry.at).saturating_add(1),
            position: 0,
            writes: writes(self, &entry.set),
            event: entry.event.as_ref().and_then(|event| self.event(event, entry.payload.as_ref())),
            stubs: stubs(self, &entry.stubs),
            finish: entry.finish.iter().filter_map(|(name, outcome)| self.finish(name, outcome)).collect(),
        }
    }

    fn suggest(&self) -> Suggest {
        if self.problems.len() < MAX_SUGGESTIONS { Suggest::Name } else { Suggest::Nothing }
    }

    /// Warns, once for each event, of the first post that finds its queue full. `timeline` is in the file's order.
    fn check_queues(&mut self, timeline: &[ResolvedEntry]) {
        if timeline.len() <= MAX_WAITING_EVENTS {
            return;
        }
        let (outline, events) = (self.outline, &self.sources.catalog.events);
        let queued = listened_events(outline).filter(|event| !events.get(*event).is_some_and(|spec| spec.keep_latest));
        // The first tick in which each queue has nothing left to deliver.
        let mut empty_at: FxHashMap<&str, usize> = queued.map(|event| (event, 0)).collect();
        let mut entries: Vec<&ResolvedEntry> = timeline.iter().collect();
        entries.sort_by_key(|entry| entry.tick);
        for entry in entries {
            let Some((event, _)) = &entry.event else { continue };
            let Some(empty) = empty_at.get_mut(event.as_str()) else { continue };
            *empty = (*empty).max(entry.tick as usize) + 1;
            if *empty - entry.tick as usize > MAX_WAITING_EVENTS {
                empty_at.remove(event.as_str());
                self.part = ScenarioPart::TimelineEntry(entry.position);
                self.warning::<()>(format!("this post of '{event}' is dropped: {MAX_WAITING_EVENTS} are waiting already, and one is delivered a tick"));
            }
        }
    }

    fn error<T>(&mut self, code: Code, message: String) -> Option<T> {
        self.problems.push(Diagnostic::error(code, self.file, self.part.place(), message));
        None
    }

    fn warning<T>(&mut self, message: String) -> Option<T> {
        self.problems.push(Diagnostic::warning(Code::Advice("idle"), self.file, self.part.place(), message));
        None
    }

    fn unknown<T>(&mut self, what: &str, name: &str, known: impl Iterator<Item = impl AsRef<str>>) -> Option<T> {
        let known: Vec<_> = if self.suggest() == Suggest::Name { known.collect() } else { Vec::new() };
        let known = || known.iter().map(AsRef::as_ref);
        let in_embedding: Option<&str> = known().find(|address| Address::new(address).name() == name);
        let meant: Option<&str> = in_embedding.or_else(|| closest_name(name, known()));
        let problem = Diagnostic::error(Code::BadValue, self.file, self.part.place(), format!("{what} '{name}'"));
        self.problems.push(problem.about(name, meant));
        None
    }

    fn write(&mut self, address: &str, literal: &Json) -> Option<(KeyIndex, Option<Value>)> {
        let outline: &Outline = self.outline;
        let Some(key) = outline.find_key(address) else {
            if let Some(node) = Address::new(address)
                .embedding()
                .map(Address::as_str)
                .filter(|it| outline.find(it).is_none() && self.is_written(it))
            {
                return self.warning(format!("the node '{node}' is disabled, so its keys are not used"));
            }
            let known = (0..outline.keys().len() as u32).map(|key| outline.key_address(KeyIndex(key)));
            return self.unknown("the tree has no key", address, known);
        };
        match (!literal.is_null()).then(|| self.outline.key(key).declaration.value_type.read(literal)).transpose() {
            Ok(value) => Some((key, value)),
            Err(cause) => self.error(Code::TypeMismatch, format!("the key '{address}' {cause}")),
        }
    }

    /// Whether `key` is an embedded tree's own, which goes back to its default as that tree starts.
    fn is_reset(&self, key: KeyIndex) -> bool {
        Address::new(&self.outline.key_address(key)).is_embedded()
    }

    /// Replaces `cause` if the check names an embedded tree's key, whose `/` an expression reads as a division.
    fn check_error(&self, text: &str, cause: String) -> String {
        let mut words = text.split(|letter: char| letter.is_whitespace() || "()<>=!,+*&|".contains(letter));
        match words.find(|word| Address::new(word).is_embedded() && self.outline.find_key(word).is_some()) {
            Some(address) => {
                format!("a check cannot see '{address}', an embedded tree's own key; make it a shared key")
            }
            None => cause,
        }
    }

    fn known_event(&mut self, event: &Name) -> Option<Name> {
        if self.sources.catalog.events.contains_key(event) {
            return Some(event.clone());
        }
        let outline = self.outline;
        if self.event_names.get_or_init(|| event_names(outline)).contains(event) {
            return Some(event.clone());
        }
        let known = std::iter::once_with(|| event_names(outline)).flatten();
        self.unknown("neither the catalog nor the tree has an event", event, known)
    }

    fn known_outcome(&mut self, outcome: &Name) -> Option<Name> {
        let outline = self.outline;
        if self.outcome_names.get_or_init(|| outcome_names(outline)).contains(outcome) {
            return Some(outcome.clone());
        }
        let known = std::iter::once_with(|| outcome_names(outline)).flatten();
        self.unknown("the tree has no End with the outcome", outcome, known)
    }

    fn event(&mut self, event: &Name, payload: Option<&Json>) -> Option<(Name, Option<Value>)> {
        // As in a tree, an undeclared event is only a warning: posting it is harmless.
        if self.known_event(event).is_none() {
            self.problems.last_mut()?.severity = Severity::Warning;
        }
        let event = event.clone();
        let Some(literal) = payload.filter(|literal| !literal.is_null()) else { return Some((event, None)) };
        let read: Result<Value, String> = match self.sources.catalog.events.get(&event) {
            Some(spec) => spec.payload.as_ref().map_or_else(|| Type::Any.read(literal), |spec| spec.read(literal)),
            None => Type::Any.read(literal),
        };
        match read {
            Ok(value) => Some((event, Some(value))),
            Err(cause) => self.error(Code::TypeMismatch, format!("the payload of '{event}' {cause}")),
        }
    }

    /// `Some(None)` is a node that exists but is disabled.
    fn node(&mut self, address: &str) -> Option<Option<NodeIndex>> {
        if let Some(node) = self.outline.find(address) {
            return Some(Some(node));
        }
        if self.is_written(address) {
            self.warning::<()>(format!("the node '{address}' is disabled, so it never runs"));
            return Some(None);
        }
        let outline: &Outline = self.outline;
        self.unknown("the tree has no node", address, outline.nodes().map(|node| outline.address(node)))
    }

    /// Whether the files have a node at `address`, even a disabled one.
    fn is_written(&self, address: &str) -> bool {
        let nodes = self.written_nodes.get_or_init(|| {
            let trees = reachable_trees(self.sources, self.outline.path()).into_iter();
            trees.flat_map(|(file, tree)| tree.nodes().map(move |node| ((&**file, &*node.id), &**node))).collect()
        });
        let mut file = Some(self.outline.path().to_owned());
        Address::new(address).steps().all(|id| {
            let node: Option<&Node> = file.as_deref().and_then(|file| nodes.get(&(file, id)).copied());
            let candidate = || Some(self.sources.trees.get(file.as_deref()?)?.follow_step(id)?.1);
            file = node.map_or_else(candidate, Node::embedded_path);
            node.is_some() || file.is_some()
        })
    }

    fn target(&mut self, name: &str) -> Option<(StubTarget, &'a NodeType)> {
        let (target, type_name): (StubTarget, &str) = match name.strip_prefix('#') {
            Some(address) => {
                let node: NodeIndex = self.node(address)??;
                (StubTarget::Node(node), &self.outline.source(node).type_name)
            }
            None => (StubTarget::Type(name.into()), name),
        };
        let types = &self.sources.catalog.nodes;
        match types.get(type_name) {
            // An unknown type in the tree is the tree's problem.
            None if matches!(target, StubTarget::Node(_)) => None,
            None if self.outline.find(name).is_some() => {
                self.error(Code::BadValue, format!("there is no node type '{name}'; for the node, write '#{name}'"))
            }
            None => self.unknown("there is no node type", name, types.keys().map(Name::as_str)),
            Some(spec) if spec.is_built_in() => {
                self.error(Code::BadValue, format!("'{name}' is built in, and only the game's leaves have stubs"))
            }
            Some(spec) if !spec.kind.is_leaf() => {
                self.error(Code::BadValue, format!("'{name}' is a {}, and only leaves have stubs", spec.kind.word()))
            }
            Some(_) if !self.used_types.contains(type_name) => {
                self.warning(format!("the tree has no enabled '{name}' node, so this does nothing"))
            }
            Some(spec) => Some((target, spec)),
        }
    }

    fn finish(&mut self, name: &str, outcome: &Outcome) -> Option<(StubTarget, ResolvedOutcome)> {
        match self.target(name)? {
            (target, spec) if spec.kind == Kind::Action => match resolve_outcome(outcome, spec, self.clock) {
                Ok(outcome) => Some((target, outcome)),
                Err(cause) => self.error(Code::BadValue, format!("the finish of '{name}' {cause}")),
            },
            (_, spec) => {
                self.error(Code::BadValue, format!("'{name}' is a {}, so it is never left running", spec.kind.word()))
            }
        }
    }

    fn stub(&mut self, name: &str, outcomes: &[Outcome]) -> Option<(StubTarget, Arc<[ResolvedOutcome]>)> {
        let (target, spec): (StubTarget, &NodeType) = self.target(name)?;
        match resolve_outcomes(outcomes, spec, self.clock) {
            Ok(outcomes) => Some((target, outcomes)),
            Err(cause) => self.error(Code::BadValue, format!("the stub '{name}' {cause}")),
        }
    }

    fn assertion(&mut self, expectation: &Expectation, scenario: &ScenarioFile) -> Option<ResolvedAssertion> {
        let assertion: &Assertion = &expectation.assertion;
        if let Assertion::Node { when, .. } | Assertion::Emit { when, .. } = assertion {
            self.check_window(when, scenario)?;
        }
        match assertion {
            Assertion::Result(result) => {
                let outcome = match expectation.outcome_beside_result() {
                    Some(_) if self.outcome_names.get_or_init(|| outcome_names(self.outline)).is_empty() => {
                        self.warning("\"outcome\" has no effect, since the tree has no End that names one".to_owned())
                    }
                    Some(outcome) => Some(self.known_outcome(&outcome.into())?),
                    None => None,
                };
                Some(ResolvedAssertion::Result(*result, outcome))
            }
            Assertion::Outcome(outcome) => self.known_outcome(outcome).map(ResolvedAssertion::Outcome),
            Assertion::Check(text) => self.condition("check", text).map(ResolvedAssertion::Check),
            Assertion::Always(text) => self.condition("rule", text).map(ResolvedAssertion::Always),
            Assertion::CanReach(outcome) => self.known_outcome(outcome).map(ResolvedAssertion::CanReach),
            Assertion::NoSoftLock => Some(ResolvedAssertion::NoSoftLock),
            Assertion::Node { node, event, inputs, when } => {
                let node = self.node(node)?;
                Some(ResolvedAssertion::Node { node, event: *event, inputs: self.inputs(node, inputs)?, when: *when })
            }
            Assertion::InOrder(steps) => {
                if steps.is_empty() {
                    self.warning::<()>("this order has no steps, so it always holds".to_owned());
                }
                Some(ResolvedAssertion::InOrder(steps.iter().filter_map(|step| self.step(&step.assertion)).collect()))
            }
            Assertion::Emit { event, when } => {
                Some(ResolvedAssertion::Emit { event: self.known_event(event)?, when: *when })
            }
        }
    }

    fn condition(&mut self, noun: &str, text: &str) -> Option<Condition> {
        match Condition::at_top(self.outline, text, self.suggest()) {
            Ok(condition) => Some(condition),
            Err(cause) => {
                self.error(Code::BadExpression, format!("in the {noun} '{text}': {}", self.check_error(text, cause)))
            }
        }
    }

    /// A node or event that is gone is only a warning here, so that the test can show where the runs part.
    fn step(&mut self, step: &Assertion) -> Option<ResolvedStep> {
        match step {
            Assertion::Node { node, event, inputs, .. } => {
                let found = self.node(node);
                if found.is_none() {
                    self.problems.last_mut()?.severity = Severity::Warning;
                }
                let node = found.flatten();
                Some(ResolvedStep::Node { node, event: *event, inputs: self.inputs(node, inputs)? })
            }
            Assertion::Emit { event, .. } => self.event(event, None).map(|(event, _)| ResolvedStep::Emit(event)),
            _ => self.error(Code::Format, "a step of an order must be about a node or an emit".to_owned()),
        }
    }

    fn inputs(&mut self, node: Option<NodeIndex>, inputs: &Fields) -> Option<ExpectedInputs> {
        let Some(node) = node.filter(|_| !inputs.is_empty()) else { return Some(Vec::new()) };
        let (spec, title) = (self.outline.node_type(node), words::title(self.outline, node));
        if !has_inputs_to_expect(spec) {
            let message = format!(
                "only the game's actions, commands and conditions have inputs to expect, and '{title}' is not one"
            );
            return self.error(Code::BadValue, message);
        }
        let expected = |(name, literal): (&Name, &Json)| {
            let Some(param) = spec.params.get(name).filter(|param| !param.output) else {
                let known = spec.params.iter().filter(|(_, param)| !param.output).map(|(name, _)| name);
                return self.unknown(&format!("'{title}' has no input"), name, known);
            };
            match (!literal.is_null()).then(|| param.value_type.read(literal)).transpose() {
                Ok(value) => Some((name.clone(), value)),
                Err(cause) => self.error(Code::TypeMismatch, format!("the input '{name}' of '{title}' {cause}")),
            }
        };
        inputs.iter().map(expected).collect()
    }

    fn check_window(&mut self, when: &Occurrences, scenario: &ScenarioFile) -> Option<()> {
        let after: f64 = when.after.unwrap_or(0.0);
        if when.by.is_some_and(|by| by < after) {
            return self.error(Code::BadValue, "'by' is earlier than 'after', which leaves no time".to_owned());
        }
        if after > 0.0 && self.clock.ticks_for(after) >= scenario.max_ticks() {
            return self.error(Code::BadValue, "'after' is past the end of the run; raise 'max_ticks'".to_owned());
        }
        Some(())
    }
}

/// The events that the catalog declares or the tree names, in its disabled branches too.
pub fn event_names(outline: &Outline) -> BTreeSet<Name> {
    let Sources { catalog, trees, .. } = outline.sources();
    let mut names: BTreeSet<Name> = catalog.events.keys().cloned().collect();
    for node in trees.values().flat_map(|tree| tree.nodes()) {
        visit_events(node, catalog, |_, event| _ = names.insert(event.into()));
    }
    names
}
