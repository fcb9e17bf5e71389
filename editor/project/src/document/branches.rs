//! Unchecked changes to shared trees. Each copies only the paths to what it changes.

use std::sync::Arc;

use treewright_model::{Catalog, Json, Name, Node, NodeType, ParamSpec, Role, Tree, bound_key};

use super::compare::same_branches;
use crate::keys::is_computed;

/// Puts what `replacement` gives in the place of each `chosen` node, children before parents.
///
/// A branch that comes out equal stays shared.
pub fn replace_nodes(
    tree: &mut Tree,
    chosen: impl Fn(&Node) -> bool,
    replacement: impl FnMut(Arc<Node>) -> Vec<Arc<Node>>,
) {
    replace_nodes_below(tree, |_| true, chosen, replacement);
}

/// Like [`replace_nodes`], but it looks only below the nodes that are `entered`.
pub(super) fn replace_nodes_below(
    tree: &mut Tree,
    entered: impl Fn(&Node) -> bool,
    chosen: impl Fn(&Node) -> bool,
    mut replacement: impl FnMut(Arc<Node>) -> Vec<Arc<Node>>,
) {
    if let Some(roots) = replaced(tree.root.as_slice(), &entered, &chosen, &mut replacement) {
        tree.root = roots.into_iter().next();
    }
}

/// `None` if nothing changed.
fn replaced(
    siblings: &[Arc<Node>],
    entered: &impl Fn(&Node) -> bool,
    chosen: &impl Fn(&Node) -> bool,
    replacement: &mut impl FnMut(Arc<Node>) -> Vec<Arc<Node>>,
) -> Option<Vec<Arc<Node>>> {
    let mut result: Option<Vec<Arc<Node>>> = None;
    for (at, node) in siblings.iter().enumerate() {
        let children = if entered(node) { replaced(&node.children, entered, chosen, replacement) } else { None };
        let is_chosen = chosen(node);
        if children.is_none() && !is_chosen {
            if let Some(result) = &mut result {
                result.push(node.clone());
            }
            continue;
        }
        let rebuilt = children.map_or_else(|| node.clone(), |children| with_children(node, children));
        let mut new = if is_chosen { replacement(rebuilt) } else { vec![rebuilt] };
        if is_chosen && same_branches(&new, std::slice::from_ref(node)) {
            if result.is_none() {
                continue;
            }
            new = vec![node.clone()];
        }
        result.get_or_insert_with(|| siblings[..at].to_vec()).extend(new);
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

/// The branch after `edit` has been applied to each of its nodes.
pub fn edit_branch(branch: &Arc<Node>, edit: impl FnMut(&mut Node)) -> Arc<Node> {
    let mut tree = Tree { root: Some(branch.clone()), ..Tree::default() };
    edit_nodes(&mut tree, |_| true, edit);
    tree.root.unwrap_or_default()
}

/// The transitions that led to the node `id` lead to its replacement.
pub fn replace_node(tree: &mut Tree, id: &str, replacement: &Node) {
    let is_its_machine = |node: &Node| node.children.iter().any(|child| child.id == id) && node.has_transitions();
    let target = |state: &str| Some(if state == id { replacement.id.clone() } else { state.into() });
    replace_nodes(
        tree,
        |node| node.id == id || is_its_machine(node),
        |mut node| {
            if node.id == id {
                return vec![Arc::new(replacement.clone())];
            }
            Arc::make_mut(&mut node).retarget_states(&target);
            vec![node]
        },
    );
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
    if bound_key(value).is_some() || is_computed(value) || new.output {
        !matches!(new.role, Role::Literal | Role::Event)
            && old.is_none_or(|old| old.output == new.output && new.value_type.accepts(&old.value_type))
    } else {
        old.is_none_or(|old| old.role == new.role) && (new.role != Role::Value || new.read(value).is_ok())
    }
}
