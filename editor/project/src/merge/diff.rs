//! What changed between two versions of a tree, in sentences.

use std::collections::BTreeSet;

use treewright_model::{BuiltIn, Catalog, Fields, Json, Name, Node, Tree};

use super::conflict::conflicts_in;
use super::difference::{Difference, listed, shown, value_differences};
use super::indexed::{IndexedTree, TOP};
use super::lists::unmoved;
use super::parts::{changed_fields, file_fields, key_json, node_fields};
use super::transition_words::{transition_changes, transition_lists};

/// One line for each change; none if the trees are the same.
pub fn diff(old: &Tree, new: &Tree, catalog: &Catalog) -> Vec<String> {
    let (before, after) = (IndexedTree::of(old), IndexedTree::of(new));
    let mut differ = Differ { old: &before, new: &after, catalog, lines: Vec::new() };
    differ.header();
    for node in old.nodes() {
        differ.removal(node);
    }
    for parent in [TOP].into_iter().chain(after.ids()) {
        differ.children(parent);
    }
    if differ.lines.is_empty() && old != new {
        differ.lines.push("changed comments or merge conflicts".to_owned());
    }
    differ.lines
}

/// A sentence for each part of a value that changed.
fn changes(subject: &str, old: Option<&Json>, new: Option<&Json>) -> Vec<String> {
    let sentence = |Difference { path, values: [old, new] }| {
        let part = if path.is_empty() { String::new() } else { format!(" ({})", path.join(" › ")) };
        format!("changed {subject}{part} from {old} to {new}")
    };
    match (old, new) {
        (Some(old), Some(new)) => value_differences(old, new).into_iter().map(sentence).collect(),
        (None, new) => vec![format!("set {subject} to {}", shown(new.unwrap_or(&Json::Null)))],
        (Some(old), None) => vec![format!("cleared {subject}, which was {}", shown(old))],
    }
}

struct Differ<'a> {
    old: &'a IndexedTree<'a>,
    new: &'a IndexedTree<'a>,
    catalog: &'a Catalog,
    lines: Vec<String>,
}

/// " with 3 nodes below it", counting those that `other` lacks.
fn nodes_below(node: &Node, other: &IndexedTree) -> String {
    let below = node.children.iter().flat_map(Node::descendants);
    match below.filter(|inner| other.node(&inner.id).is_none()).count() {
        0 => String::new(),
        1 => ", with 1 node below it".to_owned(),
        count => format!(", with {count} nodes below it"),
    }
}

impl Differ<'_> {
    fn say(&mut self, id: &str, sentences: impl IntoIterator<Item = String>) {
        self.lines.extend(sentences.into_iter().map(|sentence| format!("{sentence} [{id}]")));
    }

    fn header(&mut self) {
        let (old, new): (&Tree, &Tree) = (self.old.tree, self.new.tree);
        for (field, before, after) in changed_fields(&file_fields(old), &file_fields(new)) {
            self.lines.extend(changes(&format!("the {field}"), before, after));
        }
        for name in old.blackboard.keys().chain(new.blackboard.keys()).collect::<BTreeSet<&Name>>() {
            let [before, after] = [old, new].map(|tree| key_json(tree.blackboard.get(name)));
            let fields = |key: &Json| key.as_object().cloned().into_iter().flatten().collect::<Fields>();
            match (&before, &after) {
                (Json::Null, _) => self.lines.push(format!("added the key '{name}'{}", listed(" with ", &after))),
                (_, Json::Null) => self.lines.push(format!("removed the key '{name}'")),
                _ => self.lines.extend(changed_fields(&fields(&before), &fields(&after)).flat_map(
                    |(field, before, after)| changes(&format!("{field} of the key '{name}'"), before, after),
                )),
            }
        }
        let (before, after): (usize, usize) = (conflicts_in(old).len(), conflicts_in(new).len());
        if before != after {
            self.lines.push(format!("unresolved conflicts went from {before} to {after}"));
        }
    }

    fn removal(&mut self, node: &Node) {
        let is_gone = |id: &str| id != TOP && self.new.node(id).is_none();
        if is_gone(&node.id) && !self.old.parent(&node.id).is_some_and(is_gone) {
            let (label, position) =
                (self.old.quoted(&node.id, self.catalog), self.old.position(&node.id, self.catalog));
            self.say(&node.id, [format!("removed {label} {position}{}", nodes_below(node, self.new))]);
        }
    }

    fn children(&mut self, parent: &str) {
        let children: Vec<&str> = self.new.children(parent).collect();
        let unmoved = unmoved(&self.old.children(parent).collect::<Vec<&str>>(), &children);
        let is_parent_new = parent != TOP && self.old.node(parent).is_none();
        for (at, node) in children.iter().filter_map(|id| self.new.node(id)).enumerate() {
            let old: Option<&Node> = self.old.node(&node.id);
            let label = || self.new.quoted(&node.id, self.catalog);
            let position = || self.new.position(&node.id, self.catalog);
            let sentence: Option<String> = match self.old.parent(&node.id) {
                _ if unmoved.contains(node.id.as_str()) => None,
                None if is_parent_new => None,
                None => Some(format!("added {} {}{}", label(), position(), nodes_below(node, self.old))),
                Some(from) if from != parent && parent == TOP => Some(format!("moved {} to the top", label())),
                Some(from) if from != parent => Some(format!("moved {} {}", label(), position())),
                Some(_) if at == 0 => Some(format!("moved {} to be first {}", label(), position())),
                Some(_) => Some(format!("moved {} after {}", label(), self.new.quoted(children[at - 1], self.catalog))),
            };
            self.say(&node.id, sentence);
            if let Some(old) = old.filter(|old| !old.same_fields(node)) {
                self.edits(old, node);
            }
        }
    }

    fn edits(&mut self, old: &Node, new: &Node) {
        let (was, label) = (self.old.quoted(&old.id, self.catalog), self.new.quoted(&new.id, self.catalog));
        if old.type_name != new.type_name {
            self.say(&new.id, [format!("changed the type of {was} from {} to {}", old.type_name, new.type_name)]);
        }
        for (field, before, after) in changed_fields(&node_fields(old), &node_fields(new)) {
            let sentences = match field.as_str() {
                "name" => vec![format!("renamed {was} to {label}")],
                "disabled" => vec![format!("{} {label}", if new.disabled { "disabled" } else { "enabled" })],
                _ => changes(&format!("the {field} of {label}"), before, after),
            };
            self.say(&new.id, sentences);
        }
        let is_machine = [old, new].iter().any(|node| self.catalog.built_in(node) == Some(BuiltIn::StateMachine));
        let trees = [self.old, self.new];
        for (setting, before, after) in changed_fields(&old.as_child, &new.as_child) {
            let sentences = match transition_lists(setting, [before, after]) {
                Some(lists) => transition_changes(&label, lists, trees, self.catalog),
                None => changes(&format!("the {setting} of {label}"), before, after),
            };
            self.say(&new.id, sentences);
        }
        for (param, before, after) in changed_fields(&old.params, &new.params) {
            let sentences = match transition_lists(param, [before, after]).filter(|_| is_machine) {
                Some(lists) => transition_changes(&format!("any state of {label}"), lists, trees, self.catalog),
                None => changes(&format!("{param} of {label}"), before, after),
            };
            self.say(&new.id, sentences);
        }
        if old.extras.comments != new.extras.comments {
            self.say(&new.id, [format!("changed the comments on {label}")]);
        }
    }
}
