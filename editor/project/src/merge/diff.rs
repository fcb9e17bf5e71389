//! What changed between two versions of a tree, in sentences.

use std::collections::BTreeSet;

use treewright_model::{Catalog, Fields, Json, Name, Node, Tree};

use super::conflict::{conflicts_in, listed, shown};
use super::content::{file_fields, is_same, key_json, node_fields};
use super::flat::{Flat, TOP};
use super::order::unmoved;

/// One line for each change; none if the trees are the same.
pub fn diff(old: &Tree, new: &Tree, catalog: &Catalog) -> Vec<String> {
    let mut differ: Differ = Differ { old: Flat::of(old), new: Flat::of(new), catalog, lines: Vec::new() };
    differ.header();
    old.nodes().for_each(|node| differ.removal(node));
    for parent in [TOP].into_iter().chain(differ.new.ids()) {
        differ.children(parent);
    }
    if differ.lines.is_empty() && old != new {
        differ.lines.push("changed comments or merge conflicts".to_owned());
    }
    differ.lines
}

/// The fields that differ, with their old and new values.
fn changes<'a>(
    old: &'a Fields,
    new: &'a Fields,
) -> impl Iterator<Item = (&'a Name, Option<&'a Json>, Option<&'a Json>)> {
    let names: BTreeSet<&Name> = old.iter().chain(new.iter()).map(|(name, _)| name).collect();
    names.into_iter().map(|name| (name, old.get(name), new.get(name))).filter(|(_, old, new)| old != new)
}

fn change(subject: &str, old: Option<&Json>, new: Option<&Json>) -> String {
    match (old.map(shown), new.map(shown)) {
        (Some(old), Some(new)) => format!("changed {subject} from {old} to {new}"),
        (None, new) => format!("set {subject} to {}", new.unwrap_or_default()),
        (Some(old), None) => format!("cleared {subject}, which was {old}"),
    }
}

struct Differ<'a> {
    old: Flat<'a>,
    new: Flat<'a>,
    catalog: &'a Catalog,
    lines: Vec<String>,
}

/// " with 3 nodes below it", counting those that `other` lacks.
fn company(node: &Node, other: &Flat) -> String {
    let below = node.children.iter().flat_map(Node::descendants);
    match below.filter(|inner| other.node(&inner.id).is_none()).count() {
        0 => String::new(),
        1 => ", with 1 node below it".to_owned(),
        count => format!(", with {count} nodes below it"),
    }
}

impl Differ<'_> {
    fn say(&mut self, id: &str, sentence: String) {
        self.lines.push(format!("{sentence} [{id}]"));
    }

    fn header(&mut self) {
        let (old, new): (&Tree, &Tree) = (self.old.tree, self.new.tree);
        for (field, before, after) in changes(&file_fields(old), &file_fields(new)) {
            self.lines.push(change(&format!("the {field}"), before, after));
        }
        for name in old.blackboard.keys().chain(new.blackboard.keys()).collect::<BTreeSet<&Name>>() {
            let [before, after] = [old, new].map(|tree| key_json(tree.blackboard.get(name)));
            let fields = |key: &Json| key.as_object().cloned().into_iter().flatten().collect::<Fields>();
            match (&before, &after) {
                (Json::Null, _) => self.lines.push(format!("added the key '{name}'{}", listed(" with ", &after))),
                (_, Json::Null) => self.lines.push(format!("removed the key '{name}'")),
                _ => self.lines.extend(
                    changes(&fields(&before), &fields(&after))
                        .map(|(field, before, after)| change(&format!("{field} of the key '{name}'"), before, after)),
                ),
            }
        }
        let (before, after): (usize, usize) = (conflicts_in(old).len(), conflicts_in(new).len());
        self.lines.extend((before != after).then(|| format!("unresolved conflicts went from {before} to {after}")));
    }

    fn removal(&mut self, node: &Node) {
        let is_gone = |id: &str| id != TOP && self.new.node(id).is_none();
        if is_gone(&node.id) && !self.old.parent(&node.id).is_some_and(is_gone) {
            let (label, position) =
                (self.old.quoted(&node.id, self.catalog), self.old.position(&node.id, self.catalog));
            self.say(&node.id, format!("removed {label} {position}{}", company(node, &self.new)));
        }
    }

    fn children(&mut self, parent: &str) {
        let children: Vec<&str> = self.new.children(parent).collect();
        let unmoved = unmoved(&self.old.children(parent).collect::<Vec<&str>>(), &children);
        let is_parent_new: bool = parent != TOP && self.old.node(parent).is_none();
        for (at, node) in
            children.iter().filter_map(|id| self.new.node(id)).enumerate().collect::<Vec<(usize, &Node)>>()
        {
            let old: Option<&Node> = self.old.node(&node.id);
            let label = || self.new.quoted(&node.id, self.catalog);
            let position = || self.new.position(&node.id, self.catalog);
            let sentence: Option<String> = match self.old.parent(&node.id) {
                _ if unmoved.contains(node.id.as_str()) => None,
                None if is_parent_new => None,
                None => Some(format!("added {} {}{}", label(), position(), company(node, &self.old))),
                Some(from) if from != parent && parent == TOP => Some(format!("moved {} to the top", label())),
                Some(from) if from != parent => Some(format!("moved {} {}", label(), position())),
                Some(_) if at == 0 => Some(format!("moved {} to be first {}", label(), position())),
                Some(_) => Some(format!("moved {} after {}", label(), self.new.quoted(children[at - 1], self.catalog))),
            };
            sentence.into_iter().for_each(|sentence| self.say(&node.id, sentence));
            old.into_iter().filter(|old| !is_same(old, node)).for_each(|old| self.edits(old, node));
        }
    }

    fn edits(&mut self, old: &Node, new: &Node) {
        let (was, label) = (self.old.quoted(&old.id, self.catalog), self.new.quoted(&new.id, self.catalog));
        if old.type_name != new.type_name {
            self.say(&new.id, format!("changed the type of {was} from {} to {}", old.type_name, new.type_name));
        }
        for (field, before, after) in changes(&node_fields(old), &node_fields(new)) {
            let sentence: String = match field.as_str() {
                "name" => format!("renamed {was} to {label}"),
                "disabled" => format!("{} {label}", if new.disabled { "disabled" } else { "enabled" }),
                _ => change(&format!("the {field} of {label}"), before, after),
            };
            self.say(&new.id, sentence);
        }
        for (param, before, after) in changes(&old.params, &new.params) {
            self.say(&new.id, change(&format!("{param} of {label}"), before, after));
        }
        if old.extras.comments != new.extras.comments {
            self.say(&new.id, format!("changed the comments on {label}"));
        }
    }
}
