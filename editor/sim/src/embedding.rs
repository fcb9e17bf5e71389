//! Which trees of a project embed which, disabled branches included.

use std::collections::BTreeMap;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use treewright_model::{Name, Sources, Tree};

use super::messaging::{Recipient, sent_event};

/// The tree at `path` and all that it embeds, however indirectly.
pub fn reachable_trees<'a>(sources: &'a Sources, path: &str) -> BTreeMap<&'a String, &'a Arc<Tree>> {
    let mut found = BTreeMap::new();
    let mut pending = vec![path.to_owned()];
    while let Some(path) = pending.pop() {
        if let Some((path, tree)) = sources.trees.get_key_value(&path)
            && found.insert(path, tree).is_none()
        {
            pending.extend(tree.all_embedded_paths());
        }
    }
    found
}

/// The trees of a project that some tree embeds, and the events that its trees can send to one another.
#[derive(Default)]
pub struct EmbeddedTrees {
    paths: FxHashSet<String>,
    sent_to_group: FxHashSet<Name>,
    /// For each event that a tree sends to itself, those trees. What runs with one of them hears it too.
    sent_to_self: FxHashMap<Name, FxHashSet<String>>,
}

impl EmbeddedTrees {
    pub fn of(sources: &Sources) -> Self {
        let mut found = Self::default();
        for (path, tree) in &sources.trees {
            for node in tree.nodes() {
                found.paths.extend(tree.embedded_paths(node));
                match sent_event(sources.catalog.built_in(node), node) {
                    Some((event, Recipient::Group)) => _ = found.sent_to_group.insert(event.into()),
                    Some((event, Recipient::Itself)) => {
                        found.sent_to_self.entry(event.into()).or_default().insert(path.clone());
                    }
                    Some((_, Recipient::Game)) | None => {}
                }
            }
        }
        found
    }

    pub fn contains(&self, path: &str) -> bool {
        self.paths.contains(path)
    }

    /// Whether another member of its group, or a tree that embeds it, may send `event` to the tree at `path`.
    pub fn may_send(&self, event: &str, path: &str) -> bool {
        let has_other = |senders: &FxHashSet<String>| senders.iter().any(|sender| sender != path);
        self.sent_to_group.contains(event)
            || (self.contains(path) && self.sent_to_self.get(event).is_some_and(has_other))
    }
}
