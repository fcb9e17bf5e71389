//! Renaming a key wherever it is used.

use std::sync::Arc;

use treewright_model::check::embedded_trees;
use treewright_model::{Json, Name, Node, Scope, Sources, Tree};

use crate::document::{AddressKind, Outcome, WorkingCopy, display_name, edit_nodes};
use crate::keys::{arguments, check_key_name, is_global, rename_keys, trees_sharing, visit_keys};

impl WorkingCopy<'_> {
    /// Renames a key of `file` wherever it is the same key: in other trees, embedding nodes and scenarios too.
    pub fn rename_key(&mut self, file: &str, old: &str, new: &str) -> Outcome {
        let before = self.sources();
        let scope: Scope = self.tree(file)?.blackboard.get(old).ok_or(format!("There is no key '{old}'."))?.scope;
        let files: Vec<&str> = match scope {
            Scope::Parameter => trees_given_together(&before, file, old),
            _ => trees_sharing(&before, file, old),
        };
        for (path, tree) in &before.trees {
            // Taking the name of another shared key would silently make the two into one.
            let would_merge = is_global(scope) && tree.blackboard.get(new).is_some_and(|key| key.scope == scope);
            if would_merge || files.contains(&path.as_str()) {
                let place =
                    |cause: String| if path == file { cause } else { format!("In {}: {cause}", display_name(path)) };
                check_key_name(tree, new).map_err(place)?;
            }
        }
        // A scenario names a shared key from the top, even if only an embedded tree declares it.
        let is_inherited = |path: &str| {
            let declares = before.trees.get(path).is_some_and(|tree| tree.blackboard.contains_key(old));
            is_global(scope)
                && !declares
                && embedded_trees(&before, path).iter().any(|inner| files.contains(&inner.as_str()))
        };
        self.readdress(|path, address, kind| {
            (kind == AddressKind::Key && address.as_str() == old && (files.contains(&path) || is_inherited(path)))
                .then(|| new.into())
        });
        for path in &files {
            self.edit_tree(path, |tree| {
                if let Some(declared) = tree.blackboard.remove(old) {
                    tree.blackboard.insert(new.into(), declared);
                }
                let (declared, catalog) = (&before.trees[*path].blackboard, &*before.catalog);
                let names_it = |node: &Node| {
                    let mut is_named = false;
                    visit_keys(node, declared, catalog, |key, _| is_named |= key == old);
                    is_named
                };
                let rename = |key: &str| (key == old).then(|| new.into());
                edit_nodes(tree, names_it, |node| rename_keys(node, declared, catalog, &rename));
            })?;
        }
        if scope == Scope::Parameter {
            for (path, tree) in &before.trees {
                let embeds_it = |node: &Node| files.iter().any(|file| tree.embeds(node, file));
                let ids: Vec<&Name> = tree.nodes().filter(|node| embeds_it(node)).map(|node| &node.id).collect();
                if !ids.is_empty() {
                    let is_listed = |node: &Node| ids.contains(&&node.id);
                    self.edit_tree(path, |tree| edit_nodes(tree, is_listed, |node| rename_argument(node, old, new)))?;
                }
            }
        }
        Ok(())
    }
}

/// `file`, and the trees whose parameter `name` gets the same argument, as candidates of one embedding.
fn trees_given_together<'a>(sources: &'a Sources, file: &'a str, name: &str) -> Vec<&'a str> {
    let has_it = |tree: &Tree| tree.blackboard.get(name).is_some_and(|key| key.scope == Scope::Parameter);
    let mut groups: Vec<Vec<String>> = Vec::new();
    for tree in sources.trees.values() {
        let gives_it = |node: &&Arc<Node>| arguments(node).is_some_and(|given| given.contains_key(name));
        groups.extend(
            tree.nodes().filter(gives_it).map(|node| tree.embedded_paths(node)).filter(|paths| paths.len() > 1),
        );
    }
    let mut files = vec![file];
    while let Some(at) = groups.iter().position(|paths| paths.iter().any(|path| files.contains(&path.as_str()))) {
        for (path, tree) in groups.swap_remove(at).iter().filter_map(|path| sources.trees.get_key_value(path)) {
            if has_it(tree) && !files.contains(&path.as_str()) {
                files.push(path);
            }
        }
    }
    files
}

fn rename_argument(embedding: &mut Node, old: &str, new: &str) {
    if let Some(Json::Object(given)) = embedding.params.get_mut("keys") {
        let renamed = |(name, value): (String, Json)| (if name == old { new.to_owned() } else { name }, value);
        *given = std::mem::take(given).into_iter().map(renamed).collect();
    }
}
