//! Turns a run into a test that holds when other parts of the tree are edited.
//!
//! What the designer steered is timed from the node that was running. What came of it is expected in order, with no
//! times, and along one branch of any `Parallel`, since an edit can change the order between branches.

use std::mem::take;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use treewright_model::{BuiltIn, Diagnostic, Fields, Kind, Name, formula_text, named_key};
use treewright_project::scenario::{
    Anchor, Assertion, Expectation, FinalStatus, NodeEvent, Occurrences, ScenarioFile, ScenarioPart, TimelineEntry,
};
use treewright_runtime::outline::Outline;
use treewright_runtime::{NodeIndex, TraceEvent, Value};

use super::check::resolve;
use super::compiled_tree::CompiledTree;
use super::inputs::is_called;
use super::kept_steps::with_kept_steps;
use super::messaging::listened_event;
use super::ordering::story_step;
use super::outcomes::outcome_names;
use super::progress::Progress;
use super::recording::lifecycle;
use super::resolved::{ResolvedScenario, StubTarget};
use super::simulation::Simulation;
use super::test_run::run_test;

/// How many steps are expected after each act of steering, and before the tree's ending.
const FIRST_STEPS: usize = 8;
const LAST_STEPS: usize = 4;
/// A test may take twice as long as its run did, and this much more.
const SPARE_SECONDS: f64 = 60.0;

/// `scenario` with the `interventions`, expecting what its first `ticks` do.
pub fn record(
    compiled: &Arc<CompiledTree>,
    mut scenario: ScenarioFile,
    interventions: &[(u32, TimelineEntry)],
    ticks: u32,
) -> ScenarioFile {
    (scenario.description, scenario.expect) = (String::new(), Vec::new());
    add_interventions(compiled, &mut scenario, interventions);
    let (steps, end) = observe(start(compiled, &scenario), ticks, &Progress::default());
    let is_running = end.result() == FinalStatus::Running;
    // A run that was left unfinished may go on to any ending, so it expects one only if it has nothing else.
    if !is_running || steps.is_empty() {
        scenario.expect = ending(&end).map(Expectation::from).collect();
    }
    let spare =
        if is_running && steps.is_empty() { 0 } else { end.clock().ticks_for(SPARE_SECONDS).saturating_add(ticks) };
    scenario.max_ticks = Some(ticks.saturating_add(spare).min(ScenarioFile::MAX_TICKS));
    scenario.expect.extend((!steps.is_empty()).then(|| Assertion::InOrder(steps).into()));
    scenario
}

/// A scenario that expects what it does now.
pub struct Accepted {
    pub scenario: ScenarioFile,
    /// How many expectations failed and have nothing in their place.
    pub removed: usize,
}

/// Records the scenario's run again. Its steering stays, and so do the expectations and the steps that hold.
/// Fails with the errors outside its expectations. If it is cancelled, the result is of no use.
pub fn accept_run(
    compiled: &Arc<CompiledTree>,
    file: &str,
    old: &ScenarioFile,
    progress: &Progress,
) -> Result<Accepted, Vec<Diagnostic>> {
    let mut scenario = ScenarioFile { expect: Vec::new(), ..old.clone() };
    let (steps, end) = observe(Simulation::of(Arc::clone(compiled), file, &scenario)?, old.max_ticks(), progress);
    let holds = holding(compiled, old, progress);
    let mut unused_steps = steps;
    let mut removed = 0;
    for (expectation, holds) in old.expect.iter().zip(holds) {
        let assertion = match &expectation.assertion {
            kept if holds => Some(kept.clone()),
            Assertion::Result(_) => ending(&end).next(),
            Assertion::Outcome(_) => ending(&end).nth(1),
            Assertion::InOrder(failed) => {
                let steps = with_kept_steps(start(compiled, &scenario), failed, &take(&mut unused_steps), progress);
                (!steps.is_empty()).then_some(Assertion::InOrder(steps))
            }
            // These say what must hold of any run, so this one cannot overrule them.
            rule @ (Assertion::Always(_) | Assertion::CanReach(_) | Assertion::NoSoftLock) => Some(rule.clone()),
            Assertion::Check(_) | Assertion::Node { .. } | Assertion::Emit { .. } => None,
        };
        removed += usize::from(assertion.is_none());
        let mut extras = expectation.extras.clone();
        // The run's own outcome is added below.
        if !holds && expectation.outcome_beside_result().is_some() && !outcome_names(&compiled.outline).is_empty() {
            extras.fields.remove("outcome");
        }
        scenario.expect.extend(assertion.map(|assertion| Expectation { assertion, extras }));
    }
    let has_ended = end.result() != FinalStatus::Running;
    let order = (!unused_steps.is_empty()).then_some(Assertion::InOrder(unused_steps));
    for assertion in ending(&end).filter(|_| has_ended).chain(order) {
        let is_alike =
            |other: &Expectation| std::mem::discriminant(&other.assertion) == std::mem::discriminant(&assertion);
        if !scenario.expect.iter().any(is_alike) {
            scenario.expect.push(assertion.into());
        }
    }
    Ok(Accepted { scenario, removed })
}

/// Whether each expectation holds. One with an error does not.
fn holding(compiled: &Arc<CompiledTree>, scenario: &ScenarioFile, progress: &Progress) -> Vec<bool> {
    let (_, problems) = resolve(&compiled.outline, &compiled.sources, "", scenario);
    let is_sound = |index: &usize| {
        let place = ScenarioPart::Expectation(*index).place();
        !problems.iter().any(|problem| problem.is_error() && problem.place == place)
    };
    let sound: Vec<usize> = (0..scenario.expect.len()).filter(is_sound).collect();
    let expect = sound.iter().map(|index| scenario.expect[*index].clone()).collect();
    let run = run_test(start(compiled, &ScenarioFile { expect, ..scenario.clone() }), progress);
    let mut holds: Vec<bool> = (0..scenario.expect.len()).map(|index| sound.binary_search(&index).is_ok()).collect();
    for failure in run.into_iter().flat_map(|(run, _)| run.failures) {
        holds[sound[failure.expectation]] = false;
    }
    holds
}

/// What the scenario says about nodes that are gone is passed over.
fn start(compiled: &Arc<CompiledTree>, scenario: &ScenarioFile) -> Simulation {
    Simulation::new(Arc::clone(compiled), resolve(&compiled.outline, &compiled.sources, "", scenario).0)
}

/// The result, and then the outcome if there is one.
fn ending(end: &Simulation) -> impl Iterator<Item = Assertion> {
    [Assertion::Result(end.result())].into_iter().chain(end.outcome().map(|outcome| Assertion::Outcome(outcome.into())))
}

/// Adds what was done by hand to the scenario, so that it gives the same trace.
fn add_interventions(
    compiled: &Arc<CompiledTree>,
    scenario: &mut ScenarioFile,
    interventions: &[(u32, TimelineEntry)],
) {
    let outline = &compiled.outline;
    let mut timed = scenario.clone();
    timed.timeline.extend(interventions.iter().map(|(_, entry)| entry.clone()));
    let (mut simulation, mut events) = (start(compiled, &timed), Vec::new());
    let restubbed: FxHashSet<Name> = scenario.timeline.iter().flat_map(|entry| entry.stubs.keys().cloned()).collect();
    // The ticks of each node's first start and of its latest.
    let mut starts: FxHashMap<NodeIndex, (u32, u32)> = FxHashMap::default();
    for (after, entry) in interventions {
        while simulation.tick() < *after {
            simulation.step(&mut events);
            for (node, _) in events.iter().filter_map(lifecycle).filter(|(_, event)| *event == NodeEvent::Start) {
                starts.entry(node).or_insert((simulation.tick(), 0)).1 = simulation.tick();
            }
        }
        let timed_from = |node: Option<NodeIndex>, entry: TimelineEntry| match node {
            Some(node) => TimelineEntry {
                at: simulation.clock().seconds(after + 2 - starts[&node].0),
                from: Some(Anchor::new(outline.address(node), NodeEvent::Start)),
                ..entry
            },
            None => entry,
        };
        let node_of = |name: &str| outline.find(name.strip_prefix('#')?);
        let is_gone = |name: &Name| name.starts_with('#') && node_of(name).is_none();
        let (mut rest, mut endings) = (entry.clone(), Vec::new());
        rest.stubs.retain(|name, outcomes| {
            // A stub for a node that has yet to start may as well be there from the beginning.
            let is_early = node_of(name).is_some_and(|node| !starts.contains_key(&node)) && !restubbed.contains(name);
            if is_early {
                scenario.stubs.insert(name.clone(), outcomes.clone());
            }
            !is_early && !is_gone(name)
        });
        // Types sort after nodes and override them, which only one entry can keep.
        let has_only_nodes = rest.finish.keys().all(|name| name.starts_with('#'));
        rest.finish.retain(|name, outcome| {
            let is_first_start = |node: &NodeIndex| starts.get(node).is_some_and(|(first, latest)| first == latest);
            let own = node_of(name).filter(|node| has_only_nodes && is_first_start(node));
            if own.is_some() {
                let finish = [(name.clone(), outcome.clone())].into();
                endings.push(timed_from(own, TimelineEntry { finish, ..TimelineEntry::default() }));
            }
            own.is_none() && !is_gone(name)
        });
        if rest != (TimelineEntry { at: rest.at, ..TimelineEntry::default() }) {
            let newness = |node: &NodeIndex| {
                let is_leaf = outline.children(*node).next().is_none();
                (starts[node].0, is_leaf, compiled.is_stubbed(*node), std::cmp::Reverse(*node))
            };
            let running = simulation.running_nodes().into_iter().filter(|node| starts.contains_key(node));
            scenario.timeline.push(timed_from(running.max_by_key(newness), rest));
        }
        scenario.timeline.extend(endings);
    }
}

/// What tells one step from another.
#[derive(Clone, PartialEq, Eq, Hash)]
enum StepKind {
    Node(NodeIndex, NodeEvent),
    Emit(Arc<str>),
}

#[derive(Clone)]
struct Step {
    /// The tick, and the place in its events.
    position: (u32, usize),
    kind: StepKind,
    node: NodeIndex,
    inputs: Fields,
    /// It has not happened before.
    is_new: bool,
}

/// The part of a run from one act of steering to the next.
#[derive(Default)]
struct Stretch {
    first_tick: u32,
    /// The first time in it of each kind of step.
    steps: Vec<Step>,
    kinds: FxHashSet<StepKind>,
    /// The run as it would have gone on without the steering, and what it would have done.
    unsteered: Option<Simulation>,
    anyway: FxHashSet<StepKind>,
}

/// The steps to expect of the first `ticks` of a run, and the run after those.
fn observe(mut simulation: Simulation, ticks: u32, progress: &Progress) -> (Vec<Expectation>, Simulation) {
    let (compiled, scenario) = (Arc::clone(simulation.compiled()), Arc::clone(simulation.scenario()));
    let outline: &Outline = &compiled.outline;
    let no_timeline =
        Arc::new(ResolvedScenario { timeline: Vec::new(), anchored: FxHashMap::default(), ..(*scenario).clone() });
    let stubbed = stubbed_nodes(&scenario);
    let (mut chosen, mut anchors, mut seen) = (Vec::new(), FxHashMap::default(), FxHashSet::default());
    let (mut stretch, mut events) = (Stretch::default(), Vec::new());
    while simulation.tick() < ticks && simulation.result() == FinalStatus::Running && !progress.is_cancelled() {
        let is_steered = simulation.has_due_entries();
        if is_steered {
            if stretch.unsteered.is_none() {
                // Before the first act of steering, only the nodes with stubs of their own are of interest.
                let first = stretch.steps.iter().position(|step| stubbed.contains(&step.node));
                stretch.steps.drain(..first.unwrap_or(stretch.steps.len()));
            }
            chosen.extend(stretch.consequences(outline).into_iter().take(FIRST_STEPS));
            let mut unsteered = simulation.clone();
            unsteered.switch_to(Arc::clone(&compiled), Arc::clone(&no_timeline));
            stretch = Stretch { first_tick: simulation.tick() + 1, unsteered: Some(unsteered), ..Stretch::default() };
        }
        if let Some(unsteered) = &mut stretch.unsteered {
            unsteered.step(&mut events);
            stretch.anyway.extend(events.iter().filter_map(|event| kind_of(event).map(|(kind, _)| kind)));
        }
        simulation.step(&mut events);
        for (index, event) in events.iter().enumerate() {
            let Some((kind, node)) = kind_of(event) else { continue };
            let step = |is_new: bool| {
                let inputs = steady_inputs(outline, &events[index..]);
                Step { position: (simulation.tick(), index), kind: kind.clone(), node, inputs, is_new }
            };
            if let Some(anchor) = lifecycle(event).filter(|happened| scenario.anchored.contains_key(happened)) {
                anchors.entry(anchor).or_insert_with(|| Step { inputs: Fields::default(), ..step(true) });
            }
            let is_told = story_step(outline, event).is_some()
                || (is_steered && answers_steering(outline, &kind) && !stretch.anyway.contains(&kind));
            if is_told && stretch.kinds.insert(kind.clone()) {
                stretch.steps.push(step(seen.insert(kind.clone())));
            }
        }
    }
    let mut last = stretch.consequences(outline);
    let kept_at_end = if simulation.result() == FinalStatus::Running { 0 } else { LAST_STEPS };
    last.drain(FIRST_STEPS.min(last.len())..last.len().saturating_sub(kept_at_end).max(FIRST_STEPS.min(last.len())));
    chosen.extend(last.into_iter().chain(anchors.into_values()));
    chosen.sort_by_key(|step| step.position);
    chosen.dedup_by_key(|step| step.position);
    let assertion = |Step { kind, inputs, .. }| match kind {
        StepKind::Emit(event) => Assertion::emit(&*event),
        StepKind::Node(node, event) => {
            Assertion::Node { node: outline.address(node).into(), event, inputs, when: Occurrences::default() }
        }
    };
    (chosen.into_iter().map(assertion).map(Expectation::from).collect(), simulation)
}

fn stubbed_nodes(scenario: &ResolvedScenario) -> FxHashSet<NodeIndex> {
    let nodes = scenario.initial.stubs.iter().filter_map(|(target, _)| match target {
        StubTarget::Node(node) => Some(*node),
        StubTarget::Type(_) => None,
    });
    nodes.collect()
}

fn kind_of(event: &TraceEvent) -> Option<(StepKind, NodeIndex)> {
    match event {
        TraceEvent::Emit { node, event, .. } => Some((StepKind::Emit(Arc::clone(event)), *node)),
        _ => lifecycle(event).map(|(node, event)| (StepKind::Node(node, event), node)),
    }
}

/// Whether it is the end of something that steering can end: a game's leaf, or a wait for a key or an event.
fn answers_steering(outline: &Outline, kind: &StepKind) -> bool {
    match *kind {
        StepKind::Node(_, NodeEvent::Start) | StepKind::Emit(_) => false,
        StepKind::Node(node, NodeEvent::Halt) => is_called(outline.node_type(node)),
        StepKind::Node(node, _) => match outline.built_in(node) {
            Some(built_in) => built_in == BuiltIn::WaitUntil || listened_event(outline, node).is_some(),
            None => outline.node_type(node).kind.is_leaf() && outline.node_type(node).kind != Kind::Command,
        },
    }
}

impl Stretch {
    /// What the steering caused, and what followed in the branch where it did.
    fn consequences(&self, outline: &Outline) -> Vec<Step> {
        let is_caused = |step: &Step| self.unsteered.is_some() && !self.anyway.contains(&step.kind);
        let first = self.steps.iter().position(is_caused).unwrap_or(0);
        let (mut chosen, mut branch): (Vec<Step>, Option<NodeIndex>) = (Vec::new(), None);
        for step in &self.steps[first..] {
            let follows = branch.is_none_or(|branch| !are_side_by_side(outline, branch, step.node));
            let is_chosen = (is_caused(step) && step.position.0 == self.first_tick)
                || (follows && (step.is_new || is_caused(step)))
                || outline.built_in(step.node) == Some(BuiltIn::End);
            if is_chosen {
                if step.kind != StepKind::Node(step.node, NodeEvent::Halt) {
                    branch = Some(step.node);
                }
                chosen.push(step.clone());
            }
        }
        chosen
    }
}

/// Whether the two nodes are in different branches of one `Parallel`.
fn are_side_by_side(outline: &Outline, one: NodeIndex, other: NodeIndex) -> bool {
    let common = outline.ancestry(one).find(|above| outline.contains(*above, other));
    common.is_some_and(|common| outline.built_in(common) == Some(BuiltIn::Parallel))
}

/// If `events` begin with the start of a game's node, those of its inputs that say what it does: names, choices, and
/// numbers that the tree worked out. Wording, tuned numbers and placeholder entities change in ordinary editing.
fn steady_inputs(outline: &Outline, events: &[TraceEvent]) -> Fields {
    let [TraceEvent::Start { node }, later @ ..] = events else { return Fields::default() };
    let mut own = later.iter().take_while(|event| lifecycle(event).is_none());
    let Some(TraceEvent::Call { inputs, .. }) = own.find(|event| matches!(event, TraceEvent::Call { .. })) else {
        return Fields::default();
    };
    let is_steady = |name: &str, value: &Value| {
        let Some(given) = outline.source(*node).param(name) else { return false };
        let is_worked_out = named_key(given).is_some() || formula_text(given).is_some();
        let is_line = outline.node_type(*node).params.get(name).is_some_and(|param| param.translate);
        match value {
            Value::Text(text) => (is_worked_out || given.is_string()) && !is_line && is_identifier(text),
            Value::Bool(_) => true,
            Value::Int(_) | Value::Float(_) => is_worked_out,
            _ => false,
        }
    };
    inputs
        .iter()
        .filter(|(name, value)| is_steady(name, value))
        .map(|(name, value)| (&**name, value.to_json()))
        .collect()
}

fn is_identifier(text: &str) -> bool {
    text.starts_with(|first: char| first.is_ascii_lowercase())
        && text.chars().all(|letter| letter.is_ascii_alphanumeric() || "_-".contains(letter))
}
