//! Turns the elements of a `<BehaviorTree>` into imported nodes.

use std::collections::BTreeSet;

use treewright_model::Name;

use super::conditions::Scripts;
use super::context::Context;
use super::helper_keys::HelperKeys;
use super::library::equivalent;
use super::models::Model;
use super::original::Original;
use super::ports::{library_kind, ports_of};
use super::routing::Route;
use super::skipping::{Outcome, Skip};
use super::syntax::{child_nodes, flag, has_script, kind_of, port_value, ports, type_name};
use super::version::Version;
use super::xml::Element;
use crate::ir::{ImportedNode, ParamValue, Sharing, TypeRef};
use crate::linking::Call;

pub struct ElementError {
    pub line: u32,
    pub message: String,
}

/// What is settled about an element before its children are converted.
struct Prepared {
    scripts: Scripts,
    route: Route,
    is_watched: bool,
}

/// Converts one tree.
pub struct Converter<'a> {
    pub context: Context<'a>,
    pub keys: HelperKeys<'a>,
    /// The trees that must tell their callers when they are skipped.
    pub reporting: &'a mut BTreeSet<usize>,
}

/// Whether a node of this type may halt a child, or look at keys between that child's ticks.
fn watches_children(name: &str) -> bool {
    ["Reactive", "Parallel", "Switch", "BlackboardCheck"].iter().any(|start| name.starts_with(start))
        || matches!(name, "WhileDoElse" | "Timeout")
        || ports_of(name).is_none()
}

impl Converter<'_> {
    /// Converts the tree with this `number`.
    pub fn tree(&mut self, tree: &Element, number: usize, is_called: bool) -> Result<ImportedNode, ElementError> {
        let skip =
            Skip { outcome: Outcome::Success, tally: self.reporting.contains(&number).then(|| self.keys.report()) };
        let mut tops: Vec<ImportedNode> = self.children(tree, &vec![skip; tree.children.len()], is_called)?;
        Ok(match tops.len() {
            0 => ImportedNode::parent("Sequence", tops).remark("The original tree is empty."),
            1 if !is_called && self.context.tree_answers(tree).skipped => {
                tops.remove(0).remark("The original tree can be skipped as a whole; this then succeeds.")
            }
            1 => tops.remove(0),
            _ => ImportedNode::sequence(tops).remark("The original has several top nodes; here they run in turn."),
        })
    }

    /// The only recursion, kept apart so that its stack frame is small.
    fn children(
        &mut self,
        parent: &Element,
        skips: &[Skip],
        is_watched: bool,
    ) -> Result<Vec<ImportedNode>, ElementError> {
        let mut nodes = Vec::with_capacity(parent.children.len());
        for (element, skip) in child_nodes(parent).zip(skips) {
            let prepared: Box<Prepared> = self.prepare(element, skip, is_watched);
            let is_watched = prepared.is_watched || watches_children(type_name(element));
            let children: Vec<ImportedNode> = self.children(element, &prepared.route.children, is_watched)?;
            nodes.push(self.convert(element, parent, children, &prepared)?);
        }
        Ok(nodes)
    }

    fn prepare(&mut self, element: &Element, skip: &Skip, is_watched: bool) -> Box<Prepared> {
        let scripts = Scripts::new(element, skip.clone(), self.context, &mut self.keys);
        let route = Route::new(element, scripts.skip.clone(), self.context, &mut self.keys);
        Box::new(Prepared { scripts, route, is_watched: is_watched || has_script(element, &["_while"]) })
    }

    fn convert(
        &mut self,
        element: &Element,
        parent: &Element,
        children: Vec<ImportedNode>,
        prepared: &Prepared,
    ) -> Result<ImportedNode, ElementError> {
        let refusal = |message: String| Err(ElementError { line: element.line, message });
        if (kind_of(&element.tag).is_some() || element.tag == "SubTree") && element.get("ID").is_none_or(str::is_empty)
        {
            return refusal(format!("<{}> needs an ID", element.tag));
        }
        let mut node: ImportedNode = match self.context.subtree_id(element) {
            Some(id) if !children.is_empty() => return refusal(format!("the subtree '{id}' cannot have children")),
            Some(id) => self.subtree(element, id, &prepared.route.own),
            None => self.typed(element, children, prepared),
        };
        if let Some(label) = element.get("name").filter(|label| ![type_name(element), ""].contains(label)) {
            node.name = label.to_owned();
        }
        let descriptions = element.get("_description").into_iter().chain([element.text.as_str()]);
        node.notes.extend(element.comments.iter().cloned().chain(descriptions.map(str::to_owned)));
        node.notes.retain(|note| !note.is_empty());
        node.remarks.extend(self.differences(element, parent));
        if let Some(detour) = &prepared.route.detour {
            node = detour.wrap(node);
        }
        Ok(prepared.scripts.apply(element, node, self.context, &mut self.keys))
    }

    /// The remarks that a node of any type can get.
    fn differences(&self, element: &Element, parent: &Element) -> Vec<String> {
        let mut remarks = Vec::new();
        if self.context.version == Version::Unknown {
            let is_key = |(port, written): &(&str, &str)| {
                written.trim().starts_with('$') && matches!(port_value(port, written, false), ParamValue::Key(_))
            };
            remarks.extend(ports(element).filter(is_key).map(|(port, written)| unknown_version(port, written)));
        }
        // The library leaves such a node's status as it was, and asks these scripts only of an idle node.
        let keeps_status = match type_name(parent) {
            "WhileDoElse" | "IfThenElse" => std::ptr::eq(element, &parent.children[0]),
            name if name.starts_with("Parallel") || name.starts_with("Loop") || name == "KeepRunningUntilFailure" => {
                self.context.can_skip_inside(element)
            }
            _ => false,
        };
        if keeps_status && has_script(element, &["_skipIf", "_successIf", "_failureIf"]) {
            remarks
                .push("The scripts before this node are now asked each time; the original may ask only once.".into());
        }
        remarks
    }

    fn typed(&mut self, element: &Element, mut children: Vec<ImportedNode>, prepared: &Prepared) -> ImportedNode {
        let (name, route, is_watched) = (type_name(element), &prepared.route, prepared.is_watched);
        let (context, keys) = (self.context, &mut self.keys);
        let mut original = Original { element, name, children: &mut children, route, is_watched, context, keys };
        let Some(node) = equivalent(&mut original) else { return self.foreign(element, children) };
        let known: &[&str] = ports_of(name).unwrap_or_default();
        let unknown_ports = ports(element).filter(|(port, _)| !known.contains(port));
        unknown_ports.fold(node, |node, (port, value)| node.remark(format!("{port}=\"{value}\" has no equal here.")))
    }

    fn foreign(&self, element: &Element, children: Vec<ImportedNode>) -> ImportedNode {
        let name: &str = type_name(element);
        let model: Option<&Model> = self.context.files.models.nodes.get(name);
        let mut node =
            ImportedNode::new(TypeRef::Custom(name.into(), kind_of(&element.tag).or(library_kind(name))), children);
        for (port, written) in ports(element).chain(implied_ports(element, model)) {
            let spec = model.and_then(|model| model.node_type.params.get(port));
            let is_output = model.is_some_and(|model| model.pure_outputs.iter().any(|output| output == port));
            match port_value(port, written, self.context.is_version_4()) {
                // Groot writes the ports that are left out as empty ones.
                ParamValue::Text(text)
                    if text.is_empty()
                        && spec.is_none_or(|spec| spec.default.is_none() || !spec.value_type.is_text()) => {}
                ParamValue::Text(key) if is_output => node = node.with(port, ParamValue::Key(key.into())),
                given => node = node.with(port, given),
            }
        }
        if element.children.iter().any(|child| self.context.can_skip(child)) {
            node = node.remark("This node no longer sees that a child is skipped: the child succeeds or fails.");
        }
        match ports_of(name) {
            Some(_) => {
                node.remark(format!("No built-in node does what this {name} does, so the game must provide it."))
            }
            None => node,
        }
    }

    fn subtree(&mut self, element: &Element, id: &str, skip: &Skip) -> ImportedNode {
        let shares_all = flag(element, "__shared_blackboard") == Some(true);
        let sharing: Sharing = if shares_all || flag(element, "__autoremap") == Some(true) {
            Sharing::Everything
        } else if flag(element, "_autoremap") == Some(true) {
            Sharing::Public
        } else {
            Sharing::Nothing
        };
        let call: Option<&Call> = self.context.calls.get(id);
        let type_ref =
            TypeRef::Subtree { id: call.map_or(id, |call| &call.id).to_owned(), title: id.to_owned(), sharing };
        let mut node = ImportedNode::new(type_ref, Vec::new());
        node.remarks.extend(call.and_then(|call| call.remark.clone()));
        let is_version_4: bool = self.context.is_version_4();
        let bare_names_are_keys = !is_version_4 && element.tag != "SubTreePlus";
        let model: Option<&Model> =
            self.context.files.models.subtrees.get(id).filter(|_| sharing == Sharing::Nothing && !bare_names_are_keys);
        let remaps = element.children.iter().filter_map(|remap| remap.get("internal").zip(remap.get("external")));
        for (port, written) in ports(element).chain(remaps).chain(implied_ports(element, model)) {
            node = match port_value(port, written, is_version_4) {
                _ if shares_all => node.remark(format!("{port}=\"{written}\" has no effect on a shared blackboard.")),
                ParamValue::Text(text) if text.is_empty() && bare_names_are_keys => node,
                ParamValue::Text(key) if bare_names_are_keys => {
                    let is_doubtful = self.context.version == Version::Unknown && element.tag == "SubTree";
                    node.remarks.extend(is_doubtful.then(|| unknown_version(port, written)));
                    node.with(port, ParamValue::Key(Name::from(key)))
                }
                ParamValue::Text(text) if text == port => node
                    .remark(format!("{port}=\"{port}\" passes that word as text. \"{{{port}}}\" would pass the key."))
                    .with(port, ParamValue::Text(text)),
                _ if written == "=" => node.with(port, ParamValue::Text(written.to_owned())),
                given => node.with(port, given),
            };
        }
        if let Some((tally, call)) = skip.tally.as_ref().zip(call) {
            self.reporting.insert(call.target);
            node = node.with(&self.keys.report_name(), ParamValue::Key(tally.clone()));
        }
        node
    }
}

fn unknown_version(port: &str, written: &str) -> String {
    format!(
        "The file does not show its version, so {port}=\"{written}\" is taken for a key, as in version 3. In version 4 it \
         is text: add BTCPP_format=\"4\" to <root> and import it again."
    )
}

fn implied_ports<'m>(element: &Element, model: Option<&'m Model>) -> impl Iterator<Item = (&'m str, &'m str)> {
    let implied = model.into_iter().flat_map(|model| &model.implied);
    implied.filter(|(port, _)| element.get(port).is_none()).map(|(port, value)| (port.as_str(), value.as_str()))
}
