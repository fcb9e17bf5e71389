//! Where a key, a node type or a tree is used.

use std::sync::Arc;

use treewright_model::expr::{expression_keys, expression_texts};
use treewright_model::format::FileKind;
use treewright_model::{Json, Name, Node, Sources, Tree, plain_path};

use crate::keys::{Access, arguments, trees_sharing, values_of, visit_keys};
use crate::scenario::{Assertion, ScenarioFile};
use crate::vocabulary::{EnumSite, scenario_names_event};

#[derive(Clone, Debug, PartialEq)]
pub enum Symbol {
    Key {
        file: String,
        key: Name,
    },
    /// A node type.
    Type(Name),
    Tree(String),
    Event(Name),
    NamedType(Name),
    /// A value of an enum.
    Value(EnumSite, Name),
    /// A text that stands where no type makes it the value of an enum.
    Text(Name),
}

impl Symbol {
    /// Whether a scenario runs this tree, stubs this type, names this event, or sets or checks this key of its own tree.
    pub fn is_named_in(&self, sources: &Sources, scenario: &ScenarioFile) -> bool {
        match self {
            Self::Tree(path) => scenario.tree_path() == *path,
            Self::Event(name) => scenario_names_event(scenario, name),
            Self::NamedType(_) | Self::Value(..) | Self::Text(_) => false,
            Self::Type(name) => {
                scenario.stubs.contains_key(name)
                    || scenario.timeline.iter().any(|entry| entry.stubs.contains_key(name))
            }
            Self::Key { file, key } => {
                let mut sets = scenario.timeline.iter().map(|entry| &entry.set).chain([&scenario.blackboard]);
                let is_checked = scenario.expect.iter().any(|expectation| {
                    matches!(&expectation.assertion, Assertion::Check(text) | Assertion::Always(text) if expression_keys(text).into_iter().any(|span| text[span] == **key))
                });
                (is_checked || sets.any(|set| set.get(key).is_some()))
                    && trees_sharing(sources, file, key).contains(&scenario.tree_path().as_str())
            }
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Use {
    pub file: String,
    pub node: Arc<Node>,
    /// What the node does with the symbol, such as "reads".
    pub verb: &'static str,
}

/// The nodes that use a key, a node type or a tree, by file and then in outline order.
pub fn find_uses(sources: &Sources, symbol: &Symbol) -> Vec<Use> {
    let sharing: Vec<&str> = match symbol {
        Symbol::Key { file, key } => trees_sharing(sources, file, key),
        _ => Vec::new(),
    };
    let mut uses = Vec::new();
    for (path, tree) in &sources.trees {
        let shares_key = sharing.contains(&path.as_str());
        for node in tree.nodes() {
            let verb: Option<&'static str> = match symbol {
                Symbol::Key { key, .. } if shares_key => access_to(sources, tree, node, key),
                Symbol::Key { file, key } => {
                    let is_given = arguments(node).is_some_and(|given| given.contains_key(key.as_str()));
                    (is_given && tree.embeds(node, file)).then_some("gives")
                }
                Symbol::Type(name) => (node.type_name == *name).then_some(""),
                Symbol::Tree(used) if tree.embeds(node, used) => Some("embeds"),
                Symbol::Tree(used) => values_of(node).any(|value| holds_path(value, used)).then_some("names"),
                Symbol::Event(_) | Symbol::NamedType(_) | Symbol::Value(..) | Symbol::Text(_) => None,
            };
            uses.extend(verb.map(|verb| Use { file: path.clone(), node: node.clone(), verb }));
        }
    }
    uses
}

fn access_to(sources: &Sources, tree: &Tree, node: &Node, key: &str) -> Option<&'static str> {
    let mut accesses: Vec<Access> = Vec::new();
    visit_keys(node, &tree.blackboard, &sources.catalog, |named, access| {
        accesses.extend((named == key).then_some(access))
    });
    let verbs = [(Access::Writes, "writes"), (Access::Passes, "passes"), (Access::Reads, "reads")];
    verbs.into_iter().find(|(access, _)| accesses.contains(access)).map(|(_, verb)| verb)
}

fn holds_path(value: &Json, path: &str) -> bool {
    match value {
        Json::Array(items) => items.iter().any(|item| holds_path(item, path)),
        Json::Object(fields) => fields.values().any(|field| holds_path(field, path)),
        Json::String(text) if text.contains(FileKind::Tree.ending()) => {
            plain_path(text) == path || expression_texts(text).iter().any(|(_, literal)| plain_path(literal) == path)
        }
        _ => false,
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::fixtures::mission;

    #[test]
    fn finds_every_kind_of_use() {
        let sources: Sources = mission().sources().clone();
        let listed = |symbol: Symbol| -> Json {
            find_uses(&sources, &symbol).iter().map(|each| format!("{} {}", each.node.id, each.verb)).collect()
        };
        let key = |file: &str, key: &str| Symbol::Key { file: format!("{file}.tree.json"), key: key.into() };
        assert_eq!(listed(key("main", "pace")), json!(["check reads", "set writes", "embed passes"]));
        assert_eq!(listed(key("ai/patrol", "speed")), json!(["fly reads", "embed gives"]));
        assert_eq!(listed(key("main", "alarm")), json!(["calm reads", "check reads"]));
        assert_eq!(listed(Symbol::Tree("ai/patrol.tree.json".into())), json!(["embed embeds", "spawn names"]));
        assert_eq!(listed(Symbol::Type("Check".into())), json!(["calm ", "check "]));
    }
}
