//! Finding and renaming the uses of an event.

use treewright_model::{BuiltIn, Catalog, Json, Name, Node, Role, Sources, Transition};

use super::reference::{Location, Reference};
use crate::document::WorkingCopy;
use crate::keys::visit_events;
use crate::scenario::{Assertion, ScenarioFile};

fn names(node: &Node, catalog: &Catalog, event: &str) -> bool {
    let mut is_named = false;
    visit_events(node, catalog, |_, named| is_named |= named == event);
    is_named
}

/// The nodes that send or listen for `event`, in a parameter or a transition.
pub fn event_references(sources: &Sources, event: &str) -> Vec<Reference> {
    let mut found = Vec::new();
    for (file, tree) in &sources.trees {
        for node in tree.nodes().filter(|node| names(node, &sources.catalog, event)) {
            let sends = sources.catalog.built_in(node) == Some(BuiltIn::Emit)
                && node.param("event").is_some_and(|own| own == event);
            let verb = if sends { "sends" } else { "listens for" };
            found.push(Reference { file: file.clone(), location: Location::Node(node.id.clone()), verb });
        }
    }
    found
}

/// Calls `visit` with each name of an event that a scenario sends or expects.
fn visit_scenario_events(scenario: &mut ScenarioFile, mut visit: impl FnMut(&mut Name)) {
    scenario.timeline.iter_mut().flat_map(|entry| &mut entry.event).for_each(&mut visit);
    for assertion in scenario.assertions_mut() {
        if let Assertion::Emit { event, .. } = assertion {
            visit(event);
        }
    }
}

pub fn scenario_names_event(scenario: &ScenarioFile, event: &str) -> bool {
    let mut is_named = false;
    visit_scenario_events(&mut scenario.clone(), |named| is_named |= named == event);
    is_named
}

impl WorkingCopy<'_> {
    pub(super) fn rename_uses_of_event(&mut self, old: &str, new: &Name) {
        let catalog = self.catalog();
        let rename = |named: &mut Json| {
            if *named == old {
                *named = new.as_str().into();
            }
        };
        let in_transitions = |list: &mut Json| {
            list.as_array_mut().into_iter().flatten().filter_map(|each| each.get_mut("event")).for_each(rename);
        };
        self.edit_all_nodes(
            |node| names(node, catalog, old),
            |node| {
                let node_type = catalog.nodes.get(&node.type_name);
                for (name, value) in node.params.iter_mut() {
                    match node_type.and_then(|known| known.params.get(name)).map(|spec| spec.role) {
                        Some(Role::Event) => rename(value),
                        Some(Role::Transitions) => in_transitions(value),
                        _ => {}
                    }
                }
                if let Some(list) = node.as_child.get_mut(Transition::LIST) {
                    in_transitions(list);
                }
            },
        );
        self.edit_all_scenarios(|scenario| {
            visit_scenario_events(scenario, |event| {
                if event == old {
                    *event = new.clone();
                }
            });
        });
    }
}
