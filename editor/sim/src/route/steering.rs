//! The acts of steering that a route is made of: what each adds to the timeline, and how it is told.

use treewright_model::{Fields, Name};
use treewright_project::scenario::{FinalStatus, Outcome, ScenarioFile, StubDuration, TimelineEntry};
use treewright_runtime::{KeyIndex, NodeIndex, Value};

use crate::compiled_tree::CompiledTree;
use crate::words;

#[derive(Clone, Debug, PartialEq)]
pub enum Act {
    Post {
        event: Name,
        payload: Option<Value>,
    },
    Set(Vec<(KeyIndex, Option<Value>)>),
    /// Ends a running action.
    Finish(NodeIndex, Outcome),
    /// What an action or command does at its next start only.
    NextStart(NodeIndex, Outcome),
    /// What a condition says from now on.
    Answer(NodeIndex, bool),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Steering {
    /// The tick that it follows.
    pub after: u32,
    pub act: Act,
    /// The game could not do it: the key or the event is the tree's own.
    pub is_forced: bool,
}

/// One change to a trial that may bring it nearer to the node.
#[derive(Clone, Debug, PartialEq)]
pub enum Repair {
    Steer(Steering),
    PlayLonger,
    Reseed,
}

pub fn final_status(is_success: bool) -> FinalStatus {
    if is_success { FinalStatus::Success } else { FinalStatus::Failure }
}

fn stub_name(compiled: &CompiledTree, node: NodeIndex) -> Name {
    format!("#{}", compiled.outline.address(node)).into()
}

/// What a game's leaf does in the end when nothing steers it.
pub fn usual_outcome(compiled: &CompiledTree, scenario: &ScenarioFile, node: NodeIndex) -> Outcome {
    let name = stub_name(compiled, node);
    let at_start = scenario.timeline.iter().rev().filter(|entry| entry.at == 0.0 && entry.from.is_none());
    let given = at_start.map(|entry| &entry.stubs).chain([&scenario.stubs]).find_map(|stubs| stubs.get(&name));
    let given = given.or_else(|| scenario.stubs.get(&compiled.outline.source(node).type_name));
    given.map_or(compiled.default_outcomes(node), Vec::as_slice).last().cloned().unwrap_or_default()
}

impl Act {
    /// Whether the two are about the same thing, so that one replaces the other within a tick.
    pub fn has_subject_of(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Post { event: one, .. }, Self::Post { event: other, .. }) => one == other,
            (Self::Set(one), Self::Set(other)) => one.iter().map(|(key, _)| key).eq(other.iter().map(|(key, _)| key)),
            _ => {
                self.node().is_some()
                    && self.node() == other.node()
                    && std::mem::discriminant(self) == std::mem::discriminant(other)
            }
        }
    }

    pub fn node(&self) -> Option<NodeIndex> {
        match self {
            Self::Finish(node, _) | Self::NextStart(node, _) | Self::Answer(node, _) => Some(*node),
            Self::Post { .. } | Self::Set(_) => None,
        }
    }

    pub fn to_entry(&self, compiled: &CompiledTree, scenario: &ScenarioFile) -> TimelineEntry {
        let mut entry = TimelineEntry::default();
        match self {
            Self::Post { event, payload } => {
                (entry.event, entry.payload) = (Some(event.clone()), payload.as_ref().map(Value::to_json));
            }
            Self::Set(values) => {
                for (key, value) in values {
                    let literal = value.as_ref().map(Value::to_json).unwrap_or_default();
                    entry.set.insert(compiled.outline.key_address(*key), literal);
                }
            }
            Self::Finish(node, outcome) => entry.finish = [(stub_name(compiled, *node), outcome.clone())].into(),
            Self::NextStart(node, outcome) => {
                let outcomes = vec![outcome.clone(), usual_outcome(compiled, scenario, *node)];
                entry.stubs = [(stub_name(compiled, *node), outcomes)].into();
            }
            Self::Answer(node, is_yes) => {
                entry.stubs = [(stub_name(compiled, *node), vec![final_status(*is_yes).into()])].into();
            }
        }
        entry
    }

    pub fn in_words(&self, compiled: &CompiledTree) -> String {
        let title = self.node().map(|node| compiled.title(node)).unwrap_or_default();
        match self {
            Self::Post { event, payload: None } => format!("Sent the event {event}"),
            Self::Post { event, payload } => {
                format!("Sent the event {event}, carrying {}", words::value(payload.as_ref()))
            }
            Self::Set(values) => {
                let assignment = |(key, value): &(KeyIndex, Option<Value>)| match value {
                    Some(value) => format!("{} to {}", words::key(&compiled.outline, *key), words::value(Some(value))),
                    None => format!("{} to nothing", words::key(&compiled.outline, *key)),
                };
                format!("Set {}", values.iter().map(assignment).collect::<Vec<_>>().join(" and "))
            }
            Self::Answer(_, is_yes) => {
                format!("Made '{title}' say {} from then on", if *is_yes { "yes" } else { "no" })
            }
            Self::Finish(_, outcome) | Self::NextStart(_, outcome) => match (outcome.result, outcome.duration) {
                _ if !outcome.set.is_empty() => format!("Made '{title}' give {}", outputs_in_words(&outcome.set)),
                (FinalStatus::Running, _) => format!("Kept '{title}' running"),
                (FinalStatus::Failure, _) => format!("Made '{title}' fail"),
                (_, StubDuration::Seconds(seconds)) => format!("Made '{title}' take {}", words::time(seconds)),
                _ if matches!(self, Self::Finish(..)) => format!("Skipped the rest of '{title}'"),
                _ => format!("Made '{title}' succeed"),
            },
        }
    }
}

fn outputs_in_words(outputs: &Fields) -> String {
    outputs.iter().map(|(name, value)| format!("{name} {value}")).collect::<Vec<_>>().join(" and ")
}
