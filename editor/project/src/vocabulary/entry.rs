//! The three kinds of thing that a catalog declares, handled alike.

use std::sync::Arc;

use treewright_model::named_types::{Types, resolve_spec};
use treewright_model::{Catalog, EventSpec, Name, NodeType, ParamSpec};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum EntryKind {
    NodeType,
    Event,
    NamedType,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Entry {
    NodeType(NodeType),
    Event(EventSpec),
    NamedType(ParamSpec),
}

impl EntryKind {
    pub fn noun(self) -> &'static str {
        match self {
            Self::NodeType => "node type",
            Self::Event => "event",
            Self::NamedType => "named type",
        }
    }

    pub fn is_in(self, catalog: &Catalog, name: &str) -> bool {
        match self {
            Self::NodeType => catalog.nodes.contains_key(name),
            Self::Event => catalog.events.contains_key(name),
            Self::NamedType => catalog.types.contains_key(name),
        }
    }

    pub fn get(self, catalog: &Catalog, name: &str) -> Option<Entry> {
        Some(match self {
            Self::NodeType => Entry::NodeType(NodeType::clone(catalog.nodes.get(name)?)),
            Self::Event => Entry::Event(catalog.events.get(name)?.clone()),
            Self::NamedType => Entry::NamedType(catalog.types.get(name)?.clone()),
        })
    }

    pub fn remove(self, catalog: &mut Catalog, name: &str) {
        match self {
            Self::NodeType => _ = catalog.nodes.remove(name),
            Self::Event => _ = catalog.events.remove(name),
            Self::NamedType => _ = catalog.types.remove(name),
        }
    }
}

impl Entry {
    pub fn kind(&self) -> EntryKind {
        match self {
            Self::NodeType(_) => EntryKind::NodeType,
            Self::Event(_) => EntryKind::Event,
            Self::NamedType(_) => EntryKind::NamedType,
        }
    }

    pub fn insert(self, catalog: &mut Catalog, name: &Name) {
        match self {
            Self::NodeType(spec) => _ = catalog.nodes.insert(name.clone(), Arc::new(spec)),
            Self::Event(spec) => _ = catalog.events.insert(name.clone(), spec),
            Self::NamedType(spec) => _ = catalog.types.insert(name.clone(), spec),
        }
    }

    /// With the types that its names stand for.
    pub fn resolved(mut self, types: &Types) -> Self {
        let specs: Vec<&mut ParamSpec> = match &mut self {
            Self::NodeType(node_type) => node_type.params.values_mut().collect(),
            Self::Event(event) => event.payload.iter_mut().collect(),
            Self::NamedType(spec) => vec![spec],
        };
        specs.into_iter().for_each(|spec| *spec = resolve_spec(spec, types));
        self
    }

    /// A catalog that holds nothing else.
    pub fn alone(&self, name: &Name) -> Catalog {
        let mut catalog = Catalog::default();
        self.clone().insert(&mut catalog, name);
        catalog
    }
}
