//! Finds soft-locks: waits for a key or an event that nothing left in the tree, the scenario or the game can bring.

use rustc_hash::FxHashMap;
use treewright_model::Name;
use treewright_model::check::ResolvedTransition;
use treewright_model::flow::May;
use treewright_project::scenario::NodeEvent;
use treewright_runtime::{KeyIndex, NodeIndex, Value};

use super::facts::{NodeFacts, Role, TreeFacts};
use super::reachability::{Inputs, Reachability, RunState};
use crate::compiled_tree::CompiledTree;
use crate::messaging::listened_event;
use crate::simulation::Simulation;
use crate::words;

/// How many keys and events the message of one lock names.
const MAX_NEEDS: usize = 3;

/// What a locked node waits for.
#[derive(Clone, Debug, PartialEq)]
pub enum Need {
    Key(KeyIndex, Option<Value>),
    Event(Name),
    /// An event that only the tree itself sends.
    OwnEvent(Name),
    /// An event that can come, but never passes the `where`.
    FilteredEvent(Name),
}

#[derive(Clone, Debug)]
pub struct Lock {
    pub node: NodeIndex,
    pub needs: Vec<Need>,
    /// How the node would end if it got what it waits for.
    pub exit: NodeEvent,
    /// An earlier start of the node did end.
    pub ended_before: bool,
}

impl Lock {
    /// "'Wait for the door' waits for ever: door_open is false, and nothing left can change it"
    pub fn describe(&self, compiled: &CompiledTree) -> String {
        let need = |need: &Need| match need {
            Need::Key(key, value) => {
                let (name, value): (String, String) =
                    (words::key(&compiled.outline, *key), words::value(value.as_ref()));
                format!("{name} is {value}, and nothing left in the tree, the scenario or the game can change it")
            }
            Need::Event(event) => format!("no catalog declares the event {event}, so the game never sends it"),
            Need::FilteredEvent(event) => format!("no event {event} that can come passes its 'where'"),
            Need::OwnEvent(event) => {
                format!("nothing left in the tree sends the event {event}, and no catalog declares it")
            }
        };
        let needs: Vec<String> = self.needs.iter().map(need).collect();
        format!("'{}' waits for ever: {}", compiled.title(self.node), needs.join("; "))
    }
}

/// The last waiting node that is locked. `last_results` says, by node index, whether each node last ended in success.
pub fn find_lock(facts: &TreeFacts, simulation: &Simulation, last_results: &[Option<bool>]) -> Option<Lock> {
    let running = simulation.running_nodes();
    let waiters: Vec<NodeIndex> = running.iter().rev().copied().filter(|node| exit(facts, *node).is_some()).collect();
    if waiters.is_empty() {
        return None;
    }
    let state = RunState {
        tick: simulation.tick(),
        running: running.into_iter().collect(),
        values: simulation.values(),
        last_results,
        recent_events: simulation.recent_events(),
        anchor_ticks: simulation.anchor_ticks(),
    };
    // One search for all waiters clears most of them, and only the rest need one of their own.
    let mut shared = Search::new(facts, &state, &waiters);
    waiters.iter().find_map(|node| {
        if shared.has_way_out(*node) {
            return None;
        }
        lock_at(facts, &state, *node)
    })
}

/// The lock of one running node, if it has one.
pub(super) fn lock_at(facts: &TreeFacts, state: &RunState, node: NodeIndex) -> Option<Lock> {
    let exit = exit(facts, node)?;
    let mut search = Search::new(facts, state, &[node]);
    if search.has_way_out(node) {
        return None;
    }
    let mut needs = Vec::new();
    for need in search.needs(node) {
        if needs.len() < MAX_NEEDS && !needs.contains(&need) {
            needs.push(need);
        }
    }
    Some(Lock { node, needs, exit, ended_before: state.last_results[node.0 as usize].is_some() })
}

/// For a node that may wait for ever, how it ends when its wait is over.
fn exit(facts: &TreeFacts, node: NodeIndex) -> Option<NodeEvent> {
    let role = |node: NodeIndex| facts.node(node).role;
    let blocks_later_step = || {
        let mut path = facts.path_up(node).take_while(|(above, _)| role(*above) != Role::Parallel);
        path.any(|(above, branch)| role(above) == Role::Ordered && facts.next_sibling(branch).is_some())
    };
    let exit = match role(node) {
        Role::Wait => NodeEvent::Success,
        Role::Idle => NodeEvent::Halt,
        Role::Loop if !facts.outline.built_in(node)?.is_endless(facts.outline.source(node)) => return None,
        Role::Loop if !facts.continues_on_success(node) => NodeEvent::Success,
        Role::Loop if blocks_later_step() => NodeEvent::Failure,
        Role::Loop
        | Role::Ordered
        | Role::Reactive
        | Role::Parallel
        | Role::Guard
        | Role::Timeout
        | Role::Assignment
        | Role::Machine
        | Role::Scored
        | Role::Finally
        | Role::Resume
        | Role::End
        | Role::Other => return None,
    };
    facts.path_up(node).all(|(above, _)| role(above) != Role::Timeout).then_some(exit)
}

/// The children of `above` that are ticked while its child `branch` runs.
fn ticked_beside<'a>(
    facts: &'a TreeFacts,
    state: &'a RunState,
    above: NodeIndex,
    branch: NodeIndex,
) -> impl Iterator<Item = NodeIndex> + use<'a> {
    let NodeFacts { role, children, .. } = facts.node(above);
    let candidates: &[NodeIndex] = match role {
        Role::Parallel => children,
        Role::Reactive => &children[..children.partition_point(|child| *child < branch)],
        Role::Wait
        | Role::Idle
        | Role::Loop
        | Role::Ordered
        | Role::Guard
        | Role::Timeout
        | Role::Assignment
        | Role::Machine
        | Role::Scored
        | Role::Finally
        | Role::Resume
        | Role::End
        | Role::Other => &[],
    };
    let running = &state.running;
    candidates
        .iter()
        .copied()
        .filter(move |child| *role == Role::Reactive || (*child != branch && running.contains(child)))
}

/// The waiters, and the branches that are ticked while any of them waits.
fn roots(facts: &TreeFacts, state: &RunState, waiters: &[NodeIndex]) -> Vec<NodeIndex> {
    let mut roots = waiters.to_vec();
    let mut entered_from: FxHashMap<NodeIndex, NodeIndex> = FxHashMap::default();
    for waiter in waiters {
        for (above, branch) in facts.path_up(*waiter) {
            if let Some(first) = entered_from.get(&above) {
                if *first != branch {
                    roots.push(*first);
                }
                break;
            }
            entered_from.insert(above, branch);
            roots.extend(ticked_beside(facts, state, above, branch));
        }
    }
    roots
}

/// Whether a child may succeed and may fail, if it was reached.
type Endings = Option<(bool, bool)>;

/// Looks for ways out of some waits.
///
/// With several waiters, one's ancestors run beside another. What they go on to do cannot help the waiter inside them, so
/// for that one a result that depends on it is not used.
struct Search<'a> {
    facts: &'a TreeFacts,
    state: &'a RunState<'a>,
    roots: Vec<NodeIndex>,
    with_game: Reachability<'a>,
    /// Worked out when it is first needed.
    with_scenario: Option<Reachability<'a>>,
    with_everything: Reachability<'a>,
    /// What a `Parallel` may do without one child. It is the same for children that may end in the same ways.
    without_child: FxHashMap<(NodeIndex, Endings), May>,
    /// Whether an ancestor may halt its running child, given these inputs.
    interrupts: FxHashMap<(NodeIndex, Inputs), bool>,
    /// By the machine, and whether the waiter is an `Idle`.
    only_defeats: FxHashMap<(NodeIndex, bool), bool>,
}

impl<'a> Search<'a> {
    fn new(facts: &'a TreeFacts, state: &'a RunState<'a>, waiters: &[NodeIndex]) -> Self {
        let roots = roots(facts, state, waiters);
        Self {
            facts,
            state,
            with_game: Reachability::new(facts, state, Inputs::Game, &roots),
            with_scenario: None,
            with_everything: Reachability::new(facts, state, Inputs::Everything, &[]),
            roots,
            without_child: FxHashMap::default(),
            interrupts: FxHashMap::default(),
            only_defeats: FxHashMap::default(),
        }
    }

    /// Exact for a search with one waiter. With several it can miss a way out.
    fn has_way_out(&mut self, waiter: NodeIndex) -> bool {
        let is_usable = self.with_game.is_independent_of_ancestors(waiter);
        self.with_game.ends_independently(waiter)
            || (is_usable && self.is_bypassed(waiter))
            || self.is_interrupted(waiter)
            || self.is_ended(waiter)
            || (is_usable && self.needs(waiter).next().is_none())
    }

    /// The unchanging keys and impossible events in the branches that decide whether `waiter` ends.
    fn needs(&self, waiter: NodeIndex) -> impl Iterator<Item = Need> {
        let (facts, state, analysis) = (self.facts, self.state, &self.with_game);
        let is_idle = facts.node(waiter).role == Role::Idle;
        let halting =
            facts.path_up(waiter).filter(move |(above, _)| is_idle && facts.node(*above).role != Role::Parallel);
        let around = halting.flat_map(move |(above, branch)| {
            std::iter::once(above)
                .chain(ticked_beside(facts, state, above, branch).flat_map(|other| facts.branch(other)))
        });
        let event_need = move |name: &str| {
            if facts.own_events.contains(name) { Need::OwnEvent(name.into()) } else { Need::Event(name.into()) }
        };
        let key_needs = move |key: KeyIndex| {
            (!analysis.may_change(key)).then(|| Need::Key(key, state.values[key.0 as usize].clone()))
        };
        // A state with no transitions of its own is meant to last.
        let machines =
            facts.path_up(waiter).filter(move |(above, _)| is_idle && facts.node(*above).role == Role::Machine);
        let of_transitions = machines.flat_map(move |(machine, branch)| {
            facts.own_ways_out(machine, branch).flat_map(move |transition| {
                let numbers = transition.condition.iter().flat_map(|condition| &condition.keys);
                let keys = numbers.filter_map(move |number| key_needs(facts.outline.slots(machine)[*number as usize]));
                keys.chain(transition.event.as_deref().filter(|event| !analysis.may_arrive(event)).map(event_need))
            })
        });
        let of_nodes = facts.branch(waiter).chain(around).flat_map(move |node| {
            // Its payload's key counts as changing only once the listener has been reached.
            let is_filtered = analysis.is_reached(node) && analysis.is_filtered_out(node);
            let is_settled = is_filtered || analysis.condition(node).is_some();
            let reads: &[KeyIndex] = if is_settled { &facts.node(node).reads } else { &[] };
            let event = listened_event(&facts.outline, node).and_then(|event| match is_filtered {
                true => Some(Need::FilteredEvent(event.into())),
                false => (!analysis.may_hear(node)).then(|| event_need(event)),
            });
            reads.iter().copied().filter_map(key_needs).chain(event)
        });
        of_nodes.chain(of_transitions)
    }

    /// Whether a `Parallel` above `waiter` can move on without it.
    fn is_bypassed(&mut self, waiter: NodeIndex) -> bool {
        let facts = self.facts;
        facts.path_up(waiter).filter(|(above, _)| facts.node(*above).role == Role::Parallel).any(|(above, branch)| {
            let is_main = facts.is_main(above, branch);
            if is_main == Some(true) {
                return false;
            }
            let endings = self.with_game.reached(branch).map(|may| (may.succeed, may.fail));
            let others = *self
                .without_child
                .entry((above, endings))
                .or_insert_with(|| self.with_game.may_without(above, branch));
            // A failure elsewhere is a way on only for a branch that could never succeed: one that watches for a loss.
            others.succeed || (others.fail && (is_main.is_some() || !self.with_everything.may(branch).succeed))
        })
    }

    fn analysis(&mut self, inputs: Inputs) -> &mut Reachability<'a> {
        match inputs {
            Inputs::Scenario => {
                self.with_scenario.get_or_insert_with(|| Reachability::new(self.facts, self.state, inputs, &self.roots))
            }
            Inputs::Game | Inputs::Everything => &mut self.with_game,
        }
    }

    /// Whether an `End` may run while `waiter` waits. A loss that only the game can bring about is an accident, as in
    /// [`is_interrupted`](Self::is_interrupted), unless the waiter's own branch looks for it.
    fn is_ended(&mut self, waiter: NodeIndex) -> bool {
        let facts = self.facts;
        let is_no_accident = |end: NodeIndex| {
            facts.node(waiter).role == Role::Idle || facts.outline.contains(waiter, end) || facts.ends_in_success(end)
        };
        let reaches = |analysis: &Reachability, counts: &dyn Fn(NodeIndex) -> bool| {
            analysis.is_independent_of_ancestors(waiter) && analysis.ends_beside(waiter).any(counts)
        };
        reaches(&self.with_game, &is_no_accident)
            || (reaches(&self.with_game, &|_| true) && reaches(self.analysis(Inputs::Scenario), &|_| true))
    }

    /// Whether every transition that may take `machine` out of `state` leads to a defeat. An `Idle` whose own
    /// transitions all do so waits for nothing else.
    fn has_only_defeats(&mut self, machine: NodeIndex, state: NodeIndex, is_idle: bool) -> bool {
        let Self { facts, with_game, with_everything, only_defeats, .. } = self;
        *only_defeats.entry((machine, is_idle)).or_insert_with(|| {
            let mut is_defeat =
                |way: &ResolvedTransition| facts.is_defeat(machine, state, way.to, |it| with_everything.may(it));
            facts.ways_out(machine, state).filter(|way| with_game.may_hold(machine, way)).all(&mut is_defeat)
                && !(is_idle && facts.own_ways_out(machine, state).all(&mut is_defeat))
        })
    }

    /// Whether a `Guard`, a reactive composite, a `StateMachine` or a `Utility` above `waiter` may halt it.
    fn is_interrupted(&mut self, waiter: NodeIndex) -> bool {
        let (facts, state) = (self.facts, self.state);
        // An `Idle` is there to be interrupted. For any other wait, an accident such as the player's death is no way out.
        let is_idle = facts.node(waiter).role == Role::Idle;
        facts.path_up(waiter).any(|(above, branch)| {
            let inputs = match facts.node(above).role {
                Role::Guard | Role::Reactive if !is_idle => Inputs::Scenario,
                // What the scenario brings about is no accident, whichever state it leads to.
                Role::Machine if self.has_only_defeats(above, branch, is_idle) => Inputs::Scenario,
                // Transitions and scores are the ways in which a child is meant to be left.
                Role::Guard | Role::Reactive | Role::Machine | Role::Scored => Inputs::Game,
                _ => return false,
            };
            if !self.analysis(inputs).is_independent_of_ancestors(waiter) {
                return false;
            }
            let known = self.interrupts.get(&(above, inputs)).copied();
            let halts = known.unwrap_or_else(|| may_halt(facts, state, self.analysis(inputs), above, branch));
            self.interrupts.insert((above, inputs), halts);
            halts
        })
    }
}

/// Whether `above` may halt its running child `branch`.
fn may_halt(
    facts: &TreeFacts,
    state: &RunState,
    analysis: &mut Reachability,
    above: NodeIndex,
    branch: NodeIndex,
) -> bool {
    match facts.node(above).role {
        Role::Guard => analysis.condition(above) != Some(true),
        Role::Machine => facts.ways_out(above, branch).any(|transition| analysis.may_hold(above, transition)),
        Role::Scored if facts.outline.source(above).param("interrupt").is_some_and(|given| given == false) => false,
        Role::Scored => analysis.score(branch).is_none_or(|own| {
            own <= 0.0
                || facts.node(above).children.iter().any(|child| analysis.score(*child).is_none_or(|it| it > own))
        }),
        _ => ticked_beside(facts, state, above, branch).any(|child| {
            let may = analysis.may(child).inverted_if(!facts.continues_on_success(above));
            let takes_over = |node: NodeIndex| facts.node(node).role == Role::Finally && analysis.may_start(node);
            may.fail || may.run || facts.branch(child).any(takes_over)
        }),
    }
}
