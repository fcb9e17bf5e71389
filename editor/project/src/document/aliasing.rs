//! Keeps a branch bound to the same keys when it crosses embeddings.
//!
//! A key that enters an embedded tree becomes a parameter that aliases it. A key that leaves one is declared in the
//! outer tree and passed back in. Shared and group keys are declared again at the destination.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use treewright_model::{BuiltIn, Catalog, KeyDecl, Name, Node, Scope, Tree, bound_key, key_binding};

use super::branches::{edit_branch, edit_nodes};
use super::route::{Embedding, Route};
use super::{Outcome, Refusal, TreeIndex, WorkingCopy, display_name};
use crate::keys::{arguments, is_computed, is_global, key_usage, rename_keys, set_argument, unused_key_name};

/// A key that the branches use, as the file that the route has reached knows it.
struct RoutedKey {
    /// What the branches call it.
    original: Name,
    name: Name,
    declaration: KeyDecl,
    /// The branches may write it.
    is_written: bool,
    /// Whether nodes that stay behind rely on its being reset. Set once it has been taken out of its own embedding.
    needs_reset: Option<bool>,
    /// Something other than the branches gives it its value, so a private copy would not do.
    is_supplied: bool,
}

impl WorkingCopy<'_> {
    /// Declares and aliases keys along `route`, and gives the branches with the names that their keys have at its end.
    ///
    /// Branches that are being moved must have been taken out already.
    pub(super) fn alias_keys(&mut self, route: &Route, branches: &[Arc<Node>]) -> Result<Vec<Arc<Node>>, Refusal> {
        let (catalog, source) = (self.catalog(), self.tree(route.source.file())?);
        let routed = |(name, is_written): (&str, bool)| {
            let (declaration, name) = (source.blackboard.get(name)?.clone(), Name::from(name));
            let original = name.clone();
            Some(RoutedKey { original, name, declaration, is_written, needs_reset: None, is_supplied: false })
        };
        let usage = key_usage(branches.iter().flat_map(Node::descendants), &source.blackboard, catalog);
        let mut keys: Vec<RoutedKey> = usage.into_iter().filter_map(routed).collect();
        if keys.is_empty() {
            return Ok(branches.to_vec());
        }

        for embedding in route.exits() {
            self.pass_out(embedding, &mut keys)?;
        }
        let common = self.tree(route.common_file())?;
        let usage = key_usage(common.nodes(), &common.blackboard, catalog);
        for key in &mut keys {
            let KeyDecl { external, scope, .. } = key.declaration;
            key.is_supplied = external || scope != Scope::Local || usage.get(key.name.as_str()) == Some(&true);
        }
        for embedding in route.entries() {
            self.pass_in(embedding, &mut keys)?;
        }
        let file = route.destination.file();
        self.edit_tree(file, |tree| {
            let mut global = keys.iter().filter(|key| is_global(key.declaration.scope));
            global.try_for_each(|key| declare_global(tree, file, key))
        })??;

        let names: FxHashMap<&str, &Name> = keys.iter().map(|key| (key.original.as_str(), &key.name)).collect();
        let rename =
            |node: &mut Node| rename_keys(node, &source.blackboard, catalog, &|key| names.get(key).copied().cloned());
        Ok(branches.iter().map(|branch| edit_branch(branch, rename)).collect())
    }

    /// The node that is written for an embedding: for a candidate, the one that chooses it.
    fn embedding_node(&self, embedding: &Embedding) -> Result<Arc<Node>, Refusal> {
        let outer = self.tree(embedding.outer)?;
        self.node(embedding.outer, outer.follow_step(embedding.id).map_or(embedding.id, |(node, _)| &node.id))
    }

    /// Takes keys from an embedded tree to the tree that embeds it.
    fn pass_out(&mut self, embedding: &Embedding, keys: &mut [RoutedKey]) -> Outcome {
        let node = self.embedding_node(embedding)?;
        let (mut outer, before) = (Arc::unwrap_or_clone(self.tree(embedding.outer)?), self.tree(embedding.inner)?);
        let mut inner = Tree::clone(&before);
        let usage = key_usage(before.nodes(), &before.blackboard, self.catalog());
        let restarts = may_restart(&outer, &node.id, self.catalog());
        let mut aliases = Vec::new();
        for key in keys.iter_mut().filter(|key| !is_global(key.declaration.scope)) {
            let argument = arguments(&node).and_then(|given| given.get(key.name.as_str()));
            let argument = argument.filter(|value| key.declaration.scope == Scope::Parameter && !value.is_null());
            if let Some((name, declaration)) =
                argument.and_then(bound_key).and_then(|aliased| outer.blackboard.get_key_value(aliased))
            {
                (key.name, key.declaration) = (name.clone(), declaration.clone());
                continue;
            }
            if argument.is_some_and(is_computed) {
                let (name, inner) = (&key.name, display_name(embedding.inner));
                return Err(Refusal(format!(
                    "The key '{name}' is worked out each time '{inner}' starts. Give it a key or a value there first."
                )));
            }
            let changes = |is_written: &bool| *is_written || key.is_written || key.declaration.external;
            let needs_reset = key.needs_reset.unwrap_or_else(|| usage.get(key.name.as_str()).is_some_and(changes));
            if needs_reset && restarts {
                let (name, inner, outer) =
                    (&key.original, display_name(embedding.inner), display_name(embedding.outer));
                return Err(Refusal(format!(
                    "The key '{name}' is reset each time '{inner}' starts, and nodes there still use it. \
                     Make it a parameter that takes a key of '{outer}' first."
                )));
            }
            let default = argument.filter(|value| bound_key(value).is_none()).or(key.declaration.default.as_ref());
            let declaration = KeyDecl { scope: Scope::Local, default: default.cloned(), ..key.declaration.clone() };
            let name = unused_key_name(&outer, &key.name);
            outer.blackboard.insert(name.clone(), declaration.clone());
            inner.blackboard.insert(key.name.clone(), KeyDecl { scope: Scope::Parameter, ..key.declaration.clone() });
            aliases.push((key.name.clone(), name.clone()));
            (key.name, key.declaration, key.needs_reset) = (name, declaration, Some(needs_reset));
        }
        if let Some((name, _)) = aliases.first() {
            refuse_new_parameter(&outer, &node, embedding.inner, name)?;
        }
        edit_nodes(&mut outer, |each| each.id == node.id, |node| add_aliases(node, &aliases));
        self.put(embedding.inner, inner);
        self.put(embedding.outer, outer);
        Ok(())
    }

    /// Takes keys from a tree to one that it embeds. Every other embedding of that tree runs the branches too.
    fn pass_in(&mut self, embedding: &Embedding, keys: &mut [RoutedKey]) -> Outcome {
        let (node, outer) = (self.embedding_node(embedding)?, self.tree(embedding.outer)?);
        let mut inner = Arc::unwrap_or_clone(self.tree(embedding.inner)?);
        let mut added = Vec::new();
        for key in keys {
            let is_in_outer = outer.blackboard.get(&key.name).is_some_and(|own| own.scope == key.declaration.scope);
            if let Some((name, declaration)) = existing_alias(&node, &inner, key).filter(|_| is_in_outer) {
                (key.name, key.declaration) = (name.clone(), declaration.clone());
            } else if !is_global(key.declaration.scope) {
                let parameter = unused_key_name(&inner, &key.name);
                key.declaration.scope = Scope::Parameter;
                inner.blackboard.insert(parameter.clone(), key.declaration.clone());
                added.push((std::mem::replace(&mut key.name, parameter), &*key));
            }
        }
        self.put(embedding.inner, inner);
        if added.is_empty() {
            return Ok(());
        }

        for (path, tree) in &self.sources().trees {
            let embeds_it = |node: &Node| tree.embeds(node, embedding.inner);
            let embeddings: Vec<&Arc<Node>> = tree.nodes().filter(|node| embeds_it(node)).collect();
            if embeddings.is_empty() {
                continue;
            }
            let mut aliases = Vec::new();
            for (name, key) in added.iter().filter(|(_, key)| key.is_supplied || path == embedding.outer) {
                embeddings.iter().try_for_each(|node| refuse_new_parameter(tree, node, embedding.inner, name))?;
                if tree.blackboard.get(name).is_none_or(|own| own.value_type != key.declaration.value_type) {
                    let (inner, other) = (display_name(embedding.inner), display_name(path));
                    let value_type = key.declaration.value_type.in_words();
                    return Err(Refusal(format!(
                        "'{inner}' would need the key '{name}', and '{other}' embeds it too. \
                         Declare '{name}' there as {value_type} first, or make the key shared."
                    )));
                }
                aliases.push((key.name.clone(), name.clone()));
            }
            self.edit_tree(path, |tree| edit_nodes(tree, embeds_it, |node| add_aliases(node, &aliases)))?;
        }
        Ok(())
    }
}

/// An embedding gives the same parameters to all its candidates, so one of several cannot get a new one.
fn refuse_new_parameter(outer: &Tree, embedding: &Node, inner: &str, name: &str) -> Outcome {
    let Some(key) = embedding.choosing_key().filter(|_| outer.embedded_paths(embedding).len() > 1) else {
        return Ok(());
    };
    Err(Refusal(format!(
        "'{}' would need the parameter '{name}', and so would every other tree that '{key}' lists. \
         Declare it in each and pass it first, or make the key shared.",
        display_name(inner)
    )))
}

/// A parameter of `inner` that `embedding` already gives the key to.
fn existing_alias<'a>(embedding: &Node, inner: &'a Tree, key: &RoutedKey) -> Option<(&'a Name, &'a KeyDecl)> {
    let aliases = arguments(embedding)?.iter().filter(|(_, value)| bound_key(value) == Some(&key.name));
    aliases
        .filter_map(|(parameter, _)| inner.blackboard.get_key_value(parameter.as_str()))
        .find(|(_, own)| own.scope == Scope::Parameter && own.value_type == key.declaration.value_type)
}

/// Each alias is a parameter of the embedded tree, and the key to give it.
fn add_aliases(embedding: &mut Node, aliases: &[(Name, Name)]) {
    for (parameter, key) in aliases {
        set_argument(embedding, parameter, key_binding(key));
    }
}

fn declare_global(tree: &mut Tree, file: &str, key: &RoutedKey) -> Outcome {
    let own = tree.blackboard.entry(key.name.clone()).or_insert_with(|| key.declaration.clone());
    if own.scope == key.declaration.scope {
        return Ok(());
    }
    let (file, name, scope) = (display_name(file), &key.name, key.declaration.scope.word());
    Err(Refusal(format!("'{file}' has a key '{name}' of its own, which is not the {scope} one. Rename either first.")))
}

/// Whether the node can start more than once in one run of its tree.
pub(crate) fn may_restart(tree: &Tree, id: &str, catalog: &Catalog) -> bool {
    use BuiltIn::*;
    TreeIndex::new(tree).ancestors(id).any(|parent| match catalog.built_in(parent) {
        None | Some(ReactiveSequence | Priority | Repeat | Retry | ForEach | StateMachine | Utility) => true,
        Some(Finally | End | Switch | Resume | Limit | Reset) => false,
        Some(Sequence | Selector | RandomSequence | RandomSelector | Parallel | IfThenElse) => false,
        Some(Inverter | AlwaysSucceed | AlwaysFail | Guard | Delay | Timeout | Cooldown | Once | Chance) => false,
        Some(Succeed | Fail | Check | WaitUntil | Wait | RandomWait | Idle | EmbeddedTree) => false,
        Some(Set | Clear | Log | OnEvent | WaitForEvent | Emit) => false,
    })
}
