//! The transitions that lead to states which leave their machine, and which come back with them after a cut.

use rustc_hash::FxHashSet;
use treewright_model::{Json, Name, Node, Transition, Tree};

use super::branches::edit_nodes;
use super::target::SelectedNode;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct WayIn {
    pub file: String,
    pub machine: Name,
    pub state: Name,
    /// The machine, or the state whose list has it.
    holder: Name,
    position: usize,
    written: Json,
}

/// The transitions to the selected nodes, from their machines and from the states that are not selected.
pub fn ways_in<'a, 'b: 'a>(selected: impl IntoIterator<Item = &'a SelectedNode<'b>>) -> Vec<WayIn> {
    let selected: Vec<&SelectedNode> = selected.into_iter().collect();
    let ids: FxHashSet<(&str, &Name)> = selected.iter().map(|each| (each.file, &each.node.id)).collect();
    let (mut found, mut seen) = (Vec::new(), FxHashSet::default());
    for (file, machine) in selected.iter().filter_map(|each| Some((each.file, each.parent?))) {
        if !seen.insert((file, &machine.id)) {
            continue;
        }
        let staying = machine.children.iter().filter(|state| !ids.contains(&(file, &state.id)));
        let lists = staying.map(|state| (&state.id, state.transitions_out()));
        for (holder, list) in lists.chain([(&machine.id, machine.transitions_from_any_state())]) {
            for (position, written) in list.iter().enumerate() {
                if let Some(state) = Transition::target(written).filter(|state| ids.contains(&(file, state))) {
                    let (file, machine, holder, written) =
                        (file.to_owned(), machine.id.clone(), holder.clone(), written.clone());
                    found.push(WayIn { file, machine, state, holder, position, written });
                }
            }
        }
    }
    found
}

/// What to tell the designer once these have been removed.
pub fn removal_notice(ways: &[WayIn], title_of: impl Fn(&WayIn) -> String) -> Option<String> {
    let first = ways.first()?;
    let is_one_state = ways.iter().all(|way| (&way.file, &way.state) == (&first.file, &first.state));
    let target = if is_one_state { format!("'{}'", title_of(first)) } else { "those states".to_owned() };
    Some(match ways.len() {
        1 => format!("The transition to {target} was removed too."),
        count => format!("The {count} transitions to {target} were removed too."),
    })
}

/// Puts transitions back where they were in their lists, if the node that held them is still in the machine.
pub fn restore(tree: &mut Tree, machine: &Node, ways: &[&WayIn]) {
    let is_holder = |node: &Node| {
        ways.iter().any(|way| way.holder == node.id)
            && (node.id == machine.id || machine.children.iter().any(|it| it.id == node.id))
    };
    edit_nodes(tree, is_holder, |node| {
        let is_machine = node.id == machine.id;
        let mut list = if is_machine { node.transitions_from_any_state() } else { node.transitions_out() }.to_vec();
        for way in ways.iter().filter(|way| way.holder == node.id) {
            list.insert(way.position.min(list.len()), way.written.clone());
        }
        if is_machine { &mut node.params } else { &mut node.as_child }.insert(Transition::LIST, list);
    });
}
