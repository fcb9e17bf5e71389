//! Finds soft-locks: waits for a key or an event that nothing left in the tree, the scenario or the game can bring.

use rustc_hash::FxHashMap;
use treewright_model::Name;
use treewright_model::flow::May;
use treewright_project::scenario::NodeEvent;
use treewright_runtime::{KeyIndex, NodeIndex, Value};

use super::facts::{NodeFacts, Role, TreeFacts};
use super::reachability::{Inputs, Reachability, RunState};
use crate::compiled_tree::{CompiledTree, listened_event};
use crate::simulation::Simulation;
use crate::words;

/// How many keys and events the message of one lock names.
const MAX_NEEDS: usize = 3;

/// What a locked node waits for.
#[derive(Clone, Debug, PartialEq)]
pub enum Need {
    Key(KeyIndex, Option<Value>),
    Event(Name),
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
                    (compiled.outline.key_address(*key), words::value(value.as_ref()));
                format!("{name} is {value}, and nothing left in the tree, the scenario or the game can change it")
            }
            Need::Event(event) => format!("no catalog declares the event {event}, so the game never sends it"),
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
    without_child: FxHashMap<(NodeIndex, Option<(bool, bool)>), May>,
    /// Whether an ancestor may halt its running child, given these inputs.
    interrupts: FxHashMap<(NodeIndex, Inputs), bool>,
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
        }
    }

    /// Exact for a search with one waiter. With several it can miss a way out.
    fn has_way_out(&mut self, waiter: NodeIndex) -> bool {
        let is_usable = self.with_game.is_independent_of_ancestors(waiter);
        self.with_game.ends_independently(waiter)
            || (is_usable && self.is_bypassed(waiter))
            || self.is_interrupted(waiter)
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
        facts.branch(waiter).chain(around).flat_map(move |node| {
            let reads: &[KeyIndex] = if analysis.condition(node).is_some() { &facts.node(node).reads } else { &[] };
            let keys = reads.iter().filter(|key| !analysis.may_change(**key));
            let event = listened_event(&facts.outline, node).filter(|_| !analysis.may_hear(node));
            keys.map(|key| Need::Key(*key, state.values[key.0 as usize].clone()))
                .chain(event.map(|name| Need::Event(name.into())))
        })
    }

    /// Whether a `Parallel` above `waiter` can move on without it.
    fn is_bypassed(&mut self, waiter: NodeIndex) -> bool {
        let facts = self.facts;
        facts.path_up(waiter).filter(|(above, _)| facts.node(*above).role == Role::Parallel).any(|(above, branch)| {
            let endings = self.with_game.reached(branch).map(|may| (may.succeed, may.fail));
            let others = *self
                .without_child
                .entry((above, endings))
                .or_insert_with(|| self.with_game.may_without(above, branch));
            // A failure elsewhere is a way on only for a branch that could never succeed: one that watches for a loss.
            others.succeed || (others.fail && !self.with_everything.may(branch).succeed)
        })
    }

    /// Whether a `Guard` or a reactive composite above `waiter` may halt it.
    fn is_interrupted(&mut self, waiter: NodeIndex) -> bool {
        let (facts, state) = (self.facts, self.state);
        // An `Idle` is there to be interrupted. For any other wait, an accident such as the player's death is no way out.
        let inputs = if facts.node(waiter).role == Role::Idle { Inputs::Game } else { Inputs::Scenario };
        let mut watchers =
            facts.path_up(waiter).filter(|(above, _)| matches!(facts.node(*above).role, Role::Guard | Role::Reactive));
        watchers.any(|(above, branch)| {
            let analysis = match inputs {
                Inputs::Scenario => {
                    self.with_scenario.get_or_insert_with(|| Reachability::new(facts, state, inputs, &self.roots))
                }
                Inputs::Game | Inputs::Everything => &mut self.with_game,
            };
            analysis.is_independent_of_ancestors(waiter)
                && *self.interrupts.entry((above, inputs)).or_insert_with(|| {
                    if facts.node(above).role == Role::Guard {
                        return analysis.condition(above) != Some(true);
                    }
                    let inverts = !facts.continues_on_success(above);
                    let mut earlier = ticked_beside(facts, state, above, branch)
                        .map(|child| analysis.may(child).inverted_if(inverts));
                    earlier.any(|may| may.fail || may.run)
                })
        })
    }
}
