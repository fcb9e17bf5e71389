//! Generates random scenarios. A trial is an ordinary scenario, so any finding can be saved and replayed.

use std::sync::Arc;

use fastrand::Rng;
use treewright_model::{BuiltIn, Extras, Json, Kind, Name, NodeType, ParamSpec, Type};
use treewright_project::scenario::{FinalStatus, Outcome, ScenarioFile, StubDuration, TimelineEntry};
use treewright_runtime::outline::Outline;
use treewright_runtime::{KeyIndex, NodeIndex, Value};

use super::settings::ExploreSettings;
use crate::clock::Clock;
use crate::compiled_tree::CompiledTree;
use crate::placeholder::placeholder_value;
use crate::prove::LockFinder;
use crate::simulation::Simulation;

/// The limit on random timeline entries in one trial.
const MAX_ENTRIES: usize = 400;

/// Something that the game can do to a running tree.
enum GameInput {
    Key(KeyIndex),
    Event(Name),
    Leaf(NodeIndex),
}

/// How one trial's game behaves. Varying it between trials reaches more states than one average game would.
struct TrialProfile {
    /// How likely an action or command is to fail.
    failure_rate: f64,
    /// How likely a condition or a flag is to be true.
    truth_rate: f64,
    /// The longest that an action takes, in seconds.
    max_action_seconds: f64,
}

pub struct TrialGenerator {
    pub clock: Clock,
    compiled: Arc<CompiledTree>,
    base: ScenarioFile,
    settings: ExploreSettings,
    inputs: Vec<GameInput>,
    /// The keys that the game gives once, before the start.
    parameters: Vec<KeyIndex>,
    /// The numbers and texts that the tree's expressions compare with.
    numbers: Vec<f64>,
    texts: Vec<String>,
    /// Scores cross between those numbers, and not at them.
    has_scores: bool,
}

impl TrialGenerator {
    pub fn new(start: &Simulation, finder: &LockFinder, base: &ScenarioFile, settings: ExploreSettings) -> Self {
        let (compiled, clock): (Arc<CompiledTree>, Clock) = (Arc::clone(start.compiled()), start.clock());
        let outline: &Outline = &compiled.outline;
        let (keys, parameters) = finder.game_keys();
        let mut inputs: Vec<GameInput> = keys.iter().copied().map(GameInput::Key).collect();
        inputs.extend(finder.game_events().cloned().map(GameInput::Event));
        inputs.extend(outline.nodes().filter(|node| compiled.is_stubbed(*node)).map(GameInput::Leaf));
        let parameters: Vec<KeyIndex> = parameters.to_vec();
        let (numbers, texts): (Vec<f64>, Vec<String>) = finder.literals();
        let max_ticks: Option<u32> = Some(clock.ticks_for(settings.seconds).clamp(1, ScenarioFile::MAX_TICKS));
        let base = ScenarioFile { max_ticks, expect: Vec::new(), extras: Extras::default(), ..base.clone() };
        let has_scores = outline.nodes().any(|node| compiled.simulated.built_in(node) == Some(BuiltIn::Utility));
        Self { clock, compiled, base, settings, inputs, parameters, numbers, texts, has_scores }
    }

    /// Trial number `run`; the same every time.
    pub fn generate(&self, run: u32) -> ScenarioFile {
        let rng: &mut Rng =
            &mut Rng::with_seed(Rng::with_seed(self.settings.seed).u64(..) ^ Rng::with_seed(run.into()).u64(..));
        let profile: &TrialProfile = &TrialProfile {
            failure_rate: pick(rng, &[0.0, 0.0, 0.02, 0.1, 0.4]),
            truth_rate: pick(rng, &[0.02, 0.2, 0.5, 0.9]),
            max_action_seconds: pick(rng, &[1.0, 4.0, 4.0, 15.0, 60.0]),
        };
        let mut trial = ScenarioFile { seed: Some(rng.u64(..1_000_000)), ..self.base.clone() };
        let mut values: Vec<(Name, Json)> = Vec::new();
        for key in &self.parameters {
            let address: String = self.compiled.outline.key_address(*key);
            let declared = self.compiled.outline.key(*key);
            if trial.blackboard.get(&address).is_none() && (declared.initial.is_none() || rng.bool()) {
                let spec = ParamSpec::new(declared.declaration.value_type.clone());
                values.push((address.into(), self.value(rng, profile, &spec)));
            }
        }
        for input in &self.inputs {
            if matches!(input, GameInput::Leaf(_)) || (matches!(input, GameInput::Key(_)) && rng.u8(..4) == 0) {
                let initial: TimelineEntry = self.random_entry(rng, profile, input);
                trial.stubs.extend(initial.stubs);
                values.extend(initial.set.iter().map(|(key, value)| (key.clone(), value.clone())));
            }
        }
        // Of several values for a key the first counts, so the scenario's own come first.
        let given = self.base.blackboard.iter().map(|(key, value)| (key.clone(), value.clone()));
        trial.blackboard = given.chain(values).collect();
        self.fill_timeline(rng, profile, &mut trial.timeline);
        trial
    }

    fn fill_timeline(&self, rng: &mut Rng, profile: &TrialProfile, timeline: &mut Vec<TimelineEntry>) {
        let is_action = |input: &GameInput| matches!(input, GameInput::Leaf(node) if self.compiled.outline.node_type(*node).kind != Kind::Condition);
        // Each trial changes only some inputs. Otherwise one that loses the mission would cut nearly every run short.
        let mut inputs: Vec<&GameInput> =
            self.inputs.iter().filter(|input| rng.u8(..8) < if is_action(input) { 1 } else { 4 }).collect();
        rng.shuffle(&mut inputs);
        let gap: f64 = pick(rng, &[0.5, 2.0, 8.0, 30.0]);
        let mut at: f64 = if rng.bool() { 0.0 } else { rng.f64() * self.settings.seconds / 2.0 };
        for _ in 0..MAX_ENTRIES {
            at += rng.f64() * 2.0 * gap;
            let Some(input) = rng.choice(&inputs).filter(|_| at < self.settings.seconds) else { break };
            timeline.push(TimelineEntry { at: tenths(at), ..self.random_entry(rng, profile, input) });
        }
        timeline.sort_by(|left, right| left.at.total_cmp(&right.at));
    }

    fn random_entry(&self, rng: &mut Rng, profile: &TrialProfile, input: &GameInput) -> TimelineEntry {
        let outline: &Outline = &self.compiled.outline;
        let mut entry = TimelineEntry::default();
        match input {
            GameInput::Key(key) => {
                let declared = outline.key(*key);
                let spec = ParamSpec::new(declared.declaration.value_type.clone());
                let unsets = declared.initial.is_none() && rng.f64() > profile.truth_rate.max(0.5);
                entry.set.insert(
                    outline.key_address(*key),
                    if unsets { Json::Null } else { self.value(rng, profile, &spec) },
                );
            }
            GameInput::Event(event) => {
                let payload: Option<&ParamSpec> =
                    self.compiled.sources.catalog.events.get(event).and_then(|spec| spec.payload.as_ref());
                (entry.event, entry.payload) =
                    (Some(event.clone()), payload.map(|spec| self.value(rng, profile, spec)));
            }
            GameInput::Leaf(node) => {
                let count: usize = if outline.node_type(*node).kind == Kind::Condition { 1 } else { rng.usize(1..=3) };
                let outcomes: Vec<Outcome> = (0..count).map(|_| self.outcome(rng, profile, *node)).collect();
                entry.stubs.insert(format!("#{}", outline.address(*node)).into(), outcomes);
            }
        }
        entry
    }

    fn outcome(&self, rng: &mut Rng, profile: &TrialProfile, node: NodeIndex) -> Outcome {
        let spec: &NodeType = self.compiled.outline.node_type(node);
        let fails: bool = if spec.kind == Kind::Condition {
            rng.f64() >= profile.truth_rate
        } else {
            rng.f64() < profile.failure_rate
        };
        let defaults: &[Outcome] = self.compiled.default_outcomes(node);
        let mut outcome =
            Outcome::new(if fails { FinalStatus::Failure } else { FinalStatus::Success }, StubDuration::Instant);
        if !fails && defaults.iter().all(|defaults| defaults.result == FinalStatus::Running) && rng.u8(..8) > 0 {
            outcome.result = FinalStatus::Running;
        } else if spec.kind == Kind::Action && rng.u8(..16) > 0 {
            outcome.duration = StubDuration::Seconds(tenths(0.1 + rng.f64() * profile.max_action_seconds));
        }
        for (name, output) in spec.params.iter().filter(|(_, param)| param.output && param.value_type != Type::Any) {
            if !fails && self.compiled.outline.source(node).param(name).is_some() {
                let value: Json = self.value(rng, profile, output);
                if !value.is_null() {
                    outcome.set.insert(name.clone(), value);
                }
            }
        }
        outcome
    }

    /// `null` if the type has no values.
    fn value(&self, rng: &mut Rng, profile: &TrialProfile, spec: &ParamSpec) -> Json {
        let mut number = || {
            let mut near: f64 = pick(rng, &self.numbers) + pick(rng, &[-1.0, 0.0, 0.0, 1.0]);
            if self.has_scores && rng.bool() {
                near += ((pick(rng, &self.numbers) - near) * rng.f64() * 100.0).round() / 100.0;
            }
            near.max(spec.min.unwrap_or(f64::MIN)).min(spec.max.unwrap_or(f64::MAX))
        };
        let value: Json = match &spec.value_type {
            Type::Int => Json::from(number().round() as i64),
            Type::Float => Json::from(number()),
            Type::Vec2 => Json::from([number(), number()]),
            Type::Vec3 => Json::from([number(), number(), number()]),
            Type::Bool => Json::from(rng.f64() < profile.truth_rate.max(0.2)),
            Type::Entity => Json::from(rng.u64(1..=3)),
            Type::String => rng.choice(&self.texts).map_or(Json::Null, |text| text.as_str().into()),
            Type::Enum(names) | Type::Tree(names) => {
                rng.choice(names.iter()).map_or(Json::Null, |name| name.as_str().into())
            }
            Type::List(item) => (0..rng.u8(1..=3)).map(|_| self.value(rng, profile, item)).collect(),
            Type::Record(fields) if !fields.is_empty() => {
                fields.iter().map(|(name, field)| (name.as_str(), self.value(rng, profile, field))).collect()
            }
            _ => Json::Null,
        };
        match spec.read(&value) {
            Ok(_) => value,
            Err(_) => placeholder_value(spec, 1)
                .as_ref()
                .map(Value::to_json)
                .filter(|it| spec.read(it).is_ok())
                .unwrap_or_default(),
        }
    }
}

fn pick(rng: &mut Rng, choices: &[f64]) -> f64 {
    choices[rng.usize(..choices.len())]
}

fn tenths(seconds: f64) -> f64 {
    (seconds * 10.0).round() / 10.0
}
