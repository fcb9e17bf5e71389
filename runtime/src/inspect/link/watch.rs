//! The agent that the editor is watching, and what the editor believes about it.

use std::collections::BTreeMap;
use std::sync::Arc;

use rustc_hash::FxHashSet;
use treewright_model::format::{write_catalog, write_tree};
use treewright_model::{Name, Sources};

use super::connection::{Connection, MAX_MESSAGE_BYTES, Unsent};
use super::protocol::{GAME_CATALOG, Moment, NodeBreakpoint, RunningTree, ToEditor, ToGame};
use crate::inspect::outline_of;
use crate::outline::Outline;
use crate::{Entity, Game, Instance, KeyIndex, NodeIndex, TraceEvent, Value};

const MAX_BREAKPOINTS: usize = 10_000;
/// The most events that the editor may post between two ticks.
const MAX_POSTS: usize = 256;

pub struct Watch {
    pub agent: Entity,
    /// The tree that the agent ran when last seen.
    outline: Option<Arc<Outline>>,
    told: Told,
    /// The agent as last seen.
    ticks: u64,
    seconds: f64,
    running: Vec<NodeIndex>,
    values: Vec<Option<Value>>,
    /// Breakpoints by address, and as found in `outline`.
    wanted: (Vec<NodeBreakpoint>, Vec<Name>),
    stops: Option<Stops>,
    posts: usize,
}

/// How much the editor knows.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Told {
    Nothing,
    /// That the tree is too large to send.
    NoChance,
    /// The tree, but not where the agent stands: it missed ticks, or the game changed the instance.
    Tree,
    Everything,
}

struct Stops {
    nodes: FxHashSet<(NodeIndex, Moment)>,
    keys: FxHashSet<KeyIndex>,
}

impl Watch {
    pub fn new(agent: Entity) -> Self {
        Self {
            agent,
            outline: None,
            told: Told::Nothing,
            ticks: 0,
            seconds: 0.0,
            running: Vec::new(),
            values: Vec::new(),
            wanted: (Vec::new(), Vec::new()),
            stops: None,
            posts: 0,
        }
    }

    pub fn set_breakpoints(&mut self, mut nodes: Vec<NodeBreakpoint>, mut keys: Vec<Name>) {
        nodes.truncate(MAX_BREAKPOINTS);
        keys.truncate(MAX_BREAKPOINTS);
        (self.wanted, self.stops) = ((nodes, keys), None);
    }

    pub fn hits_breakpoint(&mut self, events: &[TraceEvent]) -> bool {
        let (Some(outline), (nodes, keys)) = (&self.outline, &self.wanted) else { return false };
        let stops: &Stops = self.stops.get_or_insert_with(|| Stops {
            nodes: nodes.iter().filter_map(|wanted| Some((outline.find(&wanted.node)?, wanted.on))).collect(),
            keys: keys.iter().filter_map(|address| outline.find_key(address)).collect(),
        });
        events.iter().any(|event| match *event {
            TraceEvent::Start { node } => stops.nodes.contains(&(node, Moment::Start)),
            TraceEvent::Success { node } => stops.nodes.contains(&(node, Moment::Success)),
            TraceEvent::Failure { node, .. } => stops.nodes.contains(&(node, Moment::Failure)),
            TraceEvent::Halt { node, .. } => stops.nodes.contains(&(node, Moment::Halt)),
            TraceEvent::Write { key, .. } => stops.keys.contains(&key),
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

    /// Notices a reload, a loaded save or a restart, and tells the editor whatever it lacks, once it is keeping up.
    pub fn catch_up<G: Game>(&mut self, connection: &Connection<ToGame>, instance: &Instance<G>) {
        let outline: &Arc<Outline> = outline_of(instance);
        if !self.outline.as_ref().is_some_and(|known| Arc::ptr_eq(known, outline)) {
            (self.outline, self.told, self.stops) = (Some(outline.clone()), Told::Nothing, None);
            self.values = values_of(instance);
        }
        // Time that was skipped with no tick follows on from what the editor has.
        if self.told == Told::Everything
            && (self.ticks != instance.ticks()
                || self.seconds > instance.seconds()
                || self.running != instance.running_nodes())
        {
            self.told = Told::Tree;
        }
        if self.told == Told::Nothing && connection.is_keeping_up() {
            self.tell(connection, &ToEditor::Tree(describe(self.agent, outline)), Told::Tree);
        }
        if self.told == Told::Tree && connection.is_keeping_up() {
            self.ticks = instance.ticks();
            (self.seconds, self.running, self.values) =
                (instance.seconds(), instance.running_nodes(), values_of(instance));
            let (running, values) = (self.running.clone(), self.values.clone());
            let state: ToEditor = ToEditor::State { agent: self.agent, seconds: self.seconds, running, values };
            self.tell(connection, &state, Told::Everything);
        }
    }

    fn tell(&mut self, connection: &Connection<ToGame>, message: &ToEditor, then: Told) {
        match connection.send(message) {
            Ok(()) => self.told = then,
            Err(Unsent::QueueFull) => {}
            Err(Unsent::TooLarge) => {
                let limit: usize = MAX_MESSAGE_BYTES >> 20;
                let text: String =
                    format!("That agent is too large to show: the live link carries {limit} MiB at most.");
                let _ = connection.send(&ToEditor::Notice { text, error: true });
                self.told = Told::NoChance;
            }
        }
    }

    /// Sends what follows on from the editor's state. If that fails, the editor needs a fresh state.
    fn tell_next(&mut self, connection: &Connection<ToGame>, message: &ToEditor) {
        if self.told == Told::Everything && connection.send(message).is_err() {
            self.told = Told::Tree;
        }
    }

    /// The keys that have changed since the agent was last seen.
    pub fn changed_keys<G: Game>(&mut self, instance: &Instance<G>) -> Vec<(KeyIndex, Option<Value>)> {
        let before: Vec<Option<Value>> = std::mem::replace(&mut self.values, values_of(instance));
        let pairs = (0..).map(KeyIndex).zip(&self.values).zip(before);
        pairs.filter(|((_, now), before)| *now != before).map(|((key, now), _)| (key, now.clone())).collect()
    }

    pub fn tell_changed_keys<G: Game>(&mut self, connection: &Connection<ToGame>, instance: &Instance<G>) {
        let changes: Vec<(KeyIndex, Option<Value>)> = self.changed_keys(instance);
        if !changes.is_empty() {
            self.tell_next(connection, &ToEditor::Keys { agent: self.agent, changes });
        }
    }

    pub fn tell_tick<G: Game>(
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
        self.tell_next(connection, &ToEditor::Tick { agent: self.agent, seconds: self.seconds, events });
    }
}

fn values_of<G: Game>(instance: &Instance<G>) -> Vec<Option<Value>> {
    (0..outline_of(instance).keys().len() as u32).map(|key| instance.get(KeyIndex(key))).collect()
}

fn describe(agent: Entity, outline: &Outline) -> RunningTree {
    let Sources { catalog, trees } = outline.sources();
    let mut files: BTreeMap<String, String> =
        trees.iter().map(|(path, tree)| (path.clone(), write_tree(tree))).collect();
    files.insert(GAME_CATALOG.to_owned(), write_catalog(catalog));
    let (nodes, keys): (Vec<Name>, Vec<Name>) = RunningTree::addresses(outline);
    RunningTree { agent, path: outline.path().to_owned(), files, nodes, keys }
}
