//! Renaming and moving files, with everything that names them.

use std::collections::BTreeMap;
use std::sync::Arc;

use treewright_model::expr::{expression_texts, quoted};
use treewright_model::format::FileKind;
use treewright_model::{Fields, Json, Name, Node, ParamSpec, Type, WrittenType, plain_path};

use crate::document::{Document, Transaction, WorkingCopy, edit_nodes};
use crate::scenario::Assertion;

/// Renames or moves files, each from the first path to the second. Whatever names a tree follows it.
pub fn move_files(document: &Document, label: String, moves: &[(String, String)]) -> Transaction {
    let mut copy = WorkingCopy::new(document);
    let trees = moves.iter().filter(|(from, _)| document.tree(from).is_some());
    copy.redirect(&trees.map(|(from, to)| (from.as_str(), to.as_str())).collect());
    let edits = Transaction::new(label).with_changes(copy);
    moves.iter().fold(edits, |transaction, (from, to)| transaction.rename(from, to))
}

impl WorkingCopy<'_> {
    /// Replaces each old tree path with its new one, in all trees, catalogs and scenarios.
    pub fn redirect(&mut self, moves: &BTreeMap<&str, &str>) {
        let in_fields = |fields: &Fields| -> Fields {
            fields.iter().map(|(name, value)| (name.clone(), redirected(value, moves))).collect()
        };
        self.readdress_candidates(moves);
        self.redirect_catalogs(moves);
        self.edit_all_trees(|tree| {
            let has_values =
                |node: &Node| !node.params.is_empty() || !node.as_child.is_empty() || node.weight.is_some();
            edit_nodes(tree, has_values, |node| {
                (node.params, node.as_child) = (in_fields(&node.params), in_fields(&node.as_child));
                node.weight = node.weight.as_ref().map(|weight| redirected(weight, moves));
            });
            for key in tree.blackboard.values_mut() {
                key.default = key.default.as_ref().map(|default| redirected(default, moves));
                if let WrittenType::Plain(plain) = key.written_type() {
                    key.value_type = redirected_type(plain, moves);
                }
            }
        });
        self.edit_all_scenarios(|scenario| {
            if let Some(to) = moves.get(scenario.tree_path().as_str()) {
                scenario.tree = (*to).to_owned();
            }
            scenario.blackboard = in_fields(&scenario.blackboard);
            for assertion in scenario.assertions_mut() {
                match assertion {
                    Assertion::Check(text) | Assertion::Always(text) => *text = redirected_expression(text, moves),
                    Assertion::Node { inputs, .. } => *inputs = in_fields(inputs),
                    _ => {}
                }
            }
            let mut stubs = vec![&mut scenario.stubs];
            for entry in &mut scenario.timeline {
                entry.set = in_fields(&entry.set);
                entry.payload = entry.payload.as_ref().map(|payload| redirected(payload, moves));
                for outcome in entry.finish.values_mut() {
                    outcome.set = in_fields(&outcome.set);
                }
                stubs.push(&mut entry.stubs);
            }
            for outcome in stubs.into_iter().flat_map(|stubs| stubs.values_mut()).flatten() {
                outcome.set = in_fields(&outcome.set);
            }
        });
    }

    fn redirect_catalogs(&mut self, moves: &BTreeMap<&str, &str>) {
        self.edit_all_catalogs(|catalog| {
            let params = catalog.nodes.values_mut().flat_map(|each| Arc::make_mut(each).params.values_mut());
            let payloads = catalog.events.values_mut().flat_map(|event| &mut event.payload);
            for spec in catalog.types.values_mut().chain(params).chain(payloads) {
                *spec = redirected_spec(spec, moves);
            }
        });
    }
}

fn redirected_spec(spec: &ParamSpec, moves: &BTreeMap<&str, &str>) -> ParamSpec {
    let mut spec =
        ParamSpec { default: spec.default.as_ref().map(|default| redirected(default, moves)), ..spec.clone() };
    if let WrittenType::Plain(plain) = spec.written_type() {
        spec.value_type = redirected_type(plain, moves);
    }
    spec
}

fn redirected_type(value_type: &Type, moves: &BTreeMap<&str, &str>) -> Type {
    let moved = |path: &Name| moves.get(plain_path(path).as_str()).map_or_else(|| path.clone(), Name::new);
    match value_type {
        Type::Tree(listed) => Type::Tree(listed.iter().map(moved).collect()),
        Type::List(item) => Type::List(Arc::new(redirected_spec(item, moves))),
        Type::Record(fields) => Type::Record(Arc::new(
            fields.iter().map(|(name, field)| (name.clone(), redirected_spec(field, moves))).collect(),
        )),
        other => other.clone(),
    }
}

/// A path may stand alone, however it is spelled, or as a text literal in an expression.
fn redirected(value: &Json, moves: &BTreeMap<&str, &str>) -> Json {
    match value {
        Json::String(text) if text.contains(FileKind::Tree.ending()) => moves
            .get(plain_path(text).as_str())
            .map_or_else(|| redirected_expression(text, moves).into(), |to| (*to).into()),
        Json::Array(items) => items.iter().map(|item| redirected(item, moves)).collect(),
        Json::Object(fields) => fields.iter().map(|(name, field)| (name.clone(), redirected(field, moves))).collect(),
        other => other.clone(),
    }
}

fn redirected_expression(text: &str, moves: &BTreeMap<&str, &str>) -> String {
    let mut expression = text.to_owned();
    for (span, literal) in expression_texts(text).into_iter().rev() {
        if let Some(to) = moves.get(plain_path(&literal).as_str()) {
            expression.replace_range(span, &quoted(to));
        }
    }
    expression
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_path_in_an_expression_follows_however_it_is_quoted() {
        let moves = [("ai/a.tree.json", "it's.tree.json")].into();
        let redirect = |text: &str| redirected(&json!(text), &moves);
        assert_eq!(redirect(r"ai\a.tree.json"), "it's.tree.json");
        assert_eq!(redirect("brain == 'ai/a.tree.json'"), r"brain == 'it\'s.tree.json'");
        assert_eq!(redirect(r#"brain == "./ai/a.tree.json""#), r"brain == 'it\'s.tree.json'");
        let longer = r#"line == "see 'ai/a.tree.json' there""#;
        assert_eq!(redirect(longer), longer);
    }
}
