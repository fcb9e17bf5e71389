//! Unchecked changes to shared trees. Each copies only the paths to what it changes.

use std::sync::Arc;

use treewright_model::{Catalog, Json, Name, Node, NodeType, ParamSpec, Role, Tree, bound_key};

use super::content::same_fields;

/// Puts what `replacement` gives in the place of each `chosen` node, children before parents.
pub fn replace_nodes(
    tree: &mut Tree,
    chosen: impl Fn(&Node) -> bool,
    mut replacement: impl FnMut(Arc<Node>) -> Vec<Arc<Node>>,
) {
    if let Some(roots) = replaced(tree.root.as_slice(), &chosen, &mut replacement) {
        tree.root = roots.into_iter().next();
    }
}

fn replaced(
    siblings: &[Arc<Node>],
    chosen: &impl Fn(&Node) -> bool,
    replacement: &mut impl FnMut(Arc<Node>) -> Vec<Arc<Node>>,
) -> Option<Vec<Arc<Node>>> {
    let mut result: Option<Vec<Arc<Node>>> = None;
    for (at, node) in siblings.iter().enumerate() {
        let children: Option<Vec<Arc<Node>>> = replaced(&node.children, chosen, replacement);
        let is_chosen: bool = chosen(node);
        if result.is_none() && children.is_none() && !is_chosen {
            continue;
        }
        let node: Arc<Node> = children.map_or_else(|| node.clone(), |children| with_children(node, children));
        let kept: &mut Vec<Arc<Node>> = result.get_or_insert_with(|| siblings[..at].to_vec());
        if is_chosen { kept.extend(replacement(node)) } else { kept.push(node) }
    }
    result
}

fn with_children(node: &Node, mut children: Vec<Arc<Node>>) -> Arc<Node> {
    children.shrink_to_fit();
    Arc::new(Node { children, ..node.clone() })
}

pub fn edit_nodes(tree: &mut Tree, chosen: impl Fn(&Node) -> bool, mut edit: impl FnMut(&mut Node)) {
    replace_nodes(tree, chosen, |mut node| {
        edit(Arc::make_mut(&mut node));
        vec![node]
    });
}

/// The id of the node in `after` that best shows how it differs from `before`.
pub fn first_difference(before: &Arc<Node>, after: &Arc<Node>) -> Option<Name> {
    if Arc::ptr_eq(before, after) {
        return None;
    }
    let pairs = || before.children.iter().zip(&after.children);
    let unmatched: Option<&Arc<Node>> = pairs().find(|(old, new)| old.id != new.id).map(|(_, new)| new);
    let changed: Option<&Arc<Node>> = match unmatched.or(after.children.get(before.children.len())) {
        _ if !same_fields(before, after) => Some(after),
        None if before.children.len() > after.children.len() => after.children.last().or(Some(after)),
        child => child,
    };
    changed.map(|node| node.id.clone()).or_else(|| pairs().find_map(|(old, new)| first_difference(old, new)))
}

/// The number of levels in a branch.
pub fn height(node: &Node) -> usize {
    1 + node.children.iter().map(|child| height(child)).max().unwrap_or(0)
}

/// The node as another type, with its id, name, note, children and the parameters that still fit.
pub fn retyped(node: &Node, new_type: &str, catalog: &Catalog) -> Node {
    let described: Option<&Arc<NodeType>> = catalog.nodes.get(new_type);
    let old_spec = |name: &Name| catalog.nodes.get(&node.type_name)?.params.get(name);
    let still_fits = |(name, value): &(&Name, &Json)| {
        described
            .is_none_or(|described| described.params.get(*name).is_some_and(|new| fits(value, old_spec(name), new)))
    };
    let params = node.params.iter().filter(still_fits).map(|(name, value)| (name.clone(), value.clone())).collect();
    Node { type_name: new_type.into(), params, ..node.clone() }
}

fn fits(value: &Json, old: Option<&ParamSpec>, new: &ParamSpec) -> bool {
    if bound_key(value).is_some() || new.output {
        old.is_none_or(|old| old.output == new.output && new.value_type.accepts(&old.value_type))
    } else {
        old.is_none_or(|old| old.role == new.role) && (new.role != Role::Value || new.read(value).is_ok())
    }
}
