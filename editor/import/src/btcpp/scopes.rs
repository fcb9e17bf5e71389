//! Gives each key the reach and the lifetime that it has in the library.
//!
//! There, every call of a subtree has a blackboard that lasts as long as the whole tree, and `@x` is the top tree's `x`.
//! Here an embedded tree's keys are reset as it starts, so the caller holds those whose values carry over.

use std::collections::{BTreeMap, BTreeSet};

use indexmap::IndexSet;
use treewright_model::Name;

use super::key_names::free_name;
use super::models::Models;
use crate::ir::{
    AddedKey, ImportedNode, ImportedProject, ImportedTree, KeyRole, ParamValue, Sharing, TypeRef, tree_order,
};
use crate::script::key_name;

/// How many keys one tree holds for those below it. Nested calls multiply them; past this, a note takes their place.
const MAX_HELD_KEYS: usize = 1000;

#[derive(Clone, Copy, Default)]
struct KeyUse {
    is_written: bool,
    /// It can be read before this run of the tree has set it.
    is_read_first: bool,
}

/// What a tree's callers need to know of it.
#[derive(Default)]
struct Summary {
    /// By the original's name.
    keys: BTreeMap<Name, KeyUse>,
    /// The keys that gave way to a shared key of their name.
    renamed: BTreeMap<Name, Name>,
    added: BTreeMap<Name, AddedKey>,
    /// The names that it, or a tree below it, uses with `@`.
    globals: BTreeSet<Name>,
}

impl Summary {
    fn name_here<'a>(&'a self, key: &'a Name) -> &'a Name {
        self.renamed.get(key).unwrap_or(key)
    }
}

pub fn resolve(trees: &mut [ImportedTree], models: &Models, imported: &mut ImportedProject) {
    let called: BTreeSet<String> = trees.iter().flat_map(ImportedTree::called_ids).map(str::to_owned).collect();
    let mut summaries: BTreeMap<String, Summary> = BTreeMap::new();
    for number in tree_order(trees) {
        let tree: &mut ImportedTree = &mut trees[number];
        let added = imported.added_keys.remove(&tree.id).unwrap_or_default();
        let own_names: BTreeSet<Name> = tree.root.used_keys().cloned().collect();
        let mut scope =
            Scope { models, callees: &summaries, own_names, summary: Summary { added, ..Summary::default() } };
        tree.root.visit_mut(|node| scope.connect(node));
        scope.record(&tree.root, &mut IndexSet::new());
        let mut summary: Summary = scope.summary;
        tree.root.visit_mut(|node| use_new_names(node, &summaries));
        if called.contains(&tree.id) {
            note_called_main(tree, &summary);
            part_from_globals(tree, &mut summary);
        } else {
            join_globals(tree, &summary);
        }
        let short_lived = summary.keys.iter().filter(|(_, key)| !key.is_read_first);
        imported.short_lived_keys.extend(short_lived.map(|(key, _)| (tree.id.clone(), summary.name_here(key).clone())));
        imported.added_keys.insert(tree.id.clone(), summary.added.clone());
        summaries.insert(tree.id.clone(), summary);
    }
}

struct Scope<'a> {
    models: &'a Models,
    callees: &'a BTreeMap<String, Summary>,
    own_names: BTreeSet<Name>,
    summary: Summary,
}

impl Scope<'_> {
    /// Spells out the keys that a subtree shares, and gives it a key of this tree for each value that must last.
    fn connect(&mut self, node: &mut ImportedNode) {
        let TypeRef::Subtree { id, title, sharing } = &node.type_ref else { return };
        let Some(callee) = self.callees.get(id) else { return };
        self.summary.globals.extend(callee.globals.iter().cloned());
        let positions: BTreeMap<Name, usize> = node.params.iter().map(|(name, _)| name.clone()).zip(0..).collect();
        for (key, used) in &callee.keys {
            let added: Option<&AddedKey> = callee.added.get(key);
            let is_shared = added.is_none()
                && (*sharing == Sharing::Everything || *sharing == Sharing::Public && !key.starts_with('_'));
            let carries_over =
                used.is_written && used.is_read_first && added.is_none_or(|key| key.role == KeyRole::Memory);
            let position: Option<usize> = positions.get(key).copied();
            let outer: Name = match position.map(|at| &node.params[at].1) {
                Some(ParamValue::Key(_)) => continue,
                None if is_shared => key.clone(),
                _ if !carries_over || self.summary.added.len() >= MAX_HELD_KEYS => continue,
                literal => {
                    let wanted: Name = key_name(&format!("_{title}_{}", key.trim_start_matches('_')));
                    let name: Name = free_name(&wanted, |name| self.own_names.contains(name));
                    let default: Option<ParamValue> = literal.or(added.and_then(|key| key.default.as_ref())).cloned();
                    let help = format!("Keeps '{key}' of {title} from one of its runs to the next.");
                    self.summary.added.insert(name.clone(), AddedKey { role: KeyRole::Memory, default, help });
                    self.own_names.insert(name.clone());
                    name
                }
            };
            match position {
                Some(at) => node.params[at].1 = ParamValue::Key(outer),
                None => node.params.push((key.clone(), ParamValue::Key(outer))),
            }
        }
    }

    /// Records the uses in a branch. `set` has the keys that are sure to be set as it starts, and then as it succeeds.
    fn record(&mut self, node: &ImportedNode, set: &mut IndexSet<Name>) {
        self.record_params(node, set);
        let before: usize = set.len();
        if let Some((key, _)) = node.assignment() {
            set.insert(key.clone());
        } else if let Some(ParamValue::Key(item)) = node.param("item").filter(|_| node.is_built_in(&["ForEach"])) {
            set.insert(item.clone());
        }
        for child in &node.children {
            self.record(child, set);
            if !node.is_built_in(&["Sequence", "ReactiveSequence"]) {
                set.truncate(before);
            }
        }
    }

    fn record_params(&mut self, node: &ImportedNode, set: &IndexSet<Name>) {
        for (param, given) in &node.params {
            let used: KeyUse = self.use_of(node, param);
            for key in given.keys() {
                if let Some(global) = key.strip_prefix('@') {
                    self.summary.globals.insert(global.into());
                } else if self.summary.added.get(key).is_none_or(|added| added.role != KeyRole::Scratch) {
                    let all: &mut KeyUse = self.summary.keys.entry(key.clone()).or_default();
                    all.is_written |= used.is_written;
                    all.is_read_first |= used.is_read_first && !set.contains(key);
                }
            }
        }
    }

    /// What a node does with the key that it is given for a parameter.
    fn use_of(&self, node: &ImportedNode, param: &Name) -> KeyUse {
        let read = KeyUse { is_written: false, is_read_first: true };
        match &node.type_ref {
            TypeRef::BuiltIn(_) if param == "key" || param == "item" => {
                KeyUse { is_written: true, is_read_first: false }
            }
            TypeRef::BuiltIn(_) => read,
            TypeRef::Custom(name, _) => self.models.nodes.get(name).map_or(read, |model| KeyUse {
                is_written: model.node_type.params.get(param).is_some_and(|spec| spec.output),
                is_read_first: !model.pure_outputs.contains(param),
            }),
            TypeRef::Subtree { id, .. } => {
                self.callees.get(id).map_or(read, |callee| callee.keys.get(param).copied().unwrap_or_default())
            }
        }
    }
}

/// Has a call use the names that the callee's keys have now.
fn use_new_names(node: &mut ImportedNode, callees: &BTreeMap<String, Summary>) {
    if let TypeRef::Subtree { id, .. } = &node.type_ref
        && let Some(callee) = callees.get(id)
    {
        for (param, _) in &mut node.params {
            *param = callee.name_here(param).clone();
        }
    }
}

fn rename_keys(tree: &mut ImportedTree, new_names: &BTreeMap<Name, Name>) {
    let rename = |key: &mut Name| *key = new_names.get(key).unwrap_or(key).clone();
    tree.root.visit_mut(|node| {
        for (_, given) in &mut node.params {
            given.rename_keys(&rename);
        }
    });
}

/// The keys that a tree uses both as `x` and as `@x`.
fn used_both_ways(tree: &ImportedTree, summary: &Summary) -> BTreeSet<Name> {
    let globals = tree.root.used_keys().filter_map(|key| key.strip_prefix('@'));
    globals.filter(|name| summary.keys.contains_key(*name)).map(Name::from).collect()
}

/// A main tree that another calls is imported as a subtree, though the game may also run it at the top.
fn note_called_main(tree: &mut ImportedTree, summary: &Summary) {
    for key in summary.globals.iter().filter(|key| tree.is_main && summary.keys.contains_key(*key)) {
        tree.root.remarks.push(format!(
            "Another tree calls this one, so its '{key}' and @{key} are two keys. When it runs at the top, the original \
             has them as one. For that, import its file without the caller."
        ));
    }
}

/// In a subtree `x` and `@x` are two keys, and one tree cannot have two of a name.
fn part_from_globals(tree: &mut ImportedTree, summary: &mut Summary) {
    for key in used_both_ways(tree, summary) {
        let is_taken = |name: &str| summary.keys.contains_key(name) || summary.globals.contains(name);
        let new: Name = free_name(&format!("own_{key}"), is_taken);
        tree.root
            .remarks
            .push(format!("This tree's '{key}' is called '{new}' here, since '{key}' is the original's @{key}."));
        summary.renamed.insert(key, new);
    }
    rename_keys(tree, &summary.renamed);
}

/// In the top tree `x` and `@x` are one key.
fn join_globals(tree: &mut ImportedTree, summary: &Summary) {
    for key in used_both_ways(tree, summary).into_iter().filter(|_| !tree.is_main) {
        tree.root
            .remarks
            .push(format!("Nothing calls this tree, so its '{key}' and @{key} are one key, as in a top tree."));
    }
    rename_keys(tree, &summary.globals.iter().map(|key| (key.clone(), format!("@{key}").into())).collect());
}
