//! An `EmbeddedTree` whose tree is chosen by a key.
//!
//! Such a node is treated as the parent of one plain embedding for each tree that the key lists. These *candidates* are
//! in no file. Their ids are made from the node's id and the path, as in `brain:ai:patrol`, so each has its own address.

use std::sync::Arc;

use crate::storage::FileKind;
use crate::{EMBEDDED_TREE, MAX_CANDIDATES, Name, Node, Tree, Type, bound_key, plain_path};

const SEPARATOR: &str = ":";

impl Node {
    /// For an `EmbeddedTree`, the key that chooses its tree.
    pub fn choosing_key(&self) -> Option<&str> {
        (self.type_name == EMBEDDED_TREE).then(|| bound_key(self.params.get("tree")?))?
    }

    /// The step of an address that leads through this embedding into the tree at `path`.
    pub fn step_into(&self, path: &str) -> Name {
        if self.choosing_key().is_none() {
            return self.id.clone();
        }
        let name: &str = path.strip_suffix(FileKind::Tree.ending()).unwrap_or(path);
        [self.id.as_str()].into_iter().chain(name.split('/')).collect::<Vec<&str>>().join(SEPARATOR).into()
    }
}

impl Tree {
    /// The project paths of the trees that one of its nodes can run: none, an embedding's one, or its candidates'.
    pub fn embedded_paths(&self, node: &Node) -> Vec<String> {
        let key = node.choosing_key().and_then(|key| self.blackboard.get(key));
        let Some(Type::Tree(listed)) = key.map(|key| &key.value_type) else {
            return node.embedded_path().into_iter().collect();
        };
        let mut paths = Vec::new();
        for path in listed.iter().take(MAX_CANDIDATES).map(|written| plain_path(written)) {
            if !paths.contains(&path) {
                paths.push(path);
            }
        }
        paths
    }

    /// The same for all its nodes, disabled ones included. A path can come more than once.
    pub fn all_embedded_paths(&self) -> impl Iterator<Item = String> {
        self.nodes().flat_map(|node| self.embedded_paths(node))
    }

    /// Whether `node` can run the tree at `path`.
    pub fn embeds(&self, node: &Node, path: &str) -> bool {
        self.embedded_paths(node).iter().any(|each| each == path)
    }

    /// The candidates of one of its nodes, in the key's order. There are none unless a key chooses the node's tree.
    pub fn candidates(&self, node: &Node) -> Vec<Arc<Node>> {
        if node.choosing_key().is_none() {
            return Vec::new();
        }
        let candidate = |path: String| {
            let mut candidate = Node { params: node.params.clone(), ..Node::new(node.step_into(&path), EMBEDDED_TREE) };
            candidate.params.insert("tree", path);
            Arc::new(candidate)
        };
        self.embedded_paths(node).into_iter().map(candidate).collect()
    }

    /// The embedding that a step of an address names, and the path of the tree that the step leads into.
    pub fn follow_step(&self, step: &str) -> Option<(&Arc<Node>, String)> {
        self.nodes().filter(|node| step.starts_with(node.id.as_str())).find_map(|node| {
            Some((node, self.embedded_paths(node).into_iter().find(|path| node.step_into(path) == step)?))
        })
    }
}

/// A step of an address after its node has got the id that `new_id` gives. A candidate follows the node that chooses it.
pub fn renamed_step(step: &str, new_id: impl Fn(&str) -> Option<Name>) -> Option<Name> {
    let of_candidate = |(end, _): (usize, &str)| Some(format!("{}{}", new_id(&step[..end])?, &step[end..]).into());
    new_id(step).or_else(|| step.rmatch_indices(SEPARATOR).find_map(of_candidate))
}
