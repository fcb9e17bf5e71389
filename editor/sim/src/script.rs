//! A scenario with its names looked up in the tree, its literals typed and its times turned into ticks.

use std::collections::BTreeSet;
use std::sync::Arc;

use treewright_model::{Code, Diagnostic, Fields, Json, Kind, Name, NodeType, Severity, Sources, Type, closest_name};
use treewright_project::scenario::{
    Assertion, FinalStatus, NodeEvent, Occurrences, Outcome, ScenarioFile, ScenarioPart, StubDuration, Stubs,
    TimelineEntry,
};
use treewright_runtime::outline::Outline;
use treewright_runtime::{KeyIndex, NodeIndex, Value};

use super::clock::Clock;
use super::condition::Condition;

const MOST_SUGGESTIONS: usize = 20;

/// What a stub, or a `finish`, applies to.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Target {
    Type(Name),
    Node(NodeIndex),
}

/// What one start of a leaf does.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Act {
    pub result: FinalStatus,
    /// How many ticks it runs for first.
    pub ticks: u32,
    pub outputs: Vec<(Name, Value)>,
    /// What it was made from.
    pub outcome: Outcome,
}

/// What happens just before tick `tick`.
#[derive(Clone, Debug, Default)]
pub struct Cue {
    pub tick: u32,
    pub writes: Vec<(KeyIndex, Option<Value>)>,
    pub event: Option<(Name, Option<Value>)>,
    pub stubs: Vec<(Target, Arc<[Act]>)>,
    pub finish: Vec<(Target, FinalStatus)>,
}

/// An expectation, ready to be judged.
#[derive(Clone, Debug)]
pub enum Test {
    Result(FinalStatus),
    Check(Condition),
    /// `node` is `None` for one that is disabled.
    Node {
        node: Option<NodeIndex>,
        event: NodeEvent,
        when: Occurrences,
    },
    Emit {
        event: Name,
        when: Occurrences,
    },
}

#[derive(Clone, Debug)]
pub struct Script {
    pub clock: Clock,
    pub seed: u64,
    pub max_ticks: u32,
    /// The starting keys and stubs.
    pub opening: Cue,
    /// By tick, and in the file's order within one.
    pub cues: Vec<Cue>,
    /// In the file's order.
    pub tests: Vec<Test>,
}

/// Looks up what a scenario names, and collects what is wrong with it.
pub struct Resolver<'a> {
    sources: &'a Sources,
    outline: &'a Outline,
    file: &'a str,
    clock: Clock,
    part: ScenarioPart,
    used_types: BTreeSet<&'a str>,
    pub problems: Vec<Diagnostic>,
}

impl<'a> Resolver<'a> {
    pub fn new(outline: &'a Outline, sources: &'a Sources, file: &'a str, clock: Clock) -> Self {
        let used_types: BTreeSet<&str> = outline.nodes().map(|node| outline.source(node).type_name.as_str()).collect();
        Self { sources, outline, file, clock, part: ScenarioPart::Tree, used_types, problems: Vec::new() }
    }

    pub fn script(&mut self, scenario: &ScenarioFile) -> Script {
        let mut opening: Cue = Cue::default();
        for (key, literal) in scenario.blackboard.iter() {
            self.part = ScenarioPart::Key(key.clone());
            let write: Option<(KeyIndex, Option<Value>)> = self.write(key, literal);
            if write.as_ref().is_some_and(|(slot, _)| self.is_reset(*slot)) {
                let advice: &str = "set it in the timeline, once that tree runs";
                self.warning::<()>(format!("the key '{key}' is reset when its embedded tree starts; {advice}"));
            }
            opening.writes.extend(write);
        }
        for (name, outcomes) in &scenario.stubs {
            self.part = ScenarioPart::Stub(name.clone());
            opening.stubs.extend(self.stub(name, outcomes));
        }
        let mut cues: Vec<Cue> = Vec::new();
        for (index, entry) in scenario.timeline.iter().enumerate() {
            self.part = ScenarioPart::TimelineEntry(index);
            cues.push(self.cue(entry));
        }
        cues.sort_by_key(|cue| cue.tick);
        let mut tests: Vec<Test> = Vec::new();
        for (index, expectation) in scenario.expect.iter().enumerate() {
            self.part = ScenarioPart::Expectation(index);
            tests.extend(self.test(&expectation.assertion, scenario));
        }
        Script { clock: self.clock, seed: scenario.seed(), max_ticks: scenario.max_ticks(), opening, cues, tests }
    }

    pub fn cue(&mut self, entry: &TimelineEntry) -> Cue {
        let writes = |this: &mut Self, set: &Fields| set.iter().filter_map(|(key, to)| this.write(key, to)).collect();
        let stubs =
            |this: &mut Self, all: &Stubs| all.iter().filter_map(|(name, each)| this.stub(name, each)).collect();
        Cue {
            tick: self.clock.ticks_for(entry.at).saturating_add(1),
            writes: writes(self, &entry.set),
            event: entry.event.as_ref().and_then(|event| self.event(event, entry.payload.as_ref())),
            stubs: stubs(self, &entry.stubs),
            finish: entry.finish.iter().filter_map(|(name, result)| Some((self.action(name)?, *result))).collect(),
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
        // Looking for what was meant is slow in a huge tree, and one that is full of faults gains little by it.
        let known: Vec<_> = known.take(if self.problems.len() < MOST_SUGGESTIONS { usize::MAX } else { 0 }).collect();
        let known = || known.iter().map(AsRef::as_ref);
        let in_embedding: Option<&str> = known().find(|address| address.rsplit('/').next() == Some(name));
        let meant: Option<&str> = in_embedding.or_else(|| closest_name(name, known()));
        let problem: Diagnostic =
            Diagnostic::error(Code::BadValue, self.file, self.part.place(), format!("{what} '{name}'"));
        self.problems.push(problem.about(name, meant));
        None
    }

    fn write(&mut self, address: &str, literal: &Json) -> Option<(KeyIndex, Option<Value>)> {
        let outline: &Outline = self.outline;
        let Some(key) = outline.find_key(address) else {
            if let Some((node, _)) =
                address.rsplit_once('/').filter(|(it, _)| outline.find(it).is_none() && self.is_authored(it))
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
        self.outline.key_address(key).contains('/')
    }

    /// Why a check is not valid. In an expression, the `/` of an address would divide.
    fn check_fault(&self, text: &str, cause: String) -> String {
        let mut words = text.split(|letter: char| letter.is_whitespace() || "()<>=!,+*&|".contains(letter));
        match words.find(|word| word.contains('/') && self.outline.find_key(word).is_some()) {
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
        let known: BTreeSet<Name> = event_names(self.outline);
        known
            .get(event)
            .cloned()
            .or_else(|| self.unknown("neither the catalog nor the tree has an event", event, known.iter()))
    }

    fn event(&mut self, event: &Name, payload: Option<&Json>) -> Option<(Name, Option<Value>)> {
        // As in a tree, an undeclared event is only a warning: posting it is harmless.
        if self.known_event(event).is_none() {
            self.problems.last_mut()?.severity = Severity::Warning;
        }
        let event: Name = event.clone();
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
        if self.is_authored(address) {
            self.warning::<()>(format!("the node '{address}' is disabled, so it never runs"));
            return Some(None);
        }
        let outline: &Outline = self.outline;
        self.unknown("the tree has no node", address, outline.nodes().map(|node| outline.address(node)))
    }

    fn is_authored(&self, address: &str) -> bool {
        let mut file: Option<String> = Some(self.outline.path().to_owned());
        address.split('/').all(|id| {
            let tree = file.as_ref().and_then(|file| self.sources.trees.get(file));
            let node = tree.and_then(|tree| tree.nodes().find(|node| node.id == id));
            file = node.and_then(|node| node.embedded_path());
            node.is_some()
        })
    }

    fn target(&mut self, name: &str) -> Option<(Target, &'a NodeType)> {
        let (target, type_name): (Target, &str) = match name.strip_prefix('#') {
            Some(address) => {
                let node: NodeIndex = self.node(address)??;
                (Target::Node(node), &self.outline.source(node).type_name)
            }
            None => (Target::Type(name.into()), name),
        };
        let types = &self.sources.catalog.nodes;
        match types.get(type_name) {
            // An unknown type in the tree is the tree's problem.
            None if matches!(target, Target::Node(_)) => None,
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

    fn action(&mut self, name: &str) -> Option<Target> {
        match self.target(name)? {
            (target, spec) if spec.kind == Kind::Action => Some(target),
            (_, spec) => {
                self.error(Code::BadValue, format!("'{name}' is a {}, so it is never left running", spec.kind.word()))
            }
        }
    }

    fn stub(&mut self, name: &str, outcomes: &[Outcome]) -> Option<(Target, Arc<[Act]>)> {
        let (target, spec): (Target, &NodeType) = self.target(name)?;
        match acts(outcomes, spec, self.clock) {
            Ok(acts) => Some((target, acts)),
            Err(cause) => self.error(Code::BadValue, format!("the stub '{name}' {cause}")),
        }
    }

    fn test(&mut self, assertion: &Assertion, scenario: &ScenarioFile) -> Option<Test> {
        if let Assertion::Node { when, .. } | Assertion::Emit { when, .. } = assertion {
            self.check_window(when, scenario)?;
        }
        match assertion {
            Assertion::Result(result) => Some(Test::Result(*result)),
            Assertion::Check(text) => match Condition::at_top(self.outline, text) {
                Ok(condition) => Some(Test::Check(condition)),
                Err(cause) => {
                    self.error(Code::BadExpression, format!("in the check '{text}': {}", self.check_fault(text, cause)))
                }
            },
            Assertion::Node { node, event, when } => {
                Some(Test::Node { node: self.node(node)?, event: *event, when: *when })
            }
            Assertion::Emit { event, when } => Some(Test::Emit { event: self.known_event(event)?, when: *when }),
        }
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
    let Sources { catalog, trees } = outline.sources();
    let nodes = trees.values().flat_map(|tree| tree.nodes());
    let built_ins = nodes.filter(|node| catalog.nodes.get(&node.type_name).is_some_and(|spec| spec.is_built_in()));
    built_ins
        .filter_map(|node| node.params.get("event")?.as_str())
        .map(Name::from)
        .chain(catalog.events.keys().cloned())
        .collect()
}

/// Holds `outcomes` to what a leaf of type `spec` can do. The error completes "the stub …".
pub fn acts(outcomes: &[Outcome], spec: &NodeType, clock: Clock) -> Result<Arc<[Act]>, String> {
    if outcomes.is_empty() {
        return Err("needs at least one outcome".to_owned());
    }
    outcomes.iter().map(|outcome| act(outcome, spec, clock)).collect()
}

fn act(outcome: &Outcome, spec: &NodeType, clock: Clock) -> Result<Act, String> {
    let ticks: u32 = match outcome.duration {
        StubDuration::Instant => 0,
        StubDuration::Ticks(ticks) => ticks,
        StubDuration::Seconds(seconds) => clock.ticks_for(seconds),
    };
    if spec.kind != Kind::Action && (ticks > 0 || outcome.result == FinalStatus::Running) {
        return Err(format!("is for a {}, which finishes at once and cannot keep running", spec.kind.word()));
    }
    let output = |(name, literal): (&Name, &Json)| match spec.params.get(name).filter(|param| param.output) {
        Some(param) => param
            .read(literal)
            .map(|value| (name.clone(), value))
            .map_err(|cause| format!("sets '{name}', which {cause}")),
        None => {
            let outputs: Vec<&str> = spec.params.iter().filter(|(_, it)| it.output).map(|(it, _)| &**it).collect();
            let known: String = if outputs.is_empty() { "it has none".to_owned() } else { outputs.join(", ") };
            Err(format!("sets '{name}', which is not one of its outputs ({known})"))
        }
    };
    let outputs: Vec<(Name, Value)> = outcome.set.iter().map(output).collect::<Result<_, _>>()?;
    Ok(Act { result: outcome.result, ticks, outputs, outcome: outcome.clone() })
}
