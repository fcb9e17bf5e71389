//! Deals random scenarios. A trial is an ordinary scenario, so any finding can be saved and replayed.

use std::sync::Arc;

use fastrand::Rng;
use treewright_model::{Extras, Json, Kind, Name, NodeType, ParamSpec, Scope, Type};
use treewright_project::scenario::{FinalStatus, Outcome, ScenarioFile, StubDuration, TimelineEntry};
use treewright_runtime::outline::Outline;
use treewright_runtime::{KeyIndex, NodeIndex, Value};

use super::Settings;
use crate::clock::Clock;
use crate::compiled::CompiledTree;
use crate::placeholder::placeholder_value;
use crate::simulation::Simulation;

/// The most timeline entries in one trial.
const MOST_ENTRIES: usize = 400;

/// Something that the game can do to a running tree.
enum Lever {
    Key(KeyIndex),
    Event(Name),
    Leaf(NodeIndex),
}

/// How one trial's game behaves. Varying this between trials reaches more than one average game would.
struct Temper {
    /// How likely an action or command is to fail.
    mishap: f64,
    /// How likely a condition or a flag is to be true.
    truth: f64,
    /// The longest that an action takes, in seconds.
    pace: f64,
}

pub struct Dealer {
    pub clock: Clock,
    compiled: Arc<CompiledTree>,
    base: ScenarioFile,
    settings: Settings,
    levers: Vec<Lever>,
    /// The keys that the game gives once, before the start.
    parameters: Vec<KeyIndex>,
    /// The numbers and texts that the tree's expressions compare with.
    numbers: Vec<f64>,
    texts: Vec<String>,
}

/// The keys that the game may write while the tree runs, or that a tree which embeds this one may.
pub fn games_keys(compiled: &CompiledTree) -> Vec<KeyIndex> {
    let outline: &Outline = &compiled.outline;
    let nodes = || compiled.sources.trees.values().flat_map(|tree| tree.nodes());
    let is_embedded: bool = nodes().any(|node| node.embedded_path().as_deref() == Some(outline.path()));
    let is_the_games = |key: &KeyIndex| {
        let declaration = &outline.key(*key).declaration;
        declaration.external || declaration.scope == Scope::Group || (declaration.scope == Scope::Shared && is_embedded)
    };
    (0..outline.keys().len() as u32).map(KeyIndex).filter(is_the_games).collect()
}

/// The parameters of the top tree, which the game gives.
pub fn parameters(outline: &Outline) -> Vec<KeyIndex> {
    let is_open = |key: &KeyIndex| {
        outline.key(*key).declaration.scope == Scope::Parameter && !outline.key_address(*key).contains('/')
    };
    (0..outline.keys().len() as u32).map(KeyIndex).filter(is_open).collect()
}

impl Dealer {
    pub fn new(start: &Simulation, base: &ScenarioFile, settings: Settings) -> Self {
        let (compiled, clock): (Arc<CompiledTree>, Clock) = (Arc::clone(start.compiled()), start.script().clock);
        let outline: &Outline = &compiled.outline;
        let mut levers: Vec<Lever> = games_keys(&compiled).into_iter().map(Lever::Key).collect();
        let heard =
            compiled.listened_events().into_iter().filter(|event| compiled.sources.catalog.events.contains_key(event));
        levers.extend(heard.map(Lever::Event));
        levers.extend(outline.nodes().filter(|node| compiled.is_stubbed(*node)).map(Lever::Leaf));
        let parameters: Vec<KeyIndex> = parameters(outline);
        let (numbers, texts): (Vec<f64>, Vec<String>) = literals(outline);
        let max_ticks: Option<u32> = Some(clock.ticks_for(settings.seconds).clamp(1, ScenarioFile::MAX_TICKS));
        let base: ScenarioFile =
            ScenarioFile { max_ticks, expect: Vec::new(), extras: Extras::default(), ..base.clone() };
        Self { clock, compiled, base, settings, levers, parameters, numbers, texts }
    }

    /// Trial number `run`; the same every time.
    pub fn deal(&self, run: u32) -> ScenarioFile {
        let rng: &mut Rng =
            &mut Rng::with_seed(Rng::with_seed(self.settings.seed).u64(..) ^ Rng::with_seed(run.into()).u64(..));
        let temper: &Temper = &Temper {
            mishap: pick(rng, &[0.0, 0.0, 0.02, 0.1, 0.4]),
            truth: pick(rng, &[0.02, 0.2, 0.5, 0.9]),
            pace: pick(rng, &[1.0, 4.0, 4.0, 15.0, 60.0]),
        };
        let mut trial: ScenarioFile = ScenarioFile { seed: Some(rng.u64(..1_000_000)), ..self.base.clone() };
        for key in &self.parameters {
            let address: String = self.compiled.outline.key_address(*key);
            let declared = self.compiled.outline.key(*key);
            if trial.blackboard.get(&address).is_none() && (declared.initial.is_none() || rng.bool()) {
                trial
                    .blackboard
                    .insert(address, self.value(rng, temper, &ParamSpec::new(declared.declaration.value_type.clone())));
            }
        }
        for lever in &self.levers {
            if matches!(lever, Lever::Leaf(_)) || (matches!(lever, Lever::Key(_)) && rng.u8(..4) == 0) {
                let opening: TimelineEntry = self.pull(rng, temper, lever);
                trial.stubs.extend(opening.stubs);
                trial.blackboard = trial
                    .blackboard
                    .iter()
                    .chain(opening.set.iter())
                    .map(|(key, to)| (key.clone(), to.clone()))
                    .collect();
            }
        }
        self.fill_timeline(rng, temper, &mut trial.timeline);
        trial
    }

    fn fill_timeline(&self, rng: &mut Rng, temper: &Temper, timeline: &mut Vec<TimelineEntry>) {
        let is_action = |lever: &Lever| matches!(lever, Lever::Leaf(node) if self.compiled.outline.node_type(*node).kind != Kind::Condition);
        // Some levers are left alone, or a lost mission would cut nearly every run short.
        let mut levers: Vec<&Lever> =
            self.levers.iter().filter(|lever| rng.u8(..8) < if is_action(lever) { 1 } else { 4 }).collect();
        rng.shuffle(&mut levers);
        let gap: f64 = pick(rng, &[0.5, 2.0, 8.0, 30.0]);
        let mut at: f64 = if rng.bool() { 0.0 } else { rng.f64() * self.settings.seconds / 2.0 };
        for _ in 0..MOST_ENTRIES {
            at += rng.f64() * 2.0 * gap;
            let Some(lever) = rng.choice(&levers).filter(|_| at < self.settings.seconds) else { break };
            timeline.push(TimelineEntry { at: tenths(at), ..self.pull(rng, temper, lever) });
        }
        timeline.sort_by(|left, right| left.at.total_cmp(&right.at));
    }

    fn pull(&self, rng: &mut Rng, temper: &Temper, lever: &Lever) -> TimelineEntry {
        let outline: &Outline = &self.compiled.outline;
        let mut entry: TimelineEntry = TimelineEntry::default();
        match lever {
            Lever::Key(key) => {
                let declared = outline.key(*key);
                let spec: ParamSpec = ParamSpec::new(declared.declaration.value_type.clone());
                let unsets: bool = declared.initial.is_none() && rng.f64() > temper.truth.max(0.5);
                entry.set.insert(
                    outline.key_address(*key),
                    if unsets { Json::Null } else { self.value(rng, temper, &spec) },
                );
            }
            Lever::Event(event) => {
                let payload: Option<&ParamSpec> = self.compiled.sources.catalog.events[event].payload.as_ref();
                (entry.event, entry.payload) = (Some(event.clone()), payload.map(|spec| self.value(rng, temper, spec)));
            }
            Lever::Leaf(node) => {
                let count: usize = if outline.node_type(*node).kind == Kind::Condition { 1 } else { rng.usize(1..=3) };
                let outcomes: Vec<Outcome> = (0..count).map(|_| self.outcome(rng, temper, *node)).collect();
                entry.stubs.insert(format!("#{}", outline.address(*node)).into(), outcomes);
            }
        }
        entry
    }

    fn outcome(&self, rng: &mut Rng, temper: &Temper, node: NodeIndex) -> Outcome {
        let spec: &NodeType = self.compiled.outline.node_type(node);
        let fails: bool =
            if spec.kind == Kind::Condition { rng.f64() >= temper.truth } else { rng.f64() < temper.mishap };
        let usual: &[Outcome] = self.compiled.default_outcomes(node);
        let mut outcome: Outcome =
            Outcome::new(if fails { FinalStatus::Failure } else { FinalStatus::Success }, StubDuration::Instant);
        if !fails && usual.iter().all(|usual| usual.result == FinalStatus::Running) && rng.u8(..8) > 0 {
            outcome.result = FinalStatus::Running;
        } else if spec.kind == Kind::Action && rng.u8(..16) > 0 {
            outcome.duration = StubDuration::Seconds(tenths(0.1 + rng.f64() * temper.pace));
        }
        for (name, output) in spec.params.iter().filter(|(_, param)| param.output && param.value_type != Type::Any) {
            if !fails && self.compiled.outline.source(node).params.get(name).is_some() {
                let value: Json = self.value(rng, temper, output);
                if !value.is_null() {
                    outcome.set.insert(name.clone(), value);
                }
            }
        }
        outcome
    }

    /// `null` if the type has no values.
    fn value(&self, rng: &mut Rng, temper: &Temper, spec: &ParamSpec) -> Json {
        let mut number = || {
            let near: f64 = pick(rng, &self.numbers) + pick(rng, &[-1.0, 0.0, 0.0, 1.0]);
            near.max(spec.min.unwrap_or(f64::MIN)).min(spec.max.unwrap_or(f64::MAX))
        };
        let value: Json = match &spec.value_type {
            Type::Int => Json::from(number().round() as i64),
            Type::Float => Json::from(number()),
            Type::Vec2 => Json::from([number(), number()]),
            Type::Vec3 => Json::from([number(), number(), number()]),
            Type::Bool => Json::from(rng.f64() < temper.truth.max(0.2)),
            Type::Entity => Json::from(rng.u64(1..=3)),
            Type::String => rng.choice(&self.texts).map_or(Json::Null, |text| text.as_str().into()),
            Type::Enum(names) => rng.choice(names.iter()).map_or(Json::Null, |name| name.as_str().into()),
            Type::List(item) => (0..rng.u8(1..=3)).map(|_| self.value(rng, temper, item)).collect(),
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

/// The numbers and texts in the tree's conditions, and a few more.
fn literals(outline: &Outline) -> (Vec<f64>, Vec<String>) {
    let (mut numbers, mut texts): (Vec<f64>, Vec<String>) = (vec![0.0, 1.0, 5.0, 100.0], vec!["other".to_owned()]);
    for condition in outline.nodes().filter_map(|node| outline.source(node).params.get("condition")?.as_str()) {
        texts.extend(condition.split(['\'', '"']).skip(1).step_by(2).map(str::to_owned));
        let words = condition.split(|letter: char| !letter.is_alphanumeric() && !matches!(letter, '.' | '-' | '_'));
        numbers.extend(words.filter_map(|word| word.parse::<f64>().ok()).filter(|number| number.is_finite()));
    }
    numbers.sort_by(f64::total_cmp);
    numbers.dedup();
    (numbers, texts)
}
