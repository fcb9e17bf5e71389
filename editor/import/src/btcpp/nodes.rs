//! Turns the elements of a `<BehaviorTree>` into steps.

use std::collections::{BTreeMap, BTreeSet};

use treewright_model::{Name, Type};

use super::conditions::{
    SCRIPT_ATTRIBUTES, Skip, {self},
};
use super::library;
use super::models::{Model, Models, kind_of};
use super::xml::Element;
use crate::draft::{Given, Sharing, Step, What, convert};

/// Attributes that are never ports.
const OWN_ATTRIBUTES: [&str; 7] = ["ID", "name", "_description", "_uid", "_fullpath", "_autoremap", "__autoremap"];
/// How many subtrees deep it is noticed that a whole tree can be skipped.
const SKIPPING_DEPTH: usize = 4;

/// A line, and what is wrong on it.
type Fault = (u32, String);

/// The node's type, in either the compact or the explicit form.
pub fn type_name(element: &Element) -> &str {
    kind_of(&element.tag).and(element.get("ID")).unwrap_or(&element.tag)
}

/// What the value of a port means: `{key}`, `${key}` in early versions, `{=}` for the port's own name, or a literal.
pub fn port_value(port: &str, written: &str) -> Given {
    let braced: &str = written.trim().strip_prefix('$').unwrap_or(written.trim());
    match braced.strip_prefix('{').and_then(|inner| inner.strip_suffix('}')) {
        Some("=") => Given::Key(port.into()),
        Some(key) if !key.is_empty() && !key.contains(['{', '"', ',']) => Given::Key(key.into()),
        _ if written == "=" => Given::Key(port.into()),
        _ => Given::Text(written.to_owned()),
    }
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
        let mut converter: Self = Self { models, tree_ids, skipping_trees: BTreeSet::new(), is_version_4: true };
        for _ in 0..SKIPPING_DEPTH {
            let skipping = roots.iter().filter(|(_, root)| root.is_some_and(|root| converter.can_skip(root)));
            converter.skipping_trees = skipping.map(|(id, _)| *id).collect();
        }
        converter
    }

    pub fn tree(&self, tree: &Element) -> Result<Step, Fault> {
        let mut tops: Vec<Step> = self.children(tree, Skip::Succeeds)?;
        Ok(match tops.len() {
            0 => Step::parent("Sequence", tops).remark("The original tree is empty."),
            1 => tops.remove(0),
            _ => Step::in_turn(tops).remark("The original has several top nodes; here they run in turn."),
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
    fn children(&self, parent: &Element, skip: Skip) -> Result<Vec<Step>, Fault> {
        let mut steps: Vec<Step> = Vec::with_capacity(parent.children.len());
        for element in parent.children.iter().filter(|element| element.tag != "remap") {
            let children: Vec<Step> = self.children(element, skip.within(type_name(element)))?;
            steps.push(self.step(element, children, skip)?);
        }
        Ok(steps)
    }

    fn step(&self, element: &Element, mut children: Vec<Step>, skip: Skip) -> Result<Step, Fault> {
        let name: &str = type_name(element);
        if (kind_of(&element.tag).is_some() || element.tag == "SubTree") && element.get("ID").is_none_or(str::is_empty)
        {
            return Err((element.line, format!("<{}> needs an ID", element.tag)));
        }
        let mut step: Step = if let Some(id) = self.subtree_id(element) {
            if !children.is_empty() {
                return Err((element.line, format!("the subtree '{id}' cannot have children")));
            }
            self.subtree(element, id)
        } else if let Some(step) = library::equivalent(element, &mut children, skip) {
            let known: &[&str] = library::ports_of(name).unwrap_or_default();
            let strays = ports(element).filter(|(port, _)| !known.contains(port));
            strays.fold(step, |step, (port, value)| step.remark(format!("{port}=\"{value}\" has no equal here.")))
        } else {
            self.foreign(element, children)
        };
        if self.passes_skip_on(element) && !skip.survives(name, self.subtree_id(element).is_some()) {
            step = step.remark("When all inside it is skipped, the original is skipped too; this succeeds or fails.");
        }
        if conditions::has_post_condition(element)
            && (conditions::skips_by_type(element) || self.passes_skip_on(element))
        {
            step = step.remark("The script that follows this now runs even when all inside it is skipped.");
        }
        let counts_successes: bool =
            name == "Parallel" && element.get("success_count").is_some_and(|count| count != "-1");
        if counts_successes && element.children.iter().any(|child| self.can_skip(child)) {
            step = step.remark("A skipped child now counts as a success.");
        }
        if let Some(label) = element.get("name").filter(|label| ![name, ""].contains(label)) {
            step.name = label.to_owned();
        }
        let descriptions = element.get("_description").into_iter().chain([element.text.as_str()]);
        step.notes.extend(element.comments.iter().cloned().chain(descriptions.map(str::to_owned)));
        Ok(conditions::apply(element, step, skip))
    }

    fn foreign(&self, element: &Element, children: Vec<Step>) -> Step {
        let name: &str = type_name(element);
        let model: Option<&Model> = self.models.nodes.get(name);
        let mut step: Step =
            Step::new(What::Foreign(name.into(), kind_of(&element.tag).or(library::kind(name))), children);
        for (port, written) in ports(element).chain(implied_ports(element, model)) {
            let spec = model.and_then(|model| model.node_type.params.get(port));
            let is_output: bool = model.is_some_and(|model| model.pure_outputs.iter().any(|output| output == port));
            match port_value(port, written) {
                // Groot writes the ports that are left out as empty ones.
                Given::Text(text)
                    if text.is_empty()
                        && spec.is_none_or(|spec| spec.default.is_none() || !spec.value_type.is_text()) => {}
                Given::Text(key) if is_output => step = step.with(port, Given::Key(key.into())),
                given => step = step.with(port, given),
            }
        }
        match library::ports_of(name) {
            Some(_) => {
                step.remark(format!("No built-in node does what this {name} does, so the game must provide it."))
            }
            None => step,
        }
    }

    fn subtree(&self, element: &Element, id: &str) -> Step {
        let is_on = |name: &str| element.get(name).and_then(|text| convert(text, &Type::Bool)) == Some(true.into());
        let shares_all: bool = is_on("__shared_blackboard");
        let sharing: Sharing = match () {
            () if shares_all || is_on("__autoremap") => Sharing::Everything,
            () if is_on("_autoremap") => Sharing::Public,
            () => Sharing::Nothing,
        };
        let mut step: Step = Step::new(What::Subtree { id: id.to_owned(), title: id.to_owned(), sharing }, Vec::new());
        let bare_names_are_keys: bool = !self.is_version_4 && element.tag != "SubTreePlus";
        let model: Option<&Model> =
            self.models.subtrees.get(id).filter(|_| sharing == Sharing::Nothing && !bare_names_are_keys);
        let remaps = element.children.iter().filter_map(|remap| remap.get("internal").zip(remap.get("external")));
        for (port, written) in ports(element).chain(remaps).chain(implied_ports(element, model)) {
            step = match port_value(port, written) {
                _ if shares_all => step.remark(format!("{port}=\"{written}\" has no effect on a shared blackboard.")),
                Given::Text(text) if text.is_empty() && bare_names_are_keys => step,
                Given::Text(key) if bare_names_are_keys => step.with(port, Given::Key(Name::from(key))),
                given => step.with(port, given),
            };
        }
        step
    }
}

fn implied_ports<'m>(element: &Element, model: Option<&'m Model>) -> impl Iterator<Item = (&'m str, &'m str)> {
    let implied = model.into_iter().flat_map(|model| &model.implied);
    implied.filter(|(port, _)| element.get(port).is_none()).map(|(port, value)| (port.as_str(), value.as_str()))
}
