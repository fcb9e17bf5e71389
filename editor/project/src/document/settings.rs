//! What becomes of weights and `as_child` settings when nodes change parents. They belong to a node's place.

use std::sync::Arc;

use rustc_hash::FxHashSet;
use treewright_model::{BuiltIn, Catalog, Json, Name, Node, Transition};

fn is_machine(node: &Node, catalog: &Catalog) -> bool {
    catalog.built_in(node) == Some(BuiltIn::StateMachine)
}

fn set_transitions(node: &mut Node, transitions: Vec<Json>) {
    if transitions.is_empty() {
        node.as_child.remove(Transition::LIST);
    } else {
        node.as_child.insert(Transition::LIST, transitions);
    }
}

/// Gives a new wrapper the place of its first child.
///
/// Of several states, it takes every transition that leaves them. Those among them stay only in a new machine.
pub fn take_over_place(wrapper: &mut Node, catalog: &Catalog) {
    let states = wrapper.children.clone();
    let first = Arc::make_mut(&mut wrapper.children[0]);
    (wrapper.weight, wrapper.as_child) = (first.weight.take(), std::mem::take(&mut first.as_child));
    if states.len() == 1 || states.iter().all(|state| state.transitions_out().is_empty()) {
        return;
    }
    let ids: FxHashSet<&Name> = states.iter().map(|state| &state.id).collect();
    let stays_inside = |written: &Json| Transition::target(written).is_some_and(|id| ids.contains(&id));
    let keeps_inner = is_machine(wrapper, catalog);
    let mut leaving = indexmap::IndexSet::<Json>::new();
    for (child, state) in wrapper.children.iter_mut().zip(&states) {
        let (inner, outer): (Vec<Json>, Vec<Json>) = state.transitions_out().iter().cloned().partition(stays_inside);
        leaving.extend(outer);
        set_transitions(Arc::make_mut(child), if keeps_inner { inner } else { Vec::new() });
    }
    set_transitions(wrapper, leaving.into_iter().collect());
}

/// The children of `wrapper`, each with the wrapper's settings in place of those that the wrapper read.
///
/// The states of a machine that was itself a state keep their transitions.
pub fn unwrapped(wrapper: &Node, parent: Option<&Node>, catalog: &Catalog) -> Vec<Arc<Node>> {
    let read_by_wrapper = || catalog.nodes.get(&wrapper.type_name).into_iter().flat_map(|it| it.child_settings.keys());
    let stay_states = is_machine(wrapper, catalog) && parent.is_some_and(|parent| is_machine(parent, catalog));
    let inherit = |child: &Arc<Node>| {
        let mut heir = Node::clone(child);
        heir.disabled |= wrapper.disabled;
        heir.weight = wrapper.weight.clone().or(heir.weight);
        read_by_wrapper().for_each(|name| _ = heir.as_child.remove(name));
        wrapper.as_child.iter().for_each(|(name, value)| heir.as_child.insert(name.clone(), value.clone()));
        if stay_states {
            // A machine's own transitions never restart the current state.
            let leads_on = |written: &&Json| Transition::target(written).as_ref() != Some(&child.id);
            let from_any = wrapper.transitions_from_any_state().iter().filter(leads_on);
            // The outer machine looks before the inner one has its turn, but hears of a result after it.
            let (on_result, watched): (Vec<&Json>, Vec<&Json>) =
                wrapper.transitions_out().iter().partition(|written| !written["on"].is_null());
            let all = watched.into_iter().chain(from_any).chain(child.transitions_out()).chain(on_result);
            set_transitions(&mut heir, all.cloned().collect());
        }
        Arc::new(heir)
    };
    wrapper.children.iter().map(inherit).collect()
}

/// Takes from the branches that arrive in a machine their transitions to what will not be its states.
pub fn drop_stray_transitions(branches: &mut [Arc<Node>], parent: &Node, catalog: &Catalog) {
    if !is_machine(parent, catalog) {
        return;
    }
    let present: FxHashSet<&Name> = parent.children.iter().map(|state| &state.id).collect();
    let states: FxHashSet<Name> = parent.children.iter().chain(&*branches).map(|state| state.id.clone()).collect();
    for branch in branches.iter_mut().filter(|it| !present.contains(&it.id) && !it.transitions_out().is_empty()) {
        Transition::retarget(&mut Arc::make_mut(branch).as_child, &|id| states.get(id).cloned());
    }
}
