//! All that holds for every state of one proof: what each node reads, what the game may give, and what can be left out.

use std::sync::Arc;

use treewright_model::check::Arg;
use treewright_model::clock::clock_units;
use treewright_model::{BuiltIn, Diagnostic, Name, ParamSpec};
use treewright_project::scenario::{FinalStatus, NodeEvent};
use treewright_runtime::outline::Outline;
use treewright_runtime::steering::state_that_draws;
use treewright_runtime::{KeyIndex, NodeIndex, Program, Value};

use super::counters::{Counter, counters};
use super::cuts::{Subject, use_cuts};
use super::dataflow::{Dataflow, Relevance, Sink, Source, Use, Variable, argument, bound_key, calls, transitions_in};
use super::domains::{Domain, Domains};
use super::free_game::{FreeGame, compile};
use super::freedom::Freedom;
use super::independence::held_actions;
use super::waits::{Waits, path_up};
use crate::compiled_tree::{CompiledTree, is_stubbed};
use crate::condition::Condition;
use crate::messaging::{Recipient, listened_event, sent_event};
use crate::resolved::{ResolvedAssertion, ResolvedEntry, ResolvedScenario};

/// The most lengths of a `RandomWait` that are told apart.
const MAX_RANDOM_TICKS: u64 = 4096;

/// A node's index, or past those a position among the timelines.
pub type TimerId = u32;

#[derive(Clone, Copy, PartialEq)]
pub enum Counting {
    /// Its ticks are counted only if the proof needs that.
    OnDemand,
    /// Its countdown steers the tree.
    Always,
    /// Its length is the game's or is drawn, so it has none to count.
    Never,
}

pub struct Output {
    /// Its position among the node's parameters.
    pub position: usize,
    pub name: Name,
    /// For a success whose stub does not say.
    pub domain: Domain<Value>,
}

#[derive(Default)]
pub struct NodeModel {
    pub built_in: Option<BuiltIn>,
    /// One past its last descendant.
    pub end: u32,
    /// The game's keys and events that it looks at as it starts, and on each later turn.
    pub start_inputs: Vec<Variable>,
    pub turn_inputs: Vec<Variable>,
    /// The game's keys that the tree has written just before it starts.
    pub overwritten: Vec<Variable>,
    /// It draws as it starts.
    pub is_random: bool,
    /// The states of the generator that make a difference then.
    pub draws: Domain<u64>,
    /// The counters that it may take back from beyond their limits.
    pub counters: Vec<Counter>,
    /// What it does is not all followed.
    pub is_partial: bool,
    pub results: Vec<FinalStatus>,
    pub outputs: Vec<Output>,
    /// An action that the catalog or the scenario lets run for ever.
    pub may_last: bool,
    /// An action that keeps running while any of these branches does, since the order makes no difference.
    pub after: Vec<NodeIndex>,
    pub is_in_clean_up: bool,
    /// What it captured as it started still counts.
    pub keeps_captures: bool,
    /// The timer that it has, or shares.
    pub timer: Option<TimerId>,
}

pub struct KeyModel {
    pub key: KeyIndex,
    pub relevance: Relevance,
    /// Sorted. `None` if a rule reads it.
    pub readers: Option<Vec<u32>>,
    /// The embedding that resets it as it starts.
    pub owner: Option<NodeIndex>,
    pub is_games: bool,
    pub counters: Vec<Counter>,
}

pub struct EventModel {
    pub name: Name,
    /// Sorted.
    pub listeners: Vec<u32>,
    /// The listeners that look back at what has happened.
    pub latches: Vec<u32>,
    /// The most that `queued` waits can take from the backlog in one tick.
    pub max_taken: usize,
    pub has_steering_payload: bool,
}

/// The entries that count from one thing. `None` is the start of the run.
pub struct Timeline {
    pub anchor: Option<(NodeIndex, NodeEvent)>,
    pub entries: Vec<ResolvedEntry>,
}

pub struct Model {
    pub compiled: Arc<CompiledTree>,
    /// The tree as it is run.
    pub outline: Arc<Outline>,
    pub scenario: Arc<ResolvedScenario>,
    pub freedom: Freedom,
    pub flow: Dataflow,
    pub waits: Waits,
    /// The length of a tick, in clock units.
    pub step: u64,
    pub nodes: Vec<NodeModel>,
    /// The keys that steer something.
    pub keys: Vec<KeyModel>,
    pub events: Vec<EventModel>,
    /// Those for which it matters when they came even if nothing listened then, so the game cannot wait for a listener.
    pub eager_events: Vec<Variable>,
    pub queued_events: Vec<Variable>,
    /// By variable, what the game can give it on any tick. Empty if that is nothing, or makes no difference.
    pub inputs: Vec<Domain<Option<Value>>>,
    pub counters: Vec<Counter>,
    /// By timer.
    pub counting: Vec<Counting>,
    /// Each `Once` and `Limit`.
    pub memories: Vec<NodeIndex>,
    /// The `Cooldown` nodes that share each deadline, sorted.
    pub cooldowns: Vec<Vec<u32>>,
    pub timelines: Vec<Timeline>,
    /// If `time()` steers the tree: the clock units after which it makes no more difference.
    pub clock_limit: Option<u64>,
    pub rules: Vec<Condition>,
    /// The game's keys that the rules read.
    pub rule_inputs: Vec<Variable>,
    pub program: Program<FreeGame>,
}

impl Model {
    /// With `has_rules`, the scenario's `always` rules are checked in each state.
    pub fn new(
        compiled: Arc<CompiledTree>,
        scenario: Arc<ResolvedScenario>,
        freedom: Freedom,
        has_rules: bool,
    ) -> Result<Self, Vec<Diagnostic>> {
        let outline: Arc<Outline> = Arc::clone(&compiled.simulated);
        let flow = Dataflow::new(&outline, &freedom, &scenario, has_rules);
        let always =
            |it: &ResolvedAssertion| if let ResolvedAssertion::Always(rule) = it { Some(rule.clone()) } else { None };
        let mut model = Self {
            waits: Waits::new(&outline),
            step: clock_units(scenario.clock.dt()),
            counters: counters(&flow),
            timelines: timelines(&scenario),
            clock_limit: clock_limit(&flow),
            rules: scenario.assertions.iter().filter_map(always).filter(|_| has_rules).collect(),
            memories: outline
                .nodes()
                .filter(|it| matches!(outline.built_in(*it), Some(BuiltIn::Once | BuiltIn::Limit)))
                .collect(),
            cooldowns: cooldowns(&outline),
            nodes: Vec::new(),
            keys: Vec::new(),
            events: Vec::new(),
            inputs: Vec::new(),
            counting: Vec::new(),
            rule_inputs: Vec::new(),
            eager_events: Vec::new(),
            queued_events: Vec::new(),
            program: compile(&outline)?,
            compiled,
            outline,
            scenario,
            freedom,
            flow,
        };
        let domains = Domains::new(&model.flow);
        model.inputs = (0..model.flow.types.len()).map(|variable| model.input(&domains, variable)).collect();
        model.events = model.event_models();
        for (variable, event) in (model.flow.key_count..).zip(&model.events) {
            let looks_back: bool = !event.latches.is_empty() || event.max_taken > 0;
            let is_eager: bool = looks_back && (event.listeners.len() > 1 || event.max_taken > 1);
            model.eager_events.extend(is_eager.then_some(variable));
            model.queued_events.extend((event.max_taken > 0).then_some(variable));
        }
        model.keys = model.key_models();
        let of_rules = model.flow.uses.iter().filter(|each| each.node.is_none()).flat_map(Use::variables);
        model.rule_inputs = of_rules.filter(|it| model.flow.game_keys.contains(it)).collect();
        let node_model = |node: NodeIndex| model.node_model(&domains, node, &Vec::from_iter(model.flow.uses_of(node)));
        let nodes = model.outline.nodes().map(node_model);
        let (nodes, counting): (Vec<NodeModel>, Vec<Counting>) = nodes.unzip();
        model.counting = counting.into_iter().chain(model.timelines.iter().map(|_| Counting::OnDemand)).collect();
        for shared in model.cooldowns.iter().filter(|shared| shared.len() > 1) {
            if shared.iter().any(|node| model.counting[*node as usize] == Counting::Never) {
                model.counting[shared[0] as usize] = Counting::Never;
            }
        }
        model.nodes = nodes;
        for (action, earlier) in held_actions(&model) {
            model.nodes[action.0 as usize].after.extend(earlier);
        }
        Ok(model)
    }

    pub fn node(&self, node: NodeIndex) -> &NodeModel {
        &self.nodes[node.0 as usize]
    }

    pub fn event(&self, variable: Variable) -> Option<&EventModel> {
        self.events.get(variable.checked_sub(self.flow.key_count)?)
    }

    /// The outcome that an `End` names.
    pub fn outcome_of(&self, node: NodeIndex) -> Option<Name> {
        let outcome: &str = self.outline.source(node).param("outcome")?.as_str()?;
        (self.node(node).built_in == Some(BuiltIn::End) && !outcome.is_empty()).then(|| outcome.into())
    }

    /// Whether the node can start a child that comes before the one that is running.
    pub fn goes_back(built_in: Option<BuiltIn>) -> bool {
        matches!(built_in, Some(BuiltIn::Priority | BuiltIn::ReactiveSequence)) || Self::goes_back_within_tick(built_in)
    }

    pub fn goes_back_within_tick(built_in: Option<BuiltIn>) -> bool {
        use BuiltIn::{ForEach, RandomSelector, RandomSequence, Repeat, Retry, StateMachine, Utility};
        matches!(built_in, Some(Repeat | Retry | ForEach | StateMachine | Utility | RandomSelector | RandomSequence))
    }

    fn input(&self, domains: &Domains<'_>, variable: Variable) -> Domain<Option<Value>> {
        let flow: &Dataflow = &self.flow;
        let is_event: bool = variable >= flow.key_count;
        let is_games: bool = match is_event {
            true => self.freedom.events.contains(&flow.events[variable - flow.key_count]),
            false => flow.game_keys.contains(&variable) && flow.relevance[variable] != Relevance::None,
        };
        let spec =
            flow.sources[variable].iter().find_map(|it| if let Source::Free(spec) = it { Some(spec) } else { None });
        let Some(spec) = spec.filter(|_| is_games) else {
            return Domain { values: if is_games { vec![None] } else { Vec::new() }, is_partial: false };
        };
        let Domain { values, mut is_partial } = domains.of(variable, spec);
        let mut values: Vec<Option<Value>> = values.into_iter().map(Some).collect();
        if is_event {
            values.extend(
                (flow.relevance[variable] != Relevance::None
                    && flow.sources[variable].iter().any(|it| matches!(it, Source::Constant(None))))
                .then_some(None),
            );
            // The order of the game's payloads among the tree's own is not followed.
            is_partial |= flow.relevance[variable] == Relevance::Value
                && self.is_self_sent(&flow.events[variable - flow.key_count]);
        } else {
            // The default comes first, so that a counterexample leaves the key alone if it can.
            let default: &Option<Value> = &self.outline.keys()[variable].initial;
            values.extend(flow.may_be_unset(variable).then_some(None));
            if flow.relevance[variable] == Relevance::Value {
                values.retain(|value| value != default);
            } else {
                values.retain(|value| value.is_some() != default.is_some());
            }
            values.insert(0, default.clone());
        }
        Domain { values, is_partial }
    }

    pub fn is_self_sent(&self, event: &str) -> bool {
        let outline: &Outline = &self.outline;
        outline
            .nodes()
            .any(|node| sent_event(outline.built_in(node), outline.source(node)) == Some((event, Recipient::Itself)))
    }

    fn event_models(&self) -> Vec<EventModel> {
        let outline: &Outline = &self.outline;
        let empty = |name: &Name| EventModel {
            name: name.clone(),
            listeners: Vec::new(),
            latches: Vec::new(),
            max_taken: 0,
            has_steering_payload: false,
        };
        let mut events: Vec<EventModel> = self.flow.events.iter().map(empty).collect();
        let number = |name: &str| self.flow.events.get_index_of(name);
        for node in outline.nodes() {
            let of_states = outline.children(node).flat_map(|state| transitions_in(&outline.resolved(state).settings));
            for transition in transitions_in(&outline.resolved(node).args).iter().chain(of_states) {
                if let Some(at) = transition.event.as_deref().and_then(number) {
                    events[at].listeners.push(node.0);
                }
            }
            let Some(at) = listened_event(outline, node).and_then(number) else { continue };
            events[at].listeners.push(node.0);
            if is_on(outline, node, "latched") {
                events[at].latches.push(node.0);
            }
            if is_on(outline, node, "queued") {
                events[at].max_taken +=
                    1 + outline.ancestry(node).filter(|it| Self::goes_back(outline.built_in(*it))).count();
            }
        }
        for (variable, event) in (self.flow.key_count..).zip(&mut events) {
            event.has_steering_payload = self.flow.relevance[variable] == Relevance::Value;
        }
        events
    }

    fn key_models(&self) -> Vec<KeyModel> {
        let (flow, outline): (&Dataflow, &Outline) = (&self.flow, &self.outline);
        let mut owners: Vec<Option<NodeIndex>> = vec![None; flow.key_count];
        // A `Resume` keeps an embedded tree's keys while that is halted.
        let is_resumed =
            |node: NodeIndex| outline.ancestry(node).any(|it| outline.built_in(it) == Some(BuiltIn::Resume));
        for node in outline.nodes().filter(|node| !outline.keys_reset(*node).is_empty() && !is_resumed(*node)) {
            for key in outline.keys_reset(node) {
                owners[key.0 as usize] = Some(node);
            }
        }
        let can_differ = |key: &Variable| match flow.relevance[*key] {
            Relevance::None => false,
            Relevance::Presence => flow.may_be_unset(*key),
            Relevance::Value => flow.sources[*key].len() > 1,
        };
        let model = |key: Variable| {
            let mut readers: Option<Vec<u32>> =
                flow.readers[key].iter().map(|at| Some(flow.uses[*at].node?.0)).collect();
            readers.iter_mut().for_each(|readers| readers.sort_unstable());
            KeyModel {
                key: KeyIndex(key as u32),
                relevance: flow.relevance[key],
                owner: owners[key].filter(|_| readers.is_some()),
                readers,
                is_games: flow.game_keys.contains(&key),
                counters: self.counters.iter().filter(|it| it.key.0 as usize == key).copied().collect(),
            }
        };
        (0..flow.key_count).filter(can_differ).map(model).collect()
    }

    fn node_model(&self, domains: &Domains<'_>, node: NodeIndex, uses: &[&Use]) -> (NodeModel, Counting) {
        use BuiltIn::{
            Cooldown, Delay, ForEach, Guard, RandomWait, StateMachine, Timeout, Utility, Wait, WaitForEvent, WaitUntil,
        };
        let (flow, outline): (&Dataflow, &Outline) = (&self.flow, &self.outline);
        let (built_in, spec) = (outline.built_in(node), outline.node_type(node));
        let is_input = |variable: &Variable| !self.inputs[*variable].values.is_empty();
        // A machine looks at its inputs one transition at a time.
        let read = uses.iter().filter(|_| built_in != Some(StateMachine)).flat_map(|each| each.variables());
        let written = || outline.keys_written(node).into_iter().map(|key| key.0 as usize);
        let heard: Option<Variable> = listened_event(outline, node).and_then(|event| flow.event(event));
        let hears_at_start: bool =
            built_in != Some(WaitForEvent) || is_on(outline, node, "latched") || is_on(outline, node, "queued");
        let keys: Vec<Variable> = read.chain(written()).filter(is_input).collect();
        let turn_keys: Vec<Variable> = match built_in {
            Some(Guard | WaitUntil | WaitForEvent | Utility) => keys.clone(),
            _ => written().filter(is_input).collect(),
        };
        let parent: Option<NodeIndex> = outline.parent(node);
        let item =
            parent.filter(|it| outline.built_in(*it) == Some(ForEach)).and_then(|it| bound_key(outline, it, "item"));
        let reset = parent.map_or(&[][..], |parent| outline.keys_reset(parent)).iter().copied();
        let output = |(position, (name, param)): (usize, (&Name, &ParamSpec))| {
            let key = bound_key(outline, node, name).filter(|_| param.output && built_in.is_none())?.0 as usize;
            let given = self.freedom.outputs(node, name).map(|values| Domain { values, is_partial: false });
            let domain: Domain<Value> = given.unwrap_or_else(|| domains.of(key, param));
            Some(Output { position, name: name.clone(), domain }).filter(|output| !output.domain.values.is_empty())
        };
        let is_step = |each: &Use, counter: &Counter| {
            let key: Variable = counter.key.0 as usize;
            each.sink == Sink::Store(key) && each.variables().any(|it| it == key)
        };
        let steers = |name: &str| {
            bound_key(outline, node, name).is_some_and(|key| flow.relevance[key.0 as usize] == Relevance::Value)
        };
        let mut model = NodeModel {
            built_in,
            end: outline.branch(node).end,
            start_inputs: heard.filter(|it| hears_at_start && is_input(it)).into_iter().chain(keys).collect(),
            turn_inputs: heard.filter(is_input).into_iter().chain(turn_keys).collect(),
            overwritten: reset.chain(item).map(|key| key.0 as usize).filter(is_input).collect(),
            draws: domains.draws(uses),
            is_partial: false,
            results: if is_stubbed(spec) { self.freedom.results(node, spec.kind) } else { Vec::new() },
            outputs: spec.params.iter().enumerate().filter_map(output).collect(),

            may_last: self.freedom.may_last(node, self.compiled.default_outcomes(node)),
            after: Vec::new(),
            is_random: false,
            counters: self
                .counters
                .iter()
                .filter(|it| it.max_return > 0 && uses.iter().any(|each| is_step(each, it)))
                .copied()
                .collect(),
            is_in_clean_up: path_up(outline, node).any(|(above, branch)| {
                outline.built_in(above) == Some(BuiltIn::Finally) && outline.position(branch) == 1
            }),
            keeps_captures: matches!(built_in, Some(Cooldown | Utility))
                || (built_in == Some(ForEach) && steers("item")),
            timer: match built_in {
                Some(Cooldown) => self.cooldowns.iter().find(|shared| shared.contains(&node.0)).map(|shared| shared[0]),
                Some(Wait | RandomWait | Delay | Timeout | Utility) => Some(node.0),
                _ => None,
            },
        };
        let has_draws: bool = uses.iter().any(|each| each.expression.first_draw().is_some());
        if built_in == Some(BuiltIn::Chance) {
            model.draws = Domain { values: vec![state_that_draws(1.0), state_that_draws(0.0)], is_partial: false };
        }
        let is_shuffled: bool = built_in.is_some_and(BuiltIn::uses_weights);
        model.is_random = has_draws || is_shuffled || matches!(built_in, Some(BuiltIn::Chance | RandomWait));
        model.is_partial =
            has_draws && built_in.is_some_and(|it| it.uses_weights() || matches!(it, BuiltIn::Chance | RandomWait));
        let durations = || uses.iter().filter(|each| each.sink == Sink::Duration);
        let is_open: bool = durations().any(|each| self.is_open_ended(each))
            || (built_in == Some(RandomWait) && self.random_ticks(node).is_none());
        // A plain `Cooldown` reads its key again each time that it is asked.
        let varies = |key: KeyIndex| flow.known_values(key.0 as usize).is_none_or(|values| values.len() > 1);
        model.is_partial |= built_in == Some(Cooldown) && bound_key(outline, node, "seconds").is_some_and(varies);
        let is_cleared = |key: KeyIndex| {
            let sources: &[Source] = &flow.sources[key.0 as usize];
            flow.relevance[key.0 as usize] != Relevance::None
                && sources[1..].iter().any(|it| matches!(it, Source::Constant(None)))
        };
        let counts_down: bool =
            model.timer.is_some() && (steers("left") || bound_key(outline, node, "left").is_some_and(is_cleared));
        model.is_partial |= counts_down && is_open;
        (
            model,
            if counts_down {
                Counting::Always
            } else if is_open {
                Counting::Never
            } else {
                Counting::OnDemand
            },
        )
    }

    /// Whether a value that only stands for others can get into the use.
    fn is_open_ended(&self, each: &Use) -> bool {
        let (mut pending, mut seen): (Vec<Variable>, Vec<Variable>) = (each.variables().collect(), Vec::new());
        let mut is_open: bool = each.expression.is_volatile;
        while let Some(variable) = pending.pop().filter(|_| !is_open) {
            if seen.contains(&variable) {
                continue;
            }
            seen.push(variable);
            for source in &self.flow.sources[variable] {
                match source {
                    Source::Free(_) => is_open = true,
                    Source::Payload(event) => pending.push(*event),
                    Source::Formula(at) => {
                        is_open |= self.flow.uses[*at].expression.is_volatile;
                        pending.extend(self.flow.uses[*at].variables());
                    }
                    Source::Constant(_) | Source::Engine => {}
                }
            }
        }
        is_open
    }

    /// For a `RandomWait` between two plain numbers, a draw for each number of ticks that it can take.
    pub fn random_ticks(&self, node: NodeIndex) -> Option<impl ExactSizeIterator<Item = f64> + use<>> {
        let units = |name: &str| match argument(&self.outline, node, name) {
            Arg::Literal(value) => value.as_number().map(clock_units),
            _ => None,
        };
        let (min, max, step) = (units("min")?, units("max")?, self.step);
        let (first, last) = (min.div_ceil(step).max(max.min(1)), max.div_ceil(step));
        let draw = move |at: u32| {
            let middle: f64 = ((first + u64::from(at)) as f64 - 0.5) * step as f64;
            ((middle - min as f64) / (max - min).max(1) as f64).clamp(0.0, 1.0)
        };
        (min <= max && last - first < MAX_RANDOM_TICKS).then(|| (0..(last - first + 1) as u32).map(draw))
    }

    /// Whether the timer lies in an endless loop that changes nothing outside itself, such as one of radio chatter.
    pub fn is_ambient(&self, timer: TimerId) -> bool {
        let outline: &Outline = &self.outline;
        let is_endless =
            |node: &NodeIndex| outline.built_in(*node).is_some_and(|it| it.is_endless(outline.source(*node)));
        let has_effect = |node: NodeIndex| {
            matches!(
                outline.built_in(node),
                Some(BuiltIn::End | BuiltIn::Emit | BuiltIn::Reset | BuiltIn::Timeout | BuiltIn::Cooldown)
            ) || outline.keys_written(node).iter().any(|key| self.flow.relevance[key.0 as usize] != Relevance::None)
        };
        (timer as usize) < self.nodes.len()
            && outline
                .ancestry(NodeIndex(timer))
                .find(is_endless)
                .is_some_and(|it| !outline.branch(it).map(NodeIndex).any(has_effect))
    }
}

fn is_on(outline: &Outline, node: NodeIndex, option: &str) -> bool {
    !matches!(argument(outline, node, option), Arg::Absent | Arg::Literal(Value::Bool(false)))
}

/// A timeline's stubs are no part of it here, since they only widen what a leaf may do.
fn timelines(scenario: &ResolvedScenario) -> Vec<Timeline> {
    let anchored = scenario.anchored.iter().map(|(anchor, entries)| (Some(*anchor), entries));
    let timeline = |(anchor, entries): (_, &Vec<ResolvedEntry>)| {
        let entries = entries.iter().filter(|entry| !entry.writes.is_empty() || entry.event.is_some());
        Some(Timeline { anchor, entries: entries.cloned().collect() }).filter(|it| !it.entries.is_empty())
    };
    let mut timelines: Vec<Timeline> = anchored.chain([(None, &scenario.timeline)]).filter_map(timeline).collect();
    timelines.sort_by_key(|timeline| timeline.anchor);
    timelines
}

fn cooldowns(outline: &Outline) -> Vec<Vec<u32>> {
    let tag = |node: u32| outline.source(NodeIndex(node)).param("tag")?.as_str().filter(|tag| !tag.is_empty());
    let mut shared: Vec<Vec<u32>> = Vec::new();
    for NodeIndex(node) in outline.nodes().filter(|node| outline.built_in(*node) == Some(BuiltIn::Cooldown)) {
        match tag(node).and_then(|own| shared.iter_mut().find(|nodes| tag(nodes[0]) == Some(own))) {
            Some(nodes) => nodes.push(node),
            None => shared.push(vec![node]),
        }
    }
    shared
}

fn clock_limit(flow: &Dataflow) -> Option<u64> {
    let timed =
        flow.uses.iter().filter(|each| each.needs == Relevance::Value && calls(&each.expression.root, &["time"]));
    let limit =
        |each: &Use| match use_cuts(flow, Subject::Clock, each, &each.sink).filter(|_| each.sink != Sink::Duration) {
            Some(cuts) => clock_units(cuts.into_iter().fold(0.0, f64::max)).saturating_add(2),
            None => u64::MAX,
        };
    timed.map(limit).max()
}
