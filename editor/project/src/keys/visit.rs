//! The places in a node that name blackboard keys.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use treewright_model::expr::{expression_keys, template_keys};
use treewright_model::{Catalog, Json, KeyDecl, Name, Node, ParamSpec, Role, bound_key, formula_text, template_text};

use super::sites::{Site, setting_spec, sites};

/// The keys of the tree that a node is written for. They tell whether the slot `{a.b}` is a key or a path.
type Declared = BTreeMap<Name, KeyDecl>;

/// What a node does with a key.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Access {
    Reads,
    Writes,
    /// Aliases it for an embedded tree, which may do either.
    Passes,
}

/// How a value, or a part of one, is read.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Form {
    Input,
    Output,
    Expression,
    Arguments,
    Argument,
    Transitions,
    Transition,
    /// Only filled-in text can name keys here.
    Literal,
}

/// A string that names keys.
struct Mention<'a> {
    /// The field of the value that holds it, unless it is the value itself.
    field: Option<&'static str>,
    text: &'a str,
    spans: Vec<Range<usize>>,
    access: Access,
}

impl Form {
    fn of(spec: Option<&ParamSpec>) -> Self {
        match spec.map(|spec| (spec.role, spec.output)) {
            Some((_, true)) => Self::Output,
            Some((Role::Expression, _)) => Self::Expression,
            Some((Role::Keys, _)) => Self::Arguments,
            Some((Role::Transitions, _)) => Self::Transitions,
            _ => Self::Input,
        }
    }

    /// The form of a field, or with `None` of an item.
    fn of_part(self, field: Option<&str>) -> Self {
        match (self, field) {
            (Self::Arguments, Some(_)) => Self::Argument,
            (Self::Transitions, None) => Self::Transition,
            (Self::Transition, Some("if")) => Self::Expression,
            _ => Self::Literal,
        }
    }

    /// `None` if only the parts of `value` can name keys.
    fn mention<'a>(self, value: &'a Json, declared: &Declared) -> Option<Mention<'a>> {
        let key = |field, text: &'a str| {
            let access = match self {
                Self::Output => Access::Writes,
                Self::Argument => Access::Passes,
                _ => Access::Reads,
            };
            Mention { field, text, spans: std::iter::once(0..text.len()).collect(), access }
        };
        let reads = |field, text, spans| Mention { field, text, spans, access: Access::Reads };
        Some(match (self, value) {
            (Self::Output, Json::String(name)) => key(None, name),
            (Self::Expression, Json::String(text)) => reads(None, text, expression_keys(text)),
            _ if let Some(text) = template_text(value) => {
                reads(Some("$text"), text, template_keys(text, |name| declared.contains_key(name)))
            }
            (Self::Literal, _) => return None,
            _ if let Some(text) = formula_text(value) => reads(Some("$expr"), text, expression_keys(text)),
            _ => key(Some("$key"), bound_key(value)?),
        })
    }

    fn visit<'a>(self, value: &'a Json, declared: &Declared, visit: &mut impl FnMut(&'a str, Access)) {
        match (self.mention(value, declared), value) {
            (Some(Mention { text, spans, access, .. }), _) => {
                spans.into_iter().for_each(|span| visit(&text[span], access));
            }
            (None, Json::Array(items)) => items.iter().for_each(|item| self.of_part(None).visit(item, declared, visit)),
            (None, Json::Object(fields)) => {
                fields.iter().for_each(|(name, field)| self.of_part(Some(name)).visit(field, declared, visit));
            }
            _ => {}
        }
    }

    fn rename(self, value: &mut Json, declared: &Declared, rename: &impl Fn(&str) -> Option<Name>) {
        let renamed =
            self.mention(value, declared).map(|found| (found.field, rename_at(found.text, found.spans, rename)));
        match (renamed, value) {
            (Some((Some(field), text)), value) => value[field] = text.into(),
            (Some((None, text)), value) => *value = text.into(),
            (None, Json::Array(items)) => {
                items.iter_mut().for_each(|item| self.of_part(None).rename(item, declared, rename));
            }
            (None, Json::Object(fields)) => {
                fields.iter_mut().for_each(|(name, field)| self.of_part(Some(name)).rename(field, declared, rename));
            }
            _ => {}
        }
    }
}

/// Calls `visit` for each time that the node itself names a key: in its weight, its settings or its parameters.
pub fn visit_keys_at<'a>(
    node: &'a Node,
    declared: &Declared,
    catalog: &Catalog,
    mut visit: impl FnMut(Site<'a>, &'a str, Access),
) {
    for (site, value, spec) in sites(node, catalog) {
        Form::of(spec).visit(value, declared, &mut |key, access| visit(site, key, access));
    }
}

/// Like [`visit_keys_at`], without the sites.
pub fn visit_keys<'a>(node: &'a Node, declared: &Declared, catalog: &Catalog, mut visit: impl FnMut(&'a str, Access)) {
    visit_keys_at(node, declared, catalog, |_, key, access| visit(key, access));
}

/// Each key that the nodes name, and whether one of them may write it.
pub fn key_usage<'a>(
    nodes: impl IntoIterator<Item = &'a Arc<Node>>,
    declared: &Declared,
    catalog: &Catalog,
) -> BTreeMap<&'a str, bool> {
    let mut usage = BTreeMap::new();
    for node in nodes {
        visit_keys(node, declared, catalog, |key, access| *usage.entry(key).or_default() |= access != Access::Reads);
    }
    usage
}

/// Renames the keys that the node names. The renames are simultaneous, so two names can be swapped.
pub fn rename_keys(node: &mut Node, declared: &Declared, catalog: &Catalog, rename: &impl Fn(&str) -> Option<Name>) {
    let node_type = catalog.nodes.get(&node.type_name);
    for (name, value) in node.params.iter_mut() {
        Form::of(node_type.and_then(|known| known.params.get(name))).rename(value, declared, rename);
    }
    for (name, value) in node.as_child.iter_mut() {
        Form::of(setting_spec(name)).rename(value, declared, rename);
    }
    if let Some(weight) = &mut node.weight {
        Form::Input.rename(weight, declared, rename);
    }
}

pub fn rename_in_expression(text: &str, rename: &impl Fn(&str) -> Option<Name>) -> String {
    rename_at(text, expression_keys(text), rename)
}

fn rename_at(text: &str, spans: Vec<Range<usize>>, rename: &impl Fn(&str) -> Option<Name>) -> String {
    let mut renamed = text.to_owned();
    for span in spans.into_iter().rev() {
        if let Some(new) = rename(&text[span.clone()]) {
            renamed.replace_range(span, &new);
        }
    }
    renamed
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::fixtures::{MAIN, sources};
    use crate::keys::visit_events;

    /// A tree that names the key `@` in every form, and has text that only looks like the key `k`.
    fn tree_with(key: &str) -> Json {
        let tree = json!({ "blackboard": { "k.whole": "int" }, "root": { "id": "machine", "type": "StateMachine",
            "params": { "transitions": [{ "to": "k", "event": "k", "if": "@ > 1" }] }, "children": [
            { "id": "k", "type": "Wait", "weight": { "$key": "@" },
              "as_child": { "score": "@ * 2", "case": "k", "transitions": [{ "to": "k", "if": { "$key": "@" } }] },
              "params": { "seconds": { "$expr": "@ + len('k')" }, "left": "@" } },
            { "id": "alert", "type": "Alert", "weight": { "$expr": "@" }, "params": { "corner": "{k}", "lines": [
                { "text": { "$text": "k {{k}} {@:1} {@.x} {k.whole}", "id": "k" } }, { "$key": "k" }] } },
            { "id": "wait", "type": "WaitForEvent", "params": { "event": "hit", "where": "@ == 1" } },
            { "id": "embed", "type": "EmbeddedTree", "params": { "keys": {
                "a": { "$key": "@" }, "b": { "$expr": "@" }, "k": [{ "$text": "{@}" }] } } } ] } });
        serde_json::from_str(&tree.to_string().replace('@', key)).unwrap()
    }

    #[test]
    fn keys_and_events_are_found_in_every_form() {
        let project = sources([("main", tree_with("k"))]);
        let (tree, mut found) = (&project.trees[MAIN], Vec::new());
        for node in tree.nodes() {
            visit_keys_at(node, &tree.blackboard, &project.catalog, |site, key, access| {
                found.push(format!("{site:?} {access:?} {key}").replace('"', ""));
            });
            visit_events(node, &project.catalog, |_, event| found.push(format!("event {event}")));
        }
        let wanted = "Param(transitions) Reads k, event k, Setting(weight) Reads k, Setting(score) Reads k, \
            Setting(transitions) Reads k, Param(left) Writes k, Param(seconds) Reads k, Setting(weight) Reads k, \
            Param(lines) Reads k, Param(lines) Reads k, Param(lines) Reads k.whole, Param(where) Reads k, event hit, \
            Param(keys) Passes k, Param(keys) Reads k, Param(keys) Reads k";
        assert_eq!(found.join(", "), wanted);
    }

    #[test]
    fn a_rename_changes_the_keys_and_nothing_else() {
        let [before, after] = ["k", "longer"].map(|key| sources([("main", tree_with(key))]));
        let tree = &before.trees[MAIN];
        for (node, wanted) in tree.nodes().zip(after.trees[MAIN].nodes()) {
            let mut node = node.without_children();
            rename_keys(&mut node, &tree.blackboard, &before.catalog, &|key| (key == "k").then(|| "longer".into()));
            assert_eq!(node, wanted.without_children());
        }
    }
}
