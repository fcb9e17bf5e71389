//! The project's shared and group keys, with the trees that declare each.

use std::collections::BTreeMap;

use treewright_model::format::canonical_json;
use treewright_model::{KeyDecl, Name, Sources};

use crate::document::display_name;
use crate::keys::{Access, is_global, visit_keys};

#[derive(Clone, Debug)]
pub struct GlobalKey {
    pub name: Name,
    /// Never empty.
    pub trees: Vec<KeyInTree>,
}

#[derive(Clone, Debug)]
pub struct KeyInTree {
    pub file: String,
    pub declared: KeyDecl,
    pub is_read: bool,
    pub is_written: bool,
}

/// In order of name. A key that is passed to an embedded tree counts as read and written.
pub fn global_keys(sources: &Sources) -> Vec<GlobalKey> {
    let mut all: BTreeMap<&Name, Vec<KeyInTree>> = BTreeMap::new();
    for (file, tree) in &sources.trees {
        let mut own: BTreeMap<&Name, KeyInTree> = BTreeMap::new();
        for (name, key) in tree.blackboard.iter().filter(|(_, key)| is_global(key.scope)) {
            own.insert(
                name,
                KeyInTree { file: file.clone(), declared: key.clone(), is_read: false, is_written: false },
            );
        }
        if own.is_empty() {
            continue;
        }
        for node in tree.nodes() {
            visit_keys(node, &tree.blackboard, &sources.catalog, |name, access| {
                if let Some(key) = own.get_mut(&Name::from(name)) {
                    key.is_read |= access != Access::Writes;
                    key.is_written |= access != Access::Reads;
                }
            });
        }
        own.into_iter().for_each(|(name, key)| all.entry(name).or_default().push(key));
    }
    all.into_iter().map(|(name, trees)| GlobalKey { name: name.clone(), trees }).collect()
}

impl GlobalKey {
    /// The first difference in scope, type or default, as in "true or false in 'a', but a number in 'b'".
    pub fn disagreement(&self) -> Option<String> {
        let first = self.trees.first()?;
        let contrast = |one: &KeyInTree, other: &KeyInTree, words: &dyn Fn(&KeyDecl) -> String| {
            let [one, other] =
                [one, other].map(|each| format!("{} in '{}'", words(&each.declared), display_name(&each.file)));
            format!("{one}, but {other}")
        };
        if let Some(other) = self.trees.iter().find(|other| other.declared.scope != first.declared.scope) {
            return Some(contrast(first, other, &|key| format!("a {} key", key.scope.word())));
        }
        if let Some(other) = self.trees.iter().find(|other| other.declared.value_type != first.declared.value_type) {
            return Some(contrast(first, other, &|key| key.value_type.in_words()));
        }
        let default = |key: &KeyDecl| key.default.as_ref().map(canonical_json);
        let mut with_default = self.trees.iter().filter(|each| each.declared.default.is_some());
        let first = with_default.next()?;
        let other = with_default.find(|other| default(&other.declared) != default(&first.declared))?;
        Some(contrast(first, other, &|key| format!("starts as {}", default(key).unwrap_or_default())))
    }
}
