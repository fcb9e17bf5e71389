//! The agent that the editor is watching, and what the editor has been sent of it.

use std::collections::BTreeMap;
use std::sync::Arc;

use rustc_hash::FxHashSet;
use treewright_model::format::{write_catalog, write_tree};
use treewright_model::{Name, Sources};

use super::connection::{Connection, MAX_MESSAGE_BYTES, SendError};
use super::protocol::{BreakOn, GAME_CATALOG, NodeBreakpoint, RunningTree, ToEditor, ToGame};
use crate::outline::Outline;
use crate::{Entity, Game, Instance, KeyIndex, NodeIndex, TraceEvent, Value};

const MAX_BREAKPOINTS: usize = 10_000;
/// The most events that the editor may post between two ticks.
const MAX_POSTS: usize = 256;

pub struct WatchedAgent {
    pub agent: Entity,
    /// The tree that the agent ran when last seen.
    outline: Option<Arc<Outline>>,
    sent: Sent,
    /// The agent as last seen.
    ticks: u64,
    seconds: f64,
    running: Vec<NodeIndex>,
    values: Vec<Option<Value>>,
    /// Breakpoints by address.
    node_breakpoints: Vec<NodeBreakpoint>,
    key_breakpoints: Vec<Name>,
    /// The same, by index in `outline`. Found when first needed.
    resolved: Option<ResolvedBreakpoints>,
    posts: usize,
}

/// What the editor has been sent.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Sent {
    Nothing,
    /// A notice that the tree is too large to send.
    TooLarge,
    /// The tree, but not the agent's current state: ticks were dropped, or the game changed the instance.
    Tree,
    Everything,
}

struct ResolvedBreakpoints {
    nodes: FxHashSet<(NodeIndex, BreakOn)>,
    keys: FxHashSet<KeyIndex>,
}

impl WatchedAgent {
    pub fn new(agent: Entity) -> Self {
        Self {
            agent,
            outline: None,
            sent: Sent::Nothing,
            ticks: 0,
            seconds: 0.0,
            running: Vec::new(),
            values: Vec::new(),
            node_breakpoints: Vec::new(),
            key_breakpoints: Vec::new(),
            resolved: None,
            posts: 0,
        }
    }

    pub fn set_breakpoints(&mut self, mut nodes: Vec<NodeBreakpoint>, mut keys: Vec<Name>) {
        nodes.truncate(MAX_BREAKPOINTS);
        keys.truncate(MAX_BREAKPOINTS);
        (self.node_breakpoints, self.key_breakpoints, self.resolved) = (nodes, keys, None);
    }

    pub fn hits_breakpoint(&mut self, events: &[TraceEvent]) -> bool {
        let Some(outline) = &self.outline else { return false };
        let (nodes, keys) = (&self.node_breakpoints, &self.key_breakpoints);
        let resolved: &ResolvedBreakpoints = self.resolved.get_or_insert_with(|| ResolvedBreakpoints {
            nodes: nodes.iter().filter_map(|wanted| Some((outline.find(&wanted.node)?, wanted.on))).collect(),
            keys: keys.iter().filter_map(|address| outline.find_key(address)).collect(),
        });
        events.iter().any(|event| match *event {
            TraceEvent::Start { node } => resolved.nodes.contains(&(node, BreakOn::Start)),
            TraceEvent::Success { node } => resolved.nodes.contains(&(node, BreakOn::Success)),
            TraceEvent::Failure { node, .. } => resolved.nodes.contains(&(node, BreakOn::Failure)),
            TraceEvent::Halt { node, .. } => resolved.nodes.contains(&(node, BreakOn::Halt)),
            TraceEvent::Write { key, .. } => resolved.keys.contains(&key),
            _ => false,
        })
    }

    pub fn post<G: Game>(
        &mut self,
        instance: &mut Instance<G>,
        event: &str,
        payload: Option<Value>,
    ) -> Result<(), String> {
        self.posts += 1;
        if self.posts > MAX_POSTS {
            return Err(format!("The game takes at most {MAX_POSTS} events between two ticks."));
        }
        instance.post(event, payload).map_err(|error| error.to_string())
    }

    /// Notices a reload, a loaded save or a restart, and sends what the editor lacks once its queue has room.
    pub fn resync<G: Game>(&mut self, connection: &Connection<ToGame>, instance: &Instance<G>) {
        let outline: &Arc<Outline> = instance.program().outline();
        if !self.outline.as_ref().is_some_and(|known| Arc::ptr_eq(known, outline)) {
            (self.outline, self.sent, self.resolved) = (Some(outline.clone()), Sent::Nothing, None);
            self.values = values_of(instance);
        }
        // Time that was skipped with no tick follows on from what the editor has.
        if self.sent == Sent::Everything
            && (self.ticks != instance.ticks()
                || self.seconds > instance.seconds()
                || self.running != instance.running_nodes())
        {
            self.sent = Sent::Tree;
        }
        if self.sent == Sent::Nothing && connection.is_keeping_up() {
            self.send(connection, &ToEditor::Tree(describe(self.agent, outline)), Sent::Tree);
        }
        if self.sent == Sent::Tree && connection.is_keeping_up() {
            self.ticks = instance.ticks();
            (self.seconds, self.running, self.values) =
                (instance.seconds(), instance.running_nodes(), values_of(instance));
            let (running, values) = (self.running.clone(), self.values.clone());
            let outcome = instance.outcome().map(str::to_owned);
            let state = ToEditor::State { agent: self.agent, seconds: self.seconds, running, values, outcome };
            self.send(connection, &state, Sent::Everything);
        }
    }

    fn send(&mut self, connection: &Connection<ToGame>, message: &ToEditor, on_success: Sent) {
        match connection.send(message) {
            Ok(()) => self.sent = on_success,
            Err(SendError::QueueFull) => {}
            Err(SendError::TooLarge) => {
                let limit: usize = MAX_MESSAGE_BYTES >> 20;
                let text = format!("That agent is too large to show: the live link carries {limit} MiB at most.");
                let _ = connection.send(&ToEditor::Notice { text, error: true });
                self.sent = Sent::TooLarge;
            }
        }
    }

    /// Sends what follows on from the editor's state. If that fails, the editor needs a fresh state.
    fn send_update(&mut self, connection: &Connection<ToGame>, message: &ToEditor) {
        if self.sent == Sent::Everything && connection.send(message).is_err() {
            self.sent = Sent::Tree;
        }
    }

    /// The keys that have changed since the agent was last seen.
    pub fn changed_keys<G: Game>(&mut self, instance: &Instance<G>) -> Vec<(KeyIndex, Option<Value>)> {
        let before: Vec<Option<Value>> = std::mem::replace(&mut self.values, values_of(instance));
        let pairs = (0..).map(KeyIndex).zip(&self.values).zip(before);
        pairs.filter(|((_, now), before)| *now != before).map(|((key, now), _)| (key, now.clone())).collect()
    }

    pub fn send_changed_keys<G: Game>(&mut self, connection: &Connection<ToGame>, instance: &Instance<G>) {
        let changes: Vec<(KeyIndex, Option<Value>)> = self.changed_keys(instance);
        if !changes.is_empty() {
            self.send_update(connection, &ToEditor::Keys { agent: self.agent, changes });
        }
    }

    pub fn send_tick<G: Game>(
        &mut self,
        connection: &Connection<ToGame>,
        instance: &Instance<G>,
        events: Vec<TraceEvent>,
    ) {
        for event in &events {
            if let TraceEvent::Write { key, value, .. } = event {
                self.values[key.0 as usize].clone_from(value);
            }
        }
        self.ticks = instance.ticks();
        (self.seconds, self.running, self.posts) = (instance.seconds(), instance.running_nodes(), 0);
        let outcome = instance.outcome().map(str::to_owned);
        self.send_update(connection, &ToEditor::Tick { agent: self.agent, seconds: self.seconds, events, outcome });
    }
}

fn values_of<G: Game>(instance: &Instance<G>) -> Vec<Option<Value>> {
    (0..instance.program().outline().keys().len() as u32).map(|key| instance.get(KeyIndex(key))).collect()
}

fn describe(agent: Entity, outline: &Outline) -> RunningTree {
    let Sources { catalog, trees, .. } = outline.sources();
    let mut files: BTreeMap<String, String> =
        trees.iter().map(|(path, tree)| (path.clone(), write_tree(tree))).collect();
    files.insert(GAME_CATALOG.to_owned(), write_catalog(catalog));
    let (nodes, keys): (Vec<Name>, Vec<Name>) = RunningTree::addresses(outline);
    RunningTree { agent, path: outline.path().to_owned(), files, nodes, keys }
}
