//! The values that a node gives, and how each is read.

use treewright_model::{Catalog, Json, Node, ParamSpec, Role, Transition, built_ins, formula_text, has_template};

/// Where in a node a value stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Site<'a> {
    Param(&'a str),
    /// An entry of its `as_child`, or `"weight"`. Its parent reads these.
    Setting(&'a str),
}

/// A setting has one meaning, whichever parent reads it. That keeps its keys known while its node is moved about.
pub fn setting_spec(name: &str) -> Option<&'static ParamSpec> {
    built_ins().nodes.values().find_map(|parent| parent.child_settings.get(name))
}

/// Its weight, settings and parameters, each with its declaration if it has one.
pub(super) fn sites<'a, 'c>(
    node: &'a Node,
    catalog: &'c Catalog,
) -> impl Iterator<Item = (Site<'a>, &'a Json, Option<&'c ParamSpec>)> {
    let node_type = if node.params.is_empty() { None } else { catalog.nodes.get(&node.type_name) };
    let weight = node.weight.iter().map(|value| (Site::Setting("weight"), value, None));
    let settings = node.as_child.iter().map(|(name, value)| (Site::Setting(name), value, setting_spec(name)));
    let spec = move |name: &str| node_type?.params.get(name);
    weight.chain(settings).chain(node.params.iter().map(move |(name, value)| (Site::Param(name), value, spec(name))))
}

/// Its weight, settings and parameters.
pub fn values_of(node: &Node) -> impl Iterator<Item = &Json> {
    node.weight.iter().chain(node.as_child.iter().chain(node.params.iter()).map(|(_, value)| value))
}

/// Whether a value is worked out as its node starts: it is a formula, or has filled-in text somewhere in it.
pub fn is_computed(value: &Json) -> bool {
    formula_text(value).is_some() || has_template(value)
}

/// Calls `visit` for each time that the node names an event, in a parameter or a transition.
pub fn visit_events(node: &Node, catalog: &Catalog, mut visit: impl FnMut(Site, &str)) {
    for (site, value, spec) in sites(node, catalog) {
        match (spec.map(|spec| spec.role), value) {
            (Some(Role::Event), Json::String(event)) => visit(site, event),
            (Some(Role::Transitions), _) => {
                Transition::all(Some(value)).filter_map(|each| each.event).for_each(|event| visit(site, &event));
            }
            _ => {}
        }
    }
}
