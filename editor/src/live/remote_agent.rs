//! The watched agent as the game describes it. Its messages are validated here, so the debugger can trust their indices.

use std::sync::Arc;

use rustc_hash::FxHashSet;
use treewright_model::format::{Loaded, load_files};
use treewright_model::{BuiltIn, Diagnostic, Transition};
use treewright_runtime::outline::Outline;
use treewright_runtime::protocol::RunningTree;
use treewright_runtime::{KeyIndex, NodeIndex, Reason, TraceEvent, Value};

/// Later than any game runs, and early enough for any clock arithmetic.
const MAX_SECONDS: f64 = 1e9;
const INVALID_TRACE: &str = "the game sent a trace that does not fit its tree";

pub struct RemoteAgent {
    pub outline: Arc<Outline>,
    /// `None` until the game has said where the agent stands.
    seconds: Option<f64>,
    running: FxHashSet<NodeIndex>,
    outcome: Option<String>,
}

impl RemoteAgent {
    /// Builds the same outline as the game has.
    pub fn new(tree: &RunningTree) -> Result<Self, String> {
        let loaded: Loaded = load_files(&tree.files);
        let first = |problems: Vec<Diagnostic>| problems.first().map(Diagnostic::to_string).unwrap_or_default();
        let outline = Outline::build(&loaded.sources, &tree.path).map_err(first)?;
        let (nodes, keys) = RunningTree::addresses(&outline);
        if nodes != tree.nodes || keys != tree.keys {
            return Err("the game reads it differently; use the same version of Treewright for both".to_owned());
        }
        Ok(Self { outline: Arc::new(outline), seconds: None, running: FxHashSet::default(), outcome: None })
    }

    pub fn start_from(&mut self, seconds: f64, running: &[NodeIndex], values: &[Option<Value>]) -> Result<(), String> {
        self.running = running.iter().copied().collect();
        self.seconds = Some(seconds);
        require(
            (0.0..MAX_SECONDS).contains(&seconds)
                && self.running.len() == running.len()
                && running.iter().all(|node| self.has_node(*node) && self.parent_runs(*node))
                && values.len() == self.outline.keys().len(),
        )
    }

    pub fn follow_keys(&self, changes: &[(KeyIndex, Option<Value>)]) -> Result<(), String> {
        require(self.seconds.is_some() && changes.iter().all(|(key, _)| self.has_key(*key)))
    }

    pub fn follow_tick(&mut self, seconds: f64, events: &[TraceEvent]) -> Result<(), String> {
        let before: Option<f64> = self.seconds.replace(seconds);
        require(
            before.is_some_and(|before| (before..MAX_SECONDS).contains(&seconds))
                && events.iter().all(|event| self.follow(event)),
        )
    }

    /// Gives the outcome back if it is news. The game repeats it with every tick of a finished tree.
    pub fn follow_outcome(&mut self, outcome: Option<String>) -> Option<String> {
        let before = std::mem::replace(&mut self.outcome, outcome.clone());
        outcome.filter(|_| before != self.outcome)
    }

    /// Whether the event can happen now.
    fn follow(&mut self, event: &TraceEvent) -> bool {
        match *event {
            TraceEvent::Start { node } => self.has_node(node) && self.parent_runs(node) && self.running.insert(node),
            TraceEvent::Failure { reason: Some(Reason::Unset(key)), .. } if !self.has_key(key) => false,
            TraceEvent::Halt { by: Some(by), .. } if !self.has_node(by) => false,
            TraceEvent::Success { node } | TraceEvent::Failure { node, .. } | TraceEvent::Halt { node, .. } => {
                self.running.remove(&node) && self.outline.children(node).all(|child| !self.running.contains(&child))
            }
            TraceEvent::Begin { node }
            | TraceEvent::Call { node, .. }
            | TraceEvent::Log { node, .. }
            | TraceEvent::Emit { node, .. } => self.has_node(node),
            TraceEvent::Write { node, key, .. } => node.is_none_or(|node| self.has_node(node)) && self.has_key(key),
            TraceEvent::Scores { node, ref scores } => {
                self.runs_as(node, BuiltIn::Utility) && scores.len() == self.outline.children(node).count()
            }
            TraceEvent::Transition { node, from, to, owner, position } => {
                let is_state = |state| self.has_node(state) && self.outline.parent(state) == Some(node);
                self.runs_as(node, BuiltIn::StateMachine)
                    && is_state(from)
                    && is_state(to)
                    && (owner == node || owner == from)
                    && self.leads_to(owner, owner == node, position, to)
            }
            _ => true,
        }
    }

    fn runs_as(&self, node: NodeIndex, built_in: BuiltIn) -> bool {
        self.running.contains(&node) && self.outline.node_type(node).built_in == Some(built_in)
    }

    /// Whether a machine's or a state's list has a transition to this state at `position`.
    fn leads_to(&self, owner: NodeIndex, is_machine: bool, position: u32, to: NodeIndex) -> bool {
        let owner = self.outline.source(owner);
        let list = if is_machine { owner.param("transitions") } else { owner.setting("transitions") };
        Transition::all(list).nth(position as usize).is_some_and(|found| found.to == self.outline.source(to).id)
    }

    fn has_node(&self, node: NodeIndex) -> bool {
        (node.0 as usize) < self.outline.nodes().len()
    }

    fn has_key(&self, key: KeyIndex) -> bool {
        (key.0 as usize) < self.outline.keys().len()
    }

    fn parent_runs(&self, node: NodeIndex) -> bool {
        self.outline.parent(node).is_none_or(|parent| self.running.contains(&parent))
    }
}

fn require(holds: bool) -> Result<(), String> {
    if holds { Ok(()) } else { Err(INVALID_TRACE.to_owned()) }
}
