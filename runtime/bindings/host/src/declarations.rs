//! The node types, events and named types that the game has declared.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use treewright_model::format::read_catalog;
use treewright_model::named_types::{Types, names_in, resolve_spec, resolve_types};
use treewright_model::{BuiltIn, Catalog, EventSpec, Json, Name, NodeType, ParamSpec, built_ins};
use treewright_runtime::Registry;

use crate::call::HostGame;
use crate::error::{Error, Result};
use crate::node_type::{Declared, Hooks, NodeTypeId};
use crate::nodes::register;

pub(crate) type DeclaredByName = FxHashMap<Name, Arc<Declared>>;

#[derive(Default)]
pub(crate) struct Declarations {
    /// By id, with those that have been forgotten, which agents may still run.
    pub all: Vec<Arc<Declared>>,
    pub current: Arc<DeclaredByName>,
    pub catalog: Catalog,
    pub registry: Registry<HostGame>,
}

impl Declarations {
    pub fn add_node(&mut self, name: &str, mut spec: NodeType, hooks: Hooks) -> Result<NodeTypeId> {
        self.check_node(name, &spec, hooks, &self.catalog.types)?;
        for param in spec.params.values_mut() {
            *param = resolve_spec(param, &self.catalog.types);
        }
        let id = NodeTypeId(self.all.len() as u32);
        let declared = Arc::new(Declared::new(id, name, spec, hooks));
        register(&mut self.registry, &declared);
        self.catalog.nodes.insert(name.into(), declared.spec.clone());
        Arc::make_mut(&mut self.current).insert(name.into(), declared.clone());
        self.all.push(declared);
        Ok(id)
    }

    fn check_node(&self, name: &str, spec: &NodeType, hooks: Hooks, types: &Types) -> Result<()> {
        let refuse = |cause: &str| Err(Error::Declaration(format!("the node type '{name}' {cause}")));
        if name.is_empty() {
            return refuse("needs a name");
        }
        if built_ins().nodes.get(name).and_then(|built_in| built_in.built_in).is_some_and(BuiltIn::reserves_name) {
            return refuse("has the name of a built-in");
        }
        if self.current.contains_key(name) {
            return refuse("is declared twice");
        }
        if hooks | Hooks::ALL != Hooks::ALL {
            return refuse("asks for a hook that cannot be asked for");
        }
        for (param_name, param) in &spec.params {
            check_type_names(&format!("'{param_name}' of '{name}'"), param, types)?;
            if let Some(Err(cause)) = param.default.as_ref().map(|default| resolve_spec(param, types).read(default)) {
                return refuse(&format!("has a default for '{param_name}' that {cause}"));
            }
        }
        Ok(())
    }

    pub fn add_event(&mut self, name: &str, mut spec: EventSpec) -> Result<()> {
        check_event(name, &spec, &self.catalog.types)?;
        spec.payload = spec.payload.map(|payload| resolve_spec(&payload, &self.catalog.types));
        self.registry.described_event(name, &spec);
        self.catalog.events.insert(name.into(), spec);
        Ok(())
    }

    /// Adds all of it or nothing.
    pub fn add_catalog(&mut self, json: &str, hooks: Hooks) -> Result<()> {
        let catalog: Catalog = read("the catalog", json)?;
        let written: Types = self.catalog.types.clone().into_iter().chain(catalog.types).collect();
        let (types, faults) = resolve_types(&written);
        if let Some((name, cause)) = faults.first() {
            return Err(Error::Declaration(format!("the type '{name}' {cause}")));
        }
        written.iter().try_for_each(|(name, spec)| check_type_names(&format!("the type '{name}'"), spec, &types))?;
        catalog.nodes.iter().try_for_each(|(name, spec)| self.check_node(name, spec, hooks, &types))?;
        catalog.events.iter().try_for_each(|(name, spec)| check_event(name, spec, &types))?;
        self.catalog.types = types;
        for (name, spec) in catalog.nodes {
            self.add_node(&name, Arc::unwrap_or_clone(spec), hooks)?;
        }
        for (name, spec) in catalog.events {
            self.add_event(&name, spec)?;
        }
        Ok(())
    }

    pub fn forget(&mut self) {
        *self = Self { all: std::mem::take(&mut self.all), ..Self::default() };
    }
}

fn check_event(name: &str, spec: &EventSpec, types: &Types) -> Result<()> {
    if name.is_empty() {
        return Err(Error::Declaration("an event needs a name".to_owned()));
    }
    spec.payload.iter().try_for_each(|payload| check_type_names(&format!("the payload of '{name}'"), payload, types))
}

/// A misspelt type reads as a named one, which would stand for `any`.
fn check_type_names(subject: &str, spec: &ParamSpec, types: &Types) -> Result<()> {
    match names_in(spec.written_type()).into_iter().find(|name| !types.contains_key(*name)) {
        Some(name) => Err(Error::Declaration(format!("{subject} has the type '{name}', which has not been declared"))),
        None => Ok(()),
    }
}

/// Reads a catalog that has just this entry in one of its sections.
pub(crate) fn read_entry(section: &str, name: &str, entry: &str) -> Result<Catalog> {
    let text = format!("{{ \"format\": 1, \"{section}\": {{ {}: {entry}\n}} }}", Json::from(name));
    read(&format!("the declaration of '{name}'"), &text)
}

/// A warning is refused too: it is a misspelt field, which a game's code has no other way to hear of.
fn read(subject: &str, json: &str) -> Result<Catalog> {
    let parsed = read_catalog(subject, json.as_bytes());
    let causes: Vec<String> = parsed.problems.iter().map(ToString::to_string).collect();
    parsed.value.filter(|_| causes.is_empty()).ok_or_else(|| Error::Declaration(causes.join("\n")))
}
