//! A run as one tab sees it. The tab may hold the running tree itself, or a tree that it embeds.

use std::sync::Arc;

use treewright_model::{Address, Kind, Name, ParamSpec, Role, Type};
use treewright_runtime::outline::Outline;
use treewright_runtime::{KeyIndex, NodeIndex, TraceEvent, Value};
use treewright_sim::{Activation, NodeStatus, OutputChoices, listened_event, output_choices};

use super::run::Run;
use crate::layout::TransitionId;

/// What a click on a node's status does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Control {
    Flip,
    Finish,
}

/// Addresses and key names are relative to the tab.
pub struct RunView<'a> {
    pub run: &'a Run,
    /// The top node of the tab's tree.
    root: NodeIndex,
    /// The address of the node that embeds it; empty for the running tree itself.
    embedding: String,
}

impl<'a> RunView<'a> {
    /// Of several embeddings of `file`, it shows one that is running, or else the one that started last.
    pub(super) fn of(run: &'a Run, file: &str) -> Option<Self> {
        let recency = |root: &NodeIndex| {
            let latest: Option<Activation> = run.recording.latest(*root, run.moment());
            (latest.map(|activation| (activation.ended.is_none(), activation.started)), std::cmp::Reverse(*root))
        };
        let root: NodeIndex = run.recording.roots_in(file).iter().copied().max_by_key(recency)?;
        let embedding = run.outline().embedded_by(root).map(|node| run.outline().address(node)).unwrap_or_default();
        Some(Self { run, root, embedding })
    }

    fn outline(&self) -> &'a Outline {
        self.run.outline()
    }

    pub fn node(&self, address: &str) -> Option<NodeIndex> {
        self.outline().find(&self.address_in_run(address))
    }

    /// The address as the running tree has it.
    pub fn address_in_run(&self, address: &str) -> Name {
        Address::new(&self.embedding).join(address)
    }

    /// `None` for a node outside the tab.
    pub fn address(&self, node: NodeIndex) -> Option<Name> {
        Address::new(&self.outline().address(node)).within(Address::new(&self.embedding)).map(Name::from)
    }

    fn activation(&self, address: &str) -> Option<Activation> {
        self.run.recording.mark(self.node(address)?, self.run.moment())
    }

    pub fn status(&self, address: &str) -> Option<NodeStatus> {
        self.activation(address).map(|activation| activation.status)
    }

    /// For a running node, the seconds since it started.
    pub fn running_for(&self, address: &str) -> Option<f64> {
        let activation: Activation = self.activation(address).filter(|activation| activation.ended.is_none())?;
        Some(self.run.seconds() - self.run.recording.seconds(activation.started))
    }

    /// Whether stepping by node, or a breakpoint, has stopped at it.
    pub fn is_current(&self, address: &str) -> bool {
        self.run.moment().current().is_some_and(|(node, _)| self.node(address) == Some(node))
    }

    /// The addresses of the running nodes, parents first.
    pub fn running(&self) -> Vec<Name> {
        let inside = self.run.moment().running().iter().filter(|node| self.outline().contains(self.root, **node));
        inside.filter_map(|node| self.address(*node)).collect()
    }

    /// The events of a tick, up to the moment in view.
    fn events_so_far(&self, tick: u32) -> impl DoubleEndedIterator<Item = TraceEvent> {
        let now = self.run.moment().position;
        let count = if tick == now.tick { now.step as usize } else { usize::MAX };
        self.run.recording.events(tick).into_iter().take(count)
    }

    /// The transition that led a machine to its latest state.
    pub fn last_transition(&self, machine: &str) -> Option<TransitionId> {
        let (since, machine) = (self.activation(machine)?.started, self.node(machine)?);
        let states = self.outline().children(machine);
        let entered =
            states.filter_map(|state| Some(self.run.recording.latest(state, self.run.moment())?.started)).max()?;
        let mut events = self.events_so_far(entered.max(since)).rev();
        let found = events.find(|event| matches!(event, TraceEvent::Transition { node, .. } | TraceEvent::Start { node } if *node == machine));
        let Some(TraceEvent::Transition { owner, position, .. }) = found else { return None };
        Some(TransitionId { owner: self.address(owner)?, from_any: owner == machine, position: position as usize })
    }

    /// What a node was given when it last started, by parameter.
    pub fn inputs(&self, address: &str) -> Option<Vec<(Arc<str>, Value)>> {
        let wanted = self.node(address)?;
        self.events_so_far(self.activation(address)?.started).rev().find_map(|event| match event {
            TraceEvent::Call { node, inputs } if node == wanted => Some(inputs),
            TraceEvent::Log { node, message } if node == wanted => Some(vec![("message".into(), Value::Text(message))]),
            _ => None,
        })
    }

    pub fn control(&self, address: &str) -> Option<Control> {
        let node: NodeIndex = self.node(address).filter(|_| self.run.accepts_input())?;
        let spec = self.outline().node_type(node);
        match (spec.is_built_in(), spec.kind) {
            (false, Kind::Condition) => Some(Control::Flip),
            (false, Kind::Action) => (self.status(address)? == NodeStatus::Running).then_some(Control::Finish),
            _ => (self.flag_of(node).is_some() || self.event_of(node).is_some()).then_some(Control::Flip),
        }
    }

    /// The outputs that can be picked, if the node is a running action of the game's.
    pub fn outputs(&self, address: &str) -> Vec<OutputChoices<'a>> {
        let node = self.node(address).filter(|_| self.control(address) == Some(Control::Finish));
        node.map(|node| output_choices(self.outline(), node)).unwrap_or_default()
    }

    /// The key that the node's condition depends on, if that is a single true-or-false one.
    pub fn flag_of(&self, node: NodeIndex) -> Option<KeyIndex> {
        let is_condition = |param: &ParamSpec| param.role == Role::Expression && param.value_type == Type::Bool;
        let has_condition =
            self.outline().built_in(node).is_some() && self.outline().node_type(node).params.values().any(is_condition);
        // A listener's filter only picks among events.
        let [key] = (has_condition && self.event_of(node).is_none()).then(|| self.outline().keys_read(node))?[..]
        else {
            return None;
        };
        (self.outline().key(key).declaration.value_type == Type::Bool).then_some(key)
    }

    /// The event that the node listens for.
    pub fn event_of(&self, node: NodeIndex) -> Option<&'a str> {
        listened_event(self.outline(), node)
    }

    pub fn key(&self, name: &str) -> Option<KeyIndex> {
        self.outline()
            .key_seen_by(self.root, name)
            .or_else(|| self.outline().find_key(&Address::new(&self.embedding).join(name)))
    }

    pub fn has_key(&self, name: &str) -> bool {
        self.key(name).is_some()
    }

    pub fn value(&self, name: &str) -> Option<Value> {
        self.run.value(self.key(name)?)
    }
}
