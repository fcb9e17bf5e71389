//! Keeps scenarios pointing at the same nodes and keys while trees change.

use std::collections::BTreeMap;
use std::mem;

use treewright_model::{Fields, Name, Sources};

use super::{WorkingCopy, edit_shared};
use crate::scenario::{Assertion, ScenarioFile};
use crate::search::rename_in_expression;

/// What the last step of an address names.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Named {
    Node,
    Key,
}

impl WorkingCopy {
    /// Offers `rewrite` each tree that an address leads through, with the rest of the address from there, and takes
    /// the first new rest that it gives. Call it before changing the trees.
    pub(super) fn readdress(&mut self, rewrite: impl Fn(&str, &str, Named) -> Option<String>) {
        for scenario in self.scenarios.values_mut() {
            let top: String = scenario.tree_path();
            let moved = |address: &str, named: Named| follow(&self.sources, &top, address, named, &rewrite);
            edit_shared(scenario, |scenario| {
                rename_scenario_keys(scenario, &|address| moved(address, Named::Key));
                rename_stubs(scenario, &|name| {
                    Some(format!("#{}", moved(name.strip_prefix('#')?, Named::Node)?).into())
                });
                for expectation in &mut scenario.expect {
                    if let Assertion::Node { node, .. } = &mut expectation.assertion {
                        *node = moved(node, Named::Node).unwrap_or_else(|| node.clone());
                    }
                }
            });
        }
    }
}

fn follow(
    sources: &Sources,
    top: &str,
    address: &str,
    named: Named,
    rewrite: &impl Fn(&str, &str, Named) -> Option<String>,
) -> Option<Name> {
    let (mut file, mut rest): (String, &str) = (top.to_owned(), address);
    loop {
        if let Some(new_rest) = rewrite(&file, rest, named) {
            return Some(format!("{}{new_rest}", &address[..address.len() - rest.len()]).into());
        }
        let (step, below): (&str, &str) = rest.split_once('/')?;
        file = sources.trees.get(&file)?.nodes().find(|node| node.id == step)?.embedded_path()?;
        rest = below;
    }
}

fn rename_scenario_keys(scenario: &mut ScenarioFile, rename: &impl Fn(&str) -> Option<Name>) {
    let renamed = |values: &Fields| -> Fields {
        values.iter().map(|(key, value)| (rename(key).unwrap_or_else(|| key.clone()), value.clone())).collect()
    };
    scenario.blackboard = renamed(&scenario.blackboard);
    scenario.timeline.iter_mut().for_each(|entry| entry.set = renamed(&entry.set));
    for expectation in &mut scenario.expect {
        if let Assertion::Check(text) = &mut expectation.assertion {
            *text = rename_in_expression(text, rename);
        }
    }
}

/// Renames what stubs and `finish` entries stand for: types and `#address`es.
pub fn rename_stubs(scenario: &mut ScenarioFile, rename: &impl Fn(&str) -> Option<Name>) {
    rename_entries(&mut scenario.stubs, rename);
    for entry in &mut scenario.timeline {
        rename_entries(&mut entry.stubs, rename);
        rename_entries(&mut entry.finish, rename);
    }
}

/// An entry that has the new name already wins over a renamed one.
fn rename_entries<T>(entries: &mut BTreeMap<Name, T>, rename: &impl Fn(&str) -> Option<Name>) {
    for (name, value) in mem::take(entries) {
        match rename(&name) {
            Some(new) => _ = entries.entry(new).or_insert(value),
            None => _ = entries.insert(name, value),
        }
    }
}
