//! Renaming and moving files, with everything that names them.

use std::collections::BTreeMap;

use treewright_model::expr::{expression_texts, quoted};
use treewright_model::format::FileKind;
use treewright_model::{Fields, Json, Node, plain_path};

use crate::document::{Document, Transaction, WorkingCopy, edit_nodes};

/// Renames or moves files, each from the first path to the second. Whatever names a tree follows it.
pub fn move_files(document: &Document, label: String, moves: &[(String, String)]) -> Transaction {
    let mut copy = WorkingCopy::new(document);
    let trees = moves.iter().filter(|(from, _)| document.tree(from).is_some());
    copy.redirect(&trees.map(|(from, to)| (from.as_str(), to.as_str())).collect());
    let edits = Transaction::new(label).with_changes(copy);
    moves.iter().fold(edits, |transaction, (from, to)| transaction.rename(from, to))
}

impl WorkingCopy<'_> {
    /// Replaces each old tree path with its new one, in all trees and scenarios.
    pub fn redirect(&mut self, moves: &BTreeMap<&str, &str>) {
        let in_fields = |fields: &Fields| -> Fields {
            fields.iter().map(|(name, value)| (name.clone(), redirected(value, moves))).collect()
        };
        self.edit_all_trees(|tree| {
            let has_values =
                |node: &Node| !node.params.is_empty() || !node.as_child.is_empty() || node.weight.is_some();
            edit_nodes(tree, has_values, |node| {
                (node.params, node.as_child) = (in_fields(&node.params), in_fields(&node.as_child));
                node.weight = node.weight.as_ref().map(|weight| redirected(weight, moves));
            });
            for default in tree.blackboard.values_mut().flat_map(|key| &mut key.default) {
                *default = redirected(default, moves);
            }
        });
        self.edit_all_scenarios(|scenario| {
            if let Some(to) = moves.get(scenario.tree_path().as_str()) {
                scenario.tree = (*to).to_owned();
            }
            scenario.blackboard = in_fields(&scenario.blackboard);
            let mut stubs = vec![&mut scenario.stubs];
            for entry in &mut scenario.timeline {
                entry.set = in_fields(&entry.set);
                entry.payload = entry.payload.as_ref().map(|payload| redirected(payload, moves));
                stubs.push(&mut entry.stubs);
            }
            for outcome in stubs.into_iter().flat_map(|stubs| stubs.values_mut()).flatten() {
                outcome.set = in_fields(&outcome.set);
            }
        });
    }
}

/// A path may stand alone, however it is spelled, or as a text literal in an expression.
fn redirected(value: &Json, moves: &BTreeMap<&str, &str>) -> Json {
    match value {
        Json::String(text) if text.contains(FileKind::Tree.ending()) => {
            let moved = |path: &str| moves.get(plain_path(path).as_str()).copied();
            if let Some(to) = moved(text) {
                return to.into();
            }
            let mut expression = text.clone();
            for (span, literal) in expression_texts(text).into_iter().rev() {
                if let Some(to) = moved(&literal) {
                    expression.replace_range(span, &quoted(to));
                }
            }
            expression.into()
        }
        Json::Array(items) => items.iter().map(|item| redirected(item, moves)).collect(),
        Json::Object(fields) => fields.iter().map(|(name, field)| (name.clone(), redirected(field, moves))).collect(),
        other => other.clone(),
    }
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
