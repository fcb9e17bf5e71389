//! The values that a node takes: its type's parameters and, for an embedding, those of its tree.

use std::sync::Arc;

use treewright_model::format::canonical_json;
use treewright_model::{
    Json, KeyDecl, Name, NamedType, Node, ParamSpec, Role, Scope, Sources, Surroundings, Tree, Type, bound_key,
    named_key,
};

use crate::keys::set_argument;

/// One value that a node takes, and how to edit it.
#[derive(Clone, Debug, PartialEq)]
pub struct NodeParam {
    pub name: Name,
    /// It is a parameter of the embedded tree, and so an entry of the node's `keys`.
    pub is_argument: bool,
    /// Its type is the one that the node's other parameters imply.
    pub spec: ParamSpec,
}

impl NodeParam {
    /// The parameters and arguments of a node of `tree`, in the order to show them.
    pub fn all(sources: &Sources, tree: &Tree, node: &Node) -> Vec<Self> {
        let params = sources.catalog.nodes.get(&node.type_name).into_iter().flat_map(|spec| &spec.params);
        let own = params.filter(|(_, spec)| spec.role != Role::Keys).map(|(name, spec)| {
            let value_type: Type = implied_type(sources, tree, node, name).unwrap_or_else(|| spec.value_type.clone());
            let named = spec.named.clone().or_else(|| implied_name(sources, tree, node, &value_type));
            Self { name: name.clone(), is_argument: false, spec: ParamSpec { value_type, named, ..spec.clone() } }
        });
        let inner: Vec<&Arc<Tree>> =
            tree.embedded_paths(node).iter().filter_map(|path| sources.trees.get(path)).collect();
        // Only what every candidate takes can be given.
        let takes =
            |tree: &Tree, name: &str| tree.blackboard.get(name).is_some_and(|key| key.scope == Scope::Parameter);
        let declared = inner.first().into_iter().flat_map(|tree| &tree.blackboard);
        let parameters = declared.filter(|(name, _)| inner.iter().all(|tree| takes(tree, name)));
        own.chain(parameters.map(|(name, key)| Self { name: name.clone(), is_argument: true, spec: spec_of(key) }))
            .collect()
    }

    /// A value that the node gives and that neither its type nor its embedded tree declares.
    pub fn undeclared(name: &str, is_argument: bool) -> Self {
        Self { name: name.into(), is_argument, spec: ParamSpec::default() }
    }

    /// The parameter of the node that holds it.
    pub fn param(&self) -> &str {
        if self.is_argument { "keys" } else { &self.name }
    }

    pub fn get<'a>(&self, node: &'a Node) -> Option<&'a Json> {
        let param: &Json = node.params.get(self.param())?;
        if self.is_argument { param.get(self.name.as_str()) } else { Some(param) }
    }

    /// `null` takes the value away.
    pub fn set(&self, node: &mut Node, value: &Json) {
        match canonical_json(value) {
            value if self.is_argument => set_argument(node, &self.name, value),
            Json::Null => _ = node.params.remove(&self.name),
            value => node.params.insert(self.name.clone(), value),
        }
    }

    /// The key that `value` binds this to.
    pub fn key_in<'a>(&self, value: &'a Json) -> Option<&'a str> {
        if self.spec.output { named_key(value) } else { bound_key(value) }
    }

    pub fn fits(&self, key: &KeyDecl) -> bool {
        let (own, held): (&Type, &Type) = (&self.spec.value_type, &key.value_type);
        if self.spec.output { held.accepts(own) } else { own.accepts(held) }
    }
}

/// How to edit a value of this key.
pub fn spec_of(key: &KeyDecl) -> ParamSpec {
    ParamSpec {
        default: key.default.clone(),
        named: key.named.clone(),
        optional: true,
        help: key.help.clone(),
        ..ParamSpec::new(key.value_type.clone())
    }
}

/// What a built-in's untyped parameter should be, given its others.
fn implied_type(sources: &Sources, tree: &Tree, node: &Node, param: &str) -> Option<Type> {
    let at = Surroundings { node, keys: &tree.blackboard, catalog: &sources.catalog };
    sources.catalog.built_in(node)?.suggested_type(at, param)
}

/// The name that an implied type has where it comes from: the payload of the node's event, its keys, or their items.
fn implied_name(sources: &Sources, tree: &Tree, node: &Node, implied: &Type) -> Option<NamedType> {
    sources.catalog.built_in(node)?;
    let event = node.param("event").and_then(|event| sources.catalog.events.get(event.as_str()?));
    let mut names: Vec<&NamedType> =
        event.into_iter().flat_map(|event| &event.payload).flat_map(|spec| &spec.named).collect();
    for key in node.params.iter().filter_map(|(_, value)| tree.blackboard.get(named_key(value)?)) {
        names.extend(&key.named);
        if let Type::List(item) = &key.value_type {
            names.extend(&item.named);
        }
    }
    names.into_iter().find(|named| named.stands_for == *implied).cloned()
}
