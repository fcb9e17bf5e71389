//! Where a run should pause. Breakpoints belong to the user, and outlive runs and edits.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};
use treewright_model::Name;
use treewright_project::scenario::NodeEvent;
use treewright_runtime::outline::Outline;
use treewright_runtime::{KeyIndex, NodeIndex, TraceEvent};

use super::condition::Condition;
use super::recording::{Position, Recording, lifecycle};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Breakpoint {
    pub events: BTreeSet<NodeEvent>,
    /// An expression over the keys of the node's tree; empty for always.
    pub condition: String,
}

impl Default for Breakpoint {
    fn default() -> Self {
        Self { events: [NodeEvent::Start].into(), condition: String::new() }
    }
}

/// By the file that holds the node or declares the key, so that one covers every embedding of that file.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Breakpoints {
    nodes: BTreeMap<String, BTreeMap<Name, Breakpoint>>,
    keys: BTreeMap<String, BTreeSet<Name>>,
}

impl Breakpoints {
    pub fn on_node(&self, file: &str, id: &str) -> Option<&Breakpoint> {
        self.nodes.get(file)?.get(id)
    }

    pub fn on_key(&self, file: &str, key: &str) -> bool {
        self.keys.get(file).is_some_and(|keys| keys.contains(key))
    }

    /// `None`, or a breakpoint with no events, removes it.
    pub fn set_on_node(&mut self, file: &str, id: Name, breakpoint: Option<Breakpoint>) {
        let in_file: &mut BTreeMap<Name, Breakpoint> = self.nodes.entry(file.to_owned()).or_default();
        match breakpoint.filter(|breakpoint| !breakpoint.events.is_empty()) {
            Some(breakpoint) => in_file.insert(id, breakpoint),
            None => in_file.remove(&id),
        };
        self.nodes.retain(|_, in_file| !in_file.is_empty());
    }

    pub fn toggle_on_key(&mut self, file: &str, key: Name) {
        let in_file: &mut BTreeSet<Name> = self.keys.entry(file.to_owned()).or_default();
        if !in_file.remove(&key) {
            in_file.insert(key);
        }
        self.keys.retain(|_, in_file| !in_file.is_empty());
    }

    pub fn follow_rename(&mut self, from: &str, to: &str) {
        let (nodes, keys) = (self.nodes.remove(from), self.keys.remove(from));
        self.nodes.extend(nodes.map(|nodes| (to.to_owned(), nodes)));
        self.keys.extend(keys.map(|keys| (to.to_owned(), keys)));
    }

    pub fn nodes(&self) -> impl Iterator<Item = (&str, &Name, &Breakpoint)> {
        self.nodes.iter().flat_map(|(file, nodes)| nodes.iter().map(move |(id, each)| (file.as_str(), id, each)))
    }

    pub fn keys(&self) -> impl Iterator<Item = (&str, &Name)> {
        self.keys.iter().flat_map(|(file, keys)| keys.iter().map(move |key| (file.as_str(), key)))
    }

    pub fn is_empty(&self) -> bool {
        self.nodes.is_empty() && self.keys.is_empty()
    }

    /// Finds the breakpoints in one compiled tree.
    pub fn arm(&self, outline: &Outline) -> ArmedBreakpoints {
        let mut armed = ArmedBreakpoints::default();
        if self.is_empty() {
            return armed;
        }
        for index in outline.nodes() {
            if let Some(breakpoint) = self.on_node(outline.file(index), &outline.source(index).id) {
                // A breakpoint with an invalid condition always pauses, so that the user notices.
                let condition: Option<Condition> = Condition::at_node(outline, index, &breakpoint.condition).ok();
                armed.nodes.extend(breakpoint.events.iter().map(|event| ((index, *event), condition.clone())));
            }
            if outline.parent(index) == outline.embedded_by(index) {
                let watched = self.keys.get(outline.file(index)).into_iter().flatten();
                armed.keys.extend(watched.filter_map(|key| outline.key_seen_by(index, key)));
            }
        }
        armed
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Hit {
    Node(NodeIndex, NodeEvent),
    Key(KeyIndex),
}

/// Breakpoints resolved to the nodes and keys of one compiled tree.
#[derive(Default)]
pub struct ArmedBreakpoints {
    nodes: FxHashMap<(NodeIndex, NodeEvent), Option<Condition>>,
    keys: FxHashSet<KeyIndex>,
}

impl ArmedBreakpoints {
    pub fn nodes(&self) -> Vec<(NodeIndex, NodeEvent)> {
        self.nodes.keys().copied().collect()
    }

    pub fn keys(&self) -> Vec<KeyIndex> {
        self.keys.iter().copied().collect()
    }

    /// Whether `events` have a hit if the breakpoints' conditions are ignored.
    pub fn is_touched_by(&self, events: &[TraceEvent]) -> bool {
        events.iter().any(|event| match event {
            TraceEvent::Write { key, .. } => self.keys.contains(key),
            _ => lifecycle(event).is_some_and(|happened| self.nodes.contains_key(&happened)),
        })
    }

    /// The first hit in the rest of the tick that `from` is in.
    pub fn first_hit(&self, recording: &Recording, from: Position) -> Option<(Position, Hit)> {
        if self.nodes.is_empty() && self.keys.is_empty() {
            return None;
        }
        let events: Vec<TraceEvent> = recording.events(from.tick);
        events.iter().enumerate().skip(from.step as usize).find_map(|(index, event)| {
            let position = Position::after(from.tick, index);
            self.hit(recording, position, event).map(|hit| (position, hit))
        })
    }

    fn hit(&self, recording: &Recording, position: Position, event: &TraceEvent) -> Option<Hit> {
        if let TraceEvent::Write { key, value, .. } = event {
            let before = Position { step: position.step - 1, ..position };
            return (self.keys.contains(key) && recording.value(*key, before) != *value).then_some(Hit::Key(*key));
        }
        let (node, kind): (NodeIndex, NodeEvent) = lifecycle(event)?;
        let seconds = recording.seconds(position.tick);
        let holds = |condition: &Condition| condition.holds(seconds, |key| recording.value(key, position)) == Ok(true);
        self.nodes.get(&(node, kind))?.as_ref().is_none_or(holds).then_some(Hit::Node(node, kind))
    }
}
