//! The values that a game's nodes are given in a run, and whether they are the expected ones.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use treewright_model::expr::equal;
use treewright_model::{Kind, Name, NodeType};
use treewright_project::scenario::NodeEvent;
use treewright_runtime::{NodeIndex, TraceEvent, Value};

use super::recording::lifecycle;
use super::words;

/// Whether a test can expect the inputs of nodes of this type: the game's leaves.
pub fn has_inputs_to_expect(spec: &NodeType) -> bool {
    !spec.is_built_in() && spec.kind.is_leaf()
}

/// Whether nodes of this type make the game do something: its actions and commands.
pub fn is_called(spec: &NodeType) -> bool {
    !spec.is_built_in() && matches!(spec.kind, Kind::Action | Kind::Command)
}

/// What each node was given at its latest start.
#[derive(Default)]
pub struct GivenInputs(FxHashMap<NodeIndex, Vec<(Arc<str>, Value)>>);

impl GivenInputs {
    /// Returns what happened to a node whose inputs are known. They follow its start, so its call stands for that.
    pub fn record(&mut self, event: &TraceEvent) -> Option<(NodeIndex, NodeEvent)> {
        match event {
            TraceEvent::Start { node } => {
                self.0.remove(node);
                None
            }
            TraceEvent::Call { node, inputs } => {
                self.0.insert(*node, inputs.clone());
                Some((*node, NodeEvent::Start))
            }
            _ => lifecycle(event).filter(|(node, _)| self.0.contains_key(node)),
        }
    }

    fn value(&self, node: NodeIndex, name: &str) -> Option<&Value> {
        self.0.get(&node)?.iter().find(|(input, _)| **input == *name).map(|(_, value)| value)
    }

    pub fn has(&self, node: NodeIndex, expected: &[(Name, Option<Value>)]) -> bool {
        expected.iter().all(|(name, expected)| match (self.value(node, name), expected) {
            (Some(given), Some(expected)) => equal(given, expected),
            (given, expected) => given.is_none() && expected.is_none(),
        })
    }

    /// What `node` was given for the inputs that `expected` names.
    pub fn in_words(&self, node: NodeIndex, expected: &[(Name, Option<Value>)]) -> String {
        let given: Vec<_> = expected.iter().map(|(name, _)| (name.clone(), self.value(node, name).cloned())).collect();
        words::inputs(&given)
    }
}
