//! What node types and events exist: one `*.nodes.json` file, or several merged with the built-ins.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use std::sync::Arc;

use indexmap::IndexMap;

use super::{BuiltIn, Extras, Json, Name, Node, Type, Value};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Catalog {
    pub nodes: BTreeMap<Name, Arc<NodeType>>,
    pub events: BTreeMap<Name, EventSpec>,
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

/// A parameter of a node type, the item of a list or the field of a record.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct ParamSpec {
    pub value_type: Type,
    pub role: Role,
    pub default: Option<Json>,
    /// May be left out even though it has no default.
    pub optional: bool,
    /// The node writes the key that this names.
    pub output: bool,
    pub min: Option<f64>,
    pub max: Option<f64>,
    /// Shown after a number: `s`, `m/s`.
    pub unit: String,
    pub multiline: bool,
    /// The file endings that an asset may have, without the dot.
    pub extensions: Vec<String>,
    pub help: String,
    pub extras: Extras,
}

/// How a built-in reads a parameter. A game's parameters are all plain values.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Role {
    /// A literal or a key.
    #[default]
    Value,
    /// A string is an expression; any other literal, or a key, stands for itself.
    Expression,
    /// The name of an event.
    Event,
    /// The `keys` of an `EmbeddedTree`: a literal or a key for each parameter of its tree.
    Keys,
}

impl ParamSpec {
    pub fn new(value_type: Type) -> Self {
        Self { value_type, ..Self::default() }
    }

    /// Whether a node must give it. A game's outputs may always be left unbound.
    pub fn is_required(&self) -> bool {
        !self.optional && !self.output && self.default.is_none()
    }

    pub fn default_value(&self) -> Option<Value> {
        self.value_type.read(self.default.as_ref()?).ok()
    }

    /// Reads a literal and holds it to the range. The error completes a sentence such as "'seconds' …".
    pub fn read(&self, literal: &Json) -> Result<Value, String> {
        let value: Value = self.value_type.read(literal)?;
        match (value.as_number(), self.min, self.max) {
            (Some(number), Some(min), _) if number < min => Err(format!("must be at least {min}, not {number}")),
            (Some(number), _, Some(max)) if number > max => Err(format!("must be at most {max}, not {number}")),
            _ => Ok(value),
        }
    }
}
