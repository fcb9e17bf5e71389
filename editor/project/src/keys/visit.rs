//! The places in a node that name blackboard keys.

use std::collections::BTreeMap;
use std::sync::Arc;

use treewright_model::expr::expression_keys;
use treewright_model::{Catalog, Json, Name, Node, ParamSpec, Role, bound_key, key_binding, named_key};

/// What a node does with a key.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Access {
    Reads,
    Writes,
    /// Aliases it for an embedded tree, which may do either.
    Passes,
}

/// How one parameter names keys.
enum Mention<'a> {
    Key(&'a str, Access),
    Expression(&'a str),
    Passed(&'a serde_json::Map<String, Json>),
}

fn mention<'a>(value: &'a Json, spec: Option<&ParamSpec>) -> Option<Mention<'a>> {
    match (spec.map(|spec| (spec.role, spec.output)), value) {
        (Some((_, true)), _) => Some(Mention::Key(named_key(value)?, Access::Writes)),
        (Some((Role::Expression, _)), Json::String(text)) => Some(Mention::Expression(text)),
        (Some((Role::Keys, _)), Json::Object(given)) => Some(Mention::Passed(given)),
        _ => Some(Mention::Key(bound_key(value)?, Access::Reads)),
    }
}

/// Calls `visit` for each time that the node itself names a key.
pub fn visit_keys<'a>(node: &'a Node, catalog: &Catalog, mut visit: impl FnMut(&'a str, Access)) {
    if node.params.iter().all(|(_, value)| !value.is_object() && !value.is_string()) {
        return;
    }
    let spec = catalog.nodes.get(&node.type_name);
    for (name, value) in node.params.iter() {
        match mention(value, spec.and_then(|spec| spec.params.get(name))) {
            Some(Mention::Key(key, access)) => visit(key, access),
            Some(Mention::Expression(text)) => {
                expression_keys(text).into_iter().for_each(|span| visit(&text[span], Access::Reads));
            }
            Some(Mention::Passed(given)) => {
                given.values().filter_map(bound_key).for_each(|key| visit(key, Access::Passes))
            }
            None => {}
        }
    }
}

/// Each key that the nodes name, and whether one of them may write it.
pub fn key_usage<'a>(nodes: impl IntoIterator<Item = &'a Arc<Node>>, catalog: &Catalog) -> BTreeMap<&'a str, bool> {
    let mut usage = BTreeMap::new();
    for node in nodes {
        visit_keys(node, catalog, |key, access| *usage.entry(key).or_default() |= access != Access::Reads);
    }
    usage
}

/// Renames the keys in the node's parameters. The renames are simultaneous, so two names can be swapped.
pub fn rename_keys(node: &mut Node, catalog: &Catalog, rename: &impl Fn(&str) -> Option<Name>) {
    let spec = catalog.nodes.get(&node.type_name);
    let rebound = |value: &Json, key: &str| match rename(key) {
        Some(new) if value.is_string() => Json::from(new.as_str()),
        Some(new) => key_binding(&new),
        None => value.clone(),
    };
    let renamed = |name: &Name, value: &Json| match mention(value, spec.and_then(|spec| spec.params.get(name))) {
        Some(Mention::Key(key, _)) => rebound(value, key),
        Some(Mention::Expression(text)) => Json::from(rename_in_expression(text, rename)),
        Some(Mention::Passed(given)) => {
            let pass = |value: &Json| bound_key(value).map_or_else(|| value.clone(), |key| rebound(value, key));
            given.iter().map(|(param, value)| (param.clone(), pass(value))).collect()
        }
        None => value.clone(),
    };
    node.params = node.params.iter().map(|(name, value)| (name.clone(), renamed(name, value))).collect();
}

pub fn rename_in_expression(text: &str, rename: &impl Fn(&str) -> Option<Name>) -> String {
    let mut renamed = text.to_owned();
    for span in expression_keys(text).into_iter().rev() {
        if let Some(new) = rename(&text[span.clone()]) {
            renamed.replace_range(span, &new);
        }
    }
    renamed
}
