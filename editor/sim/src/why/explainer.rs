//! The sentence for each state that a node can be in.

use treewright_model::Kind;
use treewright_runtime::outline::Outline;
use treewright_runtime::{KeyIndex, NodeIndex};

use super::semantics::{Cause, ChildOrder, Semantics};
use super::sentence::{Link, Sentence};
use crate::messaging::listened_event;
use crate::recording::{Activation, Moment, NodeStatus, Position, Recording};
use crate::words;

/// What answers the tree's leaves and writes its keys from outside.
#[derive(Clone, Copy)]
pub enum Environment<'a> {
    Game,
    Rehearsal {
        /// Whether the designer, and not the scenario, wrote a key just before a tick.
        by_hand: &'a dyn Fn(u32, KeyIndex) -> bool,
    },
}

/// Builds one sentence about a recording.
pub struct Explainer<'a> {
    pub(super) recording: &'a Recording,
    pub(super) outline: &'a Outline,
    pub(super) environment: Environment<'a>,
    pub(super) sentence: Sentence,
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

    pub(super) fn say(&mut self, words: &str) {
        self.sentence.say(words);
    }

    pub(super) fn name(&mut self, node: NodeIndex) {
        self.sentence.link(format!("'{}'", words::title(self.outline, node)), Link::Node(node));
    }

    pub(super) fn time(&mut self, position: Position) {
        self.sentence.link(words::time(self.recording.seconds(position.tick)), Link::Time(position));
    }

    pub(super) fn semantics(&self, node: NodeIndex) -> Semantics {
        let semantics = Semantics::of(self.outline.node_type(node));
        match self.outline.source(node).choosing_key() {
            Some(_) => Semantics { order: ChildOrder::ByCase, ..semantics },
            None => semantics,
        }
    }

    fn running(&mut self, node: NodeIndex, activation: Activation, moment: &Moment) {
        if activation.started <= self.recording.first_tick() {
            self.say("Running since before the recording began");
        } else {
            self.say("Running since ");
            self.time(Position::end_of(activation.started));
            self.trigger(node, activation.started, moment);
        }
        // A condition is running only between two steps of a tick, and waits for nothing.
        match self.semantics(node).cause.filter(|_| self.outline.node_type(node).kind != Kind::Condition) {
            Some(Cause::Keys) => self.keys_read(node, "; it waits because ", moment.position),
            Some(Cause::Event) => {
                let filter = self.filter_of(node).map(|filter| format!(", where {filter}")).unwrap_or_default();
                self.say(&format!("; it waits for the event {}{filter}", self.event_of(node)));
            }
            Some(Cause::FirstResult | Cause::AlwaysFails | Cause::EndsTree) | None => {}
        }
        if let Some((child, started)) = self.chosen_child(node, moment) {
            self.say("; ");
            self.present_choice(node, child, started, moment);
        }
        self.resume_goes_on(node, activation.started);
        self.countdown(node, moment.position);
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
        if activation.status == NodeStatus::Halted {
            self.resume_remembers(node, tick, moment);
        } else {
            self.effect(node, activation.status);
            self.part_of_clean_up(node, tick, moment);
        }
    }

    fn not_reached(&mut self, node: NodeIndex, moment: &Moment) {
        let mut branch = node;
        let (parent, above): (NodeIndex, Activation) = loop {
            let Some(parent) = self.outline.parent(branch) else {
                return self.say("Not reached yet: the tree has not started");
            };
            match self.recording.activation(parent, moment) {
                Some(activation) => break (parent, activation),
                None => branch = parent,
            }
        };
        if self.finished_before_resuming(parent, branch, above.started, moment) {
            return;
        }
        if let Some((child, started)) = self.chosen_child(parent, moment) {
            return self.passed_over(parent, branch, (child, started), moment);
        }
        match self.blocker(parent, branch, moment) {
            Some((sibling, Activation { ended: None, .. })) => {
                self.say("Not reached yet: ");
                self.name(self.running_leaf(sibling, moment));
                self.say(" is still running");
            }
            Some((sibling, Activation { ended: Some(tick), status, .. })) if status != NodeStatus::Halted => {
                let is_end = self.semantics(sibling).cause == Some(Cause::EndsTree);
                self.say("Not reached: ");
                self.outcome_of(sibling, tick, moment);
                if status == NodeStatus::Succeeded && self.semantics(parent).stops_at_success && !is_end {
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
        let candidates: &[NodeIndex] = match self.semantics(parent).order {
            ChildOrder::Shuffled => siblings,
            ChildOrder::FirstChooses => &siblings[..earlier.min(1)],
            ChildOrder::ByCase | ChildOrder::ByScore | ChildOrder::ByTransition => &[],
            ChildOrder::InTurn
            | ChildOrder::Concurrent
            | ChildOrder::AfterDelay
            | ChildOrder::Guarded
            | ChildOrder::CleanUpLast => &siblings[..earlier],
        };
        let decides: NodeStatus =
            if self.semantics(parent).stops_at_success { NodeStatus::Succeeded } else { NodeStatus::Failed };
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
                let is_delay = self.semantics(parent).order == ChildOrder::AfterDelay;
                self.say(if is_delay { " is still waiting" } else { " has not got to it" });
            }
        }
    }

    pub(super) fn event_of(&self, node: NodeIndex) -> &'a str {
        listened_event(self.outline, node).unwrap_or_default()
    }
}
