//! What has happened so far in one tick, as its trace tells it.

use treewright_model::{BuiltIn, Kind};
use treewright_project::scenario::NodeEvent;
use treewright_runtime::{NodeIndex, TraceEvent};

use super::graph::Exit;
use super::model::Model;
use super::waits::Halt;
use crate::recording::lifecycle;

#[derive(Default)]
pub struct TickLog {
    /// Sorted.
    pub running: Vec<NodeIndex>,
    pub started: Vec<NodeIndex>,
    /// How many had started at the last question.
    mark: usize,
    /// Since the last question.
    pub exits: Vec<Exit>,
    /// The trace is not empty.
    pub has_events: bool,
    /// Something has been halted since the last start of an action.
    pub has_displaced: bool,
    /// The `End` that has run.
    pub end: Option<NodeIndex>,
    /// The endings of the children of each `Parallel` and `Finally`: the child, how it ended, and what halted it.
    endings: Vec<(NodeIndex, NodeEvent, Option<NodeIndex>)>,
    /// Each machine that has changed state, from and to.
    transitions: Vec<(NodeIndex, (NodeIndex, NodeIndex))>,
}

impl TickLog {
    pub fn new(running: &[NodeIndex]) -> Self {
        Self { running: running.to_vec(), ..Self::default() }
    }

    /// A question has been answered, and a new edge begins.
    pub fn begin_edge(&mut self) {
        self.mark = self.started.len();
        self.exits.clear();
    }

    pub fn started_on_edge(&self) -> &[NodeIndex] {
        &self.started[self.mark..]
    }

    pub fn note_over(&mut self, number: u32) {
        if !self.exits.contains(&Exit::Over(number)) {
            self.exits.push(Exit::Over(number));
        }
    }

    pub fn record(&mut self, model: &Model, event: &TraceEvent) {
        self.has_events = true;
        match (event, lifecycle(event)) {
            (TraceEvent::Transition { node, from, to, .. }, _) => self.transitions.push((*node, (*from, *to))),
            // A choice begins a new `hold`.
            (TraceEvent::Scores { node, .. }, _) => self.note_over(node.0),
            (_, Some((node, happened))) => {
                let parent: Option<NodeIndex> = model.outline.parent(node);
                match parent.map(|parent| model.node(parent)).map(|parent| (parent.built_in, parent.timer)) {
                    Some((Some(BuiltIn::Cooldown), Some(timer))) => self.note_over(timer),
                    Some((Some(BuiltIn::Parallel | BuiltIn::Finally), _)) if happened != NodeEvent::Start => {
                        self.endings.push((node, happened, halter(event)));
                    }
                    _ => {}
                }
                if happened == NodeEvent::Start {
                    self.start(model, node)
                } else {
                    self.stop(model, node, halter(event))
                }
            }
            _ => {}
        }
    }

    fn start(&mut self, model: &Model, node: NodeIndex) {
        self.running.insert(self.running.partition_point(|other| *other < node), node);
        self.started.push(node);
        if model.node(node).built_in == Some(BuiltIn::End) {
            self.end = Some(node);
        }
        if !model.node(node).is_in_clean_up {
            self.has_displaced = false;
        }
    }

    fn stop(&mut self, model: &Model, node: NodeIndex, by: Option<NodeIndex>) {
        self.running.retain(|other| *other != node);
        self.has_displaced |= by.is_some();
        if self.started_on_edge().iter().rev().any(|other| *other == node) {
            return;
        }
        if model.node(node).timer == Some(node.0) || model.outline.node_type(node).kind == Kind::Action {
            self.note_over(node.0);
        }
        if model.waits.kind(node).is_some() {
            let is_release: bool =
                by.is_none_or(|by| model.waits.is_deliberate(&model.outline, node, self.halt(model, by)));
            self.exits.push(if is_release { Exit::Released(node) } else { Exit::Interrupted(node) });
        }
    }

    fn halt(&self, model: &Model, by: NodeIndex) -> Halt {
        let mut results = self.endings.iter().rev().filter(|(_, happened, _)| *happened != NodeEvent::Halt);
        let last = results.find(|(child, ..)| model.outline.parent(*child) == Some(by));
        Halt {
            by,
            has_succeeded: last.is_some_and(|(_, happened, _)| *happened == NodeEvent::Success),
            transition: self.transitions.iter().rev().find(|(machine, _)| *machine == by).map(|(_, states)| *states),
        }
    }

    /// What the engine keeps on its stack and not in its state, as far as the rest of the tick depends on it.
    pub fn stack(&self, model: &Model, at: NodeIndex) -> Vec<u64> {
        let is_aside: bool = model.node(at).is_in_clean_up;
        let mut stack: Vec<u64> = Vec::new();
        for node in self.running.iter().filter(|node| is_aside || model.outline.contains(**node, at)) {
            let start = || self.started.iter().rposition(|other| other == node);
            let above: Option<BuiltIn> = model.outline.parent(*node).and_then(|parent| model.node(parent).built_in);
            if is_aside
                || matches!(above, Some(BuiltIn::Repeat | BuiltIn::Retry | BuiltIn::ForEach | BuiltIn::StateMachine))
            {
                stack.push(start().is_some().into());
            }
            match model.node(*node).built_in {
                Some(BuiltIn::Limit | BuiltIn::Cooldown) => {
                    let is_active = |other: &NodeIndex| {
                        let kind: Kind = model.outline.node_type(*other).kind;
                        (kind.is_leaf() && kind != Kind::Condition)
                            || model.node(*other).built_in == Some(BuiltIn::Finally)
                    };
                    stack.push(start().is_none_or(|start| self.started[start..].iter().any(is_active)).into());
                }
                Some(BuiltIn::Finally) if is_aside && model.outline.contains(*node, at) => {
                    let body = self.endings.iter().rev().find(|(child, ..)| child.0 == node.0 + 1);
                    stack.extend(body.map(|(_, happened, _)| *happened as u64));
                    if let Some((.., Some(by))) = body {
                        stack.extend([u64::from(by.0), self.halt(model, *by).has_succeeded.into()]);
                    }
                }
                _ => {}
            }
        }
        stack
    }
}

fn halter(event: &TraceEvent) -> Option<NodeIndex> {
    if let TraceEvent::Halt { by, .. } = event { *by } else { None }
}
