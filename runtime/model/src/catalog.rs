//! What node types and events exist: one `*.nodes.json` file, or several merged with the built-ins.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use std::sync::Arc;

use indexmap::IndexMap;

use super::{BuiltIn, Extras, Json, Name, Node, ParamSpec};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Catalog {
    pub nodes: BTreeMap<Name, Arc<NodeType>>,
    pub events: BTreeMap<Name, EventSpec>,
    /// The types that declarations can name. Only the type and the help of each count.
    pub types: BTreeMap<Name, ParamSpec>,
    pub extras: Extras,
}

impl Catalog {
    /// The built-in that `node` is, if it is one in this project.
    pub fn built_in(&self, node: &Node) -> Option<BuiltIn> {
        self.nodes.get(&node.type_name)?.built_in
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct EventSpec {
    pub payload: Option<ParamSpec>,
    /// A new post replaces one that is still waiting.
    pub keep_latest: bool,
    pub help: String,
    pub extras: Extras,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Kind {
    Composite,
    Decorator,
    /// Answers at once and changes nothing.
    Condition,
    /// Acts and finishes at once.
    Command,
    /// Can take many ticks.
    #[default]
    Action,
}

impl Kind {
    pub const ALL: [Self; 5] = [Self::Composite, Self::Decorator, Self::Condition, Self::Command, Self::Action];

    pub fn word(self) -> &'static str {
        match self {
            Self::Composite => "composite",
            Self::Decorator => "decorator",
            Self::Condition => "condition",
            Self::Command => "command",
            Self::Action => "action",
        }
    }

    #[inline]
    pub fn is_leaf(self) -> bool {
        !matches!(self, Self::Composite | Self::Decorator)
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct NodeType {
    pub kind: Kind,
    pub category: String,
    pub help: String,
    /// What a node of this type says, with `{parameter}` filled in.
    pub caption: String,
    pub keywords: Vec<String>,
    /// The name of a Phosphor icon, such as `video-camera`.
    pub icon: String,
    /// In the order that the property panel shows them.
    pub params: IndexMap<Name, ParamSpec>,
    /// For a built-in, the settings that it reads in the `as_child` of each child.
    pub child_settings: IndexMap<Name, ParamSpec>,
    /// A command that halts the branches it displaces before it acts.
    pub takes_over: bool,
    /// Declared by a designer; a real type of this name replaces it.
    pub placeholder: bool,
    pub deprecated: bool,
    /// The type to use instead of a deprecated one.
    pub replaced_by: Option<Name>,
    /// The built-in that stands in for a game's decorator or composite in a rehearsal.
    pub simulate_as: Option<Name>,
    /// The outcomes to rehearse with when a scenario gives none, in the scenario's form.
    pub stub: Option<Json>,
    /// Never read from or written to a project's catalog.
    pub built_in: Option<BuiltIn>,
    /// For a built-in, the fewest and the most children, where the kind does not settle it.
    pub children: Option<(usize, usize)>,
    pub extras: Extras,
}

impl NodeType {
    pub fn is_built_in(&self) -> bool {
        self.built_in.is_some()
    }

    /// How many children a node of this type may have.
    pub fn child_count(&self) -> RangeInclusive<usize> {
        match (self.children, self.kind) {
            (Some((fewest, most)), _) => fewest..=most,
            (None, Kind::Composite) => 0..=usize::MAX,
            (None, Kind::Decorator) => 1..=1,
            (None, Kind::Condition | Kind::Command | Kind::Action) => 0..=0,
        }
    }
}
