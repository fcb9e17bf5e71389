//! Takes a [`Scanner`] to every value in a file, with the type that applies there.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use treewright_model::check::embedded_trees;
use treewright_model::expr::check_expression;
use treewright_model::named_types::resolve_spec;
use treewright_model::{
    Address, BuiltIn, Catalog, Fields, Json, Name, Node, NodeType, ParamSpec, Role, Tree, Type, bound_key,
    formula_text, named_key,
};

use super::declared_types::with_declarations;
use super::entry::EntryKind;
use super::expression_scan::Keys;
use super::reference::{Location, Owner};
use super::scanner::Scanner;
use crate::document::{Content, Document, edit_nodes};
use crate::keys::{arguments, is_global, setting_spec, values_of};
use crate::refactor::NodeParam;
use crate::scenario::{Assertion, Outcome, ScenarioFile};

pub struct FileScan<'a, 's> {
    /// With tags in its enums.
    pub document: &'a Document,
    pub scanner: &'a mut Scanner<'s>,
    /// Where the text stands, and the enum that it belongs to there.
    pub found: Vec<(Location, Option<usize>)>,
}

impl FileScan<'_, '_> {
    /// Gives the file with the scanner's replacements.
    pub fn file(&mut self, file: &str, content: &Content) -> Content {
        let mut content = with_declarations(file, content, |site, spec| {
            let value_type = resolve_spec(spec, &self.document.catalog().types).value_type;
            if let Some(default) = &mut spec.default {
                self.scanner.literal(default, &value_type);
                self.collect(|| Location::Declaration(site.owner.clone()));
            }
        });
        match &mut content {
            Content::Tree(tree) => self.tree(file, Arc::make_mut(tree)),
            Content::Catalog(catalog) => self.catalog(Arc::make_mut(catalog)),
            Content::Scenario(scenario) => self.scenario(Arc::make_mut(scenario)),
            _ => {}
        }
        content
    }

    fn collect(&mut self, location: impl Fn() -> Location) {
        self.found.extend(self.scanner.found.drain(..).map(|tag| (location(), tag)));
    }

    fn tree(&mut self, file: &str, edited: &mut Tree) {
        let document = self.document;
        let Some(tree) = document.tree(file) else { return };
        let mut case_types: FxHashMap<&Name, Type> = FxHashMap::default();
        for switch in tree.nodes().filter(|node| document.catalog().built_in(node) == Some(BuiltIn::Switch)) {
            let text =
                switch.param("value").and_then(|value| formula_text(value).or(named_key(value))).unwrap_or_default();
            let key_type = tree.blackboard.get(text).map(|key| key.value_type.clone());
            let compared = key_type.or_else(|| check_expression(text, &tree.blackboard).ok()).unwrap_or_default();
            case_types.extend(switch.children.iter().map(|child| (&child.id, compared.clone())));
        }
        let mut changed: FxHashMap<Name, Node> = FxHashMap::default();
        for node in tree.nodes().filter(|node| values_of(node).next().is_some()) {
            let mut copy = Node::clone(node);
            self.params(tree, &mut copy);
            self.settings(&tree.blackboard, &mut copy, case_types.get(&node.id).unwrap_or(&Type::Any));
            self.collect(|| Location::Node(node.id.clone()));
            if !copy.same_fields(node) {
                changed.insert(node.id.clone(), copy);
            }
        }
        edit_nodes(
            edited,
            |node| changed.contains_key(&node.id),
            |node| *node = Node { children: std::mem::take(&mut node.children), ..changed[&node.id].clone() },
        );
    }

    fn params(&mut self, tree: &Tree, node: &mut Node) {
        let sources = self.document.sources();
        let slots = NodeParam::all(sources, tree, node);
        // One argument goes to each tree that the embedding can run.
        for inner in tree.embedded_paths(node).iter().filter_map(|path| sources.trees.get(path)) {
            for slot in slots.iter().filter(|slot| slot.is_argument && slot.get(node).is_some()) {
                if let Some(key) = inner.blackboard.get(&slot.name) {
                    self.scanner.link(&slot.spec.value_type, &key.value_type);
                }
            }
        }
        let undeclared = ParamSpec::default();
        let spec = |name: &str, is_argument: bool| {
            slots
                .iter()
                .find(|slot| slot.name == name && slot.is_argument == is_argument)
                .map_or(&undeclared, |slot| &slot.spec)
        };
        let has_arguments = sources.catalog.built_in(node) == Some(BuiltIn::EmbeddedTree) && arguments(node).is_some();
        for (name, value) in node.params.iter_mut() {
            match value {
                Json::Object(given) if has_arguments && name == "keys" => {
                    given.iter_mut().for_each(|(name, value)| self.input(value, spec(name, true), &tree.blackboard));
                }
                value => self.input(value, spec(name, false), &tree.blackboard),
            }
        }
    }

    fn settings(&mut self, keys: &Keys, node: &mut Node, case_type: &Type) {
        for (name, value) in node.as_child.iter_mut() {
            match setting_spec(name) {
                Some(spec) if spec.role != Role::Literal => self.input(value, spec, keys),
                _ => self.scanner.literal(value, case_type),
            }
        }
        if let Some(weight) = &mut node.weight {
            self.input(weight, &ParamSpec::new(Type::Float), keys);
        }
    }

    fn input(&mut self, value: &mut Json, spec: &ParamSpec, keys: &Keys) {
        if let Some(name) = if spec.output { named_key(value) } else { bound_key(value) } {
            return self.scanner.link(&spec.value_type, keys.get(name).map_or(&Type::Any, |key| &key.value_type));
        }
        let is_formula = formula_text(value).is_some();
        match (spec.role, if is_formula { &mut value["$expr"] } else { value }) {
            (role, Json::String(text)) if is_formula || role == Role::Expression => {
                self.scanner.expression(text, keys, &spec.value_type);
            }
            (Role::Transitions, list) => {
                let spec = ParamSpec { role: Role::Expression, ..ParamSpec::new(Type::Bool) };
                for condition in list.as_array_mut().into_iter().flatten().filter_map(|each| each.get_mut("if")) {
                    self.input(condition, &spec, keys);
                }
            }
            // Events, tags and outcomes are names of their own.
            (Role::Event | Role::Literal, _) => {}
            (_, literal) => self.scanner.literal(literal, &spec.value_type),
        }
    }

    /// Scans the stubs of its node types.
    fn catalog(&mut self, catalog: &mut Catalog) {
        for (name, node_type) in catalog.nodes.iter_mut().filter(|(_, node_type)| node_type.stub.is_some()) {
            let resolved = self.document.catalog().nodes.get(name);
            let outcomes = match &mut Arc::make_mut(node_type).stub {
                Some(Json::Array(outcomes)) => &mut outcomes[..],
                single => single.as_mut_slice(),
            };
            for (param, value) in outcomes.iter_mut().filter_map(|each| each.get_mut("set")?.as_object_mut()).flatten()
            {
                self.scanner.literal(value, param_type(resolved, param));
            }
            self.collect(|| Location::Declaration(Owner::Entry(EntryKind::NodeType, name.clone())));
        }
    }

    fn scenario(&mut self, scenario: &mut ScenarioFile) {
        let (document, top) = (self.document, scenario.tree_path());
        // A scenario names a shared key from the top, even if only an embedded tree declares it.
        let mut keys = Keys::new();
        for tree in embedded_trees(document.sources(), &top).iter().filter_map(|path| document.tree(path)) {
            let global = tree.blackboard.iter().filter(|(_, key)| is_global(key.scope));
            keys.extend(global.map(|(name, key)| (name.clone(), key.clone())));
        }
        keys.extend(document.tree(&top).into_iter().flat_map(|tree| tree.blackboard.clone()));

        self.key_values(&top, &keys, &mut scenario.blackboard);
        visit_param_values(document, scenario, |type_name, values| {
            let node_type = type_name.and_then(|name| document.catalog().nodes.get(name));
            values.iter_mut().for_each(|(param, value)| self.scanner.literal(value, param_type(node_type, param)));
        });
        for entry in &mut scenario.timeline {
            self.key_values(&top, &keys, &mut entry.set);
            if let Some(payload) = &mut entry.payload {
                let declared =
                    entry.event.as_ref().and_then(|event| document.catalog().events.get(event)?.payload.as_ref());
                self.scanner.literal(payload, declared.map_or(&Type::Any, |spec| &spec.value_type));
            }
        }
        for expectation in &mut scenario.expect {
            if let Assertion::Check(text) | Assertion::Always(text) = &mut expectation.assertion {
                self.scanner.expression(text, &keys, &Type::Bool);
            }
        }
        self.collect(|| Location::Scenario);
    }

    fn key_values(&mut self, top: &str, top_keys: &Keys, values: &mut Fields) {
        let document = self.document;
        for (address, value) in values.iter_mut() {
            let key = top_keys.get(address).or_else(|| {
                let address = Address::new(address);
                let embedding = document.resolve(top, address.embedding()?.as_str())?;
                document.tree(&embedding.node.embedded_path()?)?.blackboard.get(address.name())
            });
            self.scanner.literal(value, key.map_or(&Type::Any, |key| &key.value_type));
        }
    }
}

/// Calls `visit` with each set of values that a scenario names by parameter, and with the node type that it is for:
/// the outputs of stubs and of finished actions, and the inputs that are expected.
pub fn visit_param_values(
    document: &Document,
    scenario: &mut ScenarioFile,
    mut visit: impl FnMut(Option<&Name>, &mut Fields),
) {
    let top = scenario.tree_path();
    let type_at = |address: &str| Some(&document.resolve(&top, address)?.node.type_name);
    let mut visit_stub = |name: &Name, outcome: &mut Outcome| match name.strip_prefix('#') {
        Some(address) => visit(type_at(address), &mut outcome.set),
        None => visit(Some(name), &mut outcome.set),
    };
    for (name, outcomes) in scenario.timeline.iter_mut().flat_map(|entry| &mut entry.stubs).chain(&mut scenario.stubs) {
        outcomes.iter_mut().for_each(|outcome| visit_stub(name, outcome));
    }
    for (name, outcome) in scenario.timeline.iter_mut().flat_map(|entry| &mut entry.finish) {
        visit_stub(name, outcome);
    }
    for assertion in scenario.assertions_mut() {
        if let Assertion::Node { node, inputs, .. } = assertion {
            visit(type_at(node), inputs);
        }
    }
}

fn param_type<'a>(node_type: Option<&'a Arc<NodeType>>, param: &str) -> &'a Type {
    node_type.and_then(|known| known.params.get(param)).map_or(&Type::Any, |spec| &spec.value_type)
}
