//! Renaming a key, pointing at a tree's new path, and replacing a node type everywhere.

use std::collections::BTreeMap;
use std::sync::Arc;

use treewright_model::check::embedded_trees;
use treewright_model::format::FileKind;
use treewright_model::{Catalog, Fields, Json, Name, Node, Scope, Sources, Tree, plain_path};

use super::scenarios::{Named, rename_stubs};
use super::{WorkingCopy, check_key_name, edit_nodes, edit_shared};
use crate::document::{display_name, retyped};
use crate::search::{rename_keys, trees_sharing};

impl WorkingCopy {
    /// Renames a key of `file` wherever it is the same key: in other trees, embedding nodes and scenarios too.
    pub fn rename_key(&mut self, file: &str, old: &str, new: &str) -> Result<(), String> {
        let before: Sources = self.sources.clone();
        let scope: Scope = self.tree(file)?.blackboard.get(old).ok_or(format!("There is no key '{old}'."))?.scope;
        let files: Vec<&str> = trees_sharing(&before, file, old);
        let is_wide: bool = matches!(scope, Scope::Shared | Scope::Group);
        for (path, tree) in &before.trees {
            // Taking the name of another shared key would silently make the two into one.
            let would_merge: bool = is_wide && tree.blackboard.get(new).is_some_and(|key| key.scope == scope);
            if would_merge || files.contains(&path.as_str()) {
                let place =
                    |cause: String| if path == file { cause } else { format!("In {}: {cause}", display_name(path)) };
                check_key_name(tree, new).map_err(place)?;
            }
        }
        // A scenario names a shared key from the top, even if only an embedded tree declares it.
        let is_inherited = |path: &str| {
            let declares: bool = before.trees.get(path).is_some_and(|tree| tree.blackboard.contains_key(old));
            is_wide && !declares && embedded_trees(&before, path).iter().any(|inner| files.contains(&inner.as_str()))
        };
        self.readdress(|path, rest, named| {
            (named == Named::Key && rest == old && (files.contains(&path) || is_inherited(path)))
                .then(|| new.to_owned())
        });
        for path in &files {
            self.edit_tree(path, |tree| {
                if let Some(declared) = tree.blackboard.remove(old) {
                    tree.blackboard.insert(new.into(), declared);
                }
                edit_nodes(tree, &|node| rename_keys(node, &before.catalog, &|key| (key == old).then(|| new.into())));
            });
        }
        if scope == Scope::Parameter {
            self.edit_all_nodes(|node| rename_argument(node, file, old, new));
        }
        Ok(())
    }

    /// Makes every value that is one of the old paths the new one.
    pub fn redirect(&mut self, moves: &BTreeMap<&str, &str>) {
        let in_fields = |fields: &Fields| -> Fields {
            fields.iter().map(|(name, value)| (name.clone(), redirected(value, moves))).collect()
        };
        self.edit_all_nodes(|node| node.params = in_fields(&node.params));
        for tree in self.sources.trees.values_mut().filter(|tree| !tree.blackboard.is_empty()) {
            let mut keys = tree.blackboard.clone();
            keys.values_mut().flat_map(|key| &mut key.default).for_each(|value| *value = redirected(value, moves));
            if keys != tree.blackboard {
                *tree = Arc::new(Tree { blackboard: keys, ..Tree::clone(tree) });
            }
        }
        for scenario in self.scenarios.values_mut() {
            edit_shared(scenario, |scenario| {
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

    /// Turns every node of type `old` into a `new`, keeping the parameters that fit. Stubs follow.
    pub fn replace_type(&mut self, old: &str, new: &str) -> Result<(), String> {
        let catalog: Arc<Catalog> = self.sources.catalog.clone();
        let allowed = catalog.nodes.get(new).ok_or(format!("There is no node type '{new}'."))?.child_count();
        for (path, tree) in &self.sources.trees {
            if tree.nodes().any(|node| node.type_name == old && node.children.len() > *allowed.end()) {
                return Err(format!("A '{old}' in {} has more children than a '{new}' can hold.", display_name(path)));
            }
        }
        self.edit_all_nodes(|node| {
            if node.type_name == old {
                *node = retyped(node, new, &catalog);
            }
        });
        for scenario in self.scenarios.values_mut() {
            edit_shared(scenario, |scenario| rename_stubs(scenario, &|name| (name == old).then(|| Name::from(new))));
        }
        Ok(())
    }
}

fn rename_argument(node: &mut Node, embedded: &str, old: &str, new: &str) {
    if node.embedded_path().as_deref() == Some(embedded)
        && let Some(Json::Object(given)) = node.params.get_mut("keys")
    {
        let renamed = |(name, value): (String, Json)| (if name == old { new.to_owned() } else { name }, value);
        *given = std::mem::take(given).into_iter().map(renamed).collect();
    }
}

/// A path may stand alone, however it is spelled, or in quotes within an expression.
fn redirected(value: &Json, moves: &BTreeMap<&str, &str>) -> Json {
    match value {
        Json::String(text) if text.contains(FileKind::Tree.ending()) => {
            let moved = |path: &str| moves.get(plain_path(path).as_str()).copied();
            let in_quotes =
                || text.split('\'').map(|part| moved(part).unwrap_or(part)).collect::<Vec<&str>>().join("'");
            Json::from(moved(text).map_or_else(in_quotes, str::to_owned))
        }
        Json::Array(items) => items.iter().map(|item| redirected(item, moves)).collect(),
        Json::Object(fields) => fields.iter().map(|(name, field)| (name.clone(), redirected(field, moves))).collect(),
        other => other.clone(),
    }
}
