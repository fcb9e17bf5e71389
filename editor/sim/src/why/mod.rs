//! "Why?": one sentence about any node at any moment, derived from the recorded trace.

mod causes;
mod script;
mod sentence;
#[cfg(test)]
mod tests;

pub use sentence::{Link, Sentence};
use treewright_runtime::outline::Outline;
use treewright_runtime::{KeyIndex, NodeIndex};

use super::recording::{Activation, Moment, NodeStatus, Position, Recording};
use super::words;

/// Who stands outside the tree, answering its leaves and writing its keys.
#[derive(Clone, Copy)]
pub enum Environment<'a> {
    Game,
    Rehearsal {
        /// Whether the designer, and not the scenario, wrote a key just before a tick.
        by_hand: &'a dyn Fn(u32, KeyIndex) -> bool,
    },
}

/// Puts one sentence about a recording into words.
pub struct Explainer<'a> {
    recording: &'a Recording,
    outline: &'a Outline,
    environment: Environment<'a>,
    sentence: Sentence,
}

impl<'a> Explainer<'a> {
    pub fn new(recording: &'a Recording, environment: Environment<'a>) -> Self {
        Self { recording, outline: recording.outline(), environment, sentence: Sentence::default() }
    }

    /// Why `node` runs, succeeded, failed, was halted or has not been reached.
    pub fn explain(mut self, node: NodeIndex, moment: &Moment) -> Sentence {
        match self.recording.activation(node, moment) {
            Some(activation) if activation.ended.is_none() => self.running(node, activation, moment),
            Some(activation) => self.ended(node, activation, moment),
            None => self.not_reached(node, moment),
        }
        self.say(".");
        self.sentence
    }

    fn say(&mut self, words: &str) {
        self.sentence.say(words);
    }

    fn name(&mut self, node: NodeIndex) {
        self.sentence.link(format!("'{}'", words::title(self.outline, node)), Link::Node(node));
    }

    fn time(&mut self, position: Position) {
        self.sentence.link(words::time(self.recording.seconds(position.tick)), Link::Time(position));
    }

    fn type_name(&self, node: NodeIndex) -> &'a str {
        self.outline.node_type(node).simulate_as.as_ref().unwrap_or(&self.outline.source(node).type_name)
    }

    fn is_selector(&self, node: NodeIndex) -> bool {
        matches!(self.type_name(node), "Selector" | "Priority" | "RandomSelector")
    }

    fn running(&mut self, node: NodeIndex, activation: Activation, moment: &Moment) {
        if activation.started <= self.recording.first_tick() {
            self.say("Running since before the recording began");
        } else {
            self.say("Running since ");
            self.time(Position::end_of(activation.started));
            self.trigger(node, activation.started, moment);
        }
        match self.type_name(node) {
            "WaitUntil" => self.keys_read(node, "; it waits because ", moment.position),
            "WaitForEvent" => self.say(&format!("; it waits for the event {}", self.event_of(node))),
            _ => {}
        }
    }

    fn ended(&mut self, node: NodeIndex, activation: Activation, moment: &Moment) {
        let tick: u32 = activation.ended.unwrap_or(activation.started);
        self.say(match activation.status {
            NodeStatus::Failed => "Failed at ",
            NodeStatus::Halted => "Halted at ",
            NodeStatus::Succeeded | NodeStatus::Running => "Succeeded at ",
        });
        self.time(Position::end_of(tick));
        if tick > activation.started {
            let lasted: f64 = self.recording.seconds(tick) - self.recording.seconds(activation.started);
            self.say(&format!(", after {}", words::time(lasted)));
        }
        self.ending_of(node, tick, moment);
    }

    fn not_reached(&mut self, node: NodeIndex, moment: &Moment) {
        let mut branch: NodeIndex = node;
        let (parent, above): (NodeIndex, Activation) = loop {
            let Some(parent) = self.outline.parent(branch) else {
                return self.say("Not reached yet: the tree has not started");
            };
            match self.recording.activation(parent, moment) {
                Some(activation) => break (parent, activation),
                None => branch = parent,
            }
        };
        match self.blocker(parent, branch, moment) {
            Some((sibling, Activation { ended: None, .. })) => {
                self.say("Not reached yet: ");
                self.name(self.running_leaf(sibling, moment));
                self.say(" is still running");
            }
            Some((sibling, Activation { ended: Some(tick), status, .. })) if status != NodeStatus::Halted => {
                self.say("Not reached: ");
                self.outcome_of(sibling, tick, moment);
                if status == NodeStatus::Succeeded && self.is_selector(parent) {
                    self.say(", so ");
                    self.name(parent);
                    self.say(" looked no further");
                }
            }
            _ => self.held_back_by(parent, above, moment),
        }
    }

    /// The sibling of `branch` that kept `parent` from getting to it.
    fn blocker(&self, parent: NodeIndex, branch: NodeIndex, moment: &Moment) -> Option<(NodeIndex, Activation)> {
        let siblings: &[NodeIndex] = &self.outline.children(parent).collect::<Vec<NodeIndex>>();
        let earlier: usize = siblings.partition_point(|sibling| *sibling < branch);
        let candidates: &[NodeIndex] = match self.type_name(parent) {
            "RandomSelector" | "RandomSequence" => siblings,
            "IfThenElse" => &siblings[..earlier.min(1)],
            _ => &siblings[..earlier],
        };
        let decides: NodeStatus = if self.is_selector(parent) { NodeStatus::Succeeded } else { NodeStatus::Failed };
        let reached = |sibling: &NodeIndex| Some((*sibling, self.recording.activation(*sibling, moment)?));
        candidates
            .iter()
            .filter_map(reached)
            .max_by_key(|(_, activation)| (activation.ended.unwrap_or(u32::MAX), activation.status == decides))
    }

    fn running_leaf(&self, mut node: NodeIndex, moment: &Moment) -> NodeIndex {
        for next in moment.running() {
            if self.outline.parent(*next) == Some(node) && self.outline.source(node).name.is_empty() {
                node = *next;
            }
        }
        node
    }

    fn held_back_by(&mut self, parent: NodeIndex, activation: Activation, moment: &Moment) {
        match activation.ended {
            Some(tick) => {
                self.say("Not reached: ");
                self.outcome_of(parent, tick, moment);
            }
            None => {
                self.say("Not reached yet: ");
                self.name(parent);
                self.say(if self.type_name(parent) == "Delay" { " is still waiting" } else { " has not got to it" });
            }
        }
    }

    fn event_of(&self, node: NodeIndex) -> &'a str {
        self.outline.source(node).params.get("event").and_then(|event| event.as_str()).unwrap_or_default()
    }
}
