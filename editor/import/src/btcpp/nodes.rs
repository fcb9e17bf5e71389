//! Turns the elements of a `<BehaviorTree>` into imported nodes.

use std::collections::{BTreeMap, BTreeSet};

use treewright_model::{Name, Type};

use super::conditions::{self, SCRIPT_ATTRIBUTES, Skip};
use super::library;
use super::models::{Model, Models};
use super::syntax::{kind_of, port_value, type_name};
use super::xml::Element;
use crate::ir::{ImportedNode, ParamValue, Sharing, TypeRef};
use crate::literals::parse_literal;

/// Attributes that are never ports.
const OWN_ATTRIBUTES: [&str; 7] = ["ID", "name", "_description", "_uid", "_fullpath", "_autoremap", "__autoremap"];
/// Through how many nested subtrees a "skipped" result is followed.
const MAX_SKIP_DEPTH: usize = 4;

pub struct ElementError {
    pub line: u32,
    pub message: String,
}

/// Whether a file that does not name its version uses something that only version 4 has.
pub fn shows_version_4(element: &Element) -> bool {
    matches!(element.tag.as_str(), "Script" | "ScriptCondition" | "SequenceWithMemory" | "Precondition")
        || SCRIPT_ATTRIBUTES.iter().chain(&["_autoremap"]).any(|name| element.get(name).is_some())
        || element.children.iter().any(shows_version_4)
}

fn ports(element: &Element) -> impl Iterator<Item = (&str, &str)> {
    let is_port = |name: &str| {
        !OWN_ATTRIBUTES.contains(&name) && !SCRIPT_ATTRIBUTES.contains(&name) && name != "__shared_blackboard"
    };
    element
        .attributes
        .iter()
        .map(|(name, value)| (name.as_str(), value.as_str()))
        .filter(move |(name, _)| is_port(name))
}

pub struct Converter<'a> {
    models: &'a Models,
    tree_ids: BTreeSet<&'a str>,
    /// The trees that can be skipped as a whole.
    skipping_trees: BTreeSet<&'a str>,
    pub is_version_4: bool,
}

impl<'a> Converter<'a> {
    pub fn new(models: &'a Models, roots: &BTreeMap<&'a str, Option<&Element>>) -> Self {
        let tree_ids: BTreeSet<&str> = roots.keys().copied().collect();
        let mut converter = Self { models, tree_ids, skipping_trees: BTreeSet::new(), is_version_4: true };
        for _ in 0..MAX_SKIP_DEPTH {
            let skipping = roots.iter().filter(|(_, root)| root.is_some_and(|root| converter.can_skip(root)));
            converter.skipping_trees = skipping.map(|(id, _)| *id).collect();
        }
        converter
    }

    pub fn tree(&self, tree: &Element) -> Result<ImportedNode, ElementError> {
        let mut tops: Vec<ImportedNode> = self.children(tree, Skip::Succeeds)?;
        Ok(match tops.len() {
            0 => ImportedNode::parent("Sequence", tops).remark("The original tree is empty."),
            1 => tops.remove(0),
            _ => ImportedNode::sequence(tops).remark("The original has several top nodes; here they run in turn."),
        })
    }

    fn subtree_id<'e>(&self, element: &'e Element) -> Option<&'e str> {
        let name: &str = type_name(element);
        match element.tag.as_str() {
            "SubTree" | "SubTreePlus" | "Subtree" => element.get("ID"),
            _ if library::ports_of(name).is_some() || self.models.nodes.contains_key(name) => None,
            // Version 3 lets a tree's id stand as a tag.
            _ => (!self.is_version_4 && element.children.is_empty() && self.tree_ids.contains(name)).then_some(name),
        }
    }

    /// Whether the node can answer "skipped", a result that we do not have.
    fn can_skip(&self, element: &Element) -> bool {
        conditions::skips_itself(element) || self.passes_skip_on(element)
    }

    fn passes_skip_on(&self, element: &Element) -> bool {
        match self.subtree_id(element) {
            Some(id) => self.skipping_trees.contains(id),
            None => !element.children.is_empty() && element.children.iter().all(|child| self.can_skip(child)),
        }
    }

    /// The only recursion, kept apart so that its stack frame is small.
    fn children(&self, parent: &Element, skip: Skip) -> Result<Vec<ImportedNode>, ElementError> {
        let mut nodes = Vec::with_capacity(parent.children.len());
        for element in parent.children.iter().filter(|element| element.tag != "remap") {
            let children: Vec<ImportedNode> = self.children(element, skip.within(type_name(element)))?;
            nodes.push(self.convert(element, children, skip)?);
        }
        Ok(nodes)
    }

    fn convert(
        &self,
        element: &Element,
        mut children: Vec<ImportedNode>,
        skip: Skip,
    ) -> Result<ImportedNode, ElementError> {
        let name: &str = type_name(element);
        if (kind_of(&element.tag).is_some() || element.tag == "SubTree") && element.get("ID").is_none_or(str::is_empty)
        {
            return Err(ElementError { line: element.line, message: format!("<{}> needs an ID", element.tag) });
        }
        let mut node: ImportedNode = if let Some(id) = self.subtree_id(element) {
            if !children.is_empty() {
                return Err(ElementError {
                    line: element.line,
                    message: format!("the subtree '{id}' cannot have children"),
                });
            }
            self.subtree(element, id)
        } else if let Some(node) = library::equivalent(element, &mut children, skip) {
            let known: &[&str] = library::ports_of(name).unwrap_or_default();
            let unknown_ports = ports(element).filter(|(port, _)| !known.contains(port));
            unknown_ports
                .fold(node, |node, (port, value)| node.remark(format!("{port}=\"{value}\" has no equal here.")))
        } else {
            self.foreign(element, children)
        };
        if self.passes_skip_on(element) && !skip.survives(name, self.subtree_id(element).is_some()) {
            node = node.remark("When all inside it is skipped, the original is skipped too; this succeeds or fails.");
        }
        if conditions::has_post_condition(element)
            && (conditions::skips_by_type(element) || self.passes_skip_on(element))
        {
            node = node.remark("The script that follows this now runs even when all inside it is skipped.");
        }
        let counts_successes = name == "Parallel" && element.get("success_count").is_some_and(|count| count != "-1");
        if counts_successes && element.children.iter().any(|child| self.can_skip(child)) {
            node = node.remark("A skipped child now counts as a success.");
        }
        if let Some(label) = element.get("name").filter(|label| ![name, ""].contains(label)) {
            node.name = label.to_owned();
        }
        let descriptions = element.get("_description").into_iter().chain([element.text.as_str()]);
        node.notes.extend(element.comments.iter().cloned().chain(descriptions.map(str::to_owned)));
        Ok(conditions::apply(element, node, skip))
    }

    fn foreign(&self, element: &Element, children: Vec<ImportedNode>) -> ImportedNode {
        let name: &str = type_name(element);
        let model: Option<&Model> = self.models.nodes.get(name);
        let mut node =
            ImportedNode::new(TypeRef::Custom(name.into(), kind_of(&element.tag).or(library::kind(name))), children);
        for (port, written) in ports(element).chain(implied_ports(element, model)) {
            let spec = model.and_then(|model| model.node_type.params.get(port));
            let is_output = model.is_some_and(|model| model.pure_outputs.iter().any(|output| output == port));
            match port_value(port, written) {
                // Groot writes the ports that are left out as empty ones.
                ParamValue::Text(text)
                    if text.is_empty()
                        && spec.is_none_or(|spec| spec.default.is_none() || !spec.value_type.is_text()) => {}
                ParamValue::Text(key) if is_output => node = node.with(port, ParamValue::Key(key.into())),
                given => node = node.with(port, given),
            }
        }
        match library::ports_of(name) {
            Some(_) => {
                node.remark(format!("No built-in node does what this {name} does, so the game must provide it."))
            }
            None => node,
        }
    }

    fn subtree(&self, element: &Element, id: &str) -> ImportedNode {
        let is_on =
            |name: &str| element.get(name).and_then(|text| parse_literal(text, &Type::Bool)) == Some(true.into());
        let shares_all = is_on("__shared_blackboard");
        let sharing: Sharing = if shares_all || is_on("__autoremap") {
            Sharing::Everything
        } else if is_on("_autoremap") {
            Sharing::Public
        } else {
            Sharing::Nothing
        };
        let mut node =
            ImportedNode::new(TypeRef::Subtree { id: id.to_owned(), title: id.to_owned(), sharing }, Vec::new());
        let bare_names_are_keys = !self.is_version_4 && element.tag != "SubTreePlus";
        let model: Option<&Model> =
            self.models.subtrees.get(id).filter(|_| sharing == Sharing::Nothing && !bare_names_are_keys);
        let remaps = element.children.iter().filter_map(|remap| remap.get("internal").zip(remap.get("external")));
        for (port, written) in ports(element).chain(remaps).chain(implied_ports(element, model)) {
            node = match port_value(port, written) {
                _ if shares_all => node.remark(format!("{port}=\"{written}\" has no effect on a shared blackboard.")),
                ParamValue::Text(text) if text.is_empty() && bare_names_are_keys => node,
                ParamValue::Text(key) if bare_names_are_keys => node.with(port, ParamValue::Key(Name::from(key))),
                given => node.with(port, given),
            };
        }
        node
    }
}

fn implied_ports<'m>(element: &Element, model: Option<&'m Model>) -> impl Iterator<Item = (&'m str, &'m str)> {
    let implied = model.into_iter().flat_map(|model| &model.implied);
    implied.filter(|(port, _)| element.get(port).is_none()).map(|(port, value)| (port.as_str(), value.as_str()))
}
