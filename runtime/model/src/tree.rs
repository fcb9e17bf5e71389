//! One `*.tree.json` file. Nodes are shared between versions of a tree, so an edit copies one path.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::{BranchColor, BuiltIn, Extras, Fields, Json, Name, NamedType, Type, WrittenType, plain_path};

/// The type of the node that runs another tree.
pub const EMBEDDED_TREE: &str = BuiltIn::EmbeddedTree.name();

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Tree {
    pub description: String,
    pub blackboard: BTreeMap<Name, KeyDecl>,
    /// Ids are unique below the root; the reader and every edit keep them so.
    pub root: Option<Arc<Node>>,
    pub extras: Extras,
}

impl Tree {
    /// Every node, parents before children.
    pub fn nodes(&self) -> impl Iterator<Item = &Arc<Node>> {
        self.root.iter().flat_map(Node::descendants)
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Node {
    pub id: Name,
    pub type_name: Name,
    pub name: String,
    pub note: String,
    /// The graph shows the note as a comment.
    pub show_note: bool,
    /// The graph tints this node and all below it.
    pub branch_color: Option<BranchColor>,
    pub disabled: bool,
    /// How likely a random parent is to draw this child first: a number, a key or a formula. 1 when absent.
    pub weight: Option<Json>,
    /// What its parent needs to know of it, as the parent's type describes.
    pub as_child: Fields,
    /// The names of the warnings that it is not to get.
    pub allow: Vec<Name>,
    pub params: Fields,
    pub children: Vec<Arc<Node>>,
    pub extras: Extras,
}

impl Node {
    pub fn new(id: impl Into<Name>, type_name: impl Into<Name>) -> Self {
        Self { id: id.into(), type_name: type_name.into(), ..Self::default() }
    }

    /// Whether two nodes are equal apart from their children.
    pub fn same_fields(&self, other: &Self) -> bool {
        let Self {
            id,
            type_name,
            name,
            note,
            show_note,
            branch_color,
            disabled,
            weight,
            as_child,
            allow,
            params,
            extras,
            children: _,
        } = self;
        (id, type_name, name, note) == (&other.id, &other.type_name, &other.name, &other.note)
            && (disabled, weight, params, extras) == (&other.disabled, &other.weight, &other.params, &other.extras)
            && (as_child, allow) == (&other.as_child, &other.allow)
            && (show_note, branch_color) == (&other.show_note, &other.branch_color)
    }

    pub fn without_children(&self) -> Self {
        Self { children: Vec::new(), ..self.clone() }
    }

    /// What it gives for a parameter. `null` is the same as leaving it out.
    pub fn param(&self, name: &str) -> Option<&Json> {
        self.params.get(name).filter(|given| !given.is_null())
    }

    /// What it gives for one of the settings that its parent reads. `null` is the same as leaving it out.
    pub fn setting(&self, name: &str) -> Option<&Json> {
        self.as_child.get(name).filter(|given| !given.is_null())
    }

    /// Whether it gives the number 0 for a parameter.
    pub fn is_zero(&self, param: &str) -> bool {
        self.param(param).and_then(Json::as_f64) == Some(0.0)
    }

    /// This node and all below it, parents before children.
    pub fn descendants(self: &Arc<Self>) -> impl Iterator<Item = &Arc<Node>> {
        let mut pending: Vec<&Arc<Node>> = vec![self];
        std::iter::from_fn(move || {
            let node: &Arc<Node> = pending.pop()?;
            pending.extend(node.children.iter().rev());
            Some(node)
        })
    }

    /// For an `EmbeddedTree`, the project path of its tree, unless a key chooses it: see [`Tree::embedded_paths`].
    pub fn embedded_path(&self) -> Option<String> {
        let written: &str = (self.type_name == EMBEDDED_TREE).then(|| self.params.get("tree")?.as_str())??;
        Some(plain_path(written))
    }
}

impl From<BuiltIn> for Name {
    fn from(built_in: BuiltIn) -> Self {
        Self::new_static(built_in.name())
    }
}

/// A key of a tree's blackboard.
#[derive(Clone, Debug, Default)]
pub struct KeyDecl {
    pub value_type: Type,
    pub named: Option<NamedType>,
    /// With none, the key starts unset.
    pub default: Option<Json>,
    pub scope: Scope,
    /// The game writes it.
    pub external: bool,
    pub help: String,
    pub extras: Extras,
}

impl PartialEq for KeyDecl {
    fn eq(&self, other: &Self) -> bool {
        let Self { value_type: _, named: _, default, scope, external, help, extras } = self;
        self.written_type() == other.written_type()
            && (default, scope, external, help, extras)
                == (&other.default, &other.scope, &other.external, &other.help, &other.extras)
    }
}

impl KeyDecl {
    pub fn written_type(&self) -> WrittenType<'_> {
        WrittenType::of(&self.value_type, &self.named)
    }

    pub fn new(value_type: Type) -> Self {
        Self { value_type, ..Self::default() }
    }
}

/// Who shares a key's value.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Scope {
    /// Private to each embedding.
    #[default]
    Local,
    /// Given by the embedding node; at the top, by the game.
    Parameter,
    /// One slot of this name for the whole agent.
    Shared,
    /// One slot of this name for a group of agents.
    Group,
}

impl Scope {
    pub const ALL: [Self; 4] = [Self::Local, Self::Parameter, Self::Shared, Self::Group];

    pub fn word(self) -> &'static str {
        match self {
            Self::Local => "local",
            Self::Parameter => "parameter",
            Self::Shared => "shared",
            Self::Group => "group",
        }
    }
}

/// The key in a parameter of the form `{ "$key": name }`.
pub fn bound_key(param: &Json) -> Option<&str> {
    param.as_object().filter(|object| object.len() == 1)?.get("$key")?.as_str()
}

/// The key that an output writes. It can only be a key, so a bare name will do too.
pub fn named_key(param: &Json) -> Option<&str> {
    bound_key(param).or_else(|| param.as_str())
}

/// The expression in a parameter of the form `{ "$expr": text }`.
pub fn formula_text(param: &Json) -> Option<&str> {
    param.as_object().filter(|object| object.len() == 1)?.get("$expr")?.as_str()
}

/// The parameter `{ "$key": name }`.
pub fn key_binding(name: &str) -> Json {
    serde_json::json!({ "$key": name })
}
