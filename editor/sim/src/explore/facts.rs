//! What holds for every run of one exploration: each node's part in a soft-lock, and what comes from outside the tree.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use treewright_model::expr::{Expression, Term};
use treewright_model::{Address, BuiltIn, Name, Scope};
use treewright_runtime::outline::Outline;
use treewright_runtime::{KeyIndex, NodeIndex};

use crate::embedding::EmbeddedTrees;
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
            | BuiltIn::Finally
            | BuiltIn::End
            | BuiltIn::Switch
            | BuiltIn::StateMachine
            | BuiltIn::Utility
            | BuiltIn::Resume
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
    pub expression: Option<BoundExpression>,
}

impl NodeFacts {
    pub fn condition(&self) -> Option<&BoundExpression> {
        self.expression.as_ref().filter(|_| self.role != Role::Assignment)
    }
}

/// The last tick before which the scenario's own timeline does each thing. A trial's random entries do not count.
#[derive(Default)]
pub struct TimelineFacts {
    pub last_write: FxHashMap<KeyIndex, u32>,
    /// Events of one name queue up, so this allows for the longest possible wait.
    pub last_delivery: FxHashMap<Name, u32>,
    pub last_new_stub: u32,
}

pub struct TreeFacts {
    /// The tree as it is run, with built-ins in place of the game's decorators and composites.
    pub outline: Arc<Outline>,
    nodes: Vec<NodeFacts>,
    /// The keys that the game, or a tree that embeds this one, may write while it runs. In index order.
    pub external_keys: Vec<KeyIndex>,
    /// The parameters of the top tree, which the game gives. In index order.
    pub parameters: Vec<KeyIndex>,
    pub timeline: TimelineFacts,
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
        Self {
            nodes: node_facts(&outline),
            external_keys: keys().filter(is_external).collect(),
            parameters: keys().filter(is_parameter).collect(),
            timeline: timeline_facts(start),
            outline,
        }
    }

    pub fn node(&self, node: NodeIndex) -> &NodeFacts {
        &self.nodes[node.0 as usize]
    }

    pub fn conditions(&self) -> impl Iterator<Item = &Term> {
        self.nodes.iter().filter_map(|node| Some(&node.condition()?.expression.root))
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

fn node_facts(outline: &Outline) -> Vec<NodeFacts> {
    let facts = |node: NodeIndex| NodeFacts {
        role: outline.built_in(node).map_or(Role::Other, Role::of),
        size: 1,
        children: outline.children(node).collect(),
        reads: outline.keys_read(node),
        writes: outline.keys_written(node),
        expression: outline
            .expression(node)
            .map(|(expression, slots)| BoundExpression { expression, slots: Arc::clone(slots) }),
    };
    let mut nodes: Vec<NodeFacts> = outline.nodes().map(facts).collect();
    for node in outline.nodes().rev() {
        if let Some(parent) = outline.parent(node) {
            nodes[parent.0 as usize].size += nodes[node.0 as usize].size;
        }
    }
    nodes
}

fn timeline_facts(start: &Simulation) -> TimelineFacts {
    let entries = &start.scenario().timeline;
    let mut facts = TimelineFacts::default();
    for entry in entries {
        facts.last_write.extend(entry.writes.iter().map(|(key, _)| (*key, entry.tick)));
        if let Some((event, _)) = &entry.event {
            facts.last_delivery.insert(event.clone(), entry.tick.saturating_add(entries.len() as u32));
        }
        if !entry.stubs.is_empty() {
            facts.last_new_stub = entry.tick;
        }
    }
    facts
}
