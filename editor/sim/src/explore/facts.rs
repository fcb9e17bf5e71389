//! What holds for every run of one exploration: each node's part in a soft-lock, and what comes from outside the tree.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use treewright_model::check::{Arg, ResolvedTransition};
use treewright_model::expr::{Expression, Operator, Term};
use treewright_model::flow::May;
use treewright_model::{Address, BuiltIn, Name, Scope, formula_text};
use treewright_project::scenario::NodeEvent;
use treewright_runtime::outline::Outline;
use treewright_runtime::{KeyIndex, NodeIndex, Value};

use crate::embedding::EmbeddedTrees;
use crate::messaging::{Recipient, listened_events, sent_event};
use crate::resolved::ResolvedEntry;
use crate::simulation::Simulation;

/// What a node can do to a wait, beyond what its results say.
#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    /// Waits for a condition or an event.
    Wait,
    /// Waits to be halted.
    Idle,
    /// Waits, if it is endless, for its child to give the other result.
    Loop,
    /// Runs its children from first to last, and does not look back.
    Ordered,
    /// Asks its earlier children again on every tick, and any of them can take over.
    Reactive,
    Parallel,
    /// Halts its child when its condition turns false.
    Guard,
    /// Halts its child sooner or later.
    Timeout,
    /// Writes the value of its expression, or unsets the key if it has none.
    Assignment,
    /// Halts its child when a transition holds.
    Machine,
    /// Halts its child when the scores turn against it.
    Scored,
    /// Takes over as it starts, even if it then ends at once.
    Finally,
    /// May start anywhere in its branch.
    Resume,
    /// Halts every node.
    End,
    Other,
}

impl Role {
    fn of(built_in: BuiltIn) -> Self {
        match built_in {
            BuiltIn::WaitUntil | BuiltIn::WaitForEvent => Self::Wait,
            BuiltIn::Idle => Self::Idle,
            BuiltIn::Repeat | BuiltIn::Retry => Self::Loop,
            BuiltIn::Sequence | BuiltIn::Selector => Self::Ordered,
            BuiltIn::ReactiveSequence | BuiltIn::Priority => Self::Reactive,
            BuiltIn::Parallel => Self::Parallel,
            BuiltIn::Guard => Self::Guard,
            BuiltIn::Timeout => Self::Timeout,
            BuiltIn::Set | BuiltIn::Clear => Self::Assignment,
            BuiltIn::StateMachine => Self::Machine,
            BuiltIn::Utility => Self::Scored,
            BuiltIn::Finally => Self::Finally,
            BuiltIn::Resume => Self::Resume,
            BuiltIn::End => Self::End,
            // The flow rules let a `Once`, `Limit` or `Cooldown` start its child again, which allows for any `Reset`.
            BuiltIn::RandomSequence
            | BuiltIn::RandomSelector
            | BuiltIn::IfThenElse
            | BuiltIn::Succeed
            | BuiltIn::Fail
            | BuiltIn::Inverter
            | BuiltIn::AlwaysSucceed
            | BuiltIn::AlwaysFail
            | BuiltIn::ForEach
            | BuiltIn::Check
            | BuiltIn::Wait
            | BuiltIn::RandomWait
            | BuiltIn::Delay
            | BuiltIn::Cooldown
            | BuiltIn::Once
            | BuiltIn::Chance
            | BuiltIn::EmbeddedTree
            | BuiltIn::Log
            | BuiltIn::OnEvent
            | BuiltIn::Emit
            | BuiltIn::Switch
            | BuiltIn::Limit
            | BuiltIn::Reset => Self::Other,
        }
    }
}

/// An expression, with the slot of each of its key numbers.
pub struct BoundExpression {
    pub expression: Arc<Expression>,
    pub slots: Arc<[KeyIndex]>,
}

pub struct NodeFacts {
    pub role: Role,
    /// How many nodes its branch has.
    pub size: u32,
    pub children: Vec<NodeIndex>,
    pub reads: Vec<KeyIndex>,
    pub writes: Vec<KeyIndex>,
    /// Its condition, value or filter.
    pub expression: Option<BoundExpression>,
    /// Whether `expression` is a condition, which decides the node's result.
    has_condition: bool,
    has_filter: bool,
    /// It has a formula, which may have no usable value though its keys are set.
    pub has_partial_formula: bool,
    /// Its score under a `Utility`.
    pub score: Option<BoundExpression>,
    /// The event that it sends to its own tree.
    pub posts: Option<Name>,
}

impl NodeFacts {
    /// A listener's `where`.
    pub fn filter(&self) -> Option<&BoundExpression> {
        self.expression.as_ref().filter(|_| self.has_filter)
    }

    pub fn condition(&self) -> Option<&BoundExpression> {
        self.expression.as_ref().filter(|_| self.has_condition)
    }
}

/// The last tick before which the scenario's own timeline does each thing. A trial's random entries do not count.
#[derive(Default)]
pub struct TimelineFacts {
    pub last_write: FxHashMap<KeyIndex, u32>,
    /// Events of one name queue up, so this allows for the longest possible wait.
    pub last_delivery: FxHashMap<Name, u32>,
    pub last_new_stub: Option<u32>,
}

pub struct TreeFacts {
    /// The tree as it is run, with built-ins in place of the game's decorators and composites.
    pub outline: Arc<Outline>,
    nodes: Vec<NodeFacts>,
    /// The keys that the game, or a tree that embeds this one, may write while it runs. In index order.
    pub external_keys: Vec<KeyIndex>,
    /// The parameters of the top tree, which the game gives. In index order.
    pub parameters: Vec<KeyIndex>,
    /// The events that the tree listens for and that the game, its group or a tree that embeds it may send.
    pub external_events: FxHashSet<Name>,
    /// The events that the tree sends to itself.
    pub own_events: FxHashSet<Name>,
    /// For each event that only the tree and the timeline send: all that it can carry, if that is known beforehand.
    pub payloads: FxHashMap<Name, Option<Vec<Option<Value>>>>,
    /// By what the entries count from. `None` is the start of the run.
    pub timelines: Vec<(Option<(NodeIndex, NodeEvent)>, TimelineFacts)>,
}

impl TreeFacts {
    pub fn new(start: &Simulation, embedded: &EmbeddedTrees) -> Self {
        let outline = Arc::clone(&start.compiled().simulated);
        let is_embedded = embedded.contains(outline.path());
        let is_external = |key: &KeyIndex| {
            let declaration = &outline.key(*key).declaration;
            declaration.external
                || declaration.scope == Scope::Group
                || (declaration.scope == Scope::Shared && is_embedded)
        };
        let is_parameter = |key: &KeyIndex| {
            outline.key(*key).declaration.scope == Scope::Parameter
                && !Address::new(&outline.key_address(*key)).is_embedded()
        };
        let keys = || (0..outline.keys().len() as u32).map(KeyIndex);
        let nodes = node_facts(&outline);
        let sent = outline.nodes().filter_map(|node| sent_event(outline.built_in(node), outline.source(node)));
        // Other members of the group may run this same tree.
        let to_group: FxHashSet<&str> =
            sent.filter(|(_, to)| *to == Recipient::Group).map(|(event, _)| event).collect();
        let comes_from_outside = |event: &&str| {
            outline.sources().catalog.events.contains_key(*event)
                || to_group.contains(event)
                || embedded.may_send(event, outline.path())
        };
        let external_events: FxHashSet<Name> =
            listened_events(&outline).filter(comes_from_outside).map(Name::from).collect();
        let mut payloads = known_payloads(start, &outline, &nodes);
        payloads.retain(|event, _| !external_events.contains(event));
        let anchored = start.scenario().anchored.iter().map(|(from, entries)| (Some(*from), entries));
        let (timelines, total) = (anchored.chain([(None, &start.scenario().timeline)]), entries(start).count());
        Self {
            external_events,
            payloads,
            own_events: nodes.iter().filter_map(|node| node.posts.clone()).collect(),
            nodes,
            external_keys: keys().filter(is_external).collect(),
            parameters: keys().filter(is_parameter).collect(),
            timelines: timelines.map(|(from, entries)| (from, timeline_facts(entries, total))).collect(),
            outline,
        }
    }

    pub fn node(&self, node: NodeIndex) -> &NodeFacts {
        &self.nodes[node.0 as usize]
    }

    /// All that the tree decides by: conditions, filters, the values and cases of switches, scores and transitions.
    pub fn deciding_expressions(&self) -> Vec<Arc<Expression>> {
        let mut found = Vec::new();
        for node in self.outline.nodes() {
            let (facts, resolved) = (self.node(node), self.outline.resolved(node));
            let own = facts.expression.as_ref().filter(|_| facts.role != Role::Assignment);
            found.extend(own.map(|own| Arc::clone(&own.expression)));
            found.extend(resolved.settings.iter().filter_map(Arg::to_expression));
            let transitions = transitions_in(&resolved.args).iter().chain(transitions_in(&resolved.settings));
            found.extend(transitions.filter_map(|transition| transition.condition.clone()));
        }
        found
    }

    /// The transitions that can halt `state`: those of its machine to other states, and then its own.
    pub fn ways_out(&self, machine: NodeIndex, state: NodeIndex) -> impl Iterator<Item = &ResolvedTransition> {
        let is_elsewhere = move |it: &&ResolvedTransition| it.to as usize != self.outline.position(state);
        let from_any_state = self.halting(machine, &self.outline.resolved(machine).args).filter(is_elsewhere);
        from_any_state.chain(self.own_ways_out(machine, state))
    }

    pub fn own_ways_out(&self, machine: NodeIndex, state: NodeIndex) -> impl Iterator<Item = &ResolvedTransition> {
        self.halting(machine, &self.outline.resolved(state).settings)
    }

    /// The transitions in `args` that lead to an enabled state without waiting for a result.
    fn halting<'a>(&'a self, machine: NodeIndex, args: &'a [Arg]) -> impl Iterator<Item = &'a ResolvedTransition> {
        let states = &self.node(machine).children;
        let is_enabled =
            |to: u32| states.binary_search_by_key(&(to as usize), |state| self.outline.position(*state)).is_ok();
        transitions_in(args).iter().filter(move |transition| transition.on.is_none() && is_enabled(transition.to))
    }

    /// Whether going from `from` to the state at the written position `to` loses the mission: nothing leads back or to
    /// a success, and the states ahead can fail the machine or end the tree in failure. `may` says what a state may do.
    pub fn is_defeat(
        &self,
        machine: NodeIndex,
        from: NodeIndex,
        to: u32,
        mut may: impl FnMut(NodeIndex) -> May,
    ) -> bool {
        let states = &self.node(machine).children;
        let state_at = |to: u32| {
            Some(states[states.binary_search_by_key(&(to as usize), |state| self.outline.position(*state)).ok()?])
        };
        let (mut pending, mut seen) = (Vec::from_iter(state_at(to)), FxHashSet::default());
        let mut can_lose = false;
        while let Some(state) = pending.pop() {
            if !seen.insert(state) {
                continue;
            }
            let own = transitions_in(&self.outline.resolved(state).settings);
            let (may, all) = (may(state), || transitions_in(&self.outline.resolved(machine).args).iter().chain(own));
            let ends_with = |succeeds: bool| {
                let is_such_end =
                    |node: NodeIndex| self.node(node).role == Role::End && self.ends_in_success(node) == succeeds;
                let is_answered = all().any(|it| it.on == Some(succeeds) && it.condition.is_none());
                (may.inverted_if(!succeeds).succeed && !is_answered) || self.branch(state).any(is_such_end)
            };
            if state == from || ends_with(true) {
                return false;
            }
            can_lose |= ends_with(false);
            let answers = all().filter(|it| it.on.is_some_and(|succeeds| may.inverted_if(!succeeds).succeed));
            pending.extend(own.iter().filter(|it| it.on.is_none()).chain(answers).filter_map(|it| state_at(it.to)));
        }
        can_lose
    }

    pub fn ends_in_success(&self, end: NodeIndex) -> bool {
        self.outline.source(end).param("result").is_none_or(|result| result == "success")
    }

    /// Whether `event` cannot have arrived in any run.
    pub fn is_never_sent(&self, event: &str) -> bool {
        !self.external_events.contains(event)
            && !self.own_events.contains(event)
            && self.timelines.iter().all(|(_, timeline)| !timeline.last_delivery.contains_key(event))
    }

    /// Whether `child` alone decides the `Parallel` above it; `None` if that has no main child.
    pub fn is_main(&self, parallel: NodeIndex, child: NodeIndex) -> Option<bool> {
        let source = self.outline.source(parallel);
        let main = if source.param("main")? == "first" { 0 } else { source.children.len() - 1 };
        Some(self.outline.position(child) == main)
    }

    pub fn game_may_write(&self, key: KeyIndex) -> bool {
        self.external_keys.binary_search(&key).is_ok() || self.parameters.binary_search(&key).is_ok()
    }

    /// `node` and all below it.
    pub fn branch(&self, node: NodeIndex) -> impl Iterator<Item = NodeIndex> + use<> {
        (node.0..node.0 + self.node(node).size).map(NodeIndex)
    }

    pub fn next_sibling(&self, node: NodeIndex) -> Option<NodeIndex> {
        let next = NodeIndex(node.0 + self.node(node).size);
        self.outline.contains(self.outline.parent(node)?, next).then_some(next)
    }

    /// Each ancestor of `node`, nearest first, with its child that holds `node`.
    pub fn path_up(&self, node: NodeIndex) -> impl Iterator<Item = (NodeIndex, NodeIndex)> {
        self.outline.ancestry(node).skip(1).zip(self.outline.ancestry(node))
    }

    /// Whether a composite or loop moves on when its child succeeds, rather than when it fails.
    pub fn continues_on_success(&self, node: NodeIndex) -> bool {
        self.outline.built_in(node).and_then(BuiltIn::continues_on) == Some(true)
    }
}

fn transitions_in(args: &[Arg]) -> &[ResolvedTransition] {
    args.iter()
        .find_map(|arg| if let Arg::Transitions(list) = arg { Some(&list[..]) } else { None })
        .unwrap_or_default()
}

/// Whether `expression` may have no value though its keys are set, as a division or an index may not.
fn is_partial(expression: &Expression) -> bool {
    let mut is_partial = false;
    expression.root.walk(&mut |term| {
        is_partial |= match term {
            Term::Chain(_, rest) => rest.iter().any(|(it, _)| matches!(it, Operator::Divide | Operator::Remainder)),
            other => !matches!(other, Term::Constant(_) | Term::Key(_) | Term::Not(_) | Term::Logic { .. }),
        }
    });
    is_partial
}

fn node_facts(outline: &Outline) -> Vec<NodeFacts> {
    let score = |node: NodeIndex| {
        outline.parent(node).filter(|parent| outline.built_in(*parent) == Some(BuiltIn::Utility))?;
        let expression = outline.resolved(node).settings.first()?.to_expression()?;
        Some(BoundExpression { expression, slots: Arc::clone(outline.slots(node)) })
    };
    let is_evaluated_once = |node: NodeIndex| outline.built_in(node).is_some_and(BuiltIn::evaluates_once);
    let facts = |node: NodeIndex| NodeFacts {
        role: outline.built_in(node).map_or(Role::Other, Role::of),
        size: 1,
        children: outline.children(node).collect(),
        reads: outline.keys_read(node),
        writes: outline.keys_written(node),
        expression: outline
            .expression(node)
            .map(|(expression, slots)| BoundExpression { expression, slots: Arc::clone(slots) }),
        has_condition: matches!(outline.built_in(node), Some(BuiltIn::Check | BuiltIn::WaitUntil | BuiltIn::Guard)),
        has_filter: matches!(outline.built_in(node), Some(BuiltIn::OnEvent | BuiltIn::WaitForEvent)),
        has_partial_formula: outline.source(node).params.iter().any(|(_, given)| formula_text(given).is_some())
            || (is_evaluated_once(node) && outline.expression(node).is_some_and(|(own, _)| is_partial(&own))),
        score: score(node),
        posts: sent_event(outline.built_in(node), outline.source(node))
            .and_then(|(event, to)| (to == Recipient::Itself).then(|| event.into())),
    };
    let mut nodes: Vec<NodeFacts> = outline.nodes().map(facts).collect();
    for node in outline.nodes().rev() {
        if let Some(parent) = outline.parent(node) {
            nodes[parent.0 as usize].size += nodes[node.0 as usize].size;
        }
    }
    nodes
}

/// `None` for an event with a payload that depends on keys, time or chance.
fn known_payloads(
    start: &Simulation,
    outline: &Outline,
    nodes: &[NodeFacts],
) -> FxHashMap<Name, Option<Vec<Option<Value>>>> {
    let emitted = outline.nodes().zip(nodes).filter_map(|(node, facts)| {
        let given: &Arg = &outline.resolved(node).args
            [outline.node_type(node).params.get_index_of("payload").filter(|_| facts.posts.is_some())?];
        let payload = given.to_expression().map(|payload| payload.evaluate(&|_| None)).transpose().ok();
        Some((facts.posts.clone()?, payload))
    });
    let posted = entries(start).filter_map(|entry| entry.event.clone());
    let mut payloads: FxHashMap<Name, Option<Vec<Option<Value>>>> = FxHashMap::default();
    for (event, payload) in emitted.chain(posted.map(|(event, payload)| (event, Some(payload)))) {
        let known = payloads.entry(event).or_insert(Some(Vec::new()));
        match (known.as_mut(), payload) {
            (Some(known), Some(payload)) => known.push(payload),
            _ => *known = None,
        }
    }
    payloads
}

/// `total` is the number of all the scenario's entries.
fn timeline_facts(entries: &[ResolvedEntry], total: usize) -> TimelineFacts {
    let mut facts = TimelineFacts::default();
    for entry in entries {
        facts.last_write.extend(entry.writes.iter().map(|(key, _)| (*key, entry.tick)));
        if let Some((event, _)) = &entry.event {
            facts.last_delivery.insert(event.clone(), entry.tick.saturating_add(total as u32));
        }
        if !entry.stubs.is_empty() {
            facts.last_new_stub = Some(entry.tick);
        }
    }
    facts
}

/// All entries of the timeline, with a `from` or without.
fn entries(start: &Simulation) -> impl Iterator<Item = &ResolvedEntry> {
    start.scenario().timeline.iter().chain(start.scenario().anchored.values().flatten())
}
